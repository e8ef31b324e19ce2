"""Finds moves that one player can repeat without end in a turn, gaining coins each time.

It reads no ability. It sets active cards beside a few cards to handle, and tries every move on the
engine, so what it finds is certain. A loop that needs a rarer position can escape it.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import sub
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import counted, listed
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of, usual_players
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table.board import Board, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.play import after_action, legal
from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy._records.cards import MAX_ARGUMENT
from dwarven_smithy._records.zones import BASE_DECKS, HAND, MARKET, WORKSHOP, Zone
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.events import Completed, Crafted, PhaseBegan, TurnBegan, TurnEnded
from dwarven_smithy.plugin import DRAWS, Grant, Intercept, Modifier, Offer, Trigger
from dwarven_smithy.testing import arrange

# Enough that no price stands in the way.
_PURSE = 1_000
_STEPS_A_POSITION = 400
_STEPS_IN_ALL = 500_000
_NEVER_IN_A_LOOP = (TurnBegan, TurnEnded, PhaseBegan, Crafted, Completed)


class ActiveCard(NamedTuple):
    """An active card. Seat 0 is the one that moves."""

    seat: int
    card: str


@attrs.frozen(kw_only=True)
class Loop:
    """Moves that a player can repeat without end. ``str()`` tells them, and how to mend it."""

    cards: tuple[str, ...]
    """The ids of the active cards that it needs, once for each copy."""
    rival_cards: tuple[str, ...]
    """Those that a rival must have."""
    moves: tuple[str, ...]
    """One lap, in notation."""
    gain: int
    """The coins that one lap brings."""

    def __str__(self) -> str:
        own, needed = Counter(self.cards), dict.fromkeys((*self.cards, *self.rival_cards))
        held = [f"{n} copies of {card}" if n > 1 else card for card, n in own.items()]
        held += [f"a rival's {card}" for card in self.rival_cards]
        mends = [f"make it pay {counted(self.gain, 'coin')} less"]
        mends += [f"let {listed(needed, 'or')} work only once a turn"] if needed else []
        mends += [f"cut the copies of {card} to {n - 1}" for card, n in own.items() if n > 1]
        return (
            f"A loop makes coins without end, with {listed(held) if held else 'no card active'}: "
            f"'{', '.join(self.moves)}' gains {counted(self.gain, 'coin')} each time. "
            f"To mend it, {'; or '.join(mends)}."
        )


class Loops(NamedTuple):
    found: tuple[Loop, ...]
    # False if there were too many cards to try all their combinations.
    is_complete: bool

    def lines(self) -> Iterator[str]:
        yield from map(str, self.found)
        if not self.is_complete:
            yield "There are too many abilities to try them all together for endless coins."


@lru_cache(maxsize=8)
def find_loops(rules: Rules) -> Loops:
    """The loops with the fewest cards. One that only adds cards to another is left out."""
    if _is_as_bundled(rules):
        return Loops((), is_complete=True)
    try:
        empty = board_of(arrange(rules, players=usual_players(rules, 2)))
    except SmithyError:
        return Loops((), is_complete=True)  # No game can be dealt.
    search = _LoopSearch(empty)
    found = tuple(search.loops())
    return Loops(found, is_complete=search.steps < _STEPS_IN_ALL)


def _is_as_bundled(rules: Rules) -> bool:
    """The editions have no loop, as a test shows, so their users need not wait for a search."""
    return rulebook_of(rules).registry.edition is not None and not rules.plugins


class _Stock(NamedTuple):
    """What the player holds. The workshop and market may not shrink, which keeps a search small."""

    hand: tuple[str, ...] = ()
    workshop: tuple[str, ...] = ()
    market: tuple[str, ...] = ()


class _Visit(NamedTuple):
    board: Board
    places: object
    # What led here.
    move: Action | None = None
    before: _Visit | None = None


class _LoopSearch:
    def __init__(self, empty: Board) -> None:
        self._empty, self._book, self.steps = empty, rulebook_of(empty.rules), 0

    def loops(self) -> Iterator[Loop]:
        """Tries single cards, and then ever more of those that changed what a move does."""
        plain = {position: self._explore((), position) for position in self._positions()}
        if loop := next((loop for loop, _ in plain.values() if loop), None):
            yield loop
            return
        # The positions in which each card makes a difference.
        matters: dict[ActiveCard, list[_Stock]] = {}
        for holding in self._holdings():
            matters[holding] = []
            for position in plain:
                loop, outcomes = self._explore((holding,), position)
                if loop:
                    yield loop
                    matters[holding] = []
                    break
                if not outcomes <= plain[position][1]:
                    matters[holding].append(position)
        sets: deque[tuple[tuple[ActiveCard, ...], list[_Stock]]]
        sets = deque(((holding,), where) for holding, where in matters.items() if where)
        looping: list[Counter[ActiveCard]] = []
        while sets and self.steps < _STEPS_IN_ALL:
            fewer, positions = sets.popleft()
            for holding in matters:
                held, shared = (*fewer, holding), [p for p in positions if p in matters[holding]]
                if holding < fewer[-1] or not shared or not self._can_be_held(held):
                    continue
                if any(smaller <= Counter(held) for smaller in looping):
                    continue
                if loop := next(filter(None, (self._explore(held, p)[0] for p in shared)), None):
                    looping.append(Counter(held))
                    yield loop
                else:
                    sets.append((held, shared))

    def _holdings(self) -> Iterator[ActiveCard]:
        """The cards that can be active, and have an effect that can work again and again."""
        for card, effects in registry_of(self._empty.rules).card_effects.items():
            if card not in self._book.craftable or not self._zone_of(card).active:
                continue
            lasting = [bound.effect for bound in effects if _can_repeat(bound.effect)]
            if any(effect.whose != "others" for effect in lasting):
                yield ActiveCard(0, card)
            if any(effect.whose != "own" for effect in lasting) and self._empty.names[1:]:
                yield ActiveCard(1, card)

    def _zone_of(self, card: str) -> Zone:
        return self._book.kind_of[card].completes_to or HAND

    def _positions(self) -> Iterator[_Stock]:
        resources, limits = self._book.resources, self._empty.limits(0)
        sorts = {(card.kind, card.type): card.id for card in self._book.card_of.values()}
        guild = [card for card in sorts.values() if card not in resources]
        yield from (_Stock((card,)) for card in (*resources, *guild))
        for card in resources:
            # For what costs two cards, or pays for each card in the workshop.
            stock = min(limits.workshop - 1, self._book.copies[card] - 2)
            yield from [_Stock((card, card), (card,) * stock)] if stock >= 0 else []
        # Only full zones allow a swap.
        yield _Stock((), resources[:1] * limits.workshop, resources[1:2] * limits.market)

    def _can_be_held(self, held: Sequence[ActiveCard]) -> bool:
        table, copies = self._laid_out(held, _Stock()), Counter(card for _, card in held)
        return all(count <= self._book.copies[card] for card, count in copies.items()) and all(
            table.size(zone, seat) <= table.limit(zone, seat)
            for seat, card in held
            for zone in [self._zone_of(card)]
        )

    def _laid_out(self, held: Sequence[ActiveCard], position: _Stock) -> Board:
        table = WorkingCopy(self._empty)
        table.coins = (_PURSE,) * len(table.coins)
        for deck in BASE_DECKS:
            table.store(deck, None, ())  # What draws a card then goes on as with a full hand.
        for seat, card in held:
            table.put(self._zone_of(card), seat, card)
        table.store(HAND, 0, position.hand)
        for zone, cards in ((WORKSHOP, position.workshop), (MARKET, position.market)):
            table.store(zone, 0, tuple(self._book.refined[card] for card in cards))
        return table

    def _explore(
        self, held: Sequence[ActiveCard], position: _Stock
    ) -> tuple[Loop | None, set[object]]:
        """A loop if there is one, and what each move did."""
        start = self._laid_out(held, position)
        waiting, stop = deque([_Visit(start, _places(start))]), self.steps + _STEPS_A_POSITION
        richest = {(_places(start), _memory(start)): _PURSE}
        outcomes: set[object] = {(start.limits(0).apprentices, start.limits(0).tools)}
        tried = set()
        while waiting and self.steps < min(stop, _STEPS_IN_ALL):
            visit = waiting.popleft()
            for move, after in self._moves(visit.board, position):
                arrival = _Visit(after, _places(after), move, visit)
                paid = tuple(map(sub, after.coins, visit.board.coins))
                outcomes.add((visit.places, arrival.places, paid))
                first, lap = _lap_to(arrival)
                if lap and lap not in tried:
                    tried.add(lap)
                    if gain := self._endless_gain(first, lap):
                        own, rivals = (tuple(c for s, c in held if s == seat) for seat in (0, 1))
                        moves = tuple(map(str, lap))
                        return Loop(cards=own, rival_cards=rivals, moves=moves, gain=gain), set()
                key = arrival.places, _memory(after)
                if after.coins[0] > richest.get(key, -1):
                    richest[key] = after.coins[0]
                    waiting.append(arrival)
        return None, outcomes

    def _moves(self, table: Board, position: _Stock) -> Iterator[tuple[Action, Board]]:
        """Those that stay within the action phase, and leave the position's stock in place."""
        try:
            moves = [move for move in legal(table) if move is not END and type(move) is not Craft]
        except SmithyError:
            return  # A faulty plugin is for the games to report.
        for move in moves:
            after = self._after(table, move)
            if after is None:
                continue
            _, workshop, market, *_ = after.base_zones(0)
            if len(workshop) >= len(position.workshop) and len(market) >= len(position.market):
                yield move, after

    def _after(self, table: Board, move: Action) -> Board | None:
        self.steps += 1
        try:
            after = after_action(table, move)
        except SmithyError:
            return None
        if not after.pending or (after.turn.number, after.phase) != (
            table.turn.number,
            table.phase,
        ):
            return None
        # The guards that keep programs' games finite are no part of the printed rules.
        after.taken = 0
        if after.turn.plugin_decisions:
            after.turn = after.turn._replace(plugin_decisions=0)
        return after

    def _endless_gain(self, table: Board, lap: Sequence[Action]) -> int:
        """What the lap still gains after more laps than a card can have charges, or else 0."""
        gain = 0
        for _ in range(MAX_ARGUMENT + 1):
            before, after = table, table
            for move in lap:
                if (moved := self._after(after, move)) is None:
                    return 0
                after = moved
            table, gain = after, after.coins[0] - before.coins[0]
            # Coins that only come from a rival run out.
            if gain <= 0 or sum(after.coins) <= sum(before.coins):
                return 0
        return gain


