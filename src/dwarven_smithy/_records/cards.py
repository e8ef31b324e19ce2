"""Cards, sets of cards, and cards as they lie in a workshop or market."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.words import brief, counted, short_name, slug, suggest
from dwarven_smithy.errors import CardFault, CardTableError, UnknownCardError

COLUMNS = (
    *("id", "name", "kind", "type", "set", "copies"),
    *("value", "price", "recipe", "ability", "text"),
)
SETS = ("core", "starter", "full")

MAX_CARDS = 5_000
MAX_COPIES = 1_000
MAX_COPIES_IN_ALL = 50_000
MAX_RECIPE = 12
MAX_COINS_ON_CARD = 1_000_000
MAX_NAME = 200
MAX_TEXT = 5_000


class Piece(str):
    """A card in a workshop or market. It is its own notation: ``"iron"`` or ``"raw iron"``."""

    __slots__ = ()

    @property
    def card(self) -> str:
        """The card's id."""
        return self.removeprefix("raw ")

    @property
    def raw(self) -> bool:
        """Whether it still needs refining."""
        return self.startswith("raw ")


@attrs.frozen(init=False)
class Card:
    """One row of a card table.

    Give an `id`, a `name` or both. A `recipe` is text such as ``"2 iron + ruby"``, or ids.
    """

    id: str
    """Lower-case words joined by hyphens. A plugin's card is ``plugin-name:card``."""
    name: str
    """What people read."""
    kind: str
    """``metal``, ``gem``, ``runestone``, ``apprentice``, ``tool``, ``item``, ``kings-item``, or
    a plugin's kind."""
    type: str
    """Of an item or King's item, such as ``weapon``; otherwise empty."""
    set: str
    """``core``, ``starter`` or ``full``."""
    copies: int
    """How many are in the deck."""
    value: int
    """Coins that the bank pays for it, or that a King's item adds at the end."""
    price: int
    """Of a resource: coins that the warehouse asks."""
    recipe: tuple[str, ...]
    """One resource id for each card to pay, sorted."""
    ability: str
    """Abilities with their arguments, separated by ``;``."""
    text: str
    """Rules text for people."""
    extra: Mapping[str, str]
    """The table's other columns."""

    def __init__(
        self,
        *,
        kind: str,
        id: str = "",
        name: str = "",
        type: str = "",
        set: str = "core",
        copies: int = 1,
        value: int = 0,
        price: int = 0,
        recipe: str | Iterable[str] = (),
        ability: str = "",
        text: str = "",
        extra: Mapping[str, str] = FrozenMap(),
    ) -> None:
        texts = dict(id=id, name=name, kind=kind, type=type, set=set, ability=ability, text=text)
        numbers = dict(copies=copies, value=value, price=price)
        _require(texts, str, "text")
        _require(numbers, int, "a whole number")
        if not isinstance(extra, Mapping) or not all(
            isinstance(cell, str) for pair in extra.items() for cell in pair
        ):
            raise card_error([CardFault("must map text to text", column="extra")])
        fields = {
            **texts,
            **numbers,
            "id": id or slug(name),
            "name": name or short_name(id).replace("-", " ").title(),
            "recipe": _read_recipe(recipe),
            "extra": FrozenMap(extra),
        }
        self.__attrs_init__(**fields)  # type: ignore[attr-defined]

    def is_a(self, word: str) -> bool:
        """Whether `word` is this card's id or kind, with or without its plugin's name."""
        return word in (self.id, self.kind, short_name(self.id), short_name(self.kind))


def _require(cells: Mapping[str, object], wanted: type, noun: str) -> None:
    for column, cell in cells.items():
        if not isinstance(cell, wanted) or isinstance(cell, bool):
            raise card_error([CardFault(f"must be {noun}, not {brief(cell)}", column=column)])


def _read_recipe(recipe: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(recipe, str):
        resources: list[str] = []
        for part in filter(str.strip, recipe.split("+")):
            count, _, rest = part.strip().partition(" ")
            if count.isdecimal() and len(count) < 4 and int(count) and rest:
                resources += [rest.strip()] * int(count)
            else:
                resources.append(part.strip())
    else:
        resources = list(recipe) if isinstance(recipe, Iterable) else [recipe]
        for resource in resources:
            _require({"recipe": resource}, str, "made of ids")
    return tuple(sorted(resources))


def recipe_text(resources: Iterable[str]) -> str:
    """Write resources as a table does: ``2 iron + ruby``."""
    counts = Counter(resources)
    return " + ".join(f"{n} {card}" if n > 1 else card for card, n in counts.items())


def card_error(faults: Iterable[CardFault], source: str = "the card set") -> CardTableError:
    """One error that lists all `faults`."""
    faults = tuple(faults)
    lines = "".join(f"\n  {fault}" for fault in faults)
    return CardTableError(f"{source} has {counted(len(faults), 'fault')}:{lines}", faults=faults)


class CardSet(FrozenMap[str, Card]):
    """A frozen mapping from ids to cards, made from any number of cards.

    Its order is the table's, and matters to no game.
    """

    __slots__ = ("_rows",)
    _rows: Mapping[str, int]

    def __init__(self, cards: Iterable[Card] | Mapping[str, Card] = ()) -> None:
        if isinstance(cards, str | bytes) or not isinstance(cards, Iterable):
            raise CardTableError(
                f"expected cards, not {brief(cards)}; read a file with load_cards(path)"
            )
        by_id: dict[str, Card] = {}
        faults = []
        for card in cards.values() if isinstance(cards, Mapping) else cards:
            if not isinstance(card, Card):
                faults.append(CardFault(f"{brief(card)} is not a Card"))
            elif card.id in by_id:
                faults.append(CardFault("two cards have this id", column="id", card=card.id))
            else:
                by_id[card.id] = card
        if faults:
            raise card_error(faults)
        super().__init__(by_id)
        object.__setattr__(self, "_rows", getattr(cards, "_rows", FrozenMap()))

    @classmethod
    def _from_rows(cls, rows: Mapping[int, Card]) -> CardSet:
        """A set that remembers its cards' rows, so that later errors can point at them."""
        cards = cls(rows.values())
        object.__setattr__(cards, "_rows", FrozenMap({c.id: row for row, c in rows.items()}))
        return cards

    def __getitem__(self, card: str) -> Card:
        try:
            return self._items[card]
        except (KeyError, TypeError):
            raise unknown_card(card, self) from None

    def get(self, card: str, default: Any = None) -> Any:
        """The card, or `default`."""
        return self._items.get(card, default)

    def __reduce__(self) -> tuple[Any, ...]:
        return CardSet, (tuple(self.values()),)

    def __repr__(self) -> str:
        return f"<CardSet of {counted(len(self), 'card')}>"


def unknown_card(card: object, known: Iterable[str]) -> UnknownCardError:
    return UnknownCardError(f"no card has the id {brief(card)}{suggest(card, known)}", card=card)
