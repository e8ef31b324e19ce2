"""Finds moves that one player can repeat without end in a turn, gaining coins each time.

It reads no ability. It gives a player some active cards and a small stock of other cards, and tries
every move on the engine, so what it finds is certain. A loop that needs another stock is missed.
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
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of, usual_players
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
# The moves that are tried with one stock, and in a whole search.
_STEPS_A_STOCK = 400
_STEPS_IN_ALL = 500_000
# These happen only so often in a turn, or use up a card.
_NEVER_IN_A_LOOP = (TurnBegan, TurnEnded, PhaseBegan, Crafted, Completed)


class _ActiveCard(NamedTuple):
    """Seat 0 is the one that moves, and seat 1 a rival."""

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
    """The moves to repeat, in notation."""
    gain: int
    """The coins that they bring each time."""

    def __str__(self) -> str:
        own, needed = Counter(self.cards), dict.fromkeys((*self.cards, *self.rival_cards))
        held = [f"{n} copies of {card}" if n > 1 else card for card, n in own.items()]
        held += [f"a rival's {card}" for card in self.rival_cards]
        mends = [f"make those moves pay {counted(self.gain, 'coin')} less"]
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
    # The editions have no loop, as a test shows, so their users need not wait for a search.
    if registry_of(rules).edition is not None and not rules.plugins:
        return Loops((), is_complete=True)
    try:
        empty = board_of(arrange(rules, players=usual_players(rules, 2)))
    except SmithyError:
        return Loops((), is_complete=True)  # No game can be dealt.
    search = _LoopSearch(empty)
    found = tuple(search.loops())
    return Loops(found, is_complete=search.steps < _STEPS_IN_ALL)


def repeatable_effects(rules: BareRules, card: str) -> list[Any]:
    """Those that can work again and again in a turn. A card with none is in no loop."""
    effects = (bound.effect for bound in registry_of(rules).card_effects.get(card, ()))
    return list(filter(_can_repeat, effects))


class _Stock(NamedTuple):
    """What the player holds. The workshop and market may not shrink, which keeps a search small."""

    hand: tuple[str, ...] = ()
    workshop: tuple[str, ...] = ()
    market: tuple[str, ...] = ()


class _Visit(NamedTuple):
    """A position that the search reached."""

    board: Board
    # As `_places` gives them.
    places: object
    # What led here.
    move: Action | None = None
    before: _Visit | None = None


class _LoopSearch:
    def __init__(self, empty: Board) -> None:
        self._empty, self._book, self.steps = empty, rulebook_of(empty.rules), 0

    def loops(self) -> Iterator[Loop]:
        """Tries single cards, and then ever more of those that changed what a move does."""
        plain = {stock: self._explore((), stock) for stock in self._stocks()}
        if loop := next((loop for loop, _ in plain.values() if loop), None):
            yield loop
            return
        # The stocks in which each card makes a difference.
        matters: dict[_ActiveCard, list[_Stock]] = {}
        for active in self._candidates():
            matters[active] = []
            for stock in plain:
                loop, outcomes = self._explore((active,), stock)
                if loop:
                    yield loop
                    matters[active] = []
                    break
                if not outcomes <= plain[stock][1]:
                    matters[active].append(stock)
        # Sets of cards that make no loop yet, each with the stocks in which all of them matter.
        sets: deque[tuple[tuple[_ActiveCard, ...], list[_Stock]]]
        sets = deque(((active,), where) for active, where in matters.items() if where)
        looping: list[Counter[_ActiveCard]] = []
        while sets and self.steps < _STEPS_IN_ALL:
            fewer, stocks = sets.popleft()
            for active in matters:
                held, shared = (*fewer, active), [p for p in stocks if p in matters[active]]
                if active < fewer[-1] or not shared or not self._can_be_held(held):
                    continue
                if any(smaller <= Counter(held) for smaller in looping):
                    continue
                if loop := next(filter(None, (self._explore(held, p)[0] for p in shared)), None):
                    looping.append(Counter(held))
                    yield loop
                else:
                    sets.append((held, shared))

    def _candidates(self) -> Iterator[_ActiveCard]:
        """The cards that can be active, and have an effect that can work again and again."""
        for card in registry_of(self._empty.rules).card_effects:
            if card not in self._book.craftable or not self._zone_of(card).active:
                continue
            lasting = repeatable_effects(self._empty.rules, card)
            if any(effect.whose != "others" for effect in lasting):
                yield _ActiveCard(0, card)
            if any(effect.whose != "own" for effect in lasting) and self._empty.names[1:]:
                yield _ActiveCard(1, card)

    def _zone_of(self, card: str) -> Zone:
        return self._book.kind_of[card].completes_to or HAND

    def _stocks(self) -> Iterator[_Stock]:
        resources, limits = self._book.resources, self._empty.limits(0)
        # One guild card of each kind and type stands for the others.
        sorts = {(card.kind, card.type): card.id for card in self._book.card_of.values()}
        guild = [card for card in sorts.values() if card not in resources]
        yield from (_Stock((card,)) for card in (*resources, *guild))
        for card in resources:
            # For what costs two cards, or pays for each card in the workshop.
            stock = min(limits.workshop - 1, self._book.copies[card] - 2)
            yield from [_Stock((card, card), (card,) * stock)] if stock >= 0 else []
        # Only full zones allow a swap.
        yield _Stock((), resources[:1] * limits.workshop, resources[1:2] * limits.market)

    def _can_be_held(self, held: Sequence[_ActiveCard]) -> bool:
        board, copies = self._laid_out(held, _Stock()), Counter(card for _, card in held)
        return all(count <= self._book.copies[card] for card, count in copies.items()) and all(
            board.size(zone, seat) <= board.limit(zone, seat)
            for seat, card in held
            for zone in [self._zone_of(card)]
        )

    def _laid_out(self, held: Sequence[_ActiveCard], stock: _Stock) -> Board:
        board = WorkingCopy(self._empty)
        board.coins = (_PURSE,) * len(board.coins)
        for deck in BASE_DECKS:
            board.store(deck, None, ())  # So no effect draws, as if the hand were full.
        for seat, card in held:
            board.put(self._zone_of(card), seat, card)
        board.store(HAND, 0, stock.hand)
        for zone, cards in ((WORKSHOP, stock.workshop), (MARKET, stock.market)):
            board.store(zone, 0, tuple(self._book.refined[card] for card in cards))
        return board

    def _explore(
        self, held: Sequence[_ActiveCard], stock: _Stock
    ) -> tuple[Loop | None, set[object]]:
        """A loop if there is one, and what each move did."""
        start = self._laid_out(held, stock)
        waiting, stop = deque([_Visit(start, _places(start))]), self.steps + _STEPS_A_STOCK
        # A position is worth a second visit only with more coins.
        richest = {(_places(start), _memory(start)): _PURSE}
        outcomes: set[object] = {(start.limits(0).apprentices, start.limits(0).tools)}
        tried = set()
        while waiting and self.steps < min(stop, _STEPS_IN_ALL):
            visit = waiting.popleft()
            for move, after in self._moves(visit.board, stock):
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

    def _moves(self, board: Board, stock: _Stock) -> Iterator[tuple[Action, Board]]:
        """Those that stay within the action phase, and leave the workshop and market no emptier."""
        try:
            moves = [move for move in legal(board) if move is not END and type(move) is not Craft]
        except SmithyError:
            return  # A faulty plugin is for the games to report.
        for move in moves:
            after = self._after(board, move)
            if after is None:
                continue
            _, workshop, market, *_ = after.base_zones(0)
            if len(workshop) >= len(stock.workshop) and len(market) >= len(stock.market):
                yield move, after

    def _after(self, board: Board, move: Action) -> Board | None:
        self.steps += 1
        try:
            after = after_action(board, move)
        except SmithyError:
            return None
        is_same_phase = (after.turn.number, after.phase) == (board.turn.number, board.phase)
        if not (after.pending and is_same_phase):
            return None
        # The guards that keep programs' games finite are no part of the printed rules.
        after.taken = 0
        if after.turn.plugin_decisions:
            after.turn = after.turn._replace(plugin_decisions=0)
        return after

    def _endless_gain(self, board: Board, lap: Sequence[Action]) -> int:
        """What the lap still gains after more laps than a card can have charges, or else 0."""
        gain = 0
        for _ in range(MAX_ARGUMENT + 1):
            before, after = board, board
            for move in lap:
                if (moved := self._after(after, move)) is None:
                    return 0
                after = moved
            board, gain = after, after.coins[0] - before.coins[0]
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


def _places(board: Board) -> object:
    """Where the cards lie, but for the active ones, and what is being asked."""
    zones = [tuple(sorted(cards)) for (zone, _), cards in board.every_zone() if not zone.active]
    return tuple(zones), board.pending


def _memory(board: Board) -> object:
    """All else that a later move may depend on, but for the coins."""
    turn = board.turn
    return board.active_cards(0), turn.used, turn.used_in_round, board.counters, board.memory


def _lap_to(arrival: _Visit) -> tuple[Board, tuple[Action, ...]]:
    """The last time that the cards lay as they do now with fewer coins, and the moves since."""
    visit, lap = arrival, list[Action]()
    while visit.before is not None and visit.move is not None:
        lap.insert(0, visit.move)
        visit = visit.before
        if visit.places == arrival.places and visit.board.coins[0] < arrival.board.coins[0]:
            return visit.board, tuple(lap)
    return arrival.board, ()
