"""The actions of the base game. `str(action)` is the notation, and `parse_action` reads it."""

from dwarven_smithy._records.actions import (
    Action,
    Buy,
    Choose,
    Craft,
    Decline,
    Discard,
    Dismiss,
    Done,
    Draw,
    End,
    Keep,
    Move,
    Play,
    Sell,
    Swap,
    Use,
)

__all__ = [
    "Action",
    "Buy",
    "Choose",
    "Craft",
    "Decline",
    "Discard",
    "Dismiss",
    "Done",
    "Draw",
    "End",
    "Keep",
    "Move",
    "Play",
    "Sell",
    "Swap",
    "Use",
]
