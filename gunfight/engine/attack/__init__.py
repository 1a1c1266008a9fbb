"""An attack is described once, as a tree. Rolling it and computing its odds are two readings of it."""
