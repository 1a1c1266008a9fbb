"""Where the AI supposes the enemies to be that it cannot see."""
