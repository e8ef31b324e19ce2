"""Text in and out: notation, narration, saves and card tables."""
