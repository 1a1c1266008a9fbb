"""The rules of the article "Firearms for 3rd Ed D&D"."""
