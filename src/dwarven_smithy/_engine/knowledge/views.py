"""What one seat knows, and how that is taken from a board."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import attrs

from dwarven_smithy._engine.book.rulebook import BareRules, Rulebook, rulebook_of
from dwarven_smithy._engine.table.board import Board, checked_seat
from dwarven_smithy._engine.table.waiting_actions import seats_at_once
from dwarven_smithy._engine.turn.play import legal, with_seat_to_act
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.fields import admits, hidden_fields, shapes
from dwarven_smithy._records.frozen import EngineMade, FrozenMap, Immutable, quick_constructor
from dwarven_smithy._records.glimpses import known
from dwarven_smithy._records.pending import StateRecord
from dwarven_smithy._records.state import CardCounters, Cards, Limits, Pieces, Result, Stack, Turn
from dwarven_smithy._records.zones import DISCARDS, GUILD_DECK, HAND, RESOURCE_DECK, WAREHOUSE


@attrs.frozen(init=False, weakref_slot=False)
class PlayerView(EngineMade):
    """One seat, as the viewer sees it."""

    name: str
    """What people call the player."""
    coins: int
    """The coins in its purse."""
    hand: Cards
    """The cards that the viewer knows to be in the hand: all of its own, and few of another's."""
    hand_counts: Mapping[str, int]
    """How many cards of each deck the hand holds, such as ``{"guild": 2, "resource": 4}``."""
    workshop: Pieces
    """The loose cards of the workshop, sorted. Each of `crafts` takes a place too."""
    market: Pieces
    """The cards of the market, sorted."""
    crafts: tuple[Stack, ...]
    """Unfinished crafts, oldest first."""
    apprentices: Cards
    """Active apprentices."""
    tools: Cards
    """Kept tools."""
    kings_items: tuple[Stack, ...]
    """Completed King's items, oldest first."""
    limits: Limits
    """How much the seat may hold and draw."""


@attrs.frozen(init=False, weakref_slot=False)
class ZoneView(EngineMade):
    """A deck or a plugin's zone, as the viewer sees it."""

    name: str
    """``guild``, ``resource``, or a plugin's qualified name for it."""
    seat: int | None
    """Its owner; `None` for a common zone."""
    cards: Cards
    """The cards that the viewer knows. Of a face-down pile, they are the top ones, in order."""
    counts: Mapping[str, int]
    """How many cards of each deck it holds, known or not."""

    @property
    def size(self) -> int:
        """How many cards it holds."""
        return sum(self.counts.values())


@attrs.frozen(init=False, weakref_slot=False)
class RecordView(EngineMade):
    """A pending decision or step, or a plugin's memory, as the viewer sees it."""

    name: str
    """``acting``, ``drawing``, ``keeping``, ``dismissing``, or another kind of record."""
    seat: int | None
    """The seat that it belongs to."""
    fields: Mapping[str, Any]
    """The fields that the viewer sees. The secret ones are left out."""


class _Advised(Immutable):
    """Keeps a view's adviser, which is no part of its value, and is made at the first question."""

    __slots__ = ("_adviser",)


