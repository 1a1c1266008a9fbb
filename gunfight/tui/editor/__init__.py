"""The map and scenario editor."""
