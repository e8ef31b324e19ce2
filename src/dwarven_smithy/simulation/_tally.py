"""Running totals, whose size does not depend on the number of games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from operator import add

import attrs

from dwarven_smithy._engine import checked_setup
from dwarven_smithy.simulation._deals import matching_setup
from dwarven_smithy.simulation._games import Failure, Key, Outcome, play
from dwarven_smithy.simulation._plan import Plan
from dwarven_smithy.simulation._results import Crash
from dwarven_smithy.simulation._statistics import Products, Sums

MAX_CRASHES = 10

Totals = dict[Key, tuple[int, ...]]


@attrs.define
class TableTally:
    """The games under one set of rules."""

    sums: Totals = attrs.Factory(dict)
    scores: Counter[int] = attrs.Factory(Counter)
    turns: Counter[int] = attrs.Factory(Counter)
    crashed: int = 0
    crashes: tuple[Crash, ...] = ()

    def add(self, game: Outcome | Failure) -> None:
        if isinstance(game, Failure):
            self.crashed += 1
            if len(self.crashes) < MAX_CRASHES:
                self.crashes += (game.report(),)
            return
        _add(self.sums, ((key, Sums.of(seen)) for key, seen in game.observations.items()))
        self.scores.update(game.scores)
        self.turns[game.turns] += 1

    def __add__(self, later: TableTally) -> TableTally:
        return TableTally(
            _joined(self.sums, later.sums),
            self.scores + later.scores,
            self.turns + later.turns,
            self.crashed + later.crashed,
            (self.crashes + later.crashes)[:MAX_CRASHES],
        )


@attrs.define
class Tally:
    """Some deals of a run, each played under all its rules."""

    tables: tuple[TableTally, ...]
    products: Totals = attrs.Factory(dict)
    # Deals by what ended them under each table; `None` is a crash. Plugins' reasons cannot be
    # known beforehand, so their sums are made from these counts at the end.
    reasons: Counter[tuple[str | None, ...]] = attrs.Factory(Counter)

    @classmethod
    def empty(cls, plan: Plan) -> Tally:
        return cls(tuple(TableTally() for _ in plan.tables))

    @property
    def deals(self) -> int:
        return self.reasons.total()

    def add(self, games: list[Outcome | Failure]) -> None:
        for table, game in zip(self.tables, games, strict=True):
            table.add(game)
        self.reasons[tuple(g.reason if isinstance(g, Outcome) else None for g in games)] += 1
        match games:
            case [Outcome(observations=first), Outcome(observations=second)]:
                shared = first.keys() & second.keys()
                _add(self.products, ((k, Products.of(first[k], second[k])) for k in shared))

    def __add__(self, later: Tally) -> Tally:
        """A new tally, so that Ctrl-C never leaves one half added."""
        return Tally(
            tuple(map(add, self.tables, later.tables)),
            _joined(self.products, later.products),
            self.reasons + later.reasons,
        )


def tally_games(plan: Plan, games: range) -> Tally:
    tally = Tally.empty(plan)
    for game in games:
        first = checked_setup(plan.tables[0], plan.players, plan.seed_for(game, "deal"), 0, (), ())
        setups = [first, *(matching_setup(first, rules) for rules in plan.tables[1:])]
        tally.add([play(plan, game, setup) for setup in setups])
    return tally


def _add(totals: Totals, more: Iterable[tuple[Key, tuple[int, ...]]]) -> None:
    for key, numbers in more:
        totals[key] = tuple(map(add, totals[key], numbers) if key in totals else numbers)


def _joined(totals: Totals, more: Mapping[Key, tuple[int, ...]]) -> Totals:
    joined = dict(totals)
    _add(joined, more.items())
    return joined
