"""This project's house rule: coins make up for a later seat."""

from __future__ import annotations

from dwarven_smithy.plugin import Game, hookimpl

name = "fair-start"
version = 1
says = "A house rule: each player begins with 2 coins more than the one who plays before them."

_COINS_A_SEAT = 2


@hookimpl
def smithy_setup(game: Game) -> None:
    for place, seat in enumerate(game.others(game.first_player), 1):
        game.gain(seat, place * _COINS_A_SEAT)
