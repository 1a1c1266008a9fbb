"""The battle screen, and the replay that is drawn like it."""
