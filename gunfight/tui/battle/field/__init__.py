"""What the battle draws: the map and its layers, the cards beside it, and the bars."""
