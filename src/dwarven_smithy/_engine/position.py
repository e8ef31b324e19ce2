"""Queries: how plugins, and the engine itself, read a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from dwarven_smithy._api import zones
from dwarven_smithy._api.effects import Query
from dwarven_smithy._api.pending import Memory
from dwarven_smithy._api.zones import Quantity, Zone
from dwarven_smithy._engine.blame import BASE, blame, failure
from dwarven_smithy._engine.payments import Terms
from dwarven_smithy._engine.perks import LIMITED, Owned, Perks, staged, terms_of
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.state import Cards, Player, Stack, State
from dwarven_smithy._records.view import Limits
from dwarven_smithy._records.words import brief, whole
from dwarven_smithy.errors import PluginError, SmithyError

if TYPE_CHECKING:
    from dwarven_smithy._engine.rulebook import Rulebook
    from dwarven_smithy._rules.rules import Rules

T = TypeVar("T")
M = TypeVar("M", bound=Memory)


class Position:
    """A game to ask questions of. It sees every secret, and changes nothing.

    Callbacks are handed one. ``Position(state)`` makes one for a test or a bot's sample. Wherever
    it takes a card, that is an id, a `Piece`, or a short name that is unambiguous.
    """

    __slots__ = (
        *("_book", "_discards", "_pending", "_phase", "_players", "_plugin", "_may_change"),
        *("_rules", "_secrets", "_taken", "_turn", "_warehouse"),
    )

    def __init__(self, state: State) -> None:
        if type(state) is not State:
            raise not_a_state(state)
        self._rules = state.rules
        self._book: Rulebook = state.rules._book
        self._players: Sequence[Player] = state.players
        self._warehouse = state._warehouse
        self._discards = state._discards
        self._secrets = state._secrets
        self._turn = state._turn
        self._phase = state._phase
        self._taken = state._taken
        self._pending = state._pending
        self._plugin, self._may_change = BASE, False

    @property
    def rules(self) -> Rules:
        """The options and cards."""
        return self._rules

    @property
    def seats(self) -> range:
        """All seats."""
        return range(len(self._players))

    @property
    def turn(self) -> int:
        """The number of this turn, counting all seats' turns from 1. It is 0 during set-up."""
        return self._turn.number

    @property
    def turn_seat(self) -> int:
        """The seat whose turn it is."""
        return self._turn.seat

    @property
    def first_player(self) -> int:
        """The seat that began the game."""
        return self._turn.first_player

    @property
    def phase(self) -> str:
        """The name of the phase, as in `View.phase`."""
        return self._book.phases[self._phase].name

    @property
    def is_last_round(self) -> bool:
        """Whether the last round has been triggered."""
        return self._turn.turns_left is not None

    @property
    def turns_left(self) -> int | None:
        """How many turns follow this one; `None` until the last round is triggered."""
        return self._turn.turns_left

    def others(self, seat: int) -> tuple[int, ...]:
        """The other seats, clockwise from `seat`."""
        return (*self.seats[self._seat(seat) + 1 :], *self.seats[:seat])

    def plugin(self, plugin_class: type[T]) -> T:
        """The active plugin of this class, whose fields are its options."""
        for plugin in self._book.parts.plugins.values():
            if isinstance(plugin, plugin_class):
                return plugin
        raise SmithyError(f"no active plugin is a {brief(plugin_class)}")

    def card(self, card: str) -> Card:
        """The card's row of the table."""
        return self._book.find_card(card, self._plugin)

    def is_resource(self, card: str) -> bool:
        """Whether the card belongs to the resource deck."""
        return self._book.parts.kinds[self.card(card).kind].deck is zones.RESOURCE_DECK

    def coins(self, seat: int) -> int:
        """The seat's coins."""
        return self._players[self._seat(seat)].coins

    def cards(self, zone: Zone, seat: int | None = None) -> tuple[str, ...]:
        """The ids in a zone. Piles are top first, rows oldest first, and the rest sorted.

        A workshop's crafts are not among them.
        """
        cards = self._contents(zone, self._owner(zone, seat))
        if zone is zones.WORKSHOP or zone is zones.MARKET:
            return tuple(sorted(map(self._book.id_of.__getitem__, cards)))
        return cards

    def pieces(self, zone: Zone, seat: int) -> tuple[Piece, ...]:
        """The cards of a seat's `WORKSHOP` or `MARKET`, raw or refined as they lie."""
        if zone is not zones.WORKSHOP and zone is not zones.MARKET:
            raise SmithyError("only WORKSHOP and MARKET hold pieces; use cards() for other zones")
        player = self._players[self._seat(seat)]
        return player._workshop if zone is zones.WORKSHOP else player._market

    def crafts(self, seat: int) -> tuple[Stack, ...]:
        """The seat's unfinished crafts, oldest first."""
        return self._players[self._seat(seat)]._holdings.crafts

    def size(self, zone: Zone, seat: int | None = None) -> int:
        """How many places of the zone are taken, by crafts too. This is always public."""
        owner = self._owner(zone, seat)
        size = len(self._contents(zone, owner))
        if zone is zones.WORKSHOP and owner is not None:
            size += len(self._players[owner]._holdings.crafts)
        return size

    def limit(self, zone: Zone, seat: int | None = None) -> int | None:
        """How many cards make the zone full, with modifiers; `None` if it has no limit.

        A common zone's limit is that of `seat`, or else of the seat whose turn it is.
        """
        self._owner(zone, seat)
        printed = self._book.base_limits.get(zone)
        if printed is None:
            return None
        return self._modified(zone, self._turn.seat if seat is None else self._seat(seat), printed)

    def has_room(self, zone: Zone, seat: int | None = None) -> bool:
        """Whether the zone is below its limit."""
        limit = self.limit(zone, seat)
        return limit is None or self.size(zone, seat) < limit

    def price(self, seat: int, card: str) -> int:
        """What the warehouse asks of `seat` for the card."""
        row = self.card(card)
        return self._modified(zones.PRICE, self._seat(seat), row.price, row)

    def value(self, seat: int, card: str) -> int:
        """What `seat` gets for selling the card."""
        row = self.card(card)
        return self._modified(zones.VALUE, self._seat(seat), row.value, row)

    def modified(self, quantity: Quantity, seat: int, number: int, card: str | None = None) -> int:
        """`number` after the seat's modifiers of `quantity`."""
        row = None if card is None else self.card(card)
        return self._modified(quantity, self._seat(seat), number, row)

    def recipes(self, seat: int, card: str) -> tuple[tuple[str, ...], ...]:
        """What the seat's discounts leave of the card's recipe: each of the smallest choices."""
        return self._terms(self._seat(seat)).recipes[self._in_play(card)]

    def payments(self, seat: int, card: str) -> tuple[tuple[str, ...], ...]:
        """Each payment for the card that the seat's workshop can make now."""
        return self._payments(self._seat(seat), self._in_play(card), self._refined(seat))

    def recall(self, memory: type[M], seat: int | None = None) -> M:
        """The plugin's own state of this class."""
        slot, index = self._memory_slot(memory, seat)
        found: Any = self._secrets.memory[slot][index]
        return found  # type: ignore[no-any-return]

    # What follows is the engine's own.

    def _seat(self, seat: object) -> int:
        if type(seat) is int and 0 <= seat < len(self._players):
            return seat
        return checked_seat(seat, len(self._players))

    def _in_play(self, card: str) -> str:
        id = self.card(card).id
        if id not in self._book.copies:
            raise SmithyError(f"{id} is not in the {self._book.options.variant} variant's decks")
        return id

    def _owner(self, zone: Zone, seat: int | None) -> int | None:
        if not isinstance(zone, Zone):
            raise SmithyError(f"expected a Zone, such as HAND, not {brief(zone)}")
        if zone not in self._book.parts.names:
            raise SmithyError(f"{brief(zone)} is no zone of these rules; list it in smithy_zones")
        if zone.per_seat and seat is None:
            raise SmithyError(f"each seat has its own {zone.name}; say which seat")
        return self._seat(seat) if zone.per_seat else None

    def _memory_slot(self, memory: type[Memory], seat: int | None) -> tuple[int, int]:
        if memory not in self._book.parts.memory.values():
            raise SmithyError(f"{brief(memory)} is not listed in smithy_memory")
        if memory.per_seat and seat is None:
            raise SmithyError(f"each seat has its own {memory.__name__}; say which seat")
        if seat is not None and not memory.per_seat:
            raise SmithyError(
                f"all seats share one {memory.__name__}; give it per_seat = True, or name no seat"
            )
        return self._book.slots[memory], self._seat(seat) if memory.per_seat else 0

    def _contents(self, zone: Zone, owner: int | None) -> Cards:
        if zone in self._book.slots:
            return self._secrets.zones[self._book.slots[zone]][owner or 0]
        if owner is None:
            if zone is zones.WAREHOUSE or zone is zones.DISCARDS:
                return self._warehouse if zone is zones.WAREHOUSE else self._discards
            secrets = self._secrets
            return secrets.guild_deck if zone is zones.GUILD_DECK else secrets.resource_deck
        player = self._players[owner]
        if zone is zones.KINGS_ITEMS:
            return tuple(stack.card or "" for stack in player._holdings.kings_items)
        if zone is zones.APPRENTICES or zone is zones.TOOLS:
            holdings = player._holdings
            return holdings.apprentices if zone is zones.APPRENTICES else holdings.tools
        if zone is zones.HAND:
            return player._hand
        return player._workshop if zone is zones.WORKSHOP else player._market

    def _perks(self, seat: int) -> Perks:
        return self._book.perks[self._players[seat]._holdings.influences]

    def _run(
        self, plugin: str, function: Callable[..., T], *arguments: object, may_change: bool = False
    ) -> T:
        """Call a plugin's code, and put its name on whatever it raises."""
        caller = self._plugin, self._may_change
        self._plugin, self._may_change = plugin, may_change
        try:
            return function(*arguments)
        except PluginError:
            raise
        except Exception as error:
            raise failure(plugin, function, error) from error
        finally:
            self._plugin, self._may_change = caller

    def _collect(
        self, plugin: str, function: Callable[..., Iterable[T]], *given: object
    ) -> list[T]:
        """As `_run`, for code that may be a generator."""

        def exhaust() -> list[T]:
            return list(function(*given))

        exhaust.__qualname__ = getattr(function, "__qualname__", "a callback")
        return self._run(plugin, exhaust)

    def _owner_of(self, owned: Owned, seat: int) -> int:
        return (seat + owned.offset) % len(self._players)

    def _holds(self, owned: Owned, seat: int) -> bool:
        when = owned.effect.when
        return when is None or self._run(owned.plugin, when, self, self._owner_of(owned, seat))

    def _is_spent(self, owned: Owned, seat: int) -> bool:
        return bool(owned.effect.once_per_turn) and (
            self._turn.used.count((self._owner_of(owned, seat), owned.mark)) > owned.copy
        )

    def _modified(self, target: object, seat: int, number: int, card: Card | None = None) -> int:
        modifiers = self._perks(seat).modifiers.get(target)
        if not modifiers:
            return number

        def concerns(owned: Owned) -> bool:
            wanted = owned.effect.cards
            return wanted is None or (card is not None and self._run(owned.plugin, wanted, card))

        def ask(owned: Owned, amount: Any) -> Any:
            if callable(amount):
                query = Query(self._owner_of(owned, seat), seat, card)
                amount = self._run(owned.plugin, amount, self, query)
                if amount is not None and not is_number(amount):
                    raise blame(owned.plugin, f"modifies a number by {brief(amount)}")
            return amount

        return staged(number, [m for m in modifiers if concerns(m) and self._holds(m, seat)], ask)

    def _limits(self, seat: int) -> Limits:
        return self._perks(seat).limits or Limits(
            **{
                name: self._modified(target, seat, self._book.base_limits[target] or 0)
                for name, target in LIMITED.items()
            }
        )

    def _terms(self, seat: int) -> Terms:
        perks = self._perks(seat)
        return perks.terms or terms_of(
            self._book, [owned for owned in perks.term_effects if self._holds(owned, seat)]
        )

    def _refined(self, seat: int) -> Cards:
        return tuple(filter(self._book.is_refined_resource, self._players[seat]._workshop))

    def _payments(self, seat: int, card: str, refined: Cards) -> tuple[Cards, ...]:
        book = self._book
        payments = self._terms(seat).payments(card, refined)
        if book.kind_of[card].completes_to is None:
            return payments
        for plugin, hook in book.payment_hooks:
            given = self._collect(plugin, hook, self, seat, book.card_of[card], payments)
            payments = self._run(plugin, self._checked_payments, given, refined)
        return payments

    def _checked_payments(self, given: Iterable[Cards], refined: Cards) -> tuple[Cards, ...]:
        """A hook's payments, less those that the workshop cannot make."""
        payments = set()
        for payment in given:
            if isinstance(payment, str) or not (ids := sorted(self.card(c).id for c in payment)):
                raise SmithyError(f"a payment is one or more ids, not {brief(payment)}")
            if Counter(ids) <= Counter(refined):
                payments.add(tuple(ids))
        return tuple(sorted(payments))


def is_number(amount: Any) -> bool:
    """Whether `amount` is an int, a fraction or a finite float."""
    return hasattr(amount, "as_integer_ratio") and amount - amount == 0


def checked_seat(seat: object, seats: int) -> int:
    if (number := whole(seat)) is None or not 0 <= number < seats:
        message = f"there is no seat {brief(seat)}; the seats are 0 to {seats - 1}"
        raise SmithyError(message, "no-such-seat", seat=seat)
    return number


def not_a_state(state: object) -> SmithyError:
    cure = {"View": "; sample_state(view) makes one", "Match": "; use match.state"}
    return SmithyError(
        f"expected a State, not {brief(state)}{cure.get(type(state).__name__, '')}", "not-a-state"
    )
