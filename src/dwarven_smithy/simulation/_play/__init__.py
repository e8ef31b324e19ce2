"""Plans a run's games, plays them, and keeps the running totals."""
