"""Frozen data: cards, zones, actions, events and a state's parts. Nothing here knows a rule."""
