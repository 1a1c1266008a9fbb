"""Maps, scenarios and house rules: reading them, and making a fight out of them."""
