"""Queries: how plugins, and the engine itself, read a game."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

import attrs

from dwarven_smithy._base.blame import BASE, guarded, qualified
from dwarven_smithy._base.words import brief, is_id
from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._engine.table import counters
from dwarven_smithy._engine.table.board import (
    BareState,
    Board,
    EffectOnSeat,
    Journal,
    board_of,
    checked_seat,
)
from dwarven_smithy._engine.table.waiting_actions import WaitingSecret, nearest_waiting
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.pending import MemoryRecord
from dwarven_smithy._records.state import Copy, Stack
from dwarven_smithy._records.zones import HOLD_PIECES, Kind, Quantity, Zone
from dwarven_smithy.errors import SmithyError

T = TypeVar("T")
M = TypeVar("M", bound=MemoryRecord)


@attrs.define
class WatchingJournal(Journal):
    """Also notes the zones whose cards or size an ability or a plugin asks for."""

    looked_at: set[tuple[Zone, int | None]] = attrs.Factory(set)


class Position:
    """A game to ask questions of. It sees every secret, and changes nothing.

    Callbacks are handed one. ``Position(state)`` makes one for a test or a bot's sample. Wherever
    it takes a card, that is an id, a `Piece`, or a short name that is unambiguous.
    """

    __slots__ = ("_board", "_plugin", "_this")
    _may_change = False

    def __init__(self, state: BareState) -> None:
        self._board, self._plugin = board_of(state), BASE
        self._this: EffectOnSeat | None = None

    @property
    def rules(self) -> BareRules:
        """The options and cards."""
        return self._board.rules

    @property
    def seats(self) -> range:
        """All seats."""
        return self._board.seats

    @property
    def turn(self) -> int:
        """The number of this turn, counting all seats' turns from 1. It is 0 during set-up."""
        return self._board.turn.number

    @property
    def round(self) -> int:
        """The number of this round, from 1. It is 0 during set-up.

        A round begins with each regular turn of the first player, or of the next seat that is
        still in the game.
        """
        return self._board.turn.round(len(self._board.names))

    @property
    def turn_seat(self) -> int:
        """The seat whose turn it is."""
        return self._board.turn.seat

    @property
    def first_player(self) -> int:
        """The seat that began the game."""
        return self._board.turn.first_player

    @property
    def phase(self) -> str:
        """The name of the phase, as in `View.phase`."""
        return self._board.book.phases[self._board.phase].name

    @property
    def is_last_round(self) -> bool:
        """Whether the last round has been triggered."""
        return self._board.turn.turns_left is not None

    @property
    def turns_left(self) -> int | None:
        """How many turns follow this one; `None` until the last round is triggered."""
        return self._board.turn.turns_to_follow(len(self.seats))

    @property
    def is_extra_turn(self) -> bool:
        """Whether this turn is one that `Game.extra_turn` gave."""
        return self._board.turn.regular_seat is not None

    @property
    def left(self) -> tuple[int, ...]:
        """The seats that have left the game. Their cards stay where they are, and do nothing."""
        return self._board.turn.left

    @property
    def waiting_action(self) -> Action | None:
        """The nearest action that waits for responses, even a secret one."""
        record = nearest_waiting(self._board.pending)
        if type(record) is WaitingSecret:
            self._board.note_secret()
        return record.action if record else None

    @property
    def waiting_actor(self) -> int | None:
        """The seat whose action `waiting_action` is. It need not be `turn_seat`."""
        record = nearest_waiting(self._board.pending)
        return record.seat if record else None

    @property
    def owner(self) -> int:
        """The seat that the effect which was handed this position works for."""
        if self._this is None:
            raise SmithyError("only an effect has an owner")
        return self._board.owner_of(*self._this)

    @property
    def this_copy(self) -> Copy:
        """The copy of the card whose ability was handed this position."""
        if self._this is None or self._this[0].host is None:
            raise SmithyError("only the effect of an active card has a copy of its own")
        return Copy(self._board.owner_of(*self._this), *self._this[0].host)

    def others(self, seat: int) -> tuple[int, ...]:
        """The other seats that are still in the game, clockwise from `seat`.

        As a game that they have all left is scored, it gives them all.
        """
        return _others(self._seat(seat), len(self._board.names), self._board.turn.closed)

    def rivals(self, seat: int) -> tuple[int, ...]:
        """The `others` that have not left, without the seat's partners."""
        no_rivals = (*self.partners(seat), *self.left)
        return tuple([other for other in self.others(seat) if other not in no_rivals])

    def partners(self, seat: int) -> tuple[int, ...]:
        """The other seats of the seat's team."""
        return self._board.partners(self._seat(seat))

    def plugin(self, plugin_class: type[T]) -> T:
        """The active plugin of this class, whose fields are its options."""
        for plugin in self._board.book.registry.plugins.values():
            if isinstance(plugin, plugin_class):
                return plugin
        raise SmithyError(f"no active plugin is a {brief(plugin_class)}")

    def card(self, card: str) -> Card:
        """The card's row of the table."""
        book = self._board.book
        try:
            return book.card_of[card]
        except (KeyError, TypeError):
            pass
        return book.find_card(card, self._plugin)

    def abilities(self, card: str) -> tuple[Any, ...]:
        """The card's abilities, with their arguments."""
        return tuple(self._board.book.registry.card_abilities[self.card(card).id])

    def is_resource(self, card: str) -> bool:
        """Whether the card belongs to the resource deck."""
        book = self._board.book
        if isinstance(card, str) and card in book.kind_of:
            return book.kind_of[card].deck is zones.RESOURCE_DECK
        return book.registry.kinds[self.card(card).kind].deck is zones.RESOURCE_DECK

    def coins(self, seat: int) -> int:
        """The seat's coins."""
        return self._board.coins[self._seat(seat)]

    def cards(
        self, zone: Zone, seat: int | None = None, kind: Kind | None = None
    ) -> tuple[str, ...]:
        """The ids in a zone, or just those of one `kind`. A workshop's crafts are not among them.

        Piles are top first, rows oldest first, and the rest sorted.
        """
        board = self._board
        cards = self._contents(zone, seat)
        if board.journal is not None:
            board.note_secret(zone, self._owner(zone, seat))
        if kind is not None:
            if not isinstance(kind, Kind) or (wanted := board.book.of_kind.get(kind)) is None:
                raise SmithyError(f"{brief(kind)} is no Kind of these rules")
            if wanted.isdisjoint(cards):
                return ()
            cards = tuple(filter(wanted.__contains__, cards))
        return board.book.ids_of[cards] if zone in HOLD_PIECES else cards

    def pieces(self, zone: Zone, seat: int) -> tuple[Piece, ...]:
        """The cards of a seat's `WORKSHOP` or `MARKET`, raw or refined as they lie."""
        if zone not in HOLD_PIECES:
            raise SmithyError("only WORKSHOP and MARKET hold pieces; use cards() for other zones")
        return self._contents(zone, seat)  # type: ignore[return-value]

    def crafts(self, seat: int) -> tuple[Stack, ...]:
        """The seat's unfinished crafts, oldest first."""
        crafts = self._board.crafts[self._seat(seat)]
        if any(stack.could_be for stack in crafts):
            self._board.note_secret(zones.KINGS_ITEMS, seat)
        return crafts

    def copies(self, seat: int) -> tuple[Copy, ...]:
        """Each copy of the seat's active cards."""
        return tuple(self._board.copies(self._seat(seat)))

    def zone_of(self, copy: Copy) -> Zone:
        """The active zone in which a copy lies."""
        board, seat = self._board, self._seat(copy.seat)
        zones = [z for z in board.book.active_zones for c in board.cards(z, seat) if c == copy.card]
        if copy.number not in range(len(zones)):
            raise SmithyError(f"{brief(copy)} is no copy of an active card")
        return zones[copy.number]

    def counters(self, name: str, copy: Copy | None = None) -> int:
        """How many counters of this name lie on `copy`, or else on `this_copy`.

        A card that a hook grants lies nowhere, and so has none.
        """
        if copy is None and self._this and self._this[0].card and not self._this[0].host:
            return 0
        counts = counters.on(self._board.counters, copy or self.this_copy)
        return counts.get(self._counter_name(name), 0)

    def size(self, zone: Zone, seat: int | None = None) -> int:
        """How many places of the zone are taken, by crafts too. This is always public."""
        if type(journal := self._board.journal) is WatchingJournal:
            journal.looked_at.add((zone, seat))
        return self._board.size(zone, self._owner(zone, seat))

    def limit(self, zone: Zone, seat: int | None = None) -> int | None:
        """How many cards make the zone full, with modifiers; `None` if it has no limit.

        A common zone's limit is that of `seat`, or else of the seat whose turn it is.
        """
        self._owner(zone, seat)
        return self._limit(zone, seat)

    def has_room(self, zone: Zone, seat: int | None = None) -> bool:
        """Whether the zone is below its limit."""
        board, size = self._board, len(self._contents(zone, seat))
        limit = board.seat_rules[seat or 0].fixed.get(zone) if zone.per_seat else None
        if limit is None:
            limit = self._limit(zone, seat)
        if zone is zones.WORKSHOP:
            size += len(board.crafts[seat or 0])
        return limit is None or size < limit

    def price(self, seat: int, card: str) -> int:
        """What the warehouse asks of `seat` for the card."""
        row = self.card(card)
        return self._board.modified(zones.PRICE, self._seat(seat), row.price, row)

    def value(self, seat: int, card: str) -> int:
        """What `seat` gets for selling the card."""
        row = self.card(card)
        return self._board.modified(zones.VALUE, self._seat(seat), row.value, row)

    def modified(self, quantity: Quantity, seat: int, number: int, card: str | None = None) -> int:
        """`number` after the seat's modifiers of `quantity`."""
        row = None if card is None else self.card(card)
        return self._board.modified(quantity, self._seat(seat), number, row)

    def recipes(self, seat: int, card: str) -> tuple[tuple[str, ...], ...]:
        """What the seat's discounts leave of the card's recipe: each of the smallest choices."""
        return self._board.recipe_book(self._seat(seat)).recipes[self._in_play(card)]

    def payments(self, seat: int, card: str) -> tuple[tuple[str, ...], ...]:
        """Each payment for the card that the seat's workshop can make now."""
        board, seat = self._board, self._seat(seat)
        return board.payments(seat, self._in_play(card), board.refined(seat))

    def recall(self, memory: type[M], seat: int | None = None) -> M:
        """The plugin's own state of this class."""
        board, (row, index) = self._board, self._memory_slot(memory, seat)
        found: Any = board.memory[row][index]
        if board.journal is not None and hidden_fields(found, board.journal.seat, seat):
            board.note_secret()
        return found  # type: ignore[no-any-return]

    def call(self, spec: Callable[..., T | None], /, **arguments: object) -> tuple[T, ...]:
        """Run a plugin's own hook, and give each result but `None`, in the order of the plugins.

        Its ``position`` or ``game`` is not among the `arguments`: each plugin is handed its own.
        """
        board, book = self._board, self._board.book
        makers = {"position": partial(book.new_position, board)}
        if self._may_change:
            makers["game"] = partial(book.new_game, board)
        return book.registry.hooks.call_own(spec, arguments, makers)

    # What follows checks a plugin's arguments.

    def _seat(self, seat: object) -> int:
        if type(seat) is int and 0 <= seat < len(self._board.names):
            return seat
        return checked_seat(seat, len(self._board.names))

    def _counter_name(self, name: str) -> str:
        if not isinstance(name, str) or not _is_counter_name(name):
            raise SmithyError(f"counters are named by lower-case words, not {brief(name)}")
        return name if ":" in name else qualified(self._plugin, name)

    def _in_play(self, card: str) -> str:
        return self._board.book.in_play(card, self._plugin)

    def _owner(self, zone: Zone, seat: int | None) -> int | None:
        if not isinstance(zone, Zone):
            raise SmithyError(f"expected a Zone, such as HAND, not {brief(zone)}")
        if zone not in self._board.book.slots:
            raise SmithyError(f"{brief(zone)} is no zone of these rules; list it in smithy_zones")
        if not zone.per_seat:
            return None
        if seat is None:
            raise SmithyError(f"each seat has its own {zone.name}; say which seat")
        return self._seat(seat)

    def _contents(self, zone: Zone, seat: int | None) -> tuple[str, ...]:
        # Most queries come here, so the arguments are checked only if the lookup fails.
        board = self._board
        try:
            if type(board.journal) is WatchingJournal:
                board.journal.looked_at.add((zone, seat))
            if seat is None or type(seat) is int:
                return board.zones[board.book.slots[zone][seat]]  # type: ignore[no-any-return]
        except (LookupError, TypeError):
            pass
        return board.cards(zone, self._owner(zone, seat))  # type: ignore[no-any-return]

    def _limit(self, zone: Zone, seat: int | None) -> int | None:
        board = self._board
        if board.book.printed_limits.get(zone) is None:
            return None
        return board.limit(zone, board.turn.seat if seat is None else self._seat(seat))

    def _memory_slot(self, memory: type[MemoryRecord], seat: int | None) -> tuple[int, int]:
        rows = self._board.book.memory_rows
        if not isinstance(memory, type) or memory not in rows:
            raise SmithyError(f"{brief(memory)} is not listed in smithy_memory")
        if memory.per_seat and seat is None:
            raise SmithyError(f"each seat has its own {memory.__name__}; say which seat")
        if seat is not None and not memory.per_seat:
            raise SmithyError(
                f"all seats share one {memory.__name__}; give it per_seat = True, or name no seat"
            )
        return rows[memory], self._seat(seat) if memory.per_seat else 0


