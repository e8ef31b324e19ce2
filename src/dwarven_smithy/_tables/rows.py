"""Turns rows into cards and back, passing over titles, units, totals and comments.

It goes by what a row holds, and not by its words, so it works in any language.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, pairwise

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._cards.checks import fault_at
from dwarven_smithy._cards.names import Index, Terms
from dwarven_smithy._records.cards import COLUMNS, MAX_CARDS, MAX_NAME, Card, CardSet
from dwarven_smithy._records.phrases import GeneratedText
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import (
    DASHES,
    NUMBERS,
    Table,
    amount,
    is_filled,
    read_card,
    take_units_off,
)
from dwarven_smithy._tables.columns import (
    TRANSLATION,
    ReadCards,
    header_faults,
    settle_columns,
    unnamed_cells,
)
from dwarven_smithy._tables.sheet import Row, UnreadableError
from dwarven_smithy.errors import CardFault

Cells = Mapping[str, str]
# By column, each figure that a row of totals could show for some cards.
Totals = Mapping[str, Sequence[float]]

_SOLD_OR_SCORED = ("tool", "item", "kings-item")
# Marks of a comment. A name may be marked in any column, and rarer marks only begin a row.
_MARKED_NAME = re.compile(r"#(?!\d|N/A)|//|~~")
_MARKED_ROW = re.compile(rf"{_MARKED_NAME.pattern}|/\*|--|<!--|[;%]|REM |```")
# A row of totals is known by its sums, or else by such a label, as its figures may be stale.
_TOTAL = re.compile(
    r"((sub-?|grand-)?total[es]?|sum(a|me)?|average|celkem|(mezi)?soucet|prumer|gesamt|razem)-"
)


def rows_of(cards: CardSet) -> list[list[str | int]]:
    extra = list(dict.fromkeys(column for card in cards.values() for column in card.extra))
    rows: list[list[str | int]] = [[*COLUMNS, *extra]]
    for card in cards.values():
        cells = {column: getattr(card, column) for column in COLUMNS} | dict(card.extra)
        # Text that the abilities wrote would go stale as soon as the designer changed them.
        text = card.text.own if isinstance(card.text, GeneratedText) else card.text
        cells.update(recipe=recipe_text(card.recipe), price=card.price or "", text=text)
        rows.append([sheet.tidy(cells.get(column, "")) for column in (*COLUMNS, *extra)])
    return rows


def read_cards(rows: Iterator[Row], terms: Terms, *, is_add_on: bool) -> ReadCards:
    """The cards by row, and the faults of their cells."""
    titles, header, body = _parts(rows)
    columns = sheet.column_names(header.cells)
    faults = list(header_faults(header, titles, columns))
    columns = [column[:MAX_NAME] for column in columns]
    # Of two columns with one name, which is a fault, the first is read.
    places = {column: columns.index(column) for column in columns if column}
    table = {row: _cells(cells, places) for row, cells in body}
    has_ids = all("id" in cells for cells in table.values() if "kind" in cells)
    read = ReadCards({}, faults, has_ids and places.keys() >= set(COLUMNS))
    faults += _drop_comments(table, is_export=read.is_export)
    faults += _continued_cards(table, columns[0])
    _drop_other_rows(table, columns)
    if not (table or faults):
        raise UnreadableError("there are no cards under the header", header.number)
    faults += unnamed_cells([row for row in body if row.number in table], columns)
    take_units_off(table)
    # Names and kinds come first, since they tell what the other columns hold.
    for row, cells in table.items():
        read.cards[row], _ = read_card({c: cells[c] for c in ("id", "name", "kind") if c in cells})
    index = Index([*read.cards.values(), *terms.cards], terms)
    read.cards.update({row: index.with_kind(card) for row, card in read.cards.items()})
    settle_columns(table, list(places), header.number, index, read)
    faults += _empty_cells(table, read.cards, index, has_ids=has_ids, is_add_on=is_add_on)
    faults += () if read.is_export else _spilt_recipes(table, read.cards, columns, index)
    _merge_copies(table)
    read.cards.clear()
    for row, cells in table.items():
        read.cards[row], unread = read_card(cells)
        read.faults.extend(fault_at(read.cards[row], row, *fault) for fault in unread.items())
    return read


def _drop_comments(table: Table, *, is_export: bool) -> Iterator[CardFault]:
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


def _continued_cards(table: Table, column_of_titles: str) -> Iterator[CardFault]:
    """A row that only adds to the rules of the card above would be passed over as a title."""
    for row, cells in table.items():
        if cells.keys() <= {"recipe", "ability", "text"} and "kind" in table.get(row - 1, ()):
            for column in ("recipe", "ability"):
                if column != column_of_titles and cells.get(column, "-") not in DASHES:
                    fault = f"{brief(cells[column])} belongs to no card; move it into the row above"
                    yield CardFault(fault, row, column=column)


def _drop_other_rows(table: Table, columns: Sequence[str]) -> None:
    """Take out the titles, units and totals. A card that lacks its kind stays, and is refused."""
    first = next(iter(table), None)
    runs = [
        (are_cards, list(rows))
        for are_cards, rows in groupby(table, lambda row: _is_a_card(table[row], row == first))
    ]
    sections = [_totals([table[r] for r in rows]) if are_cards else {} for are_cards, rows in runs]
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
    """A lone card has no totals, or a second card like it would be taken for them."""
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


def _cells(cells: Sequence[str], places: Mapping[str, int]) -> dict[str, str]:
    """The filled cells by column. A dash for a value means 0, and is not a forgotten cell."""
    found = {column: cells[at] for column, at in places.items() if at < len(cells)}
    if found.get("value") in DASHES and found.get("kind"):
        found["value"] = "0"
    return {column: cell for column, cell in found.items() if is_filled(cell, column)}


def _merge_copies(table: Table) -> None:
    """A table that counts no copies may have a row for each."""
    if any("copies" in cells for cells in table.values()):
        return
    alike: dict[object, list[int]] = {}
    for row, cells in table.items():
        alike.setdefault((*cells.items(), *map(type, cells.values())), []).append(row)
    for first, *others in alike.values():
        table[first]["copies"] = str(1 + len(others))
        for row in others:
            del table[row]


def _empty_cells(
    table: Table, cards: Mapping[int, Card], index: Index, *, has_ids: bool, is_add_on: bool
) -> Iterator[CardFault]:
    """Among other rows' numbers, an empty cell may have been forgotten or meant as none."""
    sold = [row for row in table if cards[row].kind in _SOLD_OR_SCORED]
    resources = [row for row in table if cards[row].kind in index.resource_kinds]
    # Each column, the rows that need it, and the rows whose numbers show that they do.
    needs = [("copies", list(table), list(table))]
    # Release 2 exported 0 as an empty cell, and gave every row its id.
    if not has_ids:
        needs += [("value", sold, list(table)), ("value", resources, resources)]
    for column, rows, others in needs:
        if any(column in table[row] for row in others) or (is_add_on and column == "value"):
            fault = f"is empty; write the card's {column}, or 0 for none"
            empty = (row for row in rows if column not in table[row])
            yield from (fault_at(cards[row], row, column, fault) for row in empty)


def _spilt_recipes(
    table: Table, cards: Mapping[int, Card], columns: Sequence[str], index: Index
) -> Iterator[CardFault]:
    """A comma without quotation marks pushes the rest of a recipe into the next cell."""
    after = dict(pairwise(columns)).get("recipe", "")
    if after == "text" or not (after in COLUMNS or TRANSLATION.fullmatch(after)):
        for row, cells in table.items():
            if "recipe" in cells and index.recipe_ids(cell := cells.get(after, "")):
                cure = "quote the recipe if it is a part of it, or else add a full stop"
                yield fault_at(cards[row], row, after, f"{brief(cell)} is a resource; {cure}")
