"""Turning events into the sentences of the log."""
