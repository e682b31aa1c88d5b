"""Backups, copies, passphrases and verifying."""
