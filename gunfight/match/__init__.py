"""A fight in progress, with its players, undo, autosave and story."""
