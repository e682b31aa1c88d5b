"""The fictional matter, and the playing of any matter whose answers are known."""
