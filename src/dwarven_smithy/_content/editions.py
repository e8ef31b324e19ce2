"""The bundled cards. A seed's game must never change, so an edition is never edited."""

from __future__ import annotations

import csv
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from dwarven_smithy._records.cards import Card, CardSet

_NUMBERS = ("copies", "value", "price")


@cache
def first_edition() -> CardSet:
    table = (pkgutil.get_data(__package__ or "", "first_edition.csv") or b"").decode()
    cards = []
    for row in csv.DictReader(table.splitlines()):
        cells: dict[str, Any] = {**row, **{column: int(row[column] or 0) for column in _NUMBERS}}
        cards.append(Card(**cells))
    return CardSet(cards)


class Edition(NamedTuple):
    cards: Callable[[], CardSet]
    # Those that differ from the defaults of `Rules`.
    options: Mapping[str, Any]


EDITIONS = {1: Edition(first_edition, {})}


def editions() -> tuple[int, ...]:
    """The numbers that `Rules.edition` takes, oldest first."""
    return tuple(sorted(EDITIONS))
