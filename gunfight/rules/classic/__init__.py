"""The rules of the article "Firearms", for Classic D&D."""
