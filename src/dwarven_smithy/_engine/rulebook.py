"""Options, cards and plugins, compiled into the tables that play looks things up in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from dwarven_smithy._api import zones as base
from dwarven_smithy._api.effects import EndCondition, Replacement
from dwarven_smithy._api.pending import Memory
from dwarven_smithy._api.zones import Kind, Zone
from dwarven_smithy._engine.cache import Cache
from dwarven_smithy._engine.options import Options
from dwarven_smithy._engine.payments import Crafts, Terms
from dwarven_smithy._engine.perks import Owned, Perks
from dwarven_smithy._engine.shared_actions import SharedActions
from dwarven_smithy._records.cards import Card, CardSet, Piece, unknown_card
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.state import Cards, Influences
from dwarven_smithy._records.words import brief, short_name

T = TypeVar("T")

_BITS_FOR_A_COUNT = 24


class From(NamedTuple, Generic[T]):
    """Something that a plugin declared."""

    plugin: str
    it: T


class TurnPhase(NamedTuple):
    name: str
    plugin: str
    begin: Callable[..., None] | None


@attrs.define(kw_only=True, eq=False, repr=False)
class Parts:
    """What the base game and the plugins declare. Names are qualified, and the order is fixed."""

    plugins: dict[str, object] = attrs.Factory(dict)
    kinds: dict[str, Kind] = attrs.Factory(dict)
    zones: dict[str, Zone] = attrs.Factory(dict)
    actions: dict[str, type[Any]] = attrs.Factory(dict)
    events: dict[str, type[Any]] = attrs.Factory(dict)
    pending: dict[str, type[Any]] = attrs.Factory(dict)
    memory: dict[str, type[Memory]] = attrs.Factory(dict)
    # The way back from each kind, zone and record class to its name and plugin.
    names: dict[object, str] = attrs.Factory(dict)
    authors: dict[object, str] = attrs.Factory(dict)
    standing_effects: list[Owned] = attrs.Factory(list)
    card_effects: dict[str, tuple[Owned, ...]] = attrs.Factory(dict)
    replacements: dict[type, From[Replacement[Any]]] = attrs.Factory(dict)
    phases: list[TurnPhase] = attrs.Factory(list)
    end_conditions: list[From[EndCondition]] = attrs.Factory(list)
    player_counts: tuple[int, ...] = ()
    # The hooks that run in play, as plain functions of all the hook's arguments.
    hooks: dict[str, list[From[Callable[..., Any]]]] = attrs.Factory(dict)


class Rulebook:
    """Everything that play needs of a `Rules`. Only its caches change."""

    def __init__(self, options: Options, cards: CardSet, parts: Parts) -> None:
        self.options = options
        self.parts = parts
        self.all_cards = cards
        self.action_limit = options.action_limit
        self.phases = tuple(parts.phases)
        self.phase_numbers = {phase.name: number for number, phase in enumerate(self.phases)}
        self.payment_hooks = parts.hooks["smithy_payments"]

        in_play = [cards[id] for id in sorted(cards) if cards[id].set in ("core", options.variant)]
        self.copies = {card.id: card.copies for card in in_play if card.copies}
        self._index_cards([cards[id] for id in self.copies])

        self.extra_zones = [zone for zone in parts.zones.values() if zone not in base.BASE_ZONES]
        self.slots: dict[object, int] = {
            **{zone: slot for slot, zone in enumerate(self.extra_zones)},
            **{record: slot for slot, record in enumerate(parts.memory.values())},
        }
        self.base_limits: dict[object, int | None] = {
            base.HAND: options.hand_limit,
            base.WORKSHOP: options.workshop_size,
            base.MARKET: options.market_size,
            base.APPRENTICES: options.apprentice_limit,
            base.TOOLS: options.tool_limit,
            base.DRAWS: options.draw_limit,
            base.WAREHOUSE: options.warehouse_size,
            **{zone: zone.limit for zone in self.extra_zones},
        }
        self._outgoing = {
            card
            for card, effects in parts.card_effects.items()
            if any(owned.effect.whose != "own" for owned in effects)
        }

        self.shared = SharedActions(self)
        self.perks: Cache[Influences, Perks] = Cache(lambda key: Perks(self, key), 1024)
        self.terms: Cache[Any, Terms] = Cache(lambda key: Terms(self, *key), 256)
        self.craftable_from: Cache[tuple[Terms, Cards], Crafts] = Cache(
            lambda key: Terms.craftable_from(*key), 8192
        )
        self._deck_names = [parts.names[deck] for deck in self.decks]
        self._back_of = {
            card: 1 << _BITS_FOR_A_COUNT * self._deck_names.index(deck)
            for card, deck in self.deck_of.items()
        }.__getitem__
        self._backs: Cache[int, Mapping[str, int]] = Cache(self._unpacked_backs, 1024)

    def _index_cards(self, cards: Sequence[Card]) -> None:
        """Tables by id and by piece. A refined piece equals its id, so one table serves both."""
        self.kind_of: dict[str, Kind] = {}
        self.card_of: dict[str, Card] = {}
        self.id_of: dict[str, str] = {}
        self.deck_of: dict[str, str] = {}
        self.refined: dict[str, Piece] = {}
        self.arriving: dict[str, Piece] = {}
        self.decks: dict[Zone, list[str]] = {base.GUILD_DECK: [], base.RESOURCE_DECK: []}
        for card in cards:
            kind = self.parts.kinds[card.kind]
            refined = Piece(card.id)
            self.arriving[card.id] = Piece(f"raw {card.id}") if kind.arrives_raw else refined
            self.deck_of[card.id] = self.parts.names[kind.deck]
            self.decks.setdefault(kind.deck, []).extend([card.id] * card.copies)
            for piece in (refined, self.arriving[card.id]):
                self.kind_of[piece] = kind
                self.card_of[piece] = card
                self.id_of[piece] = card.id
                self.refined[piece] = refined
        self.pieces = {piece: Piece(piece) for piece in sorted(self.card_of)}
        self.pieces.update((piece, piece) for piece in self.refined.values())
        self.pieces.update((piece, piece) for piece in self.arriving.values())
        self.resources = tuple(dict.fromkeys(self.decks[base.RESOURCE_DECK]))
        self.kings_items = tuple(id for id in self.copies if self.kind_of[id] is base.KINGS_ITEM)
        self.craftable = {id for id in self.copies if self.kind_of[id].completes_to is not None}
        self.is_refined_resource = frozenset(map(self.refined.get, self.resources)).__contains__
        self.prices = {id: self.card_of[id].price for id in self.resources}

    def find_card(self, name: str, plugin: str = "") -> Card:
        """The card of an id, a piece, or a short name that is unambiguous or `plugin`'s own."""
        if not isinstance(name, str):
            raise unknown_card(name, self.all_cards)
        if name in self.card_of:
            return self.card_of[name]
        for id in (name, f"{plugin}:{name}"):
            if id in self.all_cards:
                return self.all_cards[id]
        found = [card for id, card in self.all_cards.items() if short_name(id) == name]
        if len(found) != 1:
            raise unknown_card(name, self.all_cards)
        return found[0]

    def fits(self, card: str, zone: Zone) -> bool:
        """Whether a card of this kind may ever lie in the zone."""
        kind = self.kind_of[card]
        if zone is base.GUILD_DECK or zone is base.RESOURCE_DECK:
            return kind.deck is zone
        if zone is base.WAREHOUSE:
            return kind.deck is base.RESOURCE_DECK
        if zone is base.KINGS_ITEMS:
            return kind is base.KINGS_ITEM
        return not zone.holds or kind.name in zone.holds or self.card_of[card].kind in zone.holds

    def resources_called(self, word: str) -> frozenset[str]:
        """The resources that an id or a kind stands for."""
        return frozenset(id for id in self.resources if word in (id, self.card_of[id].kind))

    def backs(self, cards: Cards) -> Mapping[str, int]:
        """How many of `cards` come from each deck."""
        # The key is the counts alone. If it kept the cards' order, a pickle would show which
        # hidden hands share a cached object.
        return self._backs[sum(map(self._back_of, cards))]

    def _unpacked_backs(self, packed: int) -> Mapping[str, int]:
        counts = {}
        for deck in self._deck_names:
            packed, counts[deck] = divmod(packed, 1 << _BITS_FOR_A_COUNT)
        return FrozenMap({d: n for d, n in counts.items() if n or d in ("guild", "resource")})

    def influences(self, active: Sequence[Iterable[str]]) -> list[Influences]:
        """For each seat, the cards that affect it, given each seat's active cards."""
        effects, seats = self.parts.card_effects, len(active)
        found = [[(0, card) for card in cards if card in effects] for cards in active]
        for owner, cards in enumerate(active):
            for card in self._outgoing.intersection(cards):
                for offset in range(1, seats):
                    copies = sum(other == card for other in cards)
                    found[(owner - offset) % seats] += [(offset, card)] * copies
        return [tuple(sorted(influences)) for influences in found]

    def misfit(self, record: object, seats: int) -> str | None:
        """Say which field of `record` is outside what it declares, if one is."""
        for name, shape in shapes(type(record)).items():
            value = getattr(record, name)
            if not shape.admits(value, seats, self.copies, self.pieces):
                return f"{type(record).__name__}.{name} must be {shape}, not {brief(value)}"
        return None
