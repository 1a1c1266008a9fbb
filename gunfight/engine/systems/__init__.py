"""What changes a world, one rule to a module. `engine/loop.py` runs them in order."""
