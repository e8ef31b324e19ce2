"""Frozen data: cards, actions, events, states and views. Nothing here knows a rule."""
