"""Finds the faults of a table's header, and the headings that are slips for another."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest
from string import ascii_uppercase

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._cards.names import slip_for
from dwarven_smithy._records.cards import COLUMNS, MAX_NAME
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import is_struck, unusable
from dwarven_smithy._tables.sheet import Row
from dwarven_smithy.errors import CardFault

TRANSLATION = re.compile(r"(?:name|text|type):[a-z]{2,3}(?:[-_.@][a-z0-9]{1,12})*")

# Taking one of these for a column of the designer's own would change the game in silence.
_OTHER_WORDS = {
    "copies": ("copy", "copys", "count", "quantity", "qty", "amount"),
    "value": ("worth", "val"),
    "price": ("cost",),
    "recipe": ("ingredients",),
    "ability": ("abilities",),
}


def header_faults(header: Row, titles: Sequence[Row], columns: list[str]) -> Iterator[CardFault]:
    at = columns.index("kind")
    for number, cells in titles:
        if len(cells) > max(at, 1) and sheet.is_base_kind(cells[at]):
            yield CardFault("this card is above the header; move the header up", number)
    for index, (cell, column) in enumerate(zip(header.cells, columns, strict=True)):
        fault = None
        if isinstance(cell, sheet.Uncalculated) or (is_struck(cell) and column in COLUMNS):
            fault = unusable(cell, column)
        elif len(column) > MAX_NAME:
            fault = f"is longer than {MAX_NAME} characters"
        elif column and column in columns[:index]:
            both = f"{_letters(columns.index(column))} and {_letters(index)}"
            fault = f"the columns {both} both have this name; rename one"
        if fault:
            yield CardFault(fault, header.number, column[:80])


def mistaken_headings(
    own: Sequence[str], missing: Collection[str], held: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """The missing column that each of the designer's `own` headings is another word or slip for.

    What a column is known to hold outranks its heading: a ``cost`` may hold recipes.
    """
    left, meant = [column for column in COLUMNS if column in missing], {}
    for column in own:
        words = slug(column).split("-")
        named = (c for c in left if c in _OTHER_WORDS and (c in words or column in _OTHER_WORDS[c]))
        found = next(named, None) or slip_for(column, left)
        if found and ("recipe" not in held[column] or list(held[column]) == [found]):
            meant[column] = found
            left.remove(found)
    return meant


def unnamed_cells(body: Sequence[Row], columns: Sequence[str]) -> Iterator[CardFault]:
    """A gap in the header is one fault; a row that overruns the header is a fault each time."""
    gaps = {index for index, column in enumerate(columns) if not column}
    for number, cells in body:
        for index, (cell, column) in enumerate(zip_longest(cells, columns)):
            is_overrun = column is None and index == len(cells) - 1
            if is_overrun or (cell and index in gaps):
                gaps.discard(index)
                fault = f"{brief(cell)} is in a column with no name; name the column"
                cure = " or, if a cell of this row holds the delimiter, put it in quotation marks"
                yield CardFault(fault + cure * is_overrun, number, _letters(index))


def _letters(index: int) -> str:
    """A column as a spreadsheet names it."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]
