"""Importing Universal VTT battle maps."""
