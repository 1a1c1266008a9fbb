"""Dice and formulas, their exact distributions, and the sources that roll them."""
