"""The counters that sentences keep on their cards."""

from __future__ import annotations

from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._records.state import Copy

# A card leaves with the last of its charges, which frees its place. It outlasts the others.
CHARGES, USES, COUNTDOWN = COUNTERS = ("charges", "uses", "countdown")


def counter_name(sort: str, earlier: int) -> str:
    """Each of a card's sentences has its own counter, after so many `earlier` ones of its sort."""
    return f"{sort}-{earlier + 1}" if earlier else sort


def is_sentences_counter(name: str) -> bool:
    sort, _, number = name.partition("-")
    return sort in COUNTERS and (not number or number.isdecimal())


def spend_a_charge(game: Game, copy: Copy, name: str = CHARGES) -> None:
    game.add_counters(name, -1, copy)
    discard_if_spent(game, copy)


def discard_if_spent(game: Game, copy: Copy) -> None:
    names = (counter_name(CHARGES, n) for n in range(len(game.abilities(copy.card))))
    if not any(game.counters(name, copy) for name in names):
        game.discard(copy, game.zone_of(copy), copy.seat)
