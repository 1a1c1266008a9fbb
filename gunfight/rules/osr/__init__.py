"""The rules of the article "My Current Firearm Rules"."""
