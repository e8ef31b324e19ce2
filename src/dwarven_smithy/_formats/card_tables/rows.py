"""Turns a table's rows into cards, noting each cell that cannot be read."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from string import ascii_uppercase

from dwarven_smithy._api.zones import BASE_KINDS
from dwarven_smithy._formats.card_tables.sheet import (
    Date,
    Failed,
    Row,
    Uncalculated,
    UnreadableError,
    column_name,
    is_header,
)
from dwarven_smithy._records.cards import (
    COLUMNS,
    MAX_CARDS,
    MAX_NAME,
    MAX_RECIPE,
    MAX_TEXT,
    Card,
    keyword,
)
from dwarven_smithy._records.words import brief, counted, slug
from dwarven_smithy._rules.names import slip_for
from dwarven_smithy.errors import CardFault

_BASE_KINDS = {kind.name.replace("-", ""): kind.name for kind in BASE_KINDS}
_DASHES = ("-", "\u2013", "\u2014")
_MAY_BE_DASHED = ("type", "value", "price", "recipe", "ability")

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


class RowReader:
    """After construction: `cards` and their `recipes` as written, by row; `faults`; `notes`."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self.cards: dict[int, Card] = {}
        self.recipes: dict[int, str] = {}
        self.faults: list[CardFault] = []
        self._unnamed: set[int] = set()
        self._empty: dict[str, list[int]] = {"copies": [], "value": []}
        self._filled: set[str] = set()
        titles = []
        while not is_header((header := next(rows)).cells):
            titles.append(header)
        self._columns = self._read_header(header)
        self._check_titles(titles)
        count = 0
        for count, row in enumerate(rows, 1):
            if count > MAX_CARDS:
                raise UnreadableError(f"there are over {MAX_CARDS:,} cards", row.number)
            if row.cells != header.cells:  # Long tables repeat it.
                self._read_row(row)
        if not count:
            raise UnreadableError("there are no cards under the header", header.number)

    @property
    def notes(self) -> list[CardFault]:
        """What loads, but may well not be what was meant."""
        return [*self._empty_cells(), *self._lookalike_columns(), *self._spilt_recipes()]

    def _empty_cells(self) -> Iterator[CardFault]:
        """Among other rows' numbers, an empty cell may have been forgotten or meant as none."""
        for column, default in (("copies", 1), ("value", 0)):
            rows = self._empty[column]
            if rows and column in self._filled:
                where = f" here and in {counted(len(rows) - 1, 'more row')}" if rows[1:] else ""
                yield CardFault(f"is empty{where}, which is read as {default}", rows[0], column)

    def _lookalike_columns(self) -> Iterator[CardFault]:
        """A column of the designer's own that holds what a missing one would."""
        for meant, pattern in _CONTENTS.items():
            for column in self._columns if meant not in self._columns else ():
                cells = [card.extra[column] for card in self.cards.values() if column in card.extra]
                if cells and all(map(pattern.fullmatch, cells)):
                    note = f"changes nothing in play; if it is meant as {meant!r}, call it that"
                    yield CardFault(note, column=column[:80])

    def _spilt_recipes(self) -> Iterator[CardFault]:
        """A comma without quotation marks pushes the rest of a recipe into the next cell."""
        names = {slug(card.name) for card in self.cards.values() if not self._is_guild(card)}
        after = dict(pairwise(self._columns)).get("recipe", "")
        for row, card in self.cards.items():
            cell = card.text if after == "text" else card.extra.get(after, "")
            if self.recipes[row] and slug(re.sub(r"^\d+\s*x?\s", "", cell)) in names:
                note = f"{brief(cell)} is a resource; if it is part of the recipe, quote the recipe"
                yield CardFault(note, row, after[:80], card.id[:80])

    @staticmethod
    def _is_guild(card: Card) -> bool:
        return card.kind in ("apprentice", *_SOLD_OR_SCORED)

    def _read_header(self, header: Row) -> list[str]:
        columns = [column_name(cell) for cell in header.cells]
        missing = [column for column in COLUMNS if column not in columns]
        for index, column in enumerate(columns):
            fault = None
            if isinstance(header.cells[index], Uncalculated):
                fault = _unusable(header.cells[index], column)
            elif len(column) > MAX_NAME:
                fault, columns[index] = f"is longer than {MAX_NAME} characters", column[:MAX_NAME]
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
                self.faults.append(CardFault(fault, header.number, column[:80]))
        return columns

    def _check_titles(self, titles: Sequence[Row]) -> None:
        at = self._columns.index("kind")
        for number, cells in titles:
            if len(cells) > max(at, 1) and _kind(cells[at]) in _BASE_KINDS.values():
                fault = "this card is above the header; move the header up"
                self.faults.append(CardFault(fault, number))

    def _read_row(self, row: Row) -> None:
        cells: dict[str, str] = {}
        faults: dict[str, str] = {}
        for index, cell in enumerate(row.cells):
            column = self._columns[index] if index < len(self._columns) else ""
            if cell and not column:
                self._note_unnamed(row, index)
            elif cell and (fault := _unusable(cell, column)):
                faults[column] = fault
            elif cell and (cell not in _DASHES or column not in _MAY_BE_DASHED):
                cells.setdefault(column, str(cell))

        name = " ".join(cells.get("name", "").split())
        id = unicodedata.normalize("NFC", cells.get("id", "").lower()) or slug(name)
        if "kind" not in cells:
            faults.setdefault(
                "kind", "is empty; give the card a kind, or delete a row that is none"
            )
        if not id and faults.keys().isdisjoint(("id", "name")):
            why = f"no id can be made from {brief(name)}" if name else "there is no name"
            faults["id"] = f"{why}; give the card an id"
        numbers = {"copies": 1, "value": 0, "price": 0}
        for column in numbers.keys() & cells.keys():
            try:
                numbers[column] = _whole_number(cells[column])
            except ValueError as error:
                faults[column] = str(error)
        self._filled.update(cells)
        if "copies" not in cells:
            self._empty["copies"].append(row.number)
        if "value" not in cells and _kind(cells.get("kind", "")) in _SOLD_OR_SCORED:
            self._empty["value"].append(row.number)
        if "copies" in faults:
            numbers["copies"] = MAX_RECIPE  # Enough that no recipe is blamed for it.

        self.faults += [
            CardFault(fault, row.number, column[:80], id[:80] or None)
            for column, fault in faults.items()
        ]
        self.recipes[row.number] = cells.get("recipe", "")
        self.cards[row.number] = Card(
            id=id,
            name=name,
            kind=_kind(cells.get("kind", "")),
            type=cells.get("type", ""),
            set=keyword(cells.get("set", "core")),
            copies=numbers["copies"],
            value=numbers["value"],
            price=numbers["price"],
            ability=cells.get("ability", "").replace("\n", ";"),
            text=cells.get("text", ""),
            extra={column: cell for column, cell in cells.items() if column not in COLUMNS},
        )

    def _note_unnamed(self, row: Row, index: int) -> None:
        """A gap in the header is one fault; a row that overruns the header is a fault each time."""
        fault = f"{brief(row.cells[index])} is in a column with no name; name the column"
        if index < len(self._columns):
            if index not in self._unnamed:
                self._unnamed.add(index)
                self.faults.append(CardFault(fault, row.number, _letters(index)))
        elif index == len(row.cells) - 1:
            fault += " or, if a cell of this row holds the delimiter, put it in quotation marks"
            self.faults.append(CardFault(fault, row.number, _letters(index)))


def _letters(index: int) -> str:
    """A column as a spreadsheet names it."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def _column_meant(column: str, missing: Sequence[str]) -> str | None:
    words = set(slug(column).split("-"))
    for meant in missing:
        if meant in _OTHER_WORDS and (meant in words or column in _OTHER_WORDS[meant]):
            return meant
    return slip_for(column, missing) if column else None


def _unusable(cell: str, column: str) -> str | None:
    if isinstance(cell, Uncalculated):
        return (
            "holds a formula that was saved without its result; open the file in a spreadsheet, "
            "recalculate and save it, or type the value"
        )
    if isinstance(cell, Failed) and column in COLUMNS:
        return f"holds the spreadsheet's error {brief(str(cell))}; mend its formula"
    if isinstance(cell, Date) and column in COLUMNS:
        wanted = "a number" if column in ("copies", "value", "price") else "text"
        return (
            f"the spreadsheet made a date or time of it ({cell}); "
            f"format the cell as {wanted}, and type it again"
        )
    return f"is longer than {MAX_TEXT:,} characters" if len(cell) > MAX_TEXT else None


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
