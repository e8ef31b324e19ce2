"""Draws games as text and as HTML. It needs no extra."""
