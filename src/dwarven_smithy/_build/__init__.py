"""Assembles options, cards and plugins into `Rules`, and refuses what does not fit."""
