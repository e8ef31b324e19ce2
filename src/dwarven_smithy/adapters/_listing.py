"""Decides which actions get a number to themselves. The others are spelt in several choices."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from dwarven_smithy._records.actions import Craft
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.state import Cards
from dwarven_smithy.adapters._axes import Axes, size
from dwarven_smithy.plugin import Discount

# Part of the encoding, like all else here: another limit would renumber some games.
_MOST_OF_ONE_KIND = 1_000

Values = tuple[Any, ...]


def listed_whole(axes: Axes, kind: type) -> tuple[list[Values], bool]:
    """The field values of each action that is one choice, and whether that is all of its kind."""
    if kind is Craft:
        return _crafts(axes), False
    fields = shapes(kind).values()
    if prod(_count(axes, shape) for shape in fields) > _MOST_OF_ONE_KIND:
        return [], False
    return list(product(*(_all_values(axes, shape) for shape in fields))), True


def _count(axes: Axes, shape: Shape) -> int:
    """How many values a field has. It stops counting past the limit."""
    elements: int = size(axes.values(shape))
    if not shape.is_tuple:
        return elements + shape.optional
    count = 1
    for _ in range(shape.longest or 0):
        count = count * elements + 1
        if count > _MOST_OF_ONE_KIND:
            break
    return count


def _all_values(axes: Axes, shape: Shape) -> Iterator[Any]:
    if shape.is_tuple:
        for length in range((shape.longest or 0) + 1):
            yield from product(axes.values(shape), repeat=length)
        return
    yield from axes.values(shape)
    if shape.optional:
        yield None


def _crafts(axes: Axes) -> list[Values]:
    """With every payment that the effects could allow, or else with the printed recipes."""
    book, sources = axes.book, axes.values(shapes(Craft)["source"])
    cards = [card for card in axes.cards if card in book.craftable]
    most = _MOST_OF_ONE_KIND // len(sources)
    payments = _possible_payments(axes, cards, most) or {
        card: [book.card_of[card].recipe] for card in cards
    }
    return [(card, source, paid) for card in cards for source in sources for paid in payments[card]]


def _possible_payments(axes: Axes, cards: Sequence[str], most: int) -> dict[str, list[Cards]]:
    """By card, as if every discount could be used at once. Empty if above `most`.

    It leaves out the stand-ins, which make the most payments and are the least used.
    """
    book = axes.book
    saved: set[str] = set()
    for bound in axes.effects:
        if isinstance(bound.effect, Discount):
            saved |= book.resources_called(bound.effect.resources)

    found = {}
    for card in cards:
        payments: set[Cards] = {()}
        for wanted in book.card_of[card].recipe:
            longer = {tuple(sorted((*paid, wanted))) for paid in payments}
            is_saved = wanted in saved and book.kind_of[card].discounted
            payments = longer | payments if is_saved else longer
            if len(payments) - (() in payments) > most:
                return {}
        found[card] = sorted(payments - {()})
        most -= len(found[card])
    return found
