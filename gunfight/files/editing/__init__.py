"""Changing a user's TOML files, with their comments and layout kept."""
