"""The matter file, and every SQL statement."""
