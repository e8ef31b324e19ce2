"""The table that `dwarven-smithy play` lays in a terminal."""
