"""The bundled cards. A seed's game must never change, so an edition is never edited."""

from __future__ import annotations

import csv
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from dwarven_smithy._records.cards import Card, CardSet

_NUMBERS = ("copies", "value", "price")


class Edition(NamedTuple):
    # Its name in match records.
    name: str
    # Those that differ from the defaults of `Rules`.
    options: Mapping[str, Any]

    @property
    def cards(self) -> CardSet:
        return _read_table(f"{self.name.replace('-', '_')}.csv")


EDITIONS = {
    1: Edition("first-edition", {"last_round": "one-more-turn"}),
    2: Edition("second-edition", {}),
}


@cache
def _read_table(file: str) -> CardSet:
    table = (pkgutil.get_data(__package__ or "", file) or b"").decode()
    cards = []
    for row in csv.DictReader(table.splitlines()):
        cells: dict[str, Any] = {**row, **{column: int(row[column] or 0) for column in _NUMBERS}}
        cards.append(Card(**cells))
    return CardSet(cards)


def editions() -> tuple[int, ...]:
    """The numbers that `Rules.edition` takes, oldest first."""
    return tuple(sorted(EDITIONS))


def printings(id: str) -> list[Card]:
    """The card of this id in each edition that has one."""
    return [edition.cards[id] for edition in EDITIONS.values() if id in edition.cards]
