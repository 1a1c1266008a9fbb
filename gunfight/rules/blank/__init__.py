"""A ruleset with next to no rules, for a whole system to be written on."""
