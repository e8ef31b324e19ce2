"""Text in and out: notation and narration."""
