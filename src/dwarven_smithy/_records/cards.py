"""Cards, sets of cards, and cards as they lie in a workshop or market."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from dwarven_smithy._base.words import (
    brief,
    counted,
    folded,
    printable,
    short_name,
    slug,
    suggest,
)
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.phrases import GeneratedText
from dwarven_smithy._records.recipes import WrittenRecipe, parse_recipe, recipe_text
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
MAX_ABILITIES = 20
MAX_DEEDS = 12
MAX_ARGUMENT = 1_000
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


def _own_text(text: str) -> str:
    return text.own if isinstance(text, GeneratedText) else text


def keyword(text: str) -> str:
    """A kind or type as the rules spell it: ``King's item`` is ``kings-item``."""
    return "-".join(folded(text).translate(_KEYWORD_MARKS).split())


_KEYWORD_MARKS = str.maketrans("-_\u2010\u2013\u2014", " " * 5, "'`\u2018\u2019\u02bc")


class _Extra(FrozenMap[str, str]):
    """A card's other columns. As in the table, a column's name may be in any letter case."""

    __slots__ = ()

    def __getitem__(self, column: str) -> str:
        return self._items[folded(column) if isinstance(column, str) else column]

    def __contains__(self, column: object) -> bool:
        return isinstance(column, str) and folded(column) in self._items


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
    """Of an item or King's item, such as ``weapon`` or ``two-handed``; otherwise empty."""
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
    """Abilities with their arguments, in lower case, separated by ``;``."""
    text: str = attrs.field(eq=_own_text)
    """Rules text for people. What its abilities wrote of it does not count towards equality."""
    extra: Mapping[str, str]
    """Its cells in the table's other columns, by lower-case name. Empty cells are left out."""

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
        fields: dict[str, Any] = {
            **texts,
            **numbers,
            "id": id or slug(name),
            "name": name or short_name(id).replace("-", " ").title(),
            "type": keyword(type),
            "recipe": _read_recipe(recipe),
            "ability": _read_ability(ability),
            "extra": _read_extra(extra),
        }
        self.__attrs_init__(**fields)

    def is_a(self, word: str) -> bool:
        """Whether `word` is this card's id or kind, with or without its plugin's name."""
        return word in self._words

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return self.id, self.kind, short_name(self.id), short_name(self.kind)


def _require(cells: Mapping[str, object], wanted: type, noun: str) -> None:
    for column, cell in cells.items():
        if not isinstance(cell, wanted) or isinstance(cell, bool):
            raise card_error([CardFault(f"must be {noun}, not {brief(cell)}", column=column)])


def _read_extra(extra: object) -> _Extra:
    if isinstance(extra, _Extra):
        return extra
    if not isinstance(extra, Mapping) or not all(
        isinstance(cell, str) for pair in extra.items() for cell in pair
    ):
        raise card_error([CardFault("must map text to text", column="extra")])
    cells = {folded(column): cell for column, cell in extra.items()}
    if len(cells) < len(extra) or not cells.keys().isdisjoint(("", *COLUMNS)):
        fault = "each column needs a name of its own, whatever the letter case"
        raise card_error([CardFault(fault, column="extra")])
    return _Extra({column: cell for column, cell in cells.items() if cell})


def _read_ability(ability: str) -> str:
    """A line break parts two abilities, unless it follows a comma."""
    text = unicodedata.normalize("NFC", ability.lower())
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    parts = "".join(f"{line} " if line.endswith(",") else f"{line};" for line in lines).split(";")
    return "; ".join(" ".join(part.split()) for part in parts if part.strip())


def _read_recipe(recipe: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(recipe, str):
        written = WrittenRecipe(sorted(parse_recipe(recipe)))
        written.text = recipe
        # Text that can be made again from its words need not be kept.
        return tuple(written) if recipe_text(written) == recipe else written
    if isinstance(recipe, WrittenRecipe):
        return recipe
    resources = list(recipe) if isinstance(recipe, Iterable) else [recipe]
    for resource in resources:
        _require({"recipe": resource}, str, "made of ids")
    return tuple(sorted(resources))


def author_of(card: Card) -> str:
    """The plugin that the card belongs to, or an empty string."""
    return card.id.rpartition(":")[0]


def card_error(faults: Iterable[CardFault], source: str = "the card set") -> CardTableError:
    """One error that lists all `faults`."""
    faults = tuple(faults)
    lines = [f"{source} has {counted(len(faults), 'fault')}:", *map(str, faults)]
    return CardTableError("\n  ".join(map(printable, lines)), faults=faults)


class CardSet(FrozenMap[str, Card]):
    """A frozen mapping from ids to cards, made from any number of cards.

    Its order is the table's, and matters to no game.
    """

    __slots__ = ()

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

    def __getitem__(self, card: str) -> Card:
        try:
            return self._items[card]
        except (KeyError, TypeError):
            raise unknown_card(card, self) from None

    if not TYPE_CHECKING:
        # As a mapping's own, but without the cost of a suggestion for each miss.
        def get(self, key: str, default: object = None) -> object:
            return self._items.get(key, default)

    def __reduce__(self) -> tuple[Any, ...]:
        return CardSet, (tuple(self.values()),)

    def __repr__(self) -> str:
        return f"<CardSet of {counted(len(self), 'card')}>"


class CardTable(CardSet):
    """Cards that remember their `rows`, so that `Rules` can point at them."""

    __slots__ = ("rows",)
    rows: tuple[int, ...]

    def __init__(self, cards: Iterable[Card], rows: Iterable[int] = ()) -> None:
        super().__init__(cards)
        object.__setattr__(self, "rows", tuple(rows))


class Expanded(CardSet):
    """Cards with an add-on. It changes some cards of the plugins `in_part`, who keep the rest."""

    __slots__ = ("in_part",)
    in_part: frozenset[str]

    def __init__(self, cards: Iterable[Card] | Mapping[str, Card], in_part: Iterable[str]) -> None:
        super().__init__(cards)
        object.__setattr__(self, "in_part", frozenset(in_part))

    def __reduce__(self) -> tuple[Any, ...]:
        return Expanded, (tuple(self.values()), self.in_part)


def whole_plugins(cards: CardSet) -> set[str]:
    """The plugins whose cards all come from `cards`, in place of those that they declare."""
    authors = set(map(author_of, cards.values()))
    return authors - cards.in_part if isinstance(cards, Expanded) else authors


def unknown_card(card: object, known: Iterable[str]) -> UnknownCardError:
    return UnknownCardError(f"no card has the id {brief(card)}{suggest(card, known)}", card=card)
