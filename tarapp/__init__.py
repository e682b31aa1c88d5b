"""Offline technology-assisted review for legal discovery."""
