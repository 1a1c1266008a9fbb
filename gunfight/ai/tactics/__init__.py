"""How `rookie`, `veteran` and `elite` choose a command, and say why."""
