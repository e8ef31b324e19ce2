"""The fixed orders that action numbers and observations are laid out in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from dwarven_smithy._engine import Rules, rulebook_of
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy._records.fields import Shape
from dwarven_smithy.plugin import Offer

T = TypeVar("T")


class Axes:
    """Every order is by name, so that none depends on how cards or plugins were listed."""

    def __init__(self, rules: Rules, players: int, version: int) -> None:
        self.book = book = rulebook_of(rules)
        self.players = players
        self.version = version
        self.cards = tuple(sorted(book.copies))
        self.pieces = tuple(sorted(book.pieces.values()))
        self.resources = tuple(sorted(book.resources))
        self.kings_items = tuple(sorted(book.kings_items))
        self.decks = tuple(sorted({"guild", "resource", *book.deck_of.values()}))
        self.cards_in_all = sum(book.copies.values())
        self.effects = [
            *book.inventory.standing_effects,
            *(bound for card in self.cards for bound in book.inventory.card_effects.get(card, ())),
        ]
        # An action that only the other variant's cards offer needs no numbers.
        possible: set[type] = {
            *BASE_ACTIONS,
            *(bound.effect.action for bound in self.effects if isinstance(bound.effect, Offer)),
        }
        for record in book.inventory.pending.values():
            possible.update(getattr(record, "answers", ()))
        self.actions = [kind for _, kind in by_name(book.inventory.actions) if kind in possible]

    def values(self, shape: Shape) -> Sequence[Any]:
        """What one element of a field can be. Seats count clockwise from the agent's own."""
        values: Sequence[Any] = shape.elements(self.players, self.cards, self.pieces)
        return values

    def relative(self, shape: Shape, value: Any, seat: int) -> Any:
        """A field's value as `seat` counts seats. ``-seat`` turns it back."""
        if shape.sort != "seat" or value is None:
            return value
        if shape.is_tuple:
            return tuple((other - seat) % self.players for other in value)
        return (value - seat) % self.players


def by_name(declared: Mapping[str, T]) -> list[tuple[str, T]]:
    """The base game's first, and then the plugins'."""
    return sorted(declared.items(), key=lambda item: (":" in item[0], item[0]))


def size(values: Sequence[Any]) -> int:
    """As `len`, which overflows on a vast range."""
    return values.stop - values.start if isinstance(values, range) else len(values)


def label(shape: Shape, value: Any) -> str:
    """A value as the notation writes it, but a seat as ``+1``."""
    if value is None or value == ():
        return "none"
    if isinstance(value, tuple):
        return " ".join(label(shape, element) for element in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"+{value}" if shape.sort == "seat" else str(value)
