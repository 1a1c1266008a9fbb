"""Terrain and geometry. Nothing here knows what a fighter is."""
