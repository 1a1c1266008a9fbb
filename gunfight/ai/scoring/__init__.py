"""What attacks and cells are worth to the AI."""
