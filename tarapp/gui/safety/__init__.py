"""Backups, copies, the passphrase and the lock."""
