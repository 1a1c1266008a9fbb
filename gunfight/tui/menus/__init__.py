"""The menu, and the forms that start a game."""
