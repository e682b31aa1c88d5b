"""Assignments, packets and merging."""
