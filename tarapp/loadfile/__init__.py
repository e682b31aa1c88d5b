"""Delimited files, and the DAT and OPT dialects."""
