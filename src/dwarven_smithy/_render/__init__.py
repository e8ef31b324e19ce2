"""Draws a view or a card, as text or as HTML."""
