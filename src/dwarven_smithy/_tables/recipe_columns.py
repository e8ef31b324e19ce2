"""Reads recipes that are kept as one column for each resource, with a count in each cell."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._cards.checks import fault_at
from dwarven_smithy._cards.names import Index
from dwarven_smithy._records.cards import MAX_RECIPE, Card
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._tables.cells import DASHES, Table, is_struck, unusable, whole_number
from dwarven_smithy.errors import CardFault

_LABELS = {"cost", "costs", "recipe", "need", "needs", "needed", "req", "required", "qty", "count"}
_TICKS = ("x", "\u00d7", "\u2713", "\u2714", "yes", "true")
_NONE = (*DASHES, "no", "false")
_TIMES = re.compile(r"^[x\u00d7] ?| ?[x\u00d7]$")


def resource_columns(own: Sequence[str], index: Index) -> dict[str, str]:
    """The resource, or kind of resource, that each heading such as ``Iron cost`` names."""
    named = {}
    for column in own:
        bare = "-".join(word for word in slug(column).split("-") if word not in _LABELS)
        singulars = bare.removesuffix("s"), bare.removesuffix("ies") + "y"
        for word in (column, bare, *singulars):
            if found := index.resource_words.candidates(word, ""):
                # A name that two resources share is left for the recipe's own check to refuse.
                named[column] = word if found[1:] else found[0]
                break
    return named


def are_in_use(
    named: Mapping[str, str], table: Table, cards: Mapping[int, Card], index: Index
) -> bool:
    """Beside a full `recipe` column they are the designer's own, as ``Gold`` may well be."""
    return any(
        index.is_crafted(cards[row])
        and "recipe" not in cells
        and not named.keys().isdisjoint(cells)
        for row, cells in table.items()
    )


def gather_recipes(
    named: Mapping[str, str], table: Table, cards: Mapping[int, Card], index: Index
) -> list[CardFault]:
    """Move each row's counts into its `recipe` cell."""
    faults = []
    for row, cells in table.items():
        words, unread = _counted(named, cells)
        faults += [fault_at(cards[row], row, *fault) for fault in unread.items()]
        if words and "recipe" in cells and index.recipe_ids(cells["recipe"]) != words:
            faults.append(_disagreement(cards[row], row, words))
        elif words:
            cells["recipe"] = recipe_text(words)
        table[row] = {column: cell for column, cell in cells.items() if column not in named}
    return faults


def stale_counts(
    named: Mapping[str, str], table: Table, cards: Mapping[int, Card], index: Index
) -> list[CardFault]:
    """Where the columns repeat the `recipe` column, the rows in which they no longer do."""
    counted = {row: _counted(named, table[row])[0] for row in table if "recipe" in table[row]}
    agrees = {
        row: index.recipe_ids(table[row]["recipe"]) == words
        for row, words in counted.items()
        if words
    }
    stale = [row for row in agrees if not agrees[row]] if any(agrees.values()) else []
    return [_disagreement(cards[row], row, counted[row]) for row in stale]


def strays(
    own: Sequence[str],
    named: Mapping[str, str],
    table: Table,
    cards: Mapping[int, Card],
    index: Index,
) -> Iterator[tuple[str, str | None]]:
    """Other columns of counts, each with the resource that its heading is a slip for, if any."""
    for column in own:
        rows = [row for row in table if _count(table[row].get(column, "-")) != 0]
        if (
            column not in named
            and rows
            and all(
                _count(table[row][column]) and cards[row].kind not in index.resource_kinds
                for row in rows
            )
        ):
            yield column, index.resources.slip_for(column)


def _counted(
    named: Mapping[str, str], cells: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    words, faults = [], {}
    for column in filter(named.__contains__, cells):
        count = _count(cells[column])
        if count is None or is_struck(cells[column]):
            fault = f"must be a count from 0 to {MAX_RECIPE}, not {brief(str(cells[column]))}"
            faults[column] = unusable(cells[column], "copies") or fault
        words += [named[column]] * (1 if count is None else count)
    return sorted(words), faults


def _count(cell: str) -> int | None:
    word = cell.lower()
    if word in (*_TICKS, *_NONE):
        return int(word in _TICKS)
    with suppress(ValueError):
        if 0 <= (count := whole_number(_TIMES.sub("", word))) <= MAX_RECIPE:
            return count
    return None


def _disagreement(card: Card, row: int, words: Sequence[str]) -> CardFault:
    fault = f"the resources' columns say {brief(recipe_text(words))} instead; make the two agree"
    return fault_at(card, row, "recipe", fault)
