"""Samples, the recall certificate and their reports. Every figure follows from the ledger alone."""
