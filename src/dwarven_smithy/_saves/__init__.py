"""JSON saves, through cattrs. Their layout is their own, and is kept for good."""
