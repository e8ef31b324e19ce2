"""Results as text, JSON and a web page."""
