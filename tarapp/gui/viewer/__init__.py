"""Shows one document."""
