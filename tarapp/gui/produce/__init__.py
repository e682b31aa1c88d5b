"""The Produce step: privilege, redaction, volumes, and taking documents out."""
