"""The rules of play. They name no card and no ability."""