@lru_cache(maxsize=1024)
def _others(seat: int, seats: int, closed: tuple[int, ...]) -> tuple[int, ...]:
    others = (*range(seat + 1, seats), *range(seat))
    return tuple(other for other in others if other not in closed) or others


@lru_cache(maxsize=256)  # An action with charges asks for them at every step.
def _is_counter_name(name: str) -> bool:
    return all(map(is_id, name.split(":", 1)))


def position_maker(sort: type[Position]) -> Callable[..., Any]:
    """A function that puts a `Position` or a `Game` on a board, for one plugin's callback."""
    new = object.__new__

    def make(board: Board, plugin: str, this: EffectOnSeat | None = None) -> Position:
        made = new(sort)
        made._board, made._plugin, made._this = board, plugin, this
        return made

    return make


def as_author(method: Any, position: Position, *given: object) -> Any:
    """Call a record's method as the record's plugin, for short names and for blame."""
    board = position._board
    plugin = board.book.registry.authors.get(type(method.__self__), BASE)
    if plugin == position._plugin:
        return method(position, *given)
    make = board.book.new_game if position._may_change else board.book.new_position
    return guarded(plugin, method, make(board, plugin, position._this), *given)


def own_copy(position: Position) -> Copy | None:
    """`Position.this_copy`, if there is one. Its number is -1 once it has left."""
    return position.this_copy if position._this and position._this[0].host else None
