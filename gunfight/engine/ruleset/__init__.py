"""What a ruleset must supply, and the map-free values that pass between it and the engine."""
