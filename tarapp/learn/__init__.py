"""Ranks documents from the calls made so far."""
