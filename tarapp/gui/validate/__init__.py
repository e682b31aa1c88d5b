"""The Validate step, and Review's Recall panel."""
