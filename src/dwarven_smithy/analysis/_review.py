"""Judges each turn of a match by what its player knew."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import fsum, sqrt
from random import Random
from statistics import variance
from typing import NamedTuple

import attrs

from dwarven_smithy._api import View, view
from dwarven_smithy._engine import checked_seat
from dwarven_smithy._match.match import Match, checked_match, standing_moves
from dwarven_smithy._records.actions import Action
from dwarven_smithy.analysis._chances import chances, mean, steady_generator
from dwarven_smithy.analysis._plans import Plan, budget_of, weighed
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._trials import Budget

# In standard errors. A game has dozens of turns, so the usual 2 would blame one in most games.
_MARGIN = 3
# However many samples agree, the model that judges them is no finer than this.
_LEAST_MARGIN = 0.02


@attrs.frozen(kw_only=True)
class TurnReview:
    """How one turn was played, up to its draws."""

    turn: int
    """Its number, as in `View.turn`."""
    seat: int
    """Whose it was."""
    revision: int
    """That of its first decision, for `Match.branch`."""
    chances: tuple[float, ...]
    """Each seat's, as the player could tell them then."""
    played: tuple[Action, ...]
    """What the player did."""
    better: Plan
    """The best plan found, from `revision` on. It is what was played, if none beat that."""
    loss: float
    """How much chance the turn gave away against the best plan; never below 0."""
    margin: float
    """How far off `loss` may be."""

    @property
    def is_mistake(self) -> bool:
        """Whether the loss is beyond the margin. Otherwise it may be noise."""
        return self.loss > self.margin


class _Move(NamedTuple):
    revision: int
    # What its seat knew.
    view: View
    action: Action
    is_revealing: bool


class _Verdict(NamedTuple):
    loss: float
    variance: float
    better: Plan


def review(
    match: Match,
    *,
    seed: int | None = None,
    seconds: float | None = None,
    seat: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> tuple[TurnReview, ...]:
    """One record for each turn played. A move is judged by what its player knew, so luck is none.

    Like the match, the records hold secrets: a plan names cards of its player's hand.

    :param seconds: For each turn, as in `plans`.
    :param seat: Only this seat's turns, which it may be shown.
    :param progress: Called with the number of turns done, and of all.
    """
    budget, base = budget_of(seconds), next_seed(steady_generator(seed))
    if seat is not None:
        checked_seat(seat, len(checked_match(match).state.players))
    turns = [moves for moves in _turns(checked_match(match)) if seat in (None, _seat_of(moves))]
    reviews = []
    for moves in turns:
        # Each turn has chance of its own, so that what came before or after cannot colour it.
        random = steady_generator(base + moves[0].view.turn)
        reviews.append(_reviewed(moves, budget, random))
        if progress is not None:
            progress(len(reviews), len(turns))
    return tuple(reviews)


def turning_points(reviews: Sequence[TurnReview], most: int = 5) -> list[TurnReview]:
    """The worst mistakes, in the order of play."""
    worst = sorted((turn for turn in reviews if turn.is_mistake), key=lambda turn: -turn.loss)
    return sorted(worst[:most], key=lambda turn: turn.revision)


def _turns(match: Match) -> Iterator[list[_Move]]:
    """Each turn's moves, from the first of its own player."""
    moves = (
        _Move(before, view(match.state_at(before), entry.seat), entry.action, entry.revealing)
        for before, entry in standing_moves(match)
        if entry.action is not None
    )
    for number, same_turn in groupby(moves, lambda move: move.view.turn):
        turn = list(same_turn)
        own = [at for at, move in enumerate(turn) if move.view.seat == move.view.turn_seat]
        if number and own:
            yield turn[own[0] :]


def _seat_of(moves: Sequence[_Move]) -> int:
    return moves[0].view.turn_seat


def _stretches(moves: Sequence[_Move]) -> list[range]:
    """The runs of the player's moves in one phase during which it learned nothing new.

    Draws are left out. Which deck was better hides behind the luck of the cards.
    """
    stretches: list[range] = []
    for at, move in enumerate(moves):
        if move.view.seat != _seat_of(moves) or (at and move.view.pending[0].name == "drawing"):
            continue
        follows_on = stretches and stretches[-1].stop == at and not moves[at - 1].is_revealing
        if follows_on and moves[at - 1].view.phase == move.view.phase:
            stretches[-1] = range(stretches[-1].start, at + 1)
        else:
            stretches.append(range(at, at + 1))
    return stretches


def _reviewed(moves: Sequence[_Move], budget: Budget, random: Random) -> TurnReview:
    first, seat, stretches = moves[0], _seat_of(moves), _stretches(moves)
    judged = sum(map(len, stretches))
    verdicts = [_judged(moves, s, budget.share(len(s) / judged), random) for s in stretches]
    # A plan is told from the turn's start, so it cannot lead through a rival's answer.
    alone = next((at for at, move in enumerate(moves) if move.view.seat != seat), len(moves))
    told = [v for v, stretch in zip(verdicts, stretches, strict=True) if stretch.start < alone]
    return TurnReview(
        turn=first.view.turn,
        seat=seat,
        revision=first.revision,
        chances=chances(first.view, seed=next_seed(random)),
        played=tuple(moves[at].action for stretch in stretches for at in stretch),
        better=max(reversed(told), key=lambda verdict: max(verdict.loss, 0)).better,
        loss=min(1.0, fsum(max(verdict.loss, 0) for verdict in verdicts)),
        margin=max(_LEAST_MARGIN, _MARGIN * sqrt(fsum(verdict.variance for verdict in verdicts))),
    )


def _judged(moves: Sequence[_Move], stretch: range, budget: Budget, random: Random) -> _Verdict:
    before = tuple(move.action for move in moves[: stretch.start])
    played = tuple(moves[at].action for at in stretch)
    start = moves[stretch.start].view
    (best, if_best), (_, if_played) = weighed(start, budget, random, keep=1, also=[played])
    losses = [one - other for one, other in zip(if_best, if_played, strict=True)]
    line, outcomes = (best, if_best) if mean(losses) > 0 else (played, if_played)
    spread = variance(losses) / len(losses) if losses[1:] else 0
    return _Verdict(mean(losses), spread, Plan(before + line, mean(outcomes)))
