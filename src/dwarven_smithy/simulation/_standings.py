"""A tournament's figures: who finished ahead of whom, and the ratings that follow."""

from __future__ import annotations

import math
from itertools import combinations

from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy.simulation._findings import Estimate
from dwarven_smithy.simulation._play.plan import Plan
from dwarven_smithy.simulation._play.tally import Tally
from dwarven_smithy.simulation._ratings import ratings
from dwarven_smithy.simulation._statistics import Products, Sums, mean, share
from dwarven_smithy.simulation._tournament import Tournament


def tournament(plan: Plan, tally: Tally, asked: int) -> Tournament:
    totals, names = tally.tables[0], [entrant.name for entrant in plan.entrants]

    def sums(*key: object) -> Sums:
        return Sums(*totals.sums.get(key, ()))

    def ahead(bot: int, rival: int) -> Estimate:
        if bot < rival:
            return share(sums("ahead", bot, rival))
        behind = ahead(rival, bot)
        return Estimate(1 - behind.value, 1 - behind.high, 1 - behind.low)

    pairs = {pair: sums("ahead", *pair) for pair in combinations(range(len(names)), 2)}
    products = {(a[1:], b[1:]): Products(*terms) for (a, b), terms in tally.products.items()}
    rated = ratings(len(names), pairs, products, tally.deals)
    ranked = sorted(range(len(names)), key=lambda bot: _rank(rated[bot]))
    return Tournament(
        ratings=FrozenMap({names[bot]: rated[bot] for bot in ranked}),
        head_to_head=FrozenMap(
            {
                names[bot]: FrozenMap({names[r]: ahead(bot, r) for r in ranked if r != bot})
                for bot in ranked
            }
        ),
        wins_by_bot=FrozenMap({names[b]: share(sums("wins_by_bot", names[b])) for b in ranked}),
        score_by_bot=FrozenMap({names[b]: mean(sums("score_by_bot", names[b])) for b in ranked}),
        forfeits=FrozenMap({names[bot]: totals.faults[names[bot]] for bot in ranked}),
        rules=plan.tables[0],
        players=plan.players,
        bots=tuple(names),
        seed=plan.seed,
        games=tally.games - totals.faults[None],
        deals=tally.deals,
        interrupted=tally.games < asked,
        crashed=totals.faults[None],
        crashes=totals.crashes,
    )


def _rank(rating: Estimate) -> float:
    """The strongest first, and a bot that has not played last."""
    return math.inf if math.isnan(rating.value) else -round(rating.value, 6)
