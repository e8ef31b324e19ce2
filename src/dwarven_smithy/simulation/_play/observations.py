"""What one game adds to each figure."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from dwarven_smithy.simulation._play.games import WHOLE_WIN, Game
from dwarven_smithy.simulation._play.watch import Watch
from dwarven_smithy.simulation._ratings import MEETING
from dwarven_smithy.simulation._statistics import Observation

# A figure's name, and then the seat, bot, card or action that it is about.
Key = tuple[Any, ...]
Observations = Iterator[tuple[Key, Observation]]


def observations(game: Game) -> Observations:
    """A key may come more than once, and its observations then add up."""
    for seat, win in enumerate(game.wins):
        yield ("wins_by_seat", seat), (win, WHOLE_WIN)
        yield ("wins_by_bot", game.bots[seat]), (win, WHOLE_WIN)
    for seat, score in enumerate(game.result.scores if game.result else ()):
        yield ("score_by_seat", seat), (score, 1)
        yield ("score_by_bot", game.bots[seat]), (score, 1)
    if game.watch is None:
        yield from _meetings(game)
    elif game.result is not None:
        yield ("top_score",), (max(game.result.scores), 1)
        yield ("no_winner",), (int(not game.result.winners), 1)
        yield from _balance(game, game.watch)


def _meetings(game: Game) -> Observations:
    """Which of each two rivals finished ahead. Those who did not win go by their scores."""
    if not game.wins:
        return
    seating = game.booking.seating
    places = [(win > 0, 0) for win in game.wins]
    if game.result is not None:
        scores = zip(game.wins, game.result.scores, strict=True)
        places = [(win > 0, 0 if win else score) for win, score in scores]
    members = set(zip(game.teams, seating, strict=True))
    for one, other in permutations(range(len(seating)), 2):
        # A team that has both bots in it cannot tell them apart.
        crossed = {(game.teams[one], seating[other]), (game.teams[other], seating[one])}
        if seating[one] >= seating[other] or crossed & members:
            continue
        # A forfeit tells nothing about two bots that were both still playing.
        if game.result is not None or places[one] != places[other]:
            points = (places[one] > places[other]) + (places[one] >= places[other])
            yield ("ahead", seating[one], seating[other]), (points, MEETING)


def _balance(game: Game, watch: Watch) -> Observations:
    yield ("turns",), (sum(game.turns), len(game.turns))
    yield ("decisions",), (len(game.moves), 1)
    yield ("action_limit_reached",), (int(watch.action_limit_reached), 1)
    drawn, crafted = watch.luck.drawn, {card for cards in game.crafted for card in cards}
    for card in watch.cards:
        yield ("drawn", card), (int(card in drawn), 1)
        if card in drawn:
            yield ("crafted", card), (int(card in crafted), 1)
    for card, observation in watch.luck.win_shifts(game.wins, WHOLE_WIN).items():
        yield ("win_shift", card), observation
    for thing, times in watch.uses().items():
        yield ("used", *thing), (int(times > 0), 1)
        yield ("times", *thing), (times, 1)
