"""A turn-based tactical gunfight for the terminal."""
