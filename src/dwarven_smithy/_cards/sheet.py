"""What text files and workbooks have in common: rows of cells under a header."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dwarven_smithy._records.cards import COLUMNS
from dwarven_smithy._records.words import brief, folded, listed, nearest

MAX_FILE = 16 * 2**20
MAX_ROWS = 2**20  # A whole sheet, because a spreadsheet may save all its empty rows.
MAX_LINE = 1_000_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 100

_INVISIBLE = "\u200b\u2060\ufeff"


class UnreadableError(Exception):
    """A fault that stops the reading."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


class Date(str):
    """A cell that a spreadsheet holds as a date or a time."""

    __slots__ = ()


class Failed(str):
    """A cell that holds a spreadsheet's error, such as ``#REF!``."""

    __slots__ = ()


class Uncalculated(str):
    """A formula that was saved without its result."""

    __slots__ = ()


class Row(NamedTuple):
    """A row that is not empty. Its last cell is not empty either."""

    number: int
    cells: Sequence[str]


def tidy(cell: str) -> str:
    """Drop what nobody sees in a spreadsheet: outer spaces, and the coding of accents and lines."""
    if type(cell) is not str:
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", cell.strip().strip(_INVISIBLE).strip())


def filled_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    for number, cells in rows:
        if number > MAX_ROWS:
            raise UnreadableError(f"there are over {MAX_ROWS:,} rows")
        if any(cells[MAX_COLUMNS:]) and "".join(cells[MAX_COLUMNS:]).strip():
            raise UnreadableError(f"there are over {MAX_COLUMNS} columns", number)
        if any(cells):
            tidied = [tidy(cell) for cell in cells[:MAX_COLUMNS]]
            while tidied and not tidied[-1]:
                tidied.pop()
            if tidied:
                yield Row(number, tidied)


def column_name(cell: str) -> str:
    name = folded(cell)
    return bare if (bare := name.strip(":*#/ ")) in COLUMNS else name


def is_header(cells: Iterable[str]) -> bool:
    names = set(map(column_name, cells))
    return "kind" in names and not names.isdisjoint(("id", "name"))


def no_header(rows: Iterable[Row]) -> UnreadableError:
    """Explain what the likeliest of `rows` lacks to be the header."""
    best = max(rows, key=lambda row: len({*map(column_name, row.cells)} & {*COLUMNS}), default=None)
    if best is None:
        return UnreadableError("the table is empty")
    names = [column_name(cell) for cell in best.cells]
    if {*names}.isdisjoint(COLUMNS):
        return UnreadableError(
            f"found no header in the first {MAX_TITLE_ROWS} rows; one row must name the columns, "
            "such as 'name', 'kind' and 'recipe', parted by commas, semicolons or tabs"
        )
    lacks = [] if "kind" in names else ["'kind'"]
    if {*names}.isdisjoint(("id", "name")):
        lacks.append("'name' (or 'id')")
    others = [name for name in names if name not in COLUMNS]
    slips = [
        f"; should {brief(near)} be {column!r}?"
        for column in ("kind", "name")
        if column not in names and (near := nearest(column, others))
    ]
    return UnreadableError(
        f"the header needs a column {listed(lacks)}{''.join(slips[:1])}", best.number
    )
