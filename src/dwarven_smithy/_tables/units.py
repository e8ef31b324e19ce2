"""Takes the units off numbers: ``2 coins``, ``$2.00`` and ``2,- Kč`` are all 2."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from dwarven_smithy._base.words import slug
from dwarven_smithy._tables.cells import DASHES, NUMBERS, Table

# A word, or a sign such as a currency's. These other signs would change what the number means.
_UNIT = r"(?:[^\d\s\-+#%~<>=?/()*\u2013\u2014\u2212\u2248,.]{1,20}\.?)?"
_AMOUNT = re.compile(rf"({_UNIT})\s*(\d(?:[\d\s.,]*\d)?|-)(?:[.,][-\u2013])?\s*({_UNIT})")
_GROUPED = re.compile(r"\d{1,3}(?:([.,])\d{3})+(?!\1)[.,]\d{1,2}")
_MULTIPLES = ("k", "m", "dozen", "thousand", "hundred", "tis", "max", "min", "about", "ca")


def amount(cell: str) -> tuple[str, str]:
    """The cell's number and its unit, or else the cell and nothing."""
    found = type(cell) is str and len(cell) < 100 and _AMOUNT.fullmatch(cell)
    number, unit = (found[2].replace("-", "0"), found[1] + found[3]) if found else ("", "")
    # Such as ½, ² and 万.
    if not found or slug(unit) in _MULTIPLES or any(map(str.isnumeric, unit)):
        return cell, ""
    if grouped := _GROUPED.fullmatch(number):
        number = number.replace(grouped[1], "")
    return number, unit


def take_units_off(table: Table) -> None:
    """A column has one unit. A cell with another, as in 5 gold and 3 silver, stays unreadable."""
    for column in NUMBERS:
        amounts = {row: amount(cells[column]) for row, cells in table.items() if column in cells}
        usual = _commonest(_stem(unit) for _, unit in amounts.values() if _stem(unit))
        for row, (number, unit) in amounts.items():
            if _stem(unit) in ("", usual) and table[row][column] not in DASHES:
                table[row][column] = number


def _stem(unit: str) -> str:
    """The same for a word's singular and plural, in most languages. A sign has none."""
    return slug(unit).removesuffix("x")[:2]


def _commonest(stems: Iterable[str]) -> str:
    return next((stem for stem, _ in Counter(stems).most_common(1)), "")
