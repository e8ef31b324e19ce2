"""Finds out what a card's abilities earn, by playing rounds with the card and without it.

That serves for any sentence or plugin, and counts what a bot makes of a card when it plays for it.
The games are seeded, so the same rules always give the same answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from math import fsum, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import State, apply, frozen, new_game
from dwarven_smithy._engine.book.rulebook import BareRules, rulebook_of, usual_players
from dwarven_smithy._engine.table.board import Board, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy, new_board
from dwarven_smithy._engine.turn.craft_stacks import complete, stack_craft
from dwarven_smithy._engine.turn.play import advance
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Dismiss, Sell
from dwarven_smithy._records.state import Stack
from dwarven_smithy.bots._judge import Judge
from dwarven_smithy.bots._planner.style import Appetite, Earnings, Style
from dwarven_smithy.bots._playing_out import is_question
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.plugin import Score

# A card is put in play this far into a game, for at most this many rounds.
_START, _ROUNDS = 0.4, 6
# Games are added until the standard error is below this share of what the card earns.
_PRECISION, _FEWEST_GAMES, _MOST_GAMES = 0.15, 3, 12
# A game under odd rules may go on and on.
_MOST_TURNS = 80
# It is below 1, so that spending a charge seems better than keeping it.
_WORTH_OF_AN_UNSPENT_CHARGE = 0.8
# This style auditions no card, so that one audition never starts another. Added cards thus seem
# useless to it, and must not keep it from drawing recipes.
_STYLE = Style(appetite=Appetite(hopeless=0), last_turn_moves=0)


# The fields of a board at the start of an action phase, without the rules, which can then be freed.
_Start = dict[str, Any]


class _Findings(NamedTuple):
    """What is known of one `Rules`."""

    earnings: dict[str, Earnings]
    # By seed, the games that have been played so far.
    games: dict[int, list[_Start]]


_findings: WeakKeyDictionary[object, _Findings] = WeakKeyDictionary()


def audition(rules: BareRules, card: str) -> Earnings:
    """A card that no game can be played with earns nothing."""
    found = _findings.setdefault(rulebook_of(rules), _Findings({}, {}))
    if card not in found.earnings:
        earnings = Earnings()
        with suppress(SmithyError):
            earnings = _Audition(rules, card, found.games).earnings()
        found.earnings[card] = earnings
    return found.earnings[card]


def _game(rules: Any, seed: int) -> list[_Start]:
    starts, random = [], Random(seed)
    with suppress(SmithyError):
        state = new_game(usual_players(rules), seed=seed, rules=rules)
        for turn in range(1, _MOST_TURNS):
            state = Rollouts(None, _STYLE).play_on(state, turn, random)
            if state.is_over:
                break
            starts.append(attrs.asdict(board_of(state), recurse=False))
            del starts[-1]["rules"]
    return starts


class _Audition:
    def __init__(self, rules: BareRules, card: str, games: dict[int, list[_Start]]) -> None:
        self._rules, self._book, self._card, self._games = rules, rulebook_of(rules), card, games
        self._zone = self._book.kind_of[card].completes_to
        self._seats = usual_players(rules)
        # Whether it spent its charges or discarded itself in any game.
        self._runs_out = False

    def earnings(self) -> Earnings:
        book, card, zone, seats = self._book, self._card, self._zone, self._seats
        effects = [bound.effect for bound in book.registry.card_effects.get(card, ())]
        scores = sum(isinstance(effect, Score) for effect in effects)
        on_itself = len(book.completion_triggers.get(card, ()))
        found = Earnings()
        if zone and zone.active and len(effects) > scores + on_itself:
            gains = self._by_game(self._in_play)
            if self._runs_out and gains:
                lump = fmean(map(fsum, gains))
                found = Earnings(lump=lump * _WORTH_OF_AN_UNSPENT_CHARGE if lump > 0 else lump)
            else:
                found = Earnings(each_turn=_estimate(gains))
        if zone and scores:
            gains = self._by_game(lambda game: map(self._at_the_end, game[-seats:]))
            found = found._replace(at_the_end=_estimate(gains))
        if on_itself:
            gains = self._by_game(lambda game: map(self._on_completion, game[seats * 2 :: 5]))
            found = found._replace(on_completion=_estimate(gains))
        return found

    def _by_game(self, gains_in: Callable[[list[_Start]], Iterable[float]]) -> list[list[float]]:
        """The gains of as many games as it takes. A card that has yet to work takes them all."""
        found: list[list[float]] = []
        for seed in range(_MOST_GAMES):
            if seed not in self._games:
                self._games[seed] = _game(self._rules, seed)
            if self._games[seed] and (gains := list(gains_in(self._games[seed]))):
                found.append(gains)
                if len(found) >= _FEWEST_GAMES and _is_precise(list(map(fmean, found))):
                    break
        return found

    def _in_play(self, game: list[_Start]) -> list[float]:
        """Each round is played twice from one position, so that the two differ by little else."""
        start = game[int(_START * len(game))]
        state, seat, gains = self._with_card(start), start["turn"].seat, list[float]()
        rollouts = Rollouts(seat, _STYLE)
        while len(gains) < _ROUNDS and not state.is_over and self._is_active(state, seat):
            before, state = state, self._a_round_on(state, seat, rollouts)
            if state.is_over:
                break
            instead = self._a_round_on(self._without_card(before, seat), seat)
            gains.append(self._gain(self._without_card(state, seat), instead, seat))
        was_given_up = {Dismiss(self._card), Sell(self._card)} & rollouts.helper_answers
        self._runs_out |= not was_given_up and self._has_run_out(state, seat)
        return gains

    def _has_run_out(self, state: State, seat: int) -> bool:
        board = board_of(state)
        if not self._is_active(state, seat):
            return True
        has_charges = any((c.seat, c.card) == (seat, self._card) for c in board.counters)
        return self._card in self._book.registry.starting_counters and not has_charges

    def _at_the_end(self, start: _Start) -> float:
        seat: int = start["turn"].seat
        last = start | {"turn": start["turn"]._replace(ending="stalled", turns_left=0)}
        with_card = self._with_card(last)
        ends = [self._a_round_on(s, seat) for s in (with_card, self._without_card(with_card, seat))]
        if not all(results := [board_of(end).turn.result for end in ends]):
            return 0
        with_it, without = (result.scores[seat] for result in results if result)
        is_for_the_king = self._zone is zones.KINGS_ITEMS
        return with_it - without - (self._book.card_of[self._card].value if is_for_the_king else 0)

    def _on_completion(self, start: _Start) -> float:
        work, seat = self._with_card_lifted(start), start["turn"].seat
        stack = Stack(card=self._card, paid=())
        stack_craft(work, seat, stack, "hand")
        complete(work, seat, stack, lambda _: None)
        untriggered = frozen(WorkingCopy(work))
        advance(work)
        state, rollouts = frozen(work), Rollouts(None, _STYLE)
        while is_question(state):
            state = apply(state, rollouts.choice(state))
        return self._gain(state, untriggered, seat)

    def _gain(self, state: State, instead: State, seat: int) -> float:
        if state.is_over or instead.is_over:
            return 0
        judge = Judge(_STYLE, board_of(instead).turn.number - 1)
        # A card's worth is what it adds to the lead, so what rivals lose by it counts in full.
        standing = partial(judge.standing, seat=seat, envy=1)
        # A close judgement sees what a card is good for, but also the luck of the draws. A rough
        # one sees neither, and their mean is steadier.
        return fmean(
            standing(state, closely=closely) - standing(instead, closely=closely)
            for closely in (True, False)
        )

    def _a_round_on(self, state: State, seat: int, rollouts: Rollouts | None = None) -> State:
        """The seat's next regular turn. Extra turns on the way are played."""
        rollouts, random = rollouts or Rollouts(seat, _STYLE), Random(0)
        for _ in range(_MOST_TURNS):
            state = rollouts.play_on(state, board_of(state).turn.number + 1, random)
            if state.is_over or board_of(state).turn.regular_seat is None:
                break
        return state

    def _is_active(self, state: State, seat: int) -> bool:
        return self._card in board_of(state).active_cards(seat)

    def _with_card_lifted(self, start: _Start) -> WorkingCopy:
        """Take a copy from wherever one lies. Adding one would give samples a card too many."""
        work = new_board(self._rules, **start)
        for (zone, owner), cards in work.every_zone():
            if self._card in cards:
                work.take(zone, owner, self._card, None)
                return work
        seat, stack = next(
            (seat, stack)
            for seat in work.seats
            for stack in work.crafts[seat]
            if stack.card == self._card
        )
        work.store_crafts(seat, tuple(other for other in work.crafts[seat] if other is not stack))
        work.store(zones.DISCARDS, None, work.cards(zones.DISCARDS) + stack.paid)
        return work

    def _with_card(self, start: _Start) -> State:
        work, zone, seat = self._with_card_lifted(start), self._zone, start["turn"].seat
        assert zone is not None
        for card in work.cards(zone, seat)[:1] if self._is_full(work, seat) else ():
            work.take(zone, seat, card, None)
            work.put(zones.DISCARDS, None, card)
        work.put(zone, seat, self._card)
        return frozen(work)

    def _is_full(self, board: Board, seat: int) -> bool:
        zone = self._zone
        if zone is None or self._book.printed_limits.get(zone) is None:
            return False
        return board.size(zone, seat) >= board.limit(zone, seat)

    def _without_card(self, state: State, seat: int) -> State:
        work = WorkingCopy(board_of(state))
        if self._zone and self._card in work.cards(self._zone, seat):
            work.take(self._zone, seat, self._card, None)
            work.put(zones.DISCARDS, None, self._card)
        return frozen(work)


def _estimate(by_game: Sequence[Sequence[float]]) -> float:
    """The mean gain. One that luck may have hidden counts as its standard error.

    Otherwise a useful card could never be made, and a simulation could not show its worth.
    """
    gains = [gain for game in by_game for gain in game] or [0]
    mean, error = fmean(gains), _standard_error(gains)
    return error if abs(mean) < error else mean


def _standard_error(numbers: Sequence[float]) -> float:
    return stdev(numbers) / sqrt(len(numbers)) if len(numbers) > 1 else 0


def _is_precise(means: Sequence[float]) -> bool:
    return _standard_error(means) < _PRECISION * abs(fmean(means))
