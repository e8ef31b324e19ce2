"""Turns a tally into results."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import inf
from typing import Any

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._findings import CardFigures, Estimate, Figures, Use, rank
from dwarven_smithy.simulation._play.plan import RunPlan, same_decks
from dwarven_smithy.simulation._play.tally import Key, SumsByKey, Tally
from dwarven_smithy.simulation._ratings import ratings
from dwarven_smithy.simulation._simulation import Simulation
from dwarven_smithy.simulation._statistics import Products, Sums, difference, mean, share
from dwarven_smithy.simulation._tournament import Tournament

_BASE_ENDINGS = ("guild-deck", "resource-deck", "kings-items", "stalled")
_SHARES = {
    *("wins_by_seat", "wins_by_bot", "no_winner"),
    *("endings", "action_limit_reached", "drawn", "crafted"),
}


def simulation(
    plan: RunPlan, tally: Tally, asked: int, side: int = 0, *, featured: tuple[str, ...] = ()
) -> Simulation:
    def estimate(key: Key) -> Estimate:
        sums = _sums(tally, side, key)
        if key[0] == "wins_by_bot" and len(dict(plan.entrants)) == 1 and _is_steady(sums):
            return mean(sums)  # A bot that fills every seat has no luck with its wins.
        if key[0] in _SHARES:
            return share(sums)
        return mean(sums, 1.0 if key[0] == "win_shift" else inf)

    totals, rules = tally.sides[side], plan.sides[side]
    crashed = totals.faults.total()
    return Simulation(
        **_figures(plan, [rules], _endings(tally, [side]), estimate),
        rules=rules,
        players=plan.players,
        bots=tuple(entrant.name for entrant in plan.entrants),
        seed=plan.seed,
        games=tally.games - crashed,
        interrupted=tally.games < asked,
        crashed=crashed,
        crashed_by_bot=FrozenMap({bot: totals.faults[bot] for bot, _ in plan.entrants}),
        crashes=totals.crashes,
        score_counts=FrozenMap(sorted(totals.scores.items())),
        turn_counts=FrozenMap(sorted(totals.turns.items())),
        actions=_action_uses(rules, totals.sums, tally.games - crashed),
        abilities=_ability_uses(rules, totals.sums, tally.games - crashed),
        featured=featured,
    )


def _is_steady(sums: Sums) -> bool:
    """Whether several games all gave the same share, other than none or all."""
    return sums.games > 1 and 0 < sums.y < sums.x and not sums.variance


def comparison(plan: RunPlan, tally: Tally, asked: int) -> Comparison:
    def estimate(key: Key) -> Estimate:
        # Two shares differ by at most 1, and two win shifts by at most 2.
        bound = 1.0 if key[0] in _SHARES else 2.0 if key[0] == "win_shift" else inf
        return difference(_sums(tally, 0, key), _sums(tally, 1, key), _products(tally, key), bound)

    return Comparison(
        first=simulation(plan, tally, asked, 0),
        second=simulation(plan, tally, asked, 1),
        difference=Figures(**_figures(plan, plan.sides, _endings(tally, [0, 1]), estimate)),
        same_decks=same_decks(*plan.sides),
    )


def _figures(
    plan: RunPlan,
    sides: Sequence[Rules],
    endings: Sequence[str],
    estimate: Callable[[Key], Estimate],
) -> dict[str, Any]:
    """The fields of `Figures`."""
    seats, bots = range(plan.players), [entrant.name for entrant in plan.entrants]
    books = [rulebook_of(rules) for rules in sides]
    cards = {
        card: CardFigures(
            drawn=estimate(("drawn", card)),
            crafted=estimate(("crafted", card)) if card in books[0].craftable else None,
            win_shift=estimate(("win_shift", card)),
        )
        for card in books[0].copies
        if card in books[-1].copies
    }
    figures: dict[str, Any] = {"cards": FrozenMap(cards)}
    for name in ("wins_by_seat", "score_by_seat"):
        figures[name] = tuple(estimate((name, seat)) for seat in seats)
    for name, subjects in (("wins_by_bot", bots), ("score_by_bot", bots), ("endings", endings)):
        figures[name] = FrozenMap({subject: estimate((name, subject)) for subject in subjects})
    for name in ("top_score", "turns", "decisions", "action_limit_reached", "no_winner"):
        figures[name] = estimate((name,))
    return figures


def _endings(tally: Tally, sides: Sequence[int]) -> list[str]:
    seen = {reason for reasons in tally.reasons for side in sides if (reason := reasons[side])}
    return [*_BASE_ENDINGS, *sorted(seen.difference(_BASE_ENDINGS))]


def _sums(tally: Tally, side: int, key: Key) -> Sums:
    if key[0] != "endings":
        return Sums(*tally.sides[side].sums.get(key, ()))
    games = tally.games - tally.sides[side].faults.total()
    ended = sum(count for reasons, count in tally.reasons.items() if reasons[side] == key[1])
    return Sums.of_hits(ended, games)


def _products(tally: Tally, key: Key) -> Products:
    if key[0] != "endings":
        return Products(*tally.products.get((key, key), ()))
    terms = [
        Products.of((count if first == key[1] else 0, count), (int(second == key[1]), 1))
        for (first, second), count in tally.reasons.items()
        if first and second
    ]
    return Products(*map(sum, zip(*terms, strict=True)))


def _action_uses(rules: Rules, totals: SumsByKey[Key], games: int) -> Mapping[str, Use]:
    names = {key[2] for key in totals if key[:2] == ("used", "action")}
    # A plugin's action is listed even if it was never offered, which is worth knowing too.
    answers = {name.partition("/")[2] for name in names}
    names.update(n for n in registry_of(rules).actions if ":" in n and short_name(n) not in answers)
    return FrozenMap({name: _use(totals, ("action", name), games) for name in sorted(names)})


def _ability_uses(rules: Rules, totals: SumsByKey[Key], games: int) -> Mapping[str, Use]:
    uses = {}
    for card in rulebook_of(rules).copies:
        if card in registry_of(rules).card_effects:
            use = _use(totals, ("ability", card), games)
            uses[card] = use if needs_use(rules, card) else attrs.evolve(use, used=None, times=None)
    return FrozenMap(uses)


def needs_use(rules: Rules, card: str) -> bool:
    """Whether it has an effect that runs at some moment, unlike a discount, which just holds."""
    effects = registry_of(rules).card_effects.get(card, ())
    return any(hasattr(bound.effect, "once_per_turn") for bound in effects)


def _use(totals: SumsByKey[Key], thing: Key, games: int) -> Use:
    used, times = (Sums(*totals.get((figure, *thing), ())) for figure in ("used", "times"))
    available, how_often = share(Sums.of_hits(used.games, games)), mean(times)
    how_often = attrs.evolve(how_often, low=max(how_often.low, 0.0))
    return Use(available=available, used=share(used), times=how_often)


def tournament(plan: RunPlan, tally: Tally, asked: int) -> Tournament:
    totals, names = tally.sides[0], [entrant.name for entrant in plan.entrants]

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
    ranked = sorted(range(len(names)), key=lambda bot: rank(rated[bot]))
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
        rules=plan.sides[0],
        players=plan.players,
        bots=tuple(names),
        seed=plan.seed,
        games=tally.games - totals.faults[None],
        deals=tally.deals,
        interrupted=tally.games < asked,
        crashed=totals.faults[None],
        crashes=totals.crashes,
    )
