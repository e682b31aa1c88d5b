"""Queries, word vectors, near duplicates and threads."""
