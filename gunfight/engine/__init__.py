"""The fight itself: commands go in, events come out."""
