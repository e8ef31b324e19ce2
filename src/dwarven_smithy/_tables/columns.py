"""Settles what each column of a table is, by its heading and by what it holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dwarven_smithy._base.words import brief, listed
from dwarven_smithy._cards.names import Index
from dwarven_smithy._records.cards import COLUMNS, Card
from dwarven_smithy._tables import recipe_columns
from dwarven_smithy._tables.cells import NUMBERS, Table, is_filled
from dwarven_smithy._tables.contents import held_by, repeated_by
from dwarven_smithy._tables.header import TRANSLATION, mistaken_headings
from dwarven_smithy.errors import CardFault


class ReadCards(NamedTuple):
    cards: dict[int, Card]
    faults: list[CardFault]
    # An export says just what it means, however odd that looks.
    is_export: bool


def settle_columns(
    table: Table, columns: Sequence[str], header: int, index: Index, read: ReadCards
) -> None:
    """Read the resources' columns as recipes, and refuse the columns under a wrong heading."""
    own = [c for c in columns if c not in (*COLUMNS, "image") and not TRANSLATION.fullmatch(c)]
    missing = set(COLUMNS).difference(columns)
    if not any(card.kind in index.terms.kinds for card in read.cards.values()):
        missing.add("kind")
    if counted := _read_counts(table, columns, own, header, index, read):
        own = [column for column in own if column not in counted]
        missing.discard("recipe")

    held = {}
    for column in (*own, *(c for c in columns if c in COLUMNS and c not in ("id", "name"))):
        could_be = missing - {column} if column in own else missing - {column, *NUMBERS}
        held[column] = held_by(column, table, read.cards, index, could_be)
    meant = mistaken_headings(own, missing - {"kind"}, held)
    for column in columns:
        found = [c for c in held.get(column, ()) if c not in meant.values()]
        if column in meant:
            fault = (
                f"did you mean {meant[column]!r}? Rename this column or, if it is one of your own, "
                f"add an empty column {meant[column]!r}"
            )
            read.faults.append(CardFault(fault, header, column[:80]))
            for cells in table.values():
                if is_filled(cell := cells.pop(column, ""), meant[column]):
                    cells[meant[column]] = cell
        elif found:
            read.faults.append(CardFault(_misnamed(found), header, column[:80]))
        elif column in own and (first := repeated_by(column, table, index)):
            fault = (
                f"only the column {first!r} is played; move these cells into it, joined by "
                f"{'+' if first == 'recipe' else ';'!r} or, if they are notes, "
                "put the word 'note' in this heading"
            )
            read.faults.append(CardFault(fault, header, column[:80]))


def _read_counts(
    table: Table,
    columns: Sequence[str],
    own: Sequence[str],
    header: int,
    index: Index,
    read: ReadCards,
) -> list[str]:
    """Make recipes of the resources' columns, and return the columns that are dealt with."""
    named = recipe_columns.resource_columns(own, index)
    if not recipe_columns.are_in_use(named, table, read.cards, index):
        if not read.is_export:
            read.faults.extend(recipe_columns.stale_counts(named, table, read.cards, index))
        return []
    slips = []
    for column, resource in recipe_columns.strays(own, named, table, read.cards, index):
        if resource:
            fault = f"is no resource; did you mean {brief(resource)}?"
            read.faults.append(CardFault(fault, header, column[:80]))
            slips.append(column)
        elif _is_beside(column, named, columns):
            fault = "names no resource; name one, or move this column away from the resources'"
            read.faults.append(CardFault(fault, header, column[:80]))
    read.faults.extend(recipe_columns.gather_recipes(named, table, read.cards, index))
    return [*named, *slips]


def _misnamed(meant: Sequence[str]) -> str:
    if "recipe" in meant and "price" in meant:
        return "holds both recipes and prices; part it into a column 'recipe' and a column 'price'"
    names = listed(map(repr, meant), "or")
    return (
        f"holds what a column {names} would; if it is meant as {names}, call it that, or if it is "
        f"one of your own, add the empty {'columns' if meant[1:] else 'column'} "
        f"{listed(map(repr, meant))}"
    )


def _is_beside(column: str, others: Mapping[str, str], columns: Sequence[str]) -> bool:
    return any(column in pair and not others.keys().isdisjoint(pair) for pair in pairwise(columns))
