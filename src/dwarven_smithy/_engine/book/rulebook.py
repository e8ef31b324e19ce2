"""Options, cards and plugins, compiled into the tables that play looks things up in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.payments import (
    Bill,
    BillKey,
    Crafts,
    DiscountTerms,
    RecipeBook,
    StandInTerms,
)
from dwarven_smithy._engine.book.registry import BoundEffect, Registry
from dwarven_smithy._engine.book.seat_rules import CardInForce, SeatRules
from dwarven_smithy._engine.book.shared_actions import FREE_PLACES, action_tables, swaps_of
from dwarven_smithy._records import zones as base
from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.fields import admits, shapes
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.options import DEFAULT_EDITION, MAX_PLAYERS, Options
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import Location, Zone

_MOST_GRANTS = 256


class PluginIdentity(NamedTuple):
    """All that tells one plugin from another, in comparisons and in saves."""

    name: str
    version: int
    options: Mapping[str, Any]


class GivenRules(NamedTuple):
    """The rules as they were given, before any plugin edited them. This tells rules apart.

    The cards are in the order of their ids, and have no generated text.
    """

    options: Options
    cards: tuple[Card, ...]
    plugins: tuple[PluginIdentity, ...]


class Rulebook(CardIndex):
    """Everything that play needs of a `Rules`. Only its caches change.

    `extend/compiler.py` fills in the attributes below, as they need code that imports this.
    """

    # The rules of all the seats, by each one's active cards and by the cards that are granted.
    table_rules: Mapping[tuple[Sequence[Cards], Sequence[CardInForce]], tuple[SeatRules, ...]]
    # By class of step, a function of the working copy and the step.
    steps: Mapping[type, Callable[..., None]]
    # The effects that count from completed King's items.
    kings_item_scores: Mapping[str, Sequence[BoundEffect]]
    # The triggers on each card's own completion.
    completion_triggers: Mapping[str, Sequence[BoundEffect]]
    # These make what a plugin's callback is handed, from a board and the plugin's name.
    new_position: Callable[..., Any]
    new_game: Callable[..., Any]

    def __init__(
        self, given: GivenRules, options: Options, cards: CardSet, registry: Registry
    ) -> None:
        """The `options` and `cards` are the `given` ones, as plugins have edited them."""
        self.given, self.options = given, options
        super().__init__(cards, options.variant, registry)
        self.phases = tuple(registry.phases)
        self.phase_names = tuple(phase.name for phase in self.phases)
        self.phase_numbers = dict[str, list[int]]()
        for number, phase in enumerate(self.phases):
            self.phase_numbers.setdefault(phase.name, []).append(number)
        # By number of players, and then by seat.
        self.teams = {
            players: {seat: team for team in teams.values() for seat in team.seats}
            for players, teams in registry.teams.items()
        }
        self.has_payment_hooks = registry.hooks.has("smithy_payments")
        self.extra_zones = [z for z in registry.zones.values() if z not in base.BASE_ZONES]
        self.active_zones = [zone for zone in registry.zones.values() if zone.active]
        self.memory_rows = {record: row for row, record in enumerate(registry.memory.values())}
        self._number_locations()
        self.printed_limits: dict[object, int | None] = {
            base.HAND: options.hand_limit,
            base.WORKSHOP: options.workshop_size,
            base.MARKET: options.market_size,
            base.APPRENTICES: options.apprentice_limit,
            base.TOOLS: options.tool_limit,
            base.DRAWS: options.draw_limit,
            base.WAREHOUSE: options.warehouse_size,
            **{zone: zone.limit for zone in self.extra_zones},
        }
        # By action and number of seats. An action's types are checked when it is made.
        self.action_misfits: Cache[Any, str | None] = Cache(lambda key: self.misfit(*key), 4096)
        self._with_grants: dict[object, tuple[SeatRules, ...]] = {}
        self.actions_by_free_places = [action_tables(self, places) for places in FREE_PLACES]
        self.swaps = Cache(swaps_of, 256)
        bills: Cache[BillKey, Bill] = Cache(lambda key: Bill(self, *key), 2048)
        self._recipe_books: Cache[Any, RecipeBook] = Cache(
            lambda key: RecipeBook(self, bills, *key), 256
        )
        self.all_crafts: Cache[tuple[RecipeBook, Cards], Crafts | None] = Cache(
            lambda key: RecipeBook.all_crafts(*key), 8192
        )

    def _number_locations(self) -> None:
        """A board keeps the common zones first, and then all the zones of each seat in turn."""
        zones = self.registry.zones.values()
        self._locations: list[Location] = [(zone, None) for zone in zones if not zone.per_seat]
        self._locations += [
            (z, seat) for seat in range(MAX_PLAYERS + 1) for z in zones if z.per_seat
        ]
        self.slots: dict[Zone, dict[int | None, int]] = {zone: {} for zone in zones}
        for slot, (zone, owner) in enumerate(self._locations):
            self.slots[zone][owner] = slot
        # A seat's hand, workshop and market, which every listing reads.
        self.seat_slices = [slice(slot, slot + 3) for slot in self.slots[base.HAND].values()]
        active = [self.slots[zone] for zone in zones if zone.active]
        self.active_slots = [[slots[seat] for slots in active] for seat in range(MAX_PLAYERS)]

    def locations(self, seats: int) -> list[Location]:
        """Every zone of a game with its owner, in the order of `Board.zones`."""
        return self._locations[: self.slots[base.HAND][seats]]

    def settled_rules(
        self, active: Sequence[Cards], left: Sequence[int]
    ) -> tuple[SeatRules, ...] | None:
        """Each seat's rules by the `active` cards, or `None` if a `Grant` must first be asked."""
        rules = self.table_rules[active, ()]
        return self._with_grants.get((active, left)) if rules[0].any_grants else rules

    def note_grants(
        self, active: Sequence[Cards], left: Sequence[int], rules: tuple[SeatRules, ...]
    ) -> None:
        """Keep the rules that the grants have led to, if the same cards always lead to them."""
        if not rules[0].grants_may_change:
            if len(self._with_grants) >= _MOST_GRANTS:
                self._with_grants.clear()
            self._with_grants[active, left] = rules

    def recipe_book(
        self, discounts: Iterable[BoundEffect], stand_ins: Iterable[BoundEffect]
    ) -> RecipeBook:
        saved = [
            DiscountTerms(discount.resources, discount.cards, plugin if discount.cards else "")
            for discount, plugin, *_ in discounts
        ]
        saved.sort(key=attrgetter("resources"))
        swaps = [StandInTerms(s.pay, s.instead_of, s.per_craft) for s, *_ in stand_ins]
        return self._recipe_books[tuple(saved), tuple(swaps)]

    def sees(self, viewer: int | None, zone: Zone, owner: int | None, seats: int) -> bool:
        if admits(zone.seen_by, viewer, owner):
            return True
        team = self.teams[seats].get(owner) if self.teams and zone is base.HAND else None
        return team is not None and team.open_hands and viewer in team.seats

    def misfit(self, record: object, seats: int) -> str | None:
        """Say which field of `record` is outside what it declares, if one is."""
        for name, shape in shapes(type(record)).items():
            value = getattr(record, name)
            if not shape.admits(value, seats, self.copies, self.pieces):
                return f"{type(record).__name__}.{name} must be {shape}, not {brief(value)}"
        return None


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False)
class BareRules(Options, Immutable):
    """The data of a `Rules`, which is all that play needs. `Rules` adds the ways to build one."""

    cards: CardSet
    """Every card by its id: those of both variants, and the plugins'."""
    plugins: tuple[Any, ...]
    """The active plugins, in the order of their names."""
    _book: Rulebook
    _hash: int

    @property
    def player_counts(self) -> tuple[int, ...]:
        """How many may play."""
        return self._book.registry.player_counts

    @property
    def rulings(self) -> int:
        """Which release's rulings a game has: 3 for a new one, and perhaps less for a stored one.

        Rules that differ in nothing else are equal.
        """
        return self._book.registry.rulings

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, BareRules):
            return NotImplemented
        return self._hash == other._hash and self._book.given == other._book.given

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        registry = self._book.registry
        usual = attrs.asdict(Options(**registry.edition_options))
        parts = [f"{n}={getattr(self, n)!r}" for n in usual if getattr(self, n) != usual[n]]
        if registry.edition is None:
            parts.append(f"cards={registry.table!r}")
        if self.plugins:
            parts.append(f"plugins={list(registry.plugins)}")
        if registry.edition in (None, DEFAULT_EDITION):
            return f"Rules({', '.join(parts)})"
        return f"Rules.edition({', '.join([str(registry.edition), *parts])})"


def rulebook_of(rules: BareRules) -> Rulebook:
    return rules._book


def registry_of(rules: BareRules) -> Registry:
    return rules._book.registry


def usual_players(rules: BareRules, at_least: int = 2) -> int:
    """The fewest that may play, from 2 and `at_least` up; or else the most that may."""
    counts = rules.player_counts
    return min((count for count in counts if count >= max(at_least, 2)), default=max(counts))
