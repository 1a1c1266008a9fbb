"""Rules that are written in a house-rules file, over any ruleset. docs/rule-language.md is their manual.

`model.py` reads them and `checking.py` looks for mistakes. `ruleset.py` lays them over the ruleset, and has
`weaving.py` and `blocks.py` turn them into steps of each attack's tree.
"""
