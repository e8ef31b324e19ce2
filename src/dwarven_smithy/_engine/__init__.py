"""The rules of play. The engine names no card and no ability."""
