"""A game with its history, and its text record."""
