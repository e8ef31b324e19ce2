"""All that a game holds at one moment, and the smallest changes to it."""
