"""Simple players that are never tuned, so that the others can be measured against them."""
