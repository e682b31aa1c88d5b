"""The public API: a module for each use case, joining the engines to the store."""
