"""Tells cards from the rows that people keep between them: titles, units, totals and comments.

It goes by what a row holds, and not by its words, so it works in any language.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import DASHES, NUMBERS, Table, amount
from dwarven_smithy.errors import CardFault

Cells = Mapping[str, str]
# By column, each figure that a row of totals could show for some cards.
Totals = Mapping[str, Sequence[float]]

# A name may be marked wherever it stands. The rarer marks count only at the start of a row.
_MARKED_NAME = re.compile(r"#(?!\d|N/A)|//|~~")
_MARKED_ROW = re.compile(rf"{_MARKED_NAME.pattern}|/\*|--|<!--|[;%]|REM |```")
# For a figure that is no sum, or that was typed and has gone stale since.
_TOTAL = re.compile(
    r"((sub-?|grand-)?total[es]?|sum(a|me)?|average|celkem|(mezi)?soucet|prumer|gesamt|razem)-"
)


def drop_comments(table: Table, *, is_export: bool) -> Iterator[CardFault]:
    """Take out the rows that are commented out, and refuse those that would still be in play."""
    for row, cells in list(table.items()):
        first, name = next(iter(cells.values()), ""), cells.get("name") or cells.get("id", "")
        is_struck = isinstance(first, sheet.Struck) or isinstance(name, sheet.Struck)
        is_marked = _is_marked(first, _MARKED_ROW) or _is_marked(name, _MARKED_NAME)
        if not (is_struck or (is_marked and not is_export)):
            continue
        del table[row]
        if "kind" in cells and _number(cells.get("copies", "")) != 0:
            fault = (
                f"{brief(str(name or first))} looks commented out or struck through, but has a "
                "kind; to leave it out, give it 0 'copies', or to keep it, take the mark off"
            )
            yield CardFault(fault, row)


def drop_other_rows(table: Table, columns: Sequence[str]) -> None:
    """Take out the titles, units and totals. A card that lacks its kind stays, and is refused."""
    first = next(iter(table), None)
    runs = [
        (are_cards, list(rows))
        for are_cards, rows in groupby(table, lambda row: _is_a_card(table[row], row == first))
    ]
    sections = [_totals([table[row] for row in rows] * are_cards) for are_cards, rows in runs]
    whole = _totals([table[row] for are_cards, rows in runs if are_cards for row in rows])
    for at, (are_cards, rows) in enumerate(runs):
        nearby = (whole, *sections[max(at - 1, 0) : at + 2])
        for row in rows if len(columns) > 2 and not are_cards else ():
            if _is_no_card(table[row], nearby):
                del table[row]


def _is_marked(cell: str, mark: re.Pattern[str]) -> bool:
    return type(cell) is str and bool(mark.match(cell))


def _number(cell: str) -> float | None:
    with suppress(ValueError):
        text = amount(cell)[0]
        return float("".join(text.split()).replace(",", ".")) if text[:1].isdecimal() else None
    return None


def _is_a_card(cells: Cells, is_first: bool) -> bool:
    kind = cells.get("kind", "")
    if sheet.is_base_kind(kind):
        return len(cells) > 1
    counts = [cells[column] for column in NUMBERS if column in cells]
    is_units = is_first and bool(counts) and not any(re.search(r"\d", cell) for cell in counts)
    is_named = "name" in cells or "id" in cells
    return bool(kind) and is_named and not is_units and _number(kind) is None


def _is_no_card(cells: Cells, nearby: Sequence[Totals]) -> bool:
    label = cells.get("name") or cells.get("id") or cells.get("kind", "")
    numbers = {
        column: number
        for column, cell in cells.items()
        if column not in ("id", "name", "kind") and cell not in DASHES
        if (number := _number(cell)) is not None
    }
    if not numbers:
        # A row of units says "coins" where a card would have its number.
        has_units = any(type(cells.get(column)) is str for column in NUMBERS)
        is_card_like = label and not cells.keys().isdisjoint(("recipe", "ability", "type"))
        return has_units or not is_card_like
    if "ability" in cells or ("recipe" in cells and "recipe" not in numbers):
        return False
    adds_up = (all(n in totals.get(c, ()) for c, n in numbers.items()) for totals in nearby)
    return any(adds_up) or bool(_TOTAL.match(slug(label[:50]) + "-"))


def _totals(cards: Sequence[Cells]) -> Totals:
    """One card has none, as a card like it would then pass for its total."""
    columns: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for cells in cards if len(cards) > 1 else ():
        copies = _number(cells.get("copies", "1")) or 0
        for column, cell in cells.items():
            if (number := _number(cell)) is not None:
                columns[column].append((number, copies))
    return {
        column: (sum(n for n, _ in found), sum(n * copies for n, copies in found), len(cards))
        for column, found in columns.items()
    }
