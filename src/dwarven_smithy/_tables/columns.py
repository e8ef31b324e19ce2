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
from dwarven_smithy._tables.contents import held_by
from dwarven_smithy._tables.header import TRANSLATION, mistaken_headings
from dwarven_smithy.errors import CardFault

# The columns in which faults turn up when this one is not read.
_FAULTS_FROM = {
    "copies": ("recipe", "id"),
    "type": ("ability",),
    "ability": ("recipe",),
    "set": ("recipe",),
    "value": ("price",),
}


class ReadCards(NamedTuple):
    cards: dict[int, Card]
    faults: list[CardFault]
    # What may not be meant, each with the rows and columns whose faults it would explain.
    notes: dict[CardFault, Sequence[int | str]]


def settle_columns(
    table: Table, columns: Sequence[str], header: int, index: Index, read: ReadCards
) -> None:
    """Read the resources' columns as recipes, and point out the columns under a wrong heading."""
    own = [c for c in columns if c not in COLUMNS and not TRANSLATION.fullmatch(c)]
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
            caused = [*found, *(c for name in found for c in _FAULTS_FROM.get(name, ()))]
            read.notes[CardFault(_misnamed(found), header, column[:80])] = caused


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
        stale = recipe_columns.stale_counts(named, table, read.cards, index)
        read.notes.update(dict.fromkeys(stale, ()))
        return []
    slips = []
    for column, resource in recipe_columns.strays(own, named, table, read.cards, index):
        if resource:
            fault = f"is no resource; did you mean {brief(resource)}?"
            read.faults.append(CardFault(fault, header, column[:80]))
            slips.append(column)
        elif _is_beside(column, named, columns):
            note = "names no resource, so its counts are no part of the recipes"
            read.notes[CardFault(note, header, column[:80])] = ("recipe",)
    read.faults.extend(recipe_columns.gather_recipes(named, table, read.cards, index))
    return [*named, *slips]


def _misnamed(meant: Sequence[str]) -> str:
    if "recipe" in meant and "price" in meant:
        return "holds both recipes and prices; part it into a column 'recipe' and a column 'price'"
    return (
        f"holds what a column {listed(map(repr, meant), 'or')} would, but is not read so; "
        f"if it is meant as {listed(map(repr, meant), 'or')}, call it that"
    )


def _is_beside(column: str, others: Mapping[str, str], columns: Sequence[str]) -> bool:
    return any(column in pair and not others.keys().isdisjoint(pair) for pair in pairwise(columns))
