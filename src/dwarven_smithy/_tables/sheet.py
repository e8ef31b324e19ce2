"""What text files and workbooks have in common: rows of cells under a header."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dwarven_smithy._base.words import brief, folded, listed, nearest
from dwarven_smithy._records.cards import COLUMNS, MAX_CARDS, keyword
from dwarven_smithy._records.zones import BASE_KINDS

MAX_FILE = 16 * 2**20
MAX_ROWS = 2**20  # A whole sheet, because a spreadsheet may save all its empty rows.
MAX_LINE = 1_000_000
MAX_COLUMNS = 100
MAX_TITLE_ROWS = 100
# Two rows more than can be valid, so that the limit on cards is seen to be passed.
MOST_ROWS_READ = MAX_TITLE_ROWS + MAX_CARDS + 2
MAX_ACCENTS = 100  # On one letter. Python takes quadratic time to put them in order.

_BASE_KINDS = {kind.name.replace("-", ""): kind.name for kind in BASE_KINDS}
_LONGEST_KEYWORD = 100
_SIGN = r"[^\w\s\0-\x7f]"
_MANY_SIGNS = re.compile(rf"(?<!{_SIGN}){_SIGN}{{{MAX_ACCENTS + 1},}}")
# A unit follows a bracket, a line break, a sign or a short preposition.
_WITH_UNIT = re.compile(r"(\w+)(?: *[^\w :_|-].*| +[-\u2013] .+|: .+| \w{1,3} \w+)", re.DOTALL)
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


class Struck(str):
    """A cell whose text is struck through."""

    __slots__ = ()


class PartlyStruck(str):
    """A cell in which some of the text is struck through."""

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
            if any(map(_has_piled_accents, cells[:MAX_COLUMNS])):
                raise UnreadableError(f"a letter has over {MAX_ACCENTS} accents", number)
            tidied = [tidy(cell) for cell in cells[:MAX_COLUMNS]]
            while tidied and not tidied[-1]:
                tidied.pop()
            if tidied:
                yield Row(number, tidied)


def _has_piled_accents(cell: str) -> bool:
    runs = () if len(cell) <= MAX_ACCENTS or cell.isascii() else _MANY_SIGNS.findall(cell)
    return any(sum(unicodedata.category(c) == "Mn" for c in run) > MAX_ACCENTS for run in runs)


def column_name(cell: str) -> str:
    name = folded(cell)
    return bare if (bare := name.strip(":*#/ ")) in COLUMNS else name


def column_names(cells: Iterable[str]) -> list[str]:
    """A heading may add a unit, as ``Value (coins)`` does. Beside a plain one, it is another."""
    cells = list(cells)
    names = [column_name(cell) for cell in cells]
    for at, cell in enumerate(cells):
        found = len(cell) <= _LONGEST_KEYWORD and _WITH_UNIT.fullmatch(cell.strip())
        if found and (name := column_name(found[1])) in COLUMNS and name not in names:
            names[at] = name
    return names


def kind_word(cell: str) -> str:
    word = keyword(cell)
    return _BASE_KINDS.get(word.replace("-", ""), word)


def is_base_kind(cell: str) -> bool:
    return len(cell) <= _LONGEST_KEYWORD and kind_word(cell) in _BASE_KINDS.values()


def _known_columns(cells: Iterable[str]) -> set[str]:
    return {*column_names(cell for cell in cells if len(cell) <= _LONGEST_KEYWORD)} & {*COLUMNS}


def is_header(cells: Iterable[str]) -> bool:
    names = _known_columns(cells)
    return "kind" in names and not names.isdisjoint(("id", "name"))


def no_header(rows: Sequence[Row]) -> UnreadableError:
    """Explain what the likeliest of `rows` lacks to be the header."""
    best = max(rows, key=lambda row: len(_known_columns(row.cells)), default=None)
    if best is None:
        return UnreadableError("the table is empty")
    names = column_names(best.cells)
    if {*names}.isdisjoint(COLUMNS):
        return UnreadableError(
            f"found no header in the first {MAX_TITLE_ROWS} rows; one row must name the columns, "
            "such as 'name', 'kind' and 'recipe', parted by commas, semicolons or tabs"
            + _renamings(rows, ["kind", "name"])
        )
    lacks = {} if "kind" in names else {"kind": "'kind'"}
    if {*names}.isdisjoint(("id", "name")):
        lacks["name"] = "'name' (or 'id')"
    others = [name for name in names if name not in COLUMNS]
    slips = [
        f"; should {brief(near)} be {c!r}?" for c in lacks if (near := nearest(c, others, 0.7))
    ]
    hint = _renamings(rows, lacks) or "".join(slips[:1])
    return UnreadableError(f"the header needs a column {listed(lacks.values())}{hint}", best.number)


def _renamings(rows: Sequence[Row], lacks: Collection[str]) -> str:
    """Point at the column that holds kinds, and at the first that could hold names."""
    for above, first in pairwise(rows):
        kinds = [
            at for at, cell in enumerate(first.cells[: len(above.cells)]) if is_base_kind(cell)
        ]
        if kinds and not is_base_kind(above.cells[kinds[0]]):
            names = (
                heading
                for heading, cell in zip(above.cells, first.cells, strict=False)
                if cell[:1].isalpha()
                and column_name(heading) not in COLUMNS
                and not is_base_kind(cell)
            )
            headings = {"kind": above.cells[kinds[0]], "name": next(names, "")}
            asked = [f"should {brief(headings[c])} be {c!r}" for c in lacks if headings[c]]
            return f"; {', and '.join(asked)}?" if asked else ""
    return ""
