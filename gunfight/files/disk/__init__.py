"""Where files are kept, what they are called, and how they are written safely."""
