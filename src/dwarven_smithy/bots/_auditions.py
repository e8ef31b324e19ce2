"""Finds out what a card's abilities earn, by playing rounds with the card and without it.

That serves for any sentence or plugin, and counts what a bot makes of a card when it plays for it.
The games are seeded, so the same rules always give the same answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import fsum
from random import Random
from statistics import median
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
from dwarven_smithy._records.state import Stack
from dwarven_smithy.bots._judge import Judge
from dwarven_smithy.bots._planner.style import Earnings, Style
from dwarven_smithy.bots._playing_out import is_question
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.plugin import Score

_GAMES, _FIRST_ROUND, _ROUNDS = 3, 3, 6
# A game under odd rules may go on and on.
_MOST_TURNS = 80
# It is below 1, so that spending a charge seems better than keeping it.
_WORTH_OF_AN_UNSPENT_CHARGE = 0.8
# This style auditions no card, so that one audition never starts another.
_STYLE = Style(last_turn_moves=0)


class _Findings(NamedTuple):
    """What is known of one `Rules`. Positions are kept without it, so that it can be freed."""

    earnings: dict[str, Earnings]
    # For each game, the start of each action phase.
    games: list[list[dict[str, Any]]]


_findings: WeakKeyDictionary[object, _Findings] = WeakKeyDictionary()


def audition(rules: BareRules, card: str) -> Earnings:
    """A card that no game can be played with earns nothing."""
    book = rulebook_of(rules)
    if (found := _findings.get(book)) is None:
        found = _findings[book] = _Findings({}, [_game(rules, seed) for seed in range(_GAMES)])
    if card not in found.earnings:
        earnings = Earnings()
        with suppress(SmithyError):
            earnings = _Audition(rules, card, found.games).earnings()
        found.earnings[card] = earnings
    return found.earnings[card]


def _game(rules: Any, seed: int) -> list[dict[str, Any]]:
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
    def __init__(self, rules: BareRules, card: str, games: Sequence[list[dict[str, Any]]]) -> None:
        self._rules, self._book, self._card = rules, rulebook_of(rules), card
        self._games = [game for game in games if game]
        self._zone = self._book.kind_of[card].completes_to
        self._seats = usual_players(rules)

    def earnings(self) -> Earnings:
        book, card, zone = self._book, self._card, self._zone
        effects = [bound.effect for bound in book.registry.card_effects.get(card, ())]
        scores = sum(isinstance(effect, Score) for effect in effects)
        on_itself = len(book.completion_triggers.get(card, ()))
        found = Earnings()
        if zone and zone.active and len(effects) > scores + on_itself:
            found = self._in_play()
        if zone and scores:
            last_turns = [start for game in self._games for start in game[-self._seats :]]
            found = found._replace(at_the_end=_mean(list(map(self._at_the_end, last_turns))))
        if on_itself:
            starts = [start for game in self._games for start in game[self._seats * 2 :: 5]]
            found = found._replace(on_completion=_mean(list(map(self._on_completion, starts))))
        return found

    def _in_play(self) -> Earnings:
        """Each round is played twice from one position, so that the two differ by little else."""
        totals, rounds, runs_out = [], 0, False
        for game in self._games:
            start = game[min(_FIRST_ROUND * self._seats, len(game) // 3)]
            state, seat, gains = self._with_card(start), start["turn"].seat, list[float]()
            while len(gains) < _ROUNDS and not state.is_over and self._is_active(state, seat):
                before, state = state, self._a_round_on(state, seat)
                if state.is_over:
                    break
                instead = self._a_round_on(self._without_card(before, seat), seat)
                gains.append(self._gain(self._without_card(state, seat), instead, seat))
            runs_out |= self._has_run_out(state, seat)
            totals.append(fsum(gains))
            rounds += len(gains)
        if runs_out:
            lump = median(totals)
            return Earnings(lump=lump * _WORTH_OF_AN_UNSPENT_CHARGE if lump > 0 else lump)
        return Earnings(each_turn=fsum(totals) / max(1, rounds))

    def _has_run_out(self, state: State, seat: int) -> bool:
        board = board_of(state)
        if not self._is_active(state, seat):
            # If its place is taken, it was only dismissed.
            return not self._is_full(board, seat)
        has_charges = any((c.seat, c.card) == (seat, self._card) for c in board.counters)
        return self._card in self._book.registry.starting_counters and not has_charges

    def _at_the_end(self, start: dict[str, Any]) -> float:
        seat: int = start["turn"].seat
        last = start | {"turn": start["turn"]._replace(ending="stalled", turns_left=0)}
        with_card = self._with_card(last)
        ends = [self._a_round_on(s, seat) for s in (with_card, self._without_card(with_card, seat))]
        if not all(results := [board_of(end).turn.result for end in ends]):
            return 0
        with_it, without = (result.scores[seat] for result in results if result)
        is_for_the_king = self._zone is zones.KINGS_ITEMS
        return with_it - without - (self._book.card_of[self._card].value if is_for_the_king else 0)

    def _on_completion(self, start: dict[str, Any]) -> float:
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
        return judge.standing(state, seat, envy=1) - judge.standing(instead, seat, envy=1)

    def _a_round_on(self, state: State, seat: int) -> State:
        """The seat's next regular turn. Extra turns on the way are played."""
        rollouts, random = Rollouts(seat, _STYLE), Random(0)
        for _ in range(_MOST_TURNS):
            state = rollouts.play_on(state, board_of(state).turn.number + 1, random)
            if state.is_over or board_of(state).turn.regular_seat is None:
                break
        return state

    def _is_active(self, state: State, seat: int) -> bool:
        return self._card in board_of(state).active_cards(seat)

    def _with_card_lifted(self, start: dict[str, Any]) -> WorkingCopy:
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

    def _with_card(self, start: dict[str, Any]) -> State:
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


def _mean(numbers: Sequence[float]) -> float:
    return fsum(numbers) / max(1, len(numbers))
