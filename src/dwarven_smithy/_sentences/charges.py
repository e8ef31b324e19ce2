"""Charges: a card leaves with its last, which frees its place."""

from __future__ import annotations

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._records.state import Copy

CHARGES = "charges"


def counter_name(earlier: int) -> str:
    """Each of a card's sentences has its own charges, after so many `earlier` ones that have."""
    return f"{CHARGES}-{earlier + 1}" if earlier else CHARGES


def spend_a_charge(game: Game, copy: Copy, name: str = CHARGES) -> None:
    game.add_counters(name, -1, copy)
    names = map(counter_name, range(len(game.abilities(copy.card))))
    if not any(game.counters(other, copy) for other in names):
        game.discard(copy, game.zone_of(copy), copy.seat)
