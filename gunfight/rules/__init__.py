"""The rulesets: a folder each, with its figures as TOML."""
