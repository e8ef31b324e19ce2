"""All that a game holds at one moment. Its zones lie where `Rulebook.slots` says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import attrs

from dwarven_smithy._base.blame import blame, failure, guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.hook_manager import Accept
from dwarven_smithy._base.words import brief, whole
from dwarven_smithy._engine.book.payments import Payments, RecipeBook, beyond, checked_payments
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import BareRules, Rulebook
from dwarven_smithy._engine.book.seat_rules import (
    LIMITED,
    Menu,
    Query,
    SeatRules,
    is_number,
    staged,
)
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.frozen import EngineMade, Immutable
from dwarven_smithy._records.glimpses import Glimpses
from dwarven_smithy._records.pending import MemoryRecord, Pending
from dwarven_smithy._records.state import (
    CardCounters,
    Cards,
    Copy,
    Limits,
    Pieces,
    Stack,
    Turn,
    copies_of,
)
from dwarven_smithy._records.zones import HAND, WORKSHOP, Location, Zone
from dwarven_smithy.errors import PluginError, SmithyError

T = TypeVar("T")

# An effect, and the seat that it bears on. It is a plain tuple, as every callback needs one.
EffectOnSeat = tuple[BoundEffect, int]

_limits: Cache[tuple[Any, ...], Limits] = Cache(
    lambda numbers: Limits(**dict(zip(LIMITED, numbers, strict=True))), 256
)


@attrs.define
class Journal:
    """What an action did. It is kept only for callers that ask, such as a match."""

    # The seat that acts, whose knowledge decides what counts as a secret.
    seat: int | None
    events: list[Event] = attrs.Factory(list)
    # Whether the outcome may depend on something that `seat` did not know.
    used_secrets: bool = False
    # Whether players were shown a secret on purpose, as when sealed bids are opened.
    disclosed: bool = False
    # For each time that a secret was looked at, how many events had happened by then.
    secrets_at: list[int] = attrs.Factory(list)
    # The effects that ran, each with the seat of its owner.
    used: list[tuple[BoundEffect, int]] = attrs.Factory(list)


class Smithy(NamedTuple):
    """All that one seat has of the base game."""

    name: str
    coins: int
    hand: Cards
    workshop: Pieces
    market: Pieces
    apprentices: Cards
    tools: Cards
    crafts: tuple[Stack, ...]
    kings_items: tuple[Stack, ...]


class _Scratch:
    """The fields that are neither saved nor compared.

    They follow from the others, or last only for one action.
    """

    book: Rulebook
    seat_rules: tuple[SeatRules, ...]
    journal: Journal | None
    # The triggers that are still to run, each with the event that set it off.
    triggered: tuple[tuple[BoundEffect, Event], ...]
    # What goes on the stack once the current step is done.
    scheduled: tuple[Pending, ...]
    # The interceptions that are under way, which must not intercept their own work.
    intercepting: tuple[str, ...]
    # The legal actions, if they were already listed to see whether the decision has an answer.
    listed: Sequence[Action]

    __slots__ = tuple(__annotations__)


@attrs.define(unsafe_hash=True, repr=False, weakref_slot=False, getstate_setstate=False)
class Board(_Scratch):
    """The inside of a `State`, with the questions that the rules ask of it.

    It is frozen, and equal by value. Each begins as a `WorkingCopy`, which can change.
    """

    rules: BareRules
    names: tuple[str, ...]
    coins: tuple[int, ...]
    # The cards in each of `Rulebook.locations`. Piles are top first.
    zones: Any
    crafts: tuple[tuple[Stack, ...], ...]
    # The zone `KINGS_ITEMS` holds the ids of these.
    kings_items: tuple[tuple[Stack, ...], ...]
    # By class, and then by seat.
    memory: tuple[tuple[MemoryRecord, ...], ...]
    # The state of the random generator.
    chance: str
    turn: Turn
    # An index into `Rulebook.phases`.
    phase: int
    # Actions taken, or cards drawn, in this phase.
    taken: int = 0
    # The top of the stack is last.
    pending: tuple[Pending, ...] = ()
    glimpses: Glimpses = ()
    counters: tuple[CardCounters, ...] = ()

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            raise attrs.exceptions.FrozenInstanceError

    def active_cards(self, seat: int) -> Cards:
        cards: Cards = ()
        for slot in self.book.active_slots[seat]:
            cards += self.zones[slot]
        return cards

    def copies(self, seat: int) -> list[Copy]:
        return copies_of(seat, self.active_cards(seat))

    def team_of(self, seat: int) -> Any:
        return self.book.teams[len(self.names)].get(seat) if self.book.teams else None

    def partners(self, seat: int) -> tuple[int, ...]:
        team = self.team_of(seat)
        return tuple(other for other in team.seats if other != seat) if team else ()

    def sees(self, viewer: int | None, zone: Zone, owner: int | None) -> bool:
        return self.book.sees(viewer, zone, owner, len(self.names))

    @property
    def seats(self) -> range:
        return range(len(self.names))

    @property
    def playing(self) -> Sequence[int]:
        """The seats whose cards are in force."""
        closed = self.turn.closed
        return [seat for seat in self.seats if seat not in closed] if closed else self.seats

    def cards(self, zone: Zone, owner: int | None = None) -> Any:
        """The contents of a zone, which are pieces in a workshop or market, and ids elsewhere."""
        return self.zones[self.book.slots[zone][owner]]

    def base_zones(self, seat: int) -> Sequence[Any]:
        """The seat's hand, workshop, market, apprentices and tools, which lie side by side."""
        slot = self.book.slots[HAND][seat]
        return self.zones[slot : slot + 5]  # type: ignore[no-any-return]

    def smithy(self, seat: int) -> Smithy:
        stacks = self.crafts[seat], self.kings_items[seat]
        return Smithy._make((self.names[seat], self.coins[seat], *self.base_zones(seat), *stacks))

    def every_zone(self) -> Iterator[tuple[Location, Cards]]:
        """Each zone with its contents. Every card of the game is in one of them, or in `crafts`."""
        return zip(self.book.locations(len(self.names)), self.zones, strict=True)

    def owners(self, thing: Zone | type[MemoryRecord]) -> Sequence[int | None]:
        return self.seats if thing.per_seat else (None,)

    def size(self, zone: Zone, owner: int | None) -> int:
        size = len(self.zones[self.book.slots[zone][owner]])
        return size + len(self.crafts[owner or 0]) if zone is WORKSHOP else size

    def menu(self) -> Menu:
        """What the seat to act can do."""
        decision = self.pending[-1]
        menu = self.seat_rules[decision.seat].menus[type(decision)]
        return menu if self.taken < menu.most else menu.afterwards

    def note_secret(self, zone: Zone | None = None, owner: int | None = None) -> None:
        """Note that a secret, or what a `zone` holds, bore on the outcome. That stops undo."""
        if self.journal is not None and not (zone and self.sees(self.journal.seat, zone, owner)):
            self.journal.used_secrets = True
            self.journal.secrets_at.append(len(self.journal.events))

    # These call a plugin's code, and put its name on whatever it raises. `this` is the effect that
    # the code belongs to, which tells it its own copy of a card.

    def ask(
        self,
        plugin: str,
        function: Callable[..., T],
        *given: object,
        this: EffectOnSeat | None = None,
    ) -> T:
        """Call `function` with a `Position`, and what is `given`."""
        return guarded(plugin, function, self.book.new_position(self, plugin, this), *given)

    def collect(
        self,
        plugin: str,
        function: Callable[..., Iterable[T]],
        seat: int | None = None,
        this: EffectOnSeat | None = None,
    ) -> list[T]:
        """Call a `function` that lists things, with a `Position` and perhaps a `seat`.

        It runs at every step, so it avoids the cost of ``*arguments``.
        """
        position = self.book.new_position(self, plugin, this)
        try:
            return list(function(position) if seat is None else function(position, seat))
        except PluginError:
            raise
        except Exception as error:
            raise failure(plugin, function, error) from error

    def ask_effect(
        self, bound: BoundEffect, seat: int, function: Callable[..., T], *given: object
    ) -> T:
        """Call an effect's `function` with a `Position`, its owner, and what is `given`."""
        position = self.book.new_position(self, bound.plugin, (bound, seat))
        return guarded(bound.plugin, function, position, self.owner_of(bound, seat), *given)

    def ask_chain(self, hook: str, accept: Accept, **arguments: object) -> Any:
        """Call a hook whose last argument is the answer so far, and give the final answer."""
        makers = {"position": partial(self.book.new_position, self)}
        return self.book.registry.hooks.chain(hook, accept, arguments, makers)

    def owner_of(self, bound: BoundEffect, seat: int) -> int:
        return (seat + bound.offset) % len(self.names)

    def applies(self, bound: BoundEffect, seat: int) -> bool:
        when = bound.effect.when
        return when is None or self.ask_effect(bound, seat, when)

    def is_spent(self, bound: BoundEffect, seat: int) -> bool:
        """Whether an effect has had all its uses of this turn, or of this round."""
        effect = bound.effect
        if not (effect.once_per_turn or effect.once_per_round):
            return False
        used = self.turn.used_in_round if effect.once_per_round else self.turn.used
        if effect._times:
            return bool(used.count((self.owner_of(bound, seat), bound.copys_mark)) >= effect._times)
        # Copies share one count, and are spent in their order.
        return used.count((self.owner_of(bound, seat), bound.mark)) > bound.copy

    # These give numbers and recipes after the effects on them.

    def modified(self, target: object, seat: int, number: int, card: Card | None = None) -> int:
        modifiers = self.seat_rules[seat].modifiers.get(target)
        return self._staged(modifiers, seat, number, card) if modifiers else number

    def _staged(
        self, modifiers: Iterable[BoundEffect], seat: int, number: int, card: Card | None = None
    ) -> int:
        def concerns(bound: BoundEffect) -> bool:
            wanted = bound.effect.cards
            return wanted is None or (card is not None and guarded(bound.plugin, wanted, card))

        def ask(bound: BoundEffect, amount: Any) -> Any:
            if callable(amount):
                query = Query(self.owner_of(bound, seat), seat, card)
                amount = self.ask(bound.plugin, amount, query, this=(bound, seat))
                if amount is not None and not is_number(amount):
                    raise blame(bound.plugin, f"modifies a number by {brief(amount)}")
            return amount

        in_force = [m for m in modifiers if concerns(m) and self.applies(m, seat)]
        return staged(number, in_force, ask) if in_force else max(0, number)

    def limits(self, seat: int) -> Limits:
        if (fixed := self.seat_rules[seat].limits) is not None:
            return fixed
        return _limits[tuple([self.limit(of, seat) for of in LIMITED.values()])]

    def limit(self, of: object, seat: int) -> int:
        """The seat's limit of draws, or of a zone that has one."""
        rules = self.seat_rules[seat]
        if of in rules.fixed:
            return rules.fixed[of]
        return self._staged(rules.modifiers[of], seat, self.book.printed_limits[of] or 0)

    def recipe_book(self, seat: int) -> RecipeBook:
        rules = self.seat_rules[seat]
        if rules.recipe_book:
            return rules.recipe_book
        return rules.recipe_books[tuple([bool(self.applies(b, seat)) for b in rules.conditional])]

    def refined(self, seat: int) -> Cards:
        return tuple(filter(self.book.is_refined_resource, self.cards(WORKSHOP, seat)))

    def payments(self, seat: int, card: str, refined: Cards) -> tuple[Cards, ...]:
        book = self.book
        payments = self.recipe_book(seat).payments(card, refined)
        if not book.has_payment_hooks or book.kind_of[card].completes_to is None:
            return payments

        def covered(plugin: str, given: Any, _: object) -> Payments:
            named = checked_payments(book, plugin, given)
            return tuple([payment for payment in named if not beyond(payment, refined)])

        asked = {"seat": seat, "card": book.card_of[card], "payments": payments}
        allowed: Payments = self.ask_chain("smithy_payments", covered, **asked)
        return allowed


def ids_of(stacks: Iterable[Stack]) -> Cards:
    return tuple([stack.card or "" for stack in stacks])


@attrs.frozen(init=False, repr=False, getstate_setstate=False)
class BareState(Immutable, EngineMade):
    """The data of a `State`."""

    to_act: int | None
    """The seat that decides now, which is not always the one whose turn it is."""
    _board: Board


def board_of(state: BareState) -> Board:
    if not isinstance(state, BareState):
        cure = {"View": "; sample_state(view) makes one", "Match": "; use match.state"}
        message = f"expected a State, not {brief(state)}{cure.get(type(state).__name__, '')}"
        raise SmithyError(message, "not-a-state")
    return state._board


def checked_seat(seat: object, seats: int) -> int:
    if (number := whole(seat)) is None or not 0 <= number < seats:
        message = f"there is no seat {brief(seat)}; the seats are 0 to {seats - 1}"
        raise SmithyError(message, "no-such-seat", seat=seat)
    return number
