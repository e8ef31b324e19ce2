"""The best few ways to play the rest of a phase."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations
from math import sqrt
from random import Random
from statistics import fmean, variance
from typing import NamedTuple

import attrs

from dwarven_smithy._api import State, View, apply, checked_view, sample_state, turned_to
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._records.actions import Action, Buy, Move, Play
from dwarven_smithy.analysis._chances import chances, steady_generator
from dwarven_smithy.analysis._orders import Order, Telling, percent
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._odds import Odds, odds
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.moves import Line
from dwarven_smithy.bots._styles import PLAIN, searching_style
from dwarven_smithy.bots._trials import Budget, Trial, checked_seconds
from dwarven_smithy.errors import SmithyError

_TURNS, _MOST_PLANS = 1_600, 4
# The share of the budget that finds the best lines. The rest measures them.
_SEARCH = 0.55
_LEAST_SAMPLES = 4
# The usual line starts well ahead, so that odd advice is given only when it is really better.
_HEAD_START = 0.3
# A last turn's search tries so many moves for each turn of the budget.
_MOVES_A_TURN = 40
# Chances that differ by less than this, or by less than two standard errors, are the same.
_SAME_CHANCE = 0.01


@attrs.frozen
class Plan:
    """One way to play the rest of a phase."""

    actions: tuple[Action, ...]
    """They can be applied in order. They stop early where a rival is asked, or where what comes
    next depends on a card that is still hidden."""
    chance: float
    """The player's chance to win after them, as `chances` counts it."""
    lead: float = 0.0
    """How many coins the player should end ahead of the best rival; below 0, behind."""
    # Its lead over the next best plan: 0 where that may be noise, and `None` where there is none.
    _edge: float | None = attrs.field(default=None, kw_only=True, repr=False)

    def orders(self, view: View, *, language: Language = "en") -> tuple[Order, ...]:
        """The actions as short orders, in their order, for the `view` of the plan."""
        return tuple(Telling(view, self.actions, Narrator(checked_view(view), language)).orders())

    def explain(self, view: View, *, language: Language = "en") -> tuple[str, str]:
        """What to do and why, in words: the `orders`, and then the reasons."""
        words = Narrator(checked_view(view), language)
        telling = Telling(view, self.actions, words)
        why = list(telling.reasons())
        if self._edge == 0:
            why.append(words.text("Another plan is about as good."))
        elif self._edge is not None and self._edge < 0:
            why.append(words.text("Another plan brings more coins, but is less sure to win."))
        elif self._edge is not None:
            coins = max(1, round(self._edge))
            why.append(
                words.text("The next best plan is worse by about {coins:coin}.", coins=coins)
            )
        chance = percent(self.chance, words)
        why.append(words.text("The chance to win is then about {chance}.", chance=chance))
        return " ".join(order.text for order in telling.orders()), " ".join(why)


class Gap(NamedTuple):
    """How much better one line did than another in the same samples."""

    mean: float
    # The standard error.
    error: float


def gaps(one: Sequence[Odds], other: Sequence[Odds], seat: int) -> tuple[Gap, Gap]:
    """In chance, and in coins."""
    pairs = list(zip(one, other, strict=True))
    in_chance = [first.chances[seat] - second.chances[seat] for first, second in pairs]
    in_coins = [first.lead - second.lead for first, second in pairs]
    return _gap(in_chance), _gap(in_coins)


def _gap(differences: Sequence[float]) -> Gap:
    spread = variance(differences) if differences[1:] else 0
    return Gap(fmean(differences), sqrt(spread / len(differences)))


