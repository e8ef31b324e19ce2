"""This project's house rule: coins make up for a later seat."""

from __future__ import annotations

from dwarven_smithy.plugin import Game, hookimpl

name = "fair-start"
version = 1
says = "A house rule: those who play later begin with a few more coins."

# In the order of play. The resource deck ends more games of `full`, which costs the later seats.
_HEAD_STARTS = {
    ("starter", 2): (0, 1),
    ("starter", 3): (0, 0, 1),
    ("starter", 4): (0, 0, 1, 2),
    ("full", 2): (0, 1),
    ("full", 3): (0, 1, 3),
    ("full", 4): (0, 1, 2, 4),
}


@hookimpl
def smithy_setup(game: Game) -> None:
    order = game.first_player, *game.others(game.first_player)
    head_starts = _HEAD_STARTS.get((game.rules.variant, len(order)), range(len(order)))
    for seat, coins in zip(order, head_starts, strict=True):
        if coins:
            game.gain(seat, coins)
