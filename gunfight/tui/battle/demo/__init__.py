"""The screens of a guided demonstration."""