def plans(view: View, *, seed: int | None = None, seconds: float | None = None) -> tuple[Plan, ...]:
    """Up to four plans that leave the table differently, best first.

    Of plans whose chances the samples cannot tell apart, one with plainly more coins comes first,
    and none is given a higher chance than the one before. A seat with nothing to decide has none.

    :param seconds: How long to think. By default it does a fixed amount, of about a second.
    """
    budget, random = Budget(_TURNS, checked_seconds(seconds)), steady_generator(seed)
    if not checked_view(view).actions:
        return ()
    # With more seats, longer rollouts would leave the budget too few samples.
    rounds = 3 if len(view.players) < 3 else 2
    trial, lines = best_lines(view, budget.share(_SEARCH), random, rounds=rounds, keep=_MOST_PLANS)
    # Measure on new samples, since those that chose the best line were partly its good luck.
    samples = list(trial.outcomes(lines, odds, budget.share(1 - _SEARCH), _LEAST_SAMPLES))
    samples = samples or [[Odds(chances(view), 0)] * len(lines)]
    ranked = _ranked(dict(zip(lines, zip(*samples, strict=True), strict=True)), trial.seat)

    found: list[Plan] = []
    for line, outcomes in ranked:
        chance = fmean(outcome.chances[trial.seat] for outcome in outcomes)
        lead, edge = fmean(outcome.lead for outcome in outcomes), None
        if not found and ranked[1:]:
            surer, coins = gaps(outcomes, ranked[1][1], trial.seat)
            edge = (
                coins.mean if _is_better(surer, coins) and abs(coins.mean) > 2 * coins.error else 0
            )
        found.append(Plan(line, min([chance, *(plan.chance for plan in found)]), lead, edge=edge))
    return tuple(found)


def best_lines(
    view: View, budget: Budget, random: Random, *, rounds: int, keep: int
) -> tuple[Trial, list[Line]]:
    """The best few lines, and the trial that they won, which can go on to measure them."""
    style = searching_style(len(view.players))
    if budget.seconds is None:
        style = style._replace(last_turn_moves=round(_MOVES_A_TURN * budget.turns))
    lines = [candidate.line for candidate in candidates(view, next_seed(random), style)]
    lines = lines or [(action,) for action in view.actions[:keep]]
    trial = Trial(view, PLAIN, rounds, random)
    best = trial.best(lines, budget, _HEAD_START, keep=keep)
    return trial, [_without_needless_moves(view, lines[number]) for number in best]


def _without_needless_moves(view: View, line: Line) -> Line:
    """The line, with no card moved to and fro where the engine shows that nothing comes of it."""

    def end_of(line: Line) -> State | None:
        with suppress(SmithyError):
            return reduce(apply, line, turned_to(sample_state(view, 0), view.seat or 0))
        return None

    goal = end_of(line)
    while goal and (shorter := next((s for s in _shortened(line) if end_of(s) == goal), None)):
        line = shorter
    return line


def _shortened(line: Line) -> Iterator[Line]:
    """Each way to do without one `Move`: the card goes there at once, or never leaves."""
    for (at, first), (then, move) in combinations(enumerate(line), 2):
        if type(move) is Move and isinstance(first, Play | Buy | Move) and first.to != move.to:
            before, after = line[:at], line[at + 1 : then] + line[then + 1 :]
            if isinstance(first, Move):
                if first.piece == move.piece:
                    yield before + after
            elif first.card == move.piece.card:
                yield (*before, attrs.evolve(first, to=move.to), *after)


def _ranked(
    measured: dict[Line, tuple[Odds, ...]], seat: int
) -> list[tuple[Line, tuple[Odds, ...]]]:
    """They keep the order of the search, but where one is plainly better than those before it."""
    ranked: list[tuple[Line, tuple[Odds, ...]]] = []
    for line, outcomes in measured.items():
        at = len(ranked)
        while at and _is_better(*gaps(outcomes, ranked[at - 1][1], seat)):
            at -= 1
        ranked.insert(at, (line, outcomes))
    return ranked


def _is_better(chance: Gap, coins: Gap) -> bool:
    if abs(chance.mean) > max(_SAME_CHANCE, 2 * chance.error):
        return chance.mean > 0
    return coins.mean > 2 * coins.error
