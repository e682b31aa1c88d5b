"""The Validate step, and the recall panel below Review."""
