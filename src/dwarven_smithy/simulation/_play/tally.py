"""Running totals, whose size does not depend on the number of games.

The games of one deal share their luck, so together they make one observation of each figure.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations, product
from operator import add
from typing import Any, TypeVar

import attrs

from dwarven_smithy.simulation._findings import Crash
from dwarven_smithy.simulation._play.games import WHOLE_WIN, BotGame, Transcript, play, transcribed
from dwarven_smithy.simulation._play.plan import RunPlan
from dwarven_smithy.simulation._play.watch import Watch
from dwarven_smithy.simulation._ratings import MEETING
from dwarven_smithy.simulation._statistics import Contribution, Products, Sums

K = TypeVar("K")

MAX_CRASHES = 10

SumsByKey = dict[K, tuple[int, ...]]
# A figure's name, and then the seat, bot, card or action that it is about.
Key = tuple[Any, ...]
Observations = Iterator[tuple[Key, Contribution]]


@attrs.define
class SideTally:
    """The games under one set of rules."""

    sums: SumsByKey[Key] = attrs.Factory(dict)
    scores: Counter[int] = attrs.Factory(Counter)
    turns: Counter[int] = attrs.Factory(Counter)
    # Crashes by the name of the bot at fault; `None` is a plugin or the engine.
    faults: Counter[str | None] = attrs.Factory(Counter)
    crashes: tuple[Crash, ...] = ()

    def add(self, games: Iterable[BotGame]) -> SumsByKey[Key]:
        """Take in the games of one deal, and return what they add to each figure."""
        seen: SumsByKey[Key] = {}
        for game in games:
            add_to(seen, observations(game))
            if game.result is not None:
                self.scores.update(game.result.scores)
                self.turns[sum(game.turns)] += 1
            if game.failure is not None:
                culprit = game.failure.culprit
                self.faults[None if culprit is None else game.bots[culprit]] += 1
                if len(self.crashes) < MAX_CRASHES:
                    self.crashes += (game.failure.report(game),)
        add_to(self.sums, ((key, Sums.of(observation)) for key, observation in seen.items()))
        return seen

    def __add__(self, later: SideTally) -> SideTally:
        return SideTally(
            _joined(self.sums, later.sums),
            self.scores + later.scores,
            self.turns + later.turns,
            self.faults + later.faults,
            (self.crashes + later.crashes)[:MAX_CRASHES],
        )


@attrs.define
class Tally:
    """Some deals of a run, each played in all its seatings under all its rules."""

    sides: tuple[SideTally, ...]
    deals: int = 0
    # For the covariance of two figures that share a deal's luck: one figure on both sides of a
    # comparison, or two pairs of bots in a tournament.
    products: SumsByKey[tuple[Key, Key]] = attrs.Factory(dict)
    # Games by what ended them on each side; `None` is a crash. Plugins' reasons cannot be
    # known beforehand, so their sums are made from these counts at the end.
    reasons: Counter[tuple[str | None, ...]] = attrs.Factory(Counter)
    # For `on_game`. A sum of tallies drops them, so that memory does not grow.
    transcripts: list[Transcript] = attrs.Factory(list)

    @classmethod
    def empty(cls, plan: RunPlan) -> Tally:
        return cls(tuple(SideTally() for _ in plan.sides))

    @property
    def games(self) -> int:
        """Under each set of rules, with those that crashed."""
        return self.reasons.total()

    def add(self, games: Sequence[BotGame]) -> None:
        """Take in the games of one deal."""
        self.deals += 1
        by_side = [[g for g in games if g.planned.side == n] for n in range(len(self.sides))]
        for sides in zip(*by_side, strict=True):
            self.reasons[tuple(game.result.reason if game.result else None for game in sides)] += 1
        seen = [side.add(played) for side, played in zip(self.sides, by_side, strict=True)]
        first, last = seen[0], seen[-1]
        pairs = [*product([key for key in first if key[0] == "ahead"], repeat=2)]
        if first is not last:
            pairs += [(key, key) for key in first if key in last]
        add_to(self.products, (((a, b), Products.of(first[a], last[b])) for a, b in pairs))

    def __add__(self, later: Tally) -> Tally:
        """A new tally, so that Ctrl-C never leaves one half added."""
        return Tally(
            tuple(map(add, self.sides, later.sides)),
            self.deals + later.deals,
            _joined(self.products, later.products),
            self.reasons + later.reasons,
        )


def tally_games(plan: RunPlan, deals: range) -> Tally:
    tally = Tally.empty(plan)
    for deal in deals:
        games = [play(plan, planned) for planned in plan.games_of(deal)]
        tally.add(games)
        if plan.transcribes:
            tally.transcripts += [transcribed(plan, game, n) for n, game in enumerate(games)]
    return tally


def add_to(totals: SumsByKey[K], more: Iterable[tuple[K, tuple[int, ...]]]) -> None:
    for key, numbers in more:
        totals[key] = tuple(map(add, totals[key], numbers) if key in totals else numbers)


def _joined(totals: SumsByKey[K], more: SumsByKey[K]) -> SumsByKey[K]:
    joined = dict(totals)
    add_to(joined, more.items())
    return joined


def observations(game: BotGame) -> Observations:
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


def _meetings(game: BotGame) -> Observations:
    """Which of each two rivals finished ahead. Those who did not win go by their scores."""
    if not game.wins:
        return
    seating = game.planned.seating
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
            points = MEETING if places[one] > places[other] else 0
            if places[one] == places[other]:
                points = MEETING // 2
            yield ("ahead", seating[one], seating[other]), (points, MEETING)


def _balance(game: BotGame, watch: Watch) -> Observations:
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
