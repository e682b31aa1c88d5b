"""Exports, reports and productions."""
