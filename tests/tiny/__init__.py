"""The smallest ruleset that plays: one d6 to hit, and three hits to drop."""
