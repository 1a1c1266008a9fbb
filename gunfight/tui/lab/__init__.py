"""The playtest lab's screens."""
