"""Guided demonstrations of a ruleset: a TOML file of scenes for each, and the staging of them."""