@attrs.frozen(init=False, repr=False)
class BareView(_Advised, EngineMade):
    """The data of a `View`."""

    rules: BareRules
    """The options, cards and plugins."""
    seat: int | None
    """The viewer; `None` is a spectator."""
    to_act: int | None
    """The seat that decides now; `None` when the game is over. Of several `waiting` seats, each
    finds itself here, and its own decision first in `pending`."""
    actions: tuple[Action, ...]
    """The viewer's legal actions; empty unless it is to act."""
    players: tuple[PlayerView, ...]
    """By seat."""
    warehouse: Cards
    """Oldest first."""
    discards: Cards
    """Oldest first."""
    guild_deck: ZoneView
    """Its size, and any top cards that the viewer has seen."""
    resource_deck: ZoneView
    """Its size, and any top cards that the viewer has seen."""
    zones: tuple[ZoneView, ...]
    """Plugins' zones."""
    memory: tuple[RecordView, ...]
    """Plugins' own state."""
    pending: tuple[RecordView, ...]
    """The current decision, and then what waits behind it."""
    phase: str
    """``start``, ``refine``, ``complete``, ``act``, ``draw``, ``end``, or a plugin's phase."""
    taken: int
    """Actions taken, or cards drawn, so far in this phase."""
    counters: tuple[CardCounters, ...]
    """The counters on active cards."""
    _turn: Turn
    _phase_number: int

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.to_act is None

    @property
    def turn(self) -> int:
        """The number of this turn, counting all seats' turns from 1."""
        return self._turn.number

    @property
    def round(self) -> int:
        """The number of this round, from 1."""
        return self._turn.round(len(self.players))

    @property
    def turn_seat(self) -> int:
        """The seat whose turn it is."""
        return self._turn.seat

    @property
    def first_player(self) -> int:
        """The seat that began the game."""
        return self._turn.first_player

    @property
    def turns_left(self) -> int | None:
        """How many turns follow this one; `None` until the last round is triggered."""
        return self._turn.turns_to_follow(len(self.players))

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may answer now: `to_act`, and any that decide at the same time."""
        if len(self.pending) == 1:
            return (self.to_act or 0,)
        records = rulebook_of(self.rules).registry.pending
        return seats_at_once((records[shown.name], shown.seat) for shown in self.pending)

    @property
    def left(self) -> tuple[int, ...]:
        """The seats that have left the game."""
        return self._turn.left

    @property
    def teams(self) -> Mapping[str, tuple[int, ...]]:
        """The seats of each team, by its name. A rival that is no seat has none."""
        teams = rulebook_of(self.rules).registry.teams.get(len(self.players), {})
        return {name: team.seats for name, team in teams.items()}

    @property
    def result(self) -> Result | None:
        """The scores, once the game is over."""
        return self._turn.result

    def __repr__(self) -> str:
        viewer = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<View of turn {self.turn} for {viewer}>"


def phase_number_of(view: BareView) -> int:
    return view._phase_number


def turn_of(view: BareView) -> Turn:
    return view._turn


new_bare_view: Callable[..., BareView] = quick_constructor(BareView)
new_player_view: Callable[..., PlayerView] = quick_constructor(PlayerView)
new_zone_view: Callable[..., ZoneView] = quick_constructor(ZoneView)
new_record_view: Callable[..., RecordView] = quick_constructor(RecordView)


V = TypeVar("V", bound=BareView)

_new_stack = quick_constructor(Stack)


def seen(board: Board, seat: int | None, new_view: Callable[..., V]) -> V:
    """What `seat` knows of the board. `new_view` takes the fields of a `BareView`, in order."""
    if seat is not None and (type(seat) is not int or not 0 <= seat < len(board.names)):
        seat = checked_seat(seat, len(board.names))
    if len(board.pending) > 1 and seat is not None:
        board = with_seat_to_act(board, seat)
    book, glimpses, pending = board.book, board.glimpses, board.pending

    players = []
    for owner, name in enumerate(board.names):
        hand, workshop, market, apprentices, tools = board.base_zones(owner)
        crafts, kings_items = board.crafts[owner], board.kings_items[owner]
        counts = book.backs(hand)
        if owner != seat:
            if not (book.teams and board.sees(seat, HAND, owner)):
                hand = known(glimpses, seat, ("hand", owner)) if glimpses else ()
            crafts = crafts and _face_down(crafts)
            if kings_items and pending:
                kings_items = _face_down(kings_items)
        coins, limits = board.coins[owner], board.seat_rules[owner].limits or board.limits(owner)
        players.append(
            new_player_view(
                name,
                coins,
                hand,
                counts,
                workshop,
                market,
                crafts,
                apprentices,
                tools,
                kings_items,
                limits,
            )
        )

    guild_top = known(glimpses, seat, ("guild", None)) if glimpses else ()
    resource_top = known(glimpses, seat, ("resource", None)) if glimpses else ()
    if len(pending) == 1 and len(shapes(type(pending[0]))) == 1:
        waiting = _without_fields(book.registry.names[type(pending[0])], pending[0].seat)
    else:
        waiting = tuple(_record(book, record, seat, record.seat) for record in reversed(pending))
    to_act = pending[-1].seat if pending else None
    return new_view(
        board.rules,
        seat,
        to_act,
        legal(board) if seat == to_act else (),
        tuple(players),
        board.cards(WAREHOUSE),
        board.cards(DISCARDS),
        _deck("guild", guild_top, len(board.cards(GUILD_DECK))),
        _deck("resource", resource_top, len(board.cards(RESOURCE_DECK))),
        _zones(board, seat) if book.extra_zones else (),
        board.memory and _memory(board, seat),
        waiting,
        book.phases[board.phase].name,
        board.taken,
        board.counters,
        board.turn,
        board.phase,
    )


def _face_down(stacks: tuple[Stack, ...]) -> tuple[Stack, ...]:
    return tuple(
        [_new_stack(None, s.paid, s.could_be, s.waits) if s.could_be else s for s in stacks]
    )


@lru_cache(maxsize=1024)
def _deck(name: str, top: Cards, size: int) -> ZoneView:
    counts: Mapping[str, int] = FrozenMap({"guild": 0, "resource": 0, name: size})
    return new_zone_view(name, None, top, counts)


@lru_cache(maxsize=256)
def _without_fields(name: str, seat: int) -> tuple[RecordView, ...]:
    return (new_record_view(name, seat, FrozenMap()),)


def _zones(board: Board, viewer: int | None) -> tuple[ZoneView, ...]:
    book, views = board.book, []
    for zone in book.extra_zones:
        for owner in board.owners(zone):
            location, cards = (book.registry.names[zone], owner), board.cards(zone, owner)
            is_open = admits(zone.seen_by, viewer, owner)
            shown = cards if is_open else known(board.glimpses, viewer, location)
            views.append(new_zone_view(*location, shown, book.backs(cards)))
    return tuple(views)


def _memory(board: Board, viewer: int | None) -> tuple[RecordView, ...]:
    return tuple(
        _record(board.book, record, viewer, index if record.per_seat else None)
        for by_seat in board.memory
        for index, record in enumerate(by_seat)
    )


def _record(
    book: Rulebook, record: StateRecord, viewer: int | None, owner: int | None
) -> RecordView:
    left_out = ("seat", *hidden_fields(record, viewer, owner))
    fields = {name: getattr(record, name) for name in shapes(type(record)) if name not in left_out}
    return new_record_view(book.registry.names[type(record)], owner, FrozenMap(fields))