def _can_repeat(effect: Any) -> bool:
    if isinstance(effect, Trigger) and effect.event in _NEVER_IN_A_LOOP:
        return False
    if isinstance(effect, Trigger | Offer | Intercept):
        return not (effect.once_per_turn or effect.once_per_round)
    return isinstance(effect, Modifier | Grant) and getattr(effect, "target", None) is not DRAWS


def _places(table: Board) -> object:
    """Where the cards lie, but for the active ones, and what is being asked."""
    zones = [tuple(sorted(cards)) for (zone, _), cards in table.every_zone() if not zone.active]
    return tuple(zones), table.pending


def _memory(table: Board) -> object:
    """All else that a later move may depend on, but for the coins."""
    return (
        table.active_cards(0),
        table.turn.used,
        table.turn.used_in_round,
        table.counters,
        table.memory,
    )


def _lap_to(arrival: _Visit) -> tuple[Board, tuple[Action, ...]]:
    """The last time that the cards lay as they do now with fewer coins, and the moves since."""
    visit, lap = arrival, list[Action]()
    while visit.before is not None and visit.move is not None:
        lap.insert(0, visit.move)
        visit = visit.before
        if visit.places == arrival.places and visit.board.coins[0] < arrival.board.coins[0]:
            return visit.board, tuple(lap)
    return arrival.board, ()
