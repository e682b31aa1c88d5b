"""Searches, term reports, related words, threads and near duplicates."""
