"""The cards of a game, indexed for play."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine.book.registry import Registry
from dwarven_smithy._records import zones as base
from dwarven_smithy._records.cards import Card, CardSet, Piece, unknown_card
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import Kind, Zone
from dwarven_smithy.errors import SmithyError

_BITS_FOR_A_COUNT = 24


class CardIndex:
    """The part of a `Rulebook` that is about cards."""

    def __init__(self, cards: CardSet, variant: str, registry: Registry) -> None:
        self.all_cards, self.registry, self._variant = cards, registry, variant
        in_play = [cards[id] for id in sorted(cards) if cards[id].set in ("core", variant)]
        self.copies = {card.id: card.copies for card in in_play if card.copies}
        self._index_cards([cards[id] for id in self.copies])
        id_of = self.id_of.__getitem__
        self.ids_of: Cache[Cards, Cards] = Cache(lambda held: tuple(sorted(map(id_of, held))), 1024)
        self._deck_names = [registry.names[deck] for deck in self.decks]
        # Each deck has its own bits of one number, so a single `sum` counts a hand by deck.
        self._back_of = {
            card: 1 << _BITS_FOR_A_COUNT * self._deck_names.index(deck)
            for card, deck in self.deck_of.items()
        }.__getitem__
        self._backs: Cache[int, Mapping[str, int]] = Cache(self._unpacked_backs, 1024)

    def _index_cards(self, cards: Sequence[Card]) -> None:
        """Tables by id and by piece. A refined piece equals its id, so one table serves both."""
        self.kind_of: dict[str, Kind] = {}
        self.of_kind: dict[Kind, set[str]] = {kind: set() for kind in self.registry.kinds.values()}
        self.card_of: dict[str, Card] = {}
        self.id_of: dict[str, str] = {}
        self.deck_of: dict[str, str] = {}
        self.refined: dict[str, Piece] = {}
        self.arriving: dict[str, Piece] = {}
        self.decks: dict[Zone, list[str]] = {base.GUILD_DECK: [], base.RESOURCE_DECK: []}
        for card in cards:
            kind = self.registry.kinds[card.kind]
            refined = Piece(card.id)
            self.arriving[card.id] = Piece(f"raw {card.id}") if kind.arrives_raw else refined
            self.deck_of[card.id] = self.registry.names[kind.deck]
            self.decks.setdefault(kind.deck, []).extend([card.id] * card.copies)
            for piece in (refined, self.arriving[card.id]):
                self.kind_of[piece] = kind
                self.of_kind[kind].add(piece)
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

    def in_play(self, name: str, plugin: str = "") -> str:
        """The id that `name` stands for, if the decks have that card."""
        id = self.find_card(name, plugin).id
        if id not in self.copies:
            raise SmithyError(f"{id} is not in the {self._variant} variant's decks")
        return id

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
        """The resources that an id, a kind or ``resource`` stands for."""
        kinds = {id: self.card_of[id].kind for id in self.resources}
        return frozenset(id for id in kinds if word in (id, kinds[id], "resource"))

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
