"""Measuring the rules: odds on a firing range, and batches of fights."""
