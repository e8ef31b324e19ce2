"""Judges each turn of a match by what its player knew."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from itertools import groupby
from math import fsum, hypot, inf, sqrt
from random import Random
from statistics import fmean
from typing import NamedTuple

import attrs

from dwarven_smithy._api import View, journaled, sample_state, turned_to, view
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table.board import Journal, checked_seat
from dwarven_smithy._match.match import Match, checked_match, standing_moves
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.events import CoinsChanged
from dwarven_smithy.analysis._chances import chances_after, steady_generator
from dwarven_smithy.analysis._plans import Gap, Plan, best_lines, gaps
from dwarven_smithy.bots._judge import Judge
from dwarven_smithy.bots._odds import Odds, odds
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.moves import Line
from dwarven_smithy.bots._planner.outlook import turns_to_come
from dwarven_smithy.bots._styles import PLAIN
from dwarven_smithy.bots._trials import Budget, Trial, checked_seconds
from dwarven_smithy.bots._turn_taker import BASE_MOVES
from dwarven_smithy.errors import SmithyError

# The most that one action phase may cost, and the share of it that finds the best line. The rest is
# spent only while the verdict is in doubt.
_TURNS, _SEARCH = 720, 0.35
# A tool or a question gets this share.
_SMALL_DECISION = 0.25
_ROUNDS, _LEAST_SAMPLES = 2, 10
# In standard errors. A game has dozens of turns, so the usual 2 would blame one in most games.
_MARGIN = 3
# The model that judges samples is itself no more exact than this.
_LEAST_MARGIN, _LEAST_COINS_MARGIN = 0.02, 2.0
# In a last turn the model has no part, and one coin is beyond doubt.
_LEAST_COINS_MARGIN_AT_THE_END = 0.5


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
    """Each seat's, as the player could tell them then, with best play in this turn."""
    played: tuple[Action, ...]
    """What the player did."""
    better: Plan
    """The best plan found, from `revision` on. It is what was played, if none beat that."""
    loss: float
    """How much chance the turn gave away against the best plan; never below 0."""
    margin: float
    """How far off `loss` may be."""
    coins: float
    """How many coins of final lead it gave away against the best plan; never below 0."""
    coins_margin: float
    """How far off `coins` may be."""

    @property
    def is_mistake(self) -> bool:
        """Whether it lost coins or chance beyond that figure's margin. Less may be noise.

        A turn that gave up coins for a surer win is its own best plan, and so is no mistake.
        """
        return self.coins > self.coins_margin or self.loss > self.margin


class _PlayedMove(NamedTuple):
    revision: int
    # What its seat knew.
    view: View
    action: Action
    is_revealing: bool


class _Finding(NamedTuple):
    """On one stretch of a turn. The gaps are 0 where what was played is the best."""

    best: Line
    lead: float
    chance: Gap
    coins: Gap


