"""Reads and writes Excel workbooks."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from dwarven_smithy._formats.card_tables.archive import Place, Survey, surveyed
from dwarven_smithy._formats.card_tables.sheet import (
    MAX_COLUMNS,
    MAX_FILE,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    Date,
    Failed,
    Row,
    Uncalculated,
    UnreadableError,
    filled_rows,
    is_header,
    no_header,
)
from dwarven_smithy._formats.extras import require
from dwarven_smithy._records.cards import MAX_CARDS
from dwarven_smithy._records.words import brief, listed

# XML cannot hold these characters, so the format writes them as _x001B_.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")


def read(data: bytes) -> Iterator[Row]:
    """The rows of the one sheet that holds cards."""
    try:
        archive, surveys = surveyed(data)
    except UnreadableError:
        raise
    except Exception as error:  # Damage shows as nearly any exception, here and in openpyxl.
        raise _damaged(error) from error
    openpyxl = require("openpyxl", "xlsx", "reading an .xlsx file")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and the like.
            book = openpyxl.load_workbook(archive, read_only=True, data_only=True, keep_links=False)
            with closing(book):
                return iter(_Workbook(book, surveys).cards())
    except UnreadableError:
        raise
    except Exception as error:
        raise _damaged(error) from error


def _damaged(error: Exception) -> UnreadableError:
    return UnreadableError(
        f"the workbook is damaged, or is no .xlsx file ({brief(str(error))}); "
        "open it in a spreadsheet and save it again"
    )


class _Workbook:
    def __init__(self, book: Any, surveys: dict[str, Survey]) -> None:
        self._book, self._surveys = book, surveys
        self._is_uncalculated = any(survey.wants_calculation for survey in surveys.values())
        self._letters = self._rows_passed = 0

    def cards(self) -> list[Row]:
        tables, seen = [], []
        for sheet in self._book.worksheets:
            if sheet.sheet_state == "visible":
                top = list(islice(filled_rows(self._cells(sheet)), MAX_TITLE_ROWS + 1))
                seen += top
                if any(is_header(row.cells) for row in top):
                    tables.append(sheet)
        if not tables:
            raise no_header(seen)
        if len(tables) > 1:
            raise UnreadableError(
                f"the sheets {listed(brief(sheet.title) for sheet in tables[:10])} each hold a "
                "card table; put all cards on one sheet, or hide the sheets that are not wanted"
            )
        if any(column > MAX_COLUMNS for _, column in self._survey(tables[0]).filled):
            raise UnreadableError(f"there are over {MAX_COLUMNS} columns")
        # Two rows more than can be valid, so that the limit on cards is seen to be passed.
        return list(islice(filled_rows(self._cells(tables[0])), MAX_TITLE_ROWS + MAX_CARDS + 2))

    def _survey(self, sheet: Any) -> Survey:
        return self._surveys[sheet._worksheet_path]

    def _cells(self, sheet: Any) -> Iterator[tuple[int, list[str]]]:
        """The size that a sheet declares may be wrong either way, so its cells decide."""
        survey = self._survey(sheet)
        numbers = {row for row, _ in survey.filled}
        if not numbers:
            return
        if max(numbers) > MAX_ROWS:
            raise UnreadableError(f"there are over {MAX_ROWS:,} rows")
        width = min(max(column for _, column in survey.filled), MAX_COLUMNS)
        merged = _MergedDown(survey.merged)
        for number, cells in enumerate(sheet.iter_rows(1, max(numbers), 1, width), 1):
            self._rows_passed += 1
            if self._rows_passed > 3 * MAX_ROWS:
                raise UnreadableError(f"the sheets have over {MAX_ROWS:,} rows")
            if number in numbers:
                texts = [
                    self._text(cell, (number, column) in survey.formulas)
                    for column, cell in enumerate(cells, 1)
                ]
                merged.fill(number, texts)
                # A small file can show one long text in a great many cells.
                self._letters += sum(map(len, texts))
                if self._letters > 2 * MAX_FILE:
                    raise UnreadableError("the workbook's cells hold too much text")
                yield number, texts

    def _text(self, cell: Any, is_formula: bool) -> str:
        value = cell.value
        if is_formula and value is None and cell.data_type != "str":
            return Uncalculated("=")
        if is_formula and value == 0 and self._is_uncalculated:
            return Uncalculated("=")
        match value:
            case None:
                return ""
            case bool():
                return str(value).upper()
            case float():
                return f"{value:.15g}"  # As many digits as a spreadsheet shows.
            case datetime.date() | datetime.time() | datetime.timedelta():
                return Date(str(value).removesuffix(" 00:00:00"))
            case str() if cell.data_type == "e":
                return Failed(value)
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), str(value))


class _MergedDown:
    """A cell that is merged down several rows speaks for each of them."""

    def __init__(self, ranges: Sequence[tuple[Place, Place]]) -> None:
        self._last_rows = {first: last[0] for first, last in ranges}
        self._open: dict[int, tuple[int, str]] = {}

    def fill(self, row: int, texts: list[str]) -> None:
        for index, text in enumerate(texts if self._last_rows else ()):
            last_row, above = self._open.get(index, (0, ""))
            if row <= last_row:
                texts[index] = above
            elif (row, index + 1) in self._last_rows:
                self._open[index] = self._last_rows[row, index + 1], text


def write(rows: Sequence[Sequence[str | int]]) -> bytes:
    openpyxl = require("openpyxl", "xlsx", "writing an .xlsx file")
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Cards", "B2"
    for column, values in enumerate(zip(*rows, strict=True), 1):
        is_numeric = any(isinstance(value, int) for value in values)
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column)
            if isinstance(value, int):
                cell.value = value
            elif value:
                cell.value = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
                cell.data_type = "s"  # openpyxl takes text that starts with = for a formula.
            if not is_numeric:
                cell.number_format = "@"  # So it stays text when it is edited, too.
        heading = sheet.cell(1, column)
        heading.font = openpyxl.styles.Font(bold=True)
        widest = max(len(str(value)) for value in values)
        sheet.column_dimensions[heading.column_letter].width = min(widest + 2, 60)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
