"""Maps, scenarios, house rules, saves and settings on disk."""
