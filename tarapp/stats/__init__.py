"""Estimates, intervals and stopping rules."""
