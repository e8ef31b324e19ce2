"""Says what a player reads in the reader's language, from gettext catalogues."""
