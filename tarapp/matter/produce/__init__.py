"""Privilege, redaction, volumes, and taking documents back."""
