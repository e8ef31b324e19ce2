"""Helps authors test their cards and plugins."""

from dwarven_smithy.testing._check import check_plugin
from dwarven_smithy.testing._faults import CheckError, CheckReport, CheckWarning
from dwarven_smithy.testing._positions import arrange, next_turn, play

__all__ = [
    "CheckError",
    "CheckReport",
    "CheckWarning",
    "arrange",
    "check_plugin",
    "next_turn",
    "play",
]