def review(
    match: Match,
    *,
    seed: int | None = None,
    seconds: float | None = None,
    seat: int | None = None,
    turns: Collection[int] | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> tuple[TurnReview, ...]:
    """One record for each turn played. A move is judged by what its player knew, so luck is none.

    Like the match, the records hold secrets: a plan names cards of its player's hand.

    :param seconds: The most for each turn. By default it does a fixed amount of work.
    :param seat: Only this seat's turns, which it may be shown.
    :param turns: Only the turns with these numbers. A turn's record does not depend on the others.
    :param executor: Judges several turns at once, such as a `ProcessPoolExecutor`.
    :param progress: Called with the number of turns done, and of all.
    """
    budget, base = Budget(_TURNS, checked_seconds(seconds)), next_seed(steady_generator(seed))
    if seat is not None:
        checked_seat(seat, len(checked_match(match).state.players))
    chosen = [
        moves
        for moves in _turns(checked_match(match))
        if seat in (None, _seat_of(moves)) and (turns is None or moves[0].view.turn in turns)
    ]
    reviews, run = [], executor.map if executor else map
    for reviewed in run(partial(_reviewed, budget, base), chosen):
        reviews.append(reviewed)
        if progress is not None:
            progress(len(reviews), len(chosen))
    return tuple(reviews)


def turning_points(reviews: Sequence[TurnReview], most: int = 5) -> list[TurnReview]:
    """The worst mistakes, in the order of play."""
    worst = sorted((turn for turn in reviews if turn.is_mistake), key=lambda turn: -turn.coins)
    return sorted(worst[:most], key=lambda turn: turn.revision)


def _turns(match: Match) -> Iterator[list[_PlayedMove]]:
    """Each turn's moves, from the first of its own player."""
    moves = (
        _PlayedMove(before, view(match.state_at(before), entry.seat), entry.action, entry.revealing)
        for before, entry in standing_moves(match)
        if entry.action is not None
    )
    for number, same_turn in groupby(moves, lambda move: move.view.turn):
        turn = list(same_turn)
        own = [at for at, move in enumerate(turn) if move.view.seat == move.view.turn_seat]
        if number and own:
            yield turn[own[0] :]


def _seat_of(moves: Sequence[_PlayedMove]) -> int:
    return moves[0].view.turn_seat


def _stretches(moves: Sequence[_PlayedMove]) -> list[range]:
    """The runs of the player's moves in one phase during which it learned nothing new.

    Draws are left out, since luck hides which deck was better.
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


def _reviewed(budget: Budget, base_seed: int, moves: Sequence[_PlayedMove]) -> TurnReview:
    first, seat, stretches = moves[0], _seat_of(moves), _stretches(moves)
    # Each turn has its own seed, so that its verdict does not depend on the other turns.
    random = steady_generator(base_seed + first.view.turn)
    seeds = [next_seed(random) for _ in range(len(stretches) + 1)]
    verdicts = [
        _judged([moves[at] for at in stretch], budget, Random(seed))
        for stretch, seed in zip(stretches, seeds[1:], strict=True)
    ]
    chances = chances_after(first.view, verdicts[0].best, Random(seeds[0]))

    # A plan is told from the turn's start, so it cannot lead through a rival's answer.
    alone = next((at for at, move in enumerate(moves) if move.view.seat != seat), len(moves))
    told = [pair for pair in zip(verdicts, stretches, strict=True) if pair[1].start < alone]
    worst, stretch = max(reversed(told), key=lambda pair: (pair[0].coins.mean, pair[0].chance.mean))
    before = tuple(move.action for move in moves[: stretch.start])
    return TurnReview(
        turn=first.view.turn,
        seat=seat,
        revision=first.revision,
        chances=chances,
        played=tuple(moves[at].action for stretch in stretches for at in stretch),
        better=Plan(before + worst.best, chances[seat], worst.lead),
        loss=min(chances[seat], fsum(verdict.chance.mean for verdict in verdicts)),
        margin=max(_LEAST_MARGIN, _MARGIN * hypot(*(v.chance.error for v in verdicts))),
        coins=fsum(verdict.coins.mean for verdict in verdicts),
        coins_margin=max(
            _least_coins(first.view), _MARGIN * hypot(*(v.coins.error for v in verdicts))
        ),
    )


def _least_coins(view: View) -> float:
    is_last = not turns_to_come(view, view.turn_seat)
    return _LEAST_COINS_MARGIN_AT_THE_END if is_last else _LEAST_COINS_MARGIN


def _judged(moves: Sequence[_PlayedMove], budget: Budget, random: Random) -> _Finding:
    start, played = moves[0].view, tuple(move.action for move in moves)
    if start.pending[0].name != "acting":
        budget = budget.share(_SMALL_DECISION)
    trial, (best,) = best_lines(start, budget.share(_SEARCH), random, rounds=_ROUNDS, keep=1)
    if_best, if_played = _measured(trial, (best, played), budget.share(1 - _SEARCH), start)
    chance, coins = gaps(if_best, if_played, trial.seat)
    did_better = -coins.mean > max(_least_coins(start), _MARGIN * coins.error)
    if not did_better and (lying := _left_lying(start, best, played)) > coins.mean:
        coins = Gap(lying, 0)
    is_surer = -chance.mean > max(_LEAST_MARGIN, chance.error)
    if is_surer or (coins.mean <= 0 and chance.mean <= max(_LEAST_MARGIN, chance.error)):
        return _Finding(played, fmean(each.lead for each in if_played), Gap(0, 0), Gap(0, 0))
    lost = [gap._replace(mean=max(0, gap.mean)) for gap in (chance, coins)]
    return _Finding(best, fmean(each.lead for each in if_best), *lost)


def _left_lying(start: View, best: Line, played: Line) -> float:
    """The coins that abilities pay for the best line's base moves and not for the played one's.

    Rollouts miss them where a bot would pick them up a turn later, which a player who has passed
    them over is not assumed to do. What the cards that they take are worth is set against them.
    """
    seat, paid, standings = start.seat or 0, [], []
    with suppress(SmithyError):
        sample, judge = turned_to(sample_state(start, 0), seat), Judge(PLAIN, start.turn)
        for line in (best, played):
            state, journal = sample, Journal(seat)
            for action in (action for action in line if action != END):
                state = journaled(state, action, journal if type(action) in BASE_MOVES else None)
            changes = [e for e in journal.events if type(e) is CoinsChanged and e.seat == seat]
            paid.append(sum(change.coins for change in changes))
            standings.append(judge.standing(state, seat))
        if paid[0] > paid[1]:
            return min(paid[0] - paid[1], standings[0] - standings[1])
    return -inf


def _measured(
    trial: Trial, lines: tuple[Line, Line], budget: Budget, start: View
) -> tuple[list[Odds], list[Odds]]:
    """The best line and the played one in new samples, for as long as the verdict is in doubt."""
    if_best: list[Odds] = []
    if_played: list[Odds] = []
    is_alike = sorted(map(str, lines[0])) == sorted(map(str, lines[1]))
    for outcomes in trial.outcomes(lines[is_alike:], odds, budget, _LEAST_SAMPLES):
        if_best.append(outcomes[0])
        if_played.append(outcomes[-1])
        if len(if_best) >= _LEAST_SAMPLES:
            _, (coins, error) = gaps(if_best, if_played, trial.seat)
            is_plain_loss = coins > (_MARGIN + 2) * error
            # The error shrinks with the root of the samples. This is the margin at the end.
            last_margin = max(_least_coins(start) - error, _MARGIN * error * sqrt(trial.spent))
            if is_plain_loss or coins <= last_margin:
                break
    # If a plugin can play no sample on, nothing is known, and nobody is blamed.
    unknown = [Odds([0.0] * len(start.players), 0)]
    return if_best or unknown, if_played or unknown
