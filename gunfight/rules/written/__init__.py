"""Rules that are written in a house-rules file, over any ruleset. docs/rule-language.md is their manual.

`model.py` reads them and `checking.py` looks for mistakes. `ruleset.py` lays them over the ruleset. `weaving.py` goes
through each attack's tree: `attack_rolls.py` and `wounds.py` find the moments, and `blocks.py` turns a rule into steps.
"""
