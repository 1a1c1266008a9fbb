"""The rules that every ruleset shares, one to a module."""
