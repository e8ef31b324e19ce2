"""Turns a table's rows into cards, noting each cell that cannot be read, and cards into rows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise, zip_longest
from string import ascii_uppercase
from typing import Any

from dwarven_smithy._cards import sheet
from dwarven_smithy._cards.checks import fault_at
from dwarven_smithy._cards.names import slip_for
from dwarven_smithy._cards.sheet import Row, UnreadableError
from dwarven_smithy._records import cards as limits
from dwarven_smithy._records.cards import COLUMNS, Card, CardSet, keyword
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._records.words import brief, counted, slug
from dwarven_smithy._records.zones import BASE_KINDS
from dwarven_smithy.errors import CardFault

_BASE_KINDS = {kind.name.replace("-", ""): kind.name for kind in BASE_KINDS}
_DASHES = ("-", "\u2013", "\u2014")
_MAY_BE_DASHED = ("type", "value", "price", "recipe", "ability")
_NUMBERS = ("copies", "value", "price")

# Taking one of these for a column of the designer's own would change the game in silence.
_OTHER_WORDS = {
    "copies": ("copy", "copys", "count", "quantity", "qty", "amount"),
    "value": ("worth", "val"),
    "price": ("cost",),
    "recipe": ("ingredients",),
    "ability": ("abilities",),
}

_CONTENTS = {
    "copies": re.compile(r"\d+"),
    "value": re.compile(r"\d+"),
    "ability": re.compile(r"(?is)(discount|limit|bonus) \S+( \d+)?(;.*)?"),
}
_SOLD_OR_SCORED = ("tool", "item", "kings-item")

_NUMBER = re.compile(r"[+-]?\d{1,20}(?:[.,]\d{0,20})?(?:[eE][+-]?\d{1,2})?")
_SPACED_THOUSANDS = re.compile(r"\d{1,3}(?:\s\d{3})+")
_THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

# A row's filled cells, by the name of their column.
_Cells = Mapping[str, str]


def rows_of(cards: CardSet) -> list[list[str | int]]:
    extra = list(dict.fromkeys(column for card in cards.values() for column in card.extra))
    rows: list[list[str | int]] = [[*COLUMNS, *extra]]
    for card in cards.values():
        cells = {column: getattr(card, column) for column in COLUMNS} | dict(card.extra)
        cells.update(
            recipe=recipe_text(card.recipe), value=card.value or "", price=card.price or ""
        )
        rows.append([sheet.tidy(cells.get(column, "")) for column in (*COLUMNS, *extra)])
    return rows


def read_cards(rows: Iterator[Row]) -> tuple[dict[int, Card], list[CardFault], list[CardFault]]:
    """The cards by row, the faults of their cells, and notes on what may not be meant."""
    titles = []
    while not sheet.is_header((header := next(rows)).cells):
        titles.append(header)
    columns, faults = _read_header(header, titles)
    body = []
    for count, row in enumerate(rows, 1):
        if count > limits.MAX_CARDS:
            raise UnreadableError(f"there are over {limits.MAX_CARDS:,} cards", row.number)
        if row.cells != header.cells:  # Long tables repeat it.
            body.append(row)
    if not body:
        raise UnreadableError("there are no cards under the header", header.number)
    faults += _unnamed_cells(body, columns)
    cards, table = {}, {}
    for number, texts in body:
        cells = table[number] = {
            column: cell
            for column, cell in reversed([*zip(columns, texts, strict=False)])
            if column and cell and (cell not in _DASHES or column not in _MAY_BE_DASHED)
        }
        cards[number], unread = _read_card({c: cells[c] for c in columns if c in cells})
        faults += [fault_at(cards[number], number, *fault) for fault in unread.items()]
    notes = [*_empty_cells(table), *_lookalikes(table, columns), *_spilt(table, cards, columns)]
    return cards, faults, notes


def _read_header(header: Row, titles: Sequence[Row]) -> tuple[list[str], list[CardFault]]:
    columns = [sheet.column_name(cell) for cell in header.cells]
    missing, at = [column for column in COLUMNS if column not in columns], columns.index("kind")
    faults = [
        CardFault("this card is above the header; move the header up", number)
        for number, cells in titles
        if len(cells) > max(at, 1) and _kind(cells[at]) in _BASE_KINDS.values()
    ]
    for index, column in enumerate(columns):
        fault = None
        if isinstance(header.cells[index], sheet.Uncalculated):
            fault = _unusable(header.cells[index], column)
        elif len(column) > limits.MAX_NAME:
            fault = f"is longer than {limits.MAX_NAME} characters"
            columns[index] = column[: limits.MAX_NAME]
        elif column and column in columns[:index]:
            both = f"{_letters(columns.index(column))} and {_letters(index)}"
            fault = f"the columns {both} both have this name; rename one"
        elif column not in COLUMNS and (meant := _column_meant(column, missing)):
            fault = (
                f"did you mean {meant!r}? Rename this column or, if it is one of your own, "
                f"add an empty column {meant!r}"
            )
            columns[index] = missing.pop(missing.index(meant))
        if fault:
            faults.append(CardFault(fault, header.number, column[:80]))
    return columns, faults


def _column_meant(column: str, missing: Sequence[str]) -> str | None:
    words = set(slug(column).split("-"))
    for meant in missing:
        if meant in _OTHER_WORDS and (meant in words or column in _OTHER_WORDS[meant]):
            return meant
    return slip_for(column, missing) if column else None


def _unnamed_cells(body: Sequence[Row], columns: Sequence[str]) -> Iterator[CardFault]:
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


def _read_card(row: _Cells) -> tuple[Card, dict[str, str]]:
    """The card, and the fault of each column that it is made without."""
    faults = {column: fault for column in row if (fault := _unusable(row[column], column))}
    cells = {column: str(cell) for column, cell in row.items() if column not in faults}
    fields: dict[str, Any] = {column: cells.pop(column) for column in COLUMNS if column in cells}
    name = fields["name"] = " ".join(fields.get("name", "").split())
    id = fields["id"] = unicodedata.normalize("NFC", fields.get("id", "").lower()) or slug(name)
    if "kind" not in row:
        faults["kind"] = "is empty; give the card a kind, or delete a row that is none"
    if not id and faults.keys().isdisjoint(("id", "name")):
        why = f"no id can be made from {brief(name)}" if name else "there is no name"
        faults["id"] = f"{why}; give the card an id"
    for column in fields.keys() & _NUMBERS:
        try:
            fields[column] = _whole_number(fields.pop(column))
        except ValueError as error:
            faults[column] = str(error)
    if "copies" in faults:
        fields["copies"] = limits.MAX_RECIPE  # Enough that no recipe is blamed for it.
    fields["kind"] = _kind(fields.get("kind", ""))
    fields["set"] = keyword(fields.get("set", "core"))
    fields["ability"] = fields.get("ability", "").replace("\n", ";")
    return Card(**fields, extra=cells), faults


def _unusable(cell: str, column: str) -> str | None:
    if isinstance(cell, sheet.Uncalculated):
        return (
            "holds a formula that was saved without its result; open the file in a spreadsheet, "
            "recalculate and save it, or type the value"
        )
    if isinstance(cell, sheet.Failed) and column in COLUMNS:
        return f"holds the spreadsheet's error {brief(str(cell))}; mend its formula"
    if isinstance(cell, sheet.Date) and column in COLUMNS:
        return (
            f"the spreadsheet made a date or time of it ({cell}); format the cell as "
            f"{'a number' if column in _NUMBERS else 'text'}, and type it again"
        )
    return f"is longer than {limits.MAX_TEXT:,} characters" if len(cell) > limits.MAX_TEXT else None


def _kind(cell: str) -> str:
    word = keyword(cell)
    return _BASE_KINDS.get(word.replace("-", ""), word)


def _whole_number(cell: str) -> int:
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


def _empty_cells(table: Mapping[int, _Cells]) -> Iterator[CardFault]:
    """Among other rows' numbers, an empty cell may have been forgotten or meant as none."""
    valued = [row for row in table if _kind(table[row].get("kind", "")) in _SOLD_OR_SCORED]
    for column, default, needed_in in (("copies", 1, list(table)), ("value", 0, valued)):
        rows = [row for row in needed_in if column not in table[row]]
        if rows and any(column in cells for cells in table.values()):
            where = f" here and in {counted(len(rows) - 1, 'more row')}" if rows[1:] else ""
            yield CardFault(f"is empty{where}, which is read as {default}", rows[0], column)


