"""The one tokeniser, highlights, and HTML that is safe to show."""
