"""Helps authors test their cards and plugins."""

from dwarven_smithy.testing._positions import arrange, next_turn, play

__all__ = ["arrange", "next_turn", "play"]