def _lookalikes(table: Mapping[int, _Cells], columns: Sequence[str]) -> Iterator[CardFault]:
    """A column of the designer's own that holds what a missing one would."""
    for meant, pattern in _CONTENTS.items():
        for column in columns if meant not in columns else ():
            held = [cells[column] for cells in table.values() if column in cells]
            if column not in COLUMNS and held and all(map(pattern.fullmatch, held)):
                note = f"changes nothing in play; if it is meant as {meant!r}, call it that"
                yield CardFault(note, column=column[:80])


def _spilt(
    table: Mapping[int, _Cells], cards: Mapping[int, Card], columns: Sequence[str]
) -> Iterator[CardFault]:
    """A comma without quotation marks pushes the rest of a recipe into the next cell."""
    names = {slug(c.name) for c in cards.values() if c.kind not in ("apprentice", *_SOLD_OR_SCORED)}
    after = dict(pairwise(columns)).get("recipe", "")
    for row, card in cards.items():
        cell = card.text if after == "text" else card.extra.get(after, "")
        if "recipe" in table[row] and slug(re.sub(r"^\d+\s*x?\s", "", cell)) in names:
            note = f"{brief(cell)} is a resource; if it is part of the recipe, quote the recipe"
            yield fault_at(card, row, after, note)
