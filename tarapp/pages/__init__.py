"""The one page renderer."""
