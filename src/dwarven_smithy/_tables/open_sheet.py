"""An add-on sheet in which a ``?`` leaves a number open, for `tune` to fill in."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from dwarven_smithy._base import files
from dwarven_smithy._base.files import FilePath
from dwarven_smithy._base.words import printable, short_name
from dwarven_smithy._cards.names import Terms
from dwarven_smithy._records.cards import CardSet, card_error
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.card_tables import ZIP, checked_cards, file_contents, read_rows
from dwarven_smithy._tables.cells import MAY_BE_OPEN, OPEN_NUMBER, read_card
from dwarven_smithy._tables.sheet import MAX_FILE, Row
from dwarven_smithy.errors import CardFault, CardTableError, SmithyError


class OpenSheet:
    """Its methods take `numbers` by the cards' ids. A card that has none keeps its ``?``."""

    def __init__(self, path: FilePath, encoding: str | None = None) -> None:
        self.path, self._data = path, files.read_bytes(path, MAX_FILE)
        self._rows = read_rows(self._data, encoding, path)
        # By row and column, both from 1, the card whose cell has a ``?``.
        self._open: dict[tuple[int, int], str] = {}
        # By card, the name of that column. A plugin's card goes by its short name.
        self.columns: dict[str, str] = {}
        header = next(row for row in self._rows if sheet.is_header(row.cells))
        names = sheet.column_names(header.cells)
        for number, cells in self._rows[self._rows.index(header) + 1 :]:
            named = dict(zip(names, cells, strict=False))
            found = [c for c in MAY_BE_OPEN for _ in OPEN_NUMBER.findall(named.get(c, ""))]
            id = read_card({c: named[c] for c in ("id", "name") if named.get(c)})[0].id
            if len(found) > 1:
                fault = "only one number of a card can be left open; fill in the other '?'"
                raise card_error([CardFault(fault, number, found[1], id)], str(path))
            if found:
                self._open[number, names.index(found[0]) + 1] = short_name(id)
                self.columns[short_name(id)] = found[0]

    def cards(
        self, numbers: Mapping[str, int], terms: Terms, workshop_size: int, add_to: CardSet
    ) -> tuple[CardSet, list[CardFault]]:
        try:
            return checked_cards(self._filled(numbers), terms, workshop_size, add_to, self.path)
        except CardTableError as error:
            faults = [self._with_its_number(fault, numbers) for fault in error.faults]
            raise card_error(faults, str(self.path)) from None

    def _with_its_number(self, fault: CardFault, numbers: Mapping[str, int]) -> CardFault:
        """A fault may quote a number that the designer never wrote."""
        card = short_name(fault.card or "")
        if card not in numbers or fault.column != self.columns[card]:
            return fault
        return fault._replace(message=f"with {numbers[card]} for its '?', {fault.message}")

    def contents(self, numbers: Mapping[str, int], target: FilePath) -> str | bytes:
        """The file to write. In the sheet's own format, nothing but the ``?`` changes."""
        if Path(target).suffix.lower() not in (Path(self.path).suffix.lower(), ""):
            rows = [[_typed(cell) for cell in row.cells] for row in self._filled(numbers)]
            return file_contents(rows, target)
        is_workbook = self._data.startswith(ZIP)
        return self._filled_workbook(numbers) if is_workbook else self._filled_text(numbers)

    def _by_place(self, numbers: Mapping[str, int]) -> dict[tuple[int, int], str]:
        digits = {short_name(id): str(number) for id, number in numbers.items()}
        return {place: digits[card] for place, card in self._open.items() if card in digits}

    def _filled(self, numbers: Mapping[str, int]) -> list[Row]:
        rows = {number: list(cells) for number, cells in self._rows}
        for (row, column), digits in self._by_place(numbers).items():
            cell = rows[row][column - 1]
            rows[row][column - 1] = type(cell)(OPEN_NUMBER.sub(digits, cell))
        return [Row(*row) for row in rows.items()]

    def _filled_text(self, numbers: Mapping[str, int]) -> bytes:
        """The file's question marks are those of its cells, in the same order."""
        by_place, marks = self._by_place(numbers), []
        for row, cells in self._rows:
            for column, cell in zip(count(1), cells):
                for mark in re.finditer(r"\?", cell):
                    is_open = OPEN_NUMBER.match(cell, mark.start())
                    marks.append(by_place.get((row, column), "?") if is_open else "?")
        # Latin-1 keeps every byte as it is, and UTF-8 and the code pages write a "?" as it does.
        codec = json.detect_encoding(self._data) if b"\0" in self._data else "latin-1"
        first, *rest = self._data.decode(codec).split("?")
        return (first + "".join(map(str.__add__, marks, rest))).encode(codec)

    def _filled_workbook(self, numbers: Mapping[str, int]) -> bytes:
        from dwarven_smithy._tables import workbook  # Text files need no zipfile.

        rows = dict(self._filled(numbers))
        cells = {(row, at): _typed(rows[row][at - 1]) for row, at in self._by_place(numbers)}
        try:
            return workbook.with_cells(self._data, cells)
        except sheet.UnreadableError as error:
            raise SmithyError(printable(f"{self.path}: {error}"), "bad-file") from error


def _typed(cell: str) -> str | int:
    return int(cell) if re.fullmatch(r"0|[1-9][0-9]{0,8}", cell) else cell
