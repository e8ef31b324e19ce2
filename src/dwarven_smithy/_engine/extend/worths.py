"""Reads the hints that plugins give to bots."""

from __future__ import annotations

from dwarven_smithy._base.blame import blame
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.book.seat_rules import is_number
from dwarven_smithy._engine.table.tableau import Tableau


def worth_of(tableau: Tableau, hint: BoundEffect, seat: int, turns: float) -> float:
    """What one of the seat's `Worth` effects comes to, with so many turns ahead."""
    if not tableau.applies(hint, seat):
        return 0
    coins = hint.effect.coins
    if callable(coins) and not is_number(coins := tableau.ask_effect(hint, seat, coins)):
        raise blame(hint.plugin, f"gives the Worth {brief(coins)}, which is no number")
    return float(coins + hint.effect.per_turn * turns)
