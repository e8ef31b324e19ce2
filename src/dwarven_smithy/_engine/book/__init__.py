"""What never changes in a game: its options, cards and plugins, compiled into tables."""
