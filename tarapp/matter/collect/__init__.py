"""Importing, OCR, culling and the account of what was collected."""
