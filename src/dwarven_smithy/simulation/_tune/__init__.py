"""Finds what added cards are worth, and the numbers that make them fair."""
