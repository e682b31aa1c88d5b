"""Assignments, packets, merging and conflicts."""
