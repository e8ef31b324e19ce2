"""Saves, rows and match records. Their layout is apart from the engine's, and is kept for good."""
