"""Turns a table's rows into cards, noting what cannot be read, and cards into rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from dwarven_smithy._base.words import brief, counted
from dwarven_smithy._cards.checks import fault_at
from dwarven_smithy._cards.names import Index, Terms
from dwarven_smithy._records.cards import COLUMNS, MAX_CARDS, MAX_NAME, Card, CardSet
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import Table, is_filled, read_card
from dwarven_smithy._tables.columns import ReadCards, settle_columns
from dwarven_smithy._tables.header import TRANSLATION, header_faults, unnamed_cells
from dwarven_smithy._tables.sheet import Row, UnreadableError
from dwarven_smithy.errors import CardFault

_SOLD_OR_SCORED = ("tool", "item", "kings-item")
# A name may be marked wherever it stands. The rarer marks count only at the start of a row.
_MARKED_NAME = re.compile(r"#(?!\d|N/A)|//|~~")
_MARKED_ROW = re.compile(rf"{_MARKED_NAME.pattern}|/\*|--|<!--|[;%]|REM |```")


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


def read_cards(rows: Iterator[Row], terms: Terms) -> ReadCards:
    """The cards by row, the faults of their cells, and notes."""
    titles, header, body = _parts(rows)
    columns = [sheet.column_name(cell) for cell in header.cells]
    read = ReadCards({}, list(header_faults(header, titles, columns)), {})
    columns = [column[:MAX_NAME] for column in columns]
    body = _without_comments(body, columns, read)
    if not body:
        raise UnreadableError("there are no cards under the header", header.number)
    read.faults.extend(unnamed_cells(body, columns))
    # Of two columns with one name, which is a fault, the first is read.
    places = {column: columns.index(column) for column in columns if column}
    table = {
        row: {
            c: cells[at] for c, at in places.items() if at < len(cells) and is_filled(cells[at], c)
        }
        for row, cells in body
    }
    # Names and kinds come first, since they tell what the other columns hold.
    for row, cells in table.items():
        read.cards[row], _ = read_card({c: cells[c] for c in ("id", "name", "kind") if c in cells})
    index = Index([*read.cards.values(), *terms.cards], terms)
    read.cards.update({row: index.with_kind(card) for row, card in read.cards.items()})
    settle_columns(table, list(places), header.number, index, read)
    read.notes.update(_empty_cells(table, read.cards, index))
    read.notes.update(dict.fromkeys(_spilt_recipes(table, read.cards, columns, index), ()))
    _merge_copies(table, read)
    read.cards.clear()
    for row, cells in table.items():
        read.cards[row], unread = read_card(cells)
        read.faults.extend(fault_at(read.cards[row], row, *fault) for fault in unread.items())
    return read


def _parts(rows: Iterator[Row]) -> tuple[list[Row], Row, list[Row]]:
    titles, body = [], []
    while not sheet.is_header((header := next(rows)).cells):
        titles.append(header)
    for count, row in enumerate(rows, 1):
        if count > MAX_CARDS:
            raise UnreadableError(f"there are over {MAX_CARDS:,} cards", row.number)
        if row.cells != header.cells:  # Long tables repeat it.
            body.append(row)
    return titles, header, body


def _without_comments(body: Sequence[Row], columns: Sequence[str], read: ReadCards) -> list[Row]:
    """A marked row that has a kind stays a card, since a name may start with any mark."""
    kept = []
    for row in body:
        cells = dict(zip(columns, row.cells, strict=False))
        first, name = next(filter(None, row.cells)), cells.get("name") or cells.get("id", "")
        marked = _is_marked(first, _MARKED_ROW) or _is_marked(name, _MARKED_NAME)
        if marked and not cells.get("kind"):
            note = f"{brief(str(first))} looks like a comment, so this row is passed over"
            read.notes[CardFault(note, row.number)] = ()
            continue
        if marked:
            note = (
                f"{brief(str(name or first))} looks commented out or struck through, "
                "but is read as a card; to leave it out, delete the row or give it 0 'copies'"
            )
            read.notes[CardFault(note, row.number)] = (row.number,)
        kept.append(row)
    return kept


def _is_marked(cell: str, mark: re.Pattern[str]) -> bool:
    return isinstance(cell, sheet.Struck) or (type(cell) is str and bool(mark.match(cell)))


def _merge_copies(table: Table, read: ReadCards) -> None:
    """A table that counts no copies may have a row for each."""
    if any("copies" in cells for cells in table.values()):
        return
    alike: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for row, cells in table.items():
        alike.setdefault(tuple(cells.items()), []).append(row)
    repeated = [rows for rows in alike.values() if rows[1:]]
    for first, *others in repeated:
        table[first]["copies"] = str(1 + len(others))
        for row in others:
            del table[row]
    if repeated:
        first, second, *_ = repeated[0]
        note = f"repeats row {first}; with no 'copies' given, rows that are alike count as copies"
        read.notes[CardFault(note, second)] = ()


def _empty_cells(
    table: Table, cards: Mapping[int, Card], index: Index
) -> Iterator[tuple[CardFault, Sequence[str]]]:
    """Among other rows' numbers, an empty cell may have been forgotten or meant as none."""
    valued = [row for row in table if cards[row].kind in _SOLD_OR_SCORED]
    for column, default, needed_in in (("copies", 1, list(table)), ("value", 0, valued)):
        rows = [row for row in needed_in if column not in table[row]]
        if rows and any(column in cells for cells in table.values()):
            where = f" here and in {counted(len(rows) - 1, 'more row')}" if rows[1:] else ""
            note = CardFault(f"is empty{where}, which is read as {default}", rows[0], column)
            limits_supply = any(cards[row].kind in index.resource_kinds for row in rows)
            yield note, ("recipe",) if limits_supply else ()


def _spilt_recipes(
    table: Table, cards: Mapping[int, Card], columns: Sequence[str], index: Index
) -> Iterator[CardFault]:
    """A comma without quotation marks pushes the rest of a recipe into the next cell."""
    after = dict(pairwise(columns)).get("recipe", "")
    if after == "text" or not (after in COLUMNS or TRANSLATION.fullmatch(after)):
        for row, cells in table.items():
            if "recipe" in cells and index.recipe_ids(cell := cells.get(after, "")):
                note = f"{brief(cell)} is a resource; if it is part of the recipe, quote the recipe"
                yield fault_at(cards[row], row, after, note)
