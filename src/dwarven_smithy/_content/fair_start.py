"""This project's house rule: coins make up for a later seat."""

from __future__ import annotations

from dwarven_smithy.plugin import Game, hookimpl

name = "fair-start"
version = 1
says = "A house rule: each player begins with 1 coin more than the one who plays before them."


@hookimpl
def smithy_setup(game: Game) -> None:
    for players_before, seat in enumerate(game.others(game.first_player), 1):
        game.gain(seat, players_before)
