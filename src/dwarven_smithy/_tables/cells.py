"""Turns the cells of one row into a card, and reads numbers as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._records import cards as limits
from dwarven_smithy._records.cards import COLUMNS, Card, keyword
from dwarven_smithy._tables import sheet

NUMBERS = ("copies", "value", "price")
DASHES = ("-", "\u2013", "\u2014")
_MAY_BE_DASHED = ("type", "value", "price", "recipe", "ability")

MAY_BE_OPEN = ("ability", "value")
# A question mark that stands alone is a number for `tune` to find.
OPEN_NUMBER = re.compile(r"(?<![\w?])\?(?![\w?])")

_NUMBER = re.compile(r"[+-]?\d{1,20}(?:[.,]\d{0,20})?(?:[eE][+-]?\d{1,2})?")
_SPACED_THOUSANDS = re.compile(r"\d{1,3}(?:\s\d{3})+")
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

# Each row's filled cells by the name of their column, under the row's number.
Table = dict[int, dict[str, str]]

# A word, or a sign such as a currency's. These other signs would change what the number means.
_UNIT = r"(?:[^\d\s\-+#%~<>=?/()*\u2013\u2014\u2212\u2248,.]{1,20}\.?)?"
_AMOUNT = re.compile(rf"({_UNIT})\s*(\d(?:[\d\s.,]*\d)?|-)(?:[.,][-\u2013])?\s*({_UNIT})")
_GROUPED = re.compile(r"\d{1,3}(?:([.,])\d{3})+(?!\1)[.,]\d{1,2}")
_MULTIPLES = ("k", "m", "dozen", "thousand", "hundred", "tis", "max", "min", "about", "ca")


def is_filled(cell: str, column: str) -> bool:
    return bool(cell) and (cell not in DASHES or column not in _MAY_BE_DASHED)


def is_struck(cell: str) -> bool:
    return isinstance(cell, sheet.Struck | sheet.PartlyStruck)


def read_card(row: Mapping[str, str]) -> tuple[Card, dict[str, str]]:
    """The card, and the fault of each column that it is made without."""
    faults = {column: fault for column in row if (fault := unusable(row[column], column))}
    cells = {column: str(cell) for column, cell in row.items() if column not in faults}
    fields: dict[str, Any] = {column: cells.pop(column) for column in COLUMNS if column in cells}
    name = fields["name"] = " ".join(fields.get("name", "").split())
    id = fields["id"] = unicodedata.normalize("NFC", fields.get("id", "").lower()) or slug(name)
    if "kind" not in row:
        faults["kind"] = "is empty; give the card a kind, or delete a row that is none"
    if not id and faults.keys().isdisjoint(("id", "name")):
        why = f"no id can be made from {brief(name)}" if name else "there is no name"
        faults["id"] = f"{why}; give the card an id"
    for column in fields.keys() & NUMBERS:
        try:
            fields[column] = whole_number(fields.pop(column))
        except ValueError as error:
            faults[column] = str(error)
    if "copies" in faults:
        fields["copies"] = limits.MAX_RECIPE  # Enough that no recipe is blamed for it.
    fields["kind"] = sheet.kind_word(fields.get("kind", ""))
    fields["set"] = keyword(fields.get("set", "core"))
    fields["ability"] = fields.get("ability", "").replace("\n", ";")
    return Card(**fields, extra=cells), faults


def unusable(cell: str, column: str) -> str | None:
    if isinstance(cell, sheet.Uncalculated):
        return (
            "holds a formula that was saved without its result; open the file in a spreadsheet, "
            "recalculate and save it, or type the value"
        )
    if isinstance(cell, sheet.Failed) and column in COLUMNS:
        return f"holds the spreadsheet's error {brief(str(cell))}; mend its formula"
    if is_struck(cell) and column.partition(":")[0] in COLUMNS:
        return "has text that is struck through; delete that text, or take the line off it"
    if column in MAY_BE_OPEN and OPEN_NUMBER.search(cell):
        return "has a '?' for a number; `dwarven-smithy tune FILE --out NEW` fills in a fair one"
    if column in ("copies", "price", "recipe") and OPEN_NUMBER.search(cell):
        return "has a '?', which `tune` fills in only in 'value' or 'ability'; write the number"
    if isinstance(cell, sheet.Date) and column in COLUMNS:
        return (
            f"the spreadsheet made a date or time of it ({cell}); format the cell as "
            f"{'a number' if column in NUMBERS else 'text'}, and type it again"
        )
    return f"is longer than {limits.MAX_TEXT:,} characters" if len(cell) > limits.MAX_TEXT else None


def whole_number(cell: str) -> int:
    if _THOUSANDS_OR_FRACTION.fullmatch(cell):
        raise ValueError(
            f"{brief(cell)} could be thousands or a fraction; write a whole number in digits alone"
        )
    text = "".join(cell.split()) if _SPACED_THOUSANDS.fullmatch(cell) else cell
    if _NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            return int(number)
    raise ValueError(f"must be a whole number, not {brief(cell)}")


def amount(cell: str) -> tuple[str, str]:
    """The number and the unit of ``2 coins`` or ``$2.00``; or else the cell and nothing."""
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
