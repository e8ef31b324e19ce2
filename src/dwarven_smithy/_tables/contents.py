"""Tells from a column's cells which of the card table's columns it is, whatever its heading."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice

from dwarven_smithy._base.words import slug
from dwarven_smithy._cards.abilities import first_word, read_abilities
from dwarven_smithy._cards.names import Index
from dwarven_smithy._records.cards import MAX_TEXT, SETS, Card, keyword
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import DASHES, Table, amount

# So many cells tell what a column holds, and a wide table then costs no more than a narrow one.
_SAMPLE, _LONGEST_TRIED = 30, 300
_USUAL_TYPES = ("weapon", "armour", "armor", "shield", "mundane")
# A heading with one of these words says that its column is for people, and not for the rules.
_NOTES = {"note", "notes", "comment", "comments", "text", "description", "old", "idea", "ideas"}


def held_by(
    column: str, table: Table, cards: Mapping[int, Card], index: Index, missing: Collection[str]
) -> list[str]:
    """The `missing` columns that this one could be. Only numbers can be more than one."""
    filled = {
        row: cells[column][:MAX_TEXT]
        for row, cells in table.items()
        if cells.get(column, "-") not in DASHES
    }
    of_resources = [filled[row] for row in filled if cards[row].kind in index.resource_kinds]
    of_others = [filled[row] for row in filled if cards[row].kind not in index.resource_kinds]
    cells = list(filled.values())

    def is_ability(cell: str) -> bool:
        word, _ = first_word(cell.lower().replace(";", " ; ").split(), "", index)
        starts_as_one = index.abilities.by_name(word, "") and not cell.endswith(".")
        return bool(starts_as_one) or _reads_as_ability(cell, index)

    if "recipe" in missing and _mostly(index.recipe_ids, of_others):
        # One column of costs often has the recipes of some cards and the prices of the others.
        has_prices = "price" in missing and _mostly(_is_amount, of_resources)
        return ["recipe", "price"] if has_prices else ["recipe"]
    tests: dict[str, Callable[[str], object]] = {
        "kind": sheet.is_base_kind,
        "set": lambda cell: keyword(cell) in SETS,
        "ability": is_ability,
    }
    for meant, test in tests.items():
        if meant in missing and _mostly(test, cells):
            return [meant]
    if "type" in missing and any(keyword(cell) in _USUAL_TYPES for cell in of_others[:_SAMPLE]):
        return ["type"]
    if not _mostly(_is_amount, cells):
        return []
    fits = {"copies": True, "value": True, "price": bool(of_resources)}
    return [meant for meant in fits if meant in missing and fits[meant]]


def repeated_by(column: str, table: Table, index: Index) -> str | None:
    """``ability`` or ``recipe``, if this column of the designer's own holds more of those."""
    words = re.findall(r"[^\W\d]+|\d+", slug(column))
    if not _NOTES.isdisjoint(words):
        return None
    is_recipe = not {"recipe", "recipes", "ingredient", "ingredients"}.isdisjoint(words)
    meant = "recipe" if is_recipe else "ability"
    cells = [
        cell[:MAX_TEXT]
        for row in table.values()
        if (cell := row.get(column, "-")) not in DASHES and slug(cell) != slug(row.get(meant, ""))
    ]
    if cells and [word for word in words if not word.isdecimal()] == [meant]:
        return meant
    test = index.recipe_ids if is_recipe else lambda cell: _reads_as_ability(cell, index)
    return meant if _mostly(test, cells) else None


def _reads_as_ability(cell: str, index: Index) -> bool:
    trial = Card(id="trial", kind="apprentice", ability=cell.replace("\n", ";"))
    return len(cell) < _LONGEST_TRIED and not read_abilities(trial, index)[2]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """A slip in a cell or two must not hide what the column is."""
    passed = [bool(test(cell)) for cell in islice(cells, _SAMPLE)]
    return any(passed) and 2 * sum(passed) >= len(passed)


def _is_amount(cell: str) -> bool:
    return bool(re.fullmatch(r"\d[\d ]{0,8}([.,]0+)?", amount(cell.removeprefix("+"))[0]))
