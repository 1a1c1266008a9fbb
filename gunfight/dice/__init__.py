"""Dice expressions, their exact distributions, and the sources that roll them."""
