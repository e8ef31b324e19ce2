"""Settles what each column of a table is, by its heading and by what it holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise, zip_longest
from string import ascii_uppercase
from typing import NamedTuple

from dwarven_smithy._base.words import brief, listed, slug
from dwarven_smithy._cards.abilities import first_word, read_abilities
from dwarven_smithy._cards.checks import fault_at
from dwarven_smithy._cards.names import Index, slip_for
from dwarven_smithy._records.cards import (
    COLUMNS,
    MAX_NAME,
    MAX_RECIPE,
    MAX_TEXT,
    SETS,
    Card,
    keyword,
)
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.cells import (
    DASHES,
    NUMBERS,
    Table,
    amount,
    is_filled,
    is_struck,
    unusable,
    whole_number,
)
from dwarven_smithy._tables.sheet import Row
from dwarven_smithy.errors import CardFault

# A table may have a column for each resource, under a heading such as "Iron needed". A cell of it
# holds a count such as "2x", a tick for one, or a word for none.
_LABELS = {"cost", "costs", "recipe", "need", "needs", "needed", "req", "required", "qty", "count"}
_TICKS = ("x", "\u00d7", "\u2713", "\u2714", "yes", "true")
_NONE = (*DASHES, "no", "false")
_TIMES = re.compile(r"^[x\u00d7] ?| ?[x\u00d7]$")

TRANSLATION = re.compile(r"(?:name|text|type):[a-z]{2,3}(?:[-_.@][a-z0-9]{1,12})*")

# Taking one of these for a column of the designer's own would change the game in silence.
_OTHER_WORDS = {
    "copies": ("copy", "copys", "count", "quantity", "qty", "amount"),
    "value": ("worth", "val"),
    "price": ("cost",),
    "recipe": ("ingredients",),
    "ability": ("abilities",),
}

# So many cells tell what a column holds, and a wide table then costs no more than a narrow one.
_SAMPLE, _LONGEST_TRIED = 30, 300
_LONGEST_SHOWN = 80  # Of a heading, in a fault.
_SMALL_SAMPLE = 8  # Every column of notes is tried as sentences, which is slow.
_USUAL_TYPES = ("weapon", "armour", "armor", "shield", "mundane")
# A heading with one of these words says that its column is for people, and not for the rules.
_NOTES = {"note", "notes", "comment", "comments", "text", "description", "old", "idea", "ideas"}


class ReadCards(NamedTuple):
    cards: dict[int, Card]
    faults: list[CardFault]
    # Whether `save_cards` seems to have written it. Odd cells are then not taken for slips.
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
        held[column] = _held_by(column, table, read.cards, index, could_be)
    meant = _mistaken_headings(own, missing - {"kind"}, held)
    for column in columns:
        fault = None
        if column in meant:
            fault = (
                f"did you mean {meant[column]!r}? Rename this column or, if it is one of your own, "
                f"add an empty column {meant[column]!r}"
            )
            for cells in table.values():
                if is_filled(cell := cells.pop(column, ""), meant[column]):
                    cells[meant[column]] = cell
        elif found := [c for c in held.get(column, ()) if c not in meant.values()]:
            fault = _misnamed(found)
        elif column in own and (first := _repeated_by(column, table, index)):
            fault = (
                f"only the column {first!r} is played; move these cells into it, joined by "
                f"{'+' if first == 'recipe' else ';'!r} or, if they are notes, "
                "put the word 'note' in this heading"
            )
        if fault:
            read.faults.append(CardFault(fault, header, column[:_LONGEST_SHOWN]))


def _read_counts(
    table: Table,
    columns: Sequence[str],
    own: Sequence[str],
    header: int,
    index: Index,
    read: ReadCards,
) -> list[str]:
    """Make recipes of the resources' columns, and return the columns that are dealt with."""
    named = _resource_columns(own, index)
    if not _are_in_use(named, table, read.cards, index):
        if not read.is_export:
            read.faults.extend(_stale_counts(named, table, read.cards, index))
        return []
    slips = []
    for column, resource in _strays(own, named, table, read.cards, index):
        if resource:
            fault = f"is no resource; did you mean {brief(resource)}?"
            read.faults.append(CardFault(fault, header, column[:_LONGEST_SHOWN]))
            slips.append(column)
        elif _is_beside(column, named, columns):
            fault = "names no resource; name one, or move this column away from the resources'"
            read.faults.append(CardFault(fault, header, column[:_LONGEST_SHOWN]))
    read.faults.extend(_gather_recipes(named, table, read.cards, index))
    return [*named, *slips]


def _resource_columns(own: Sequence[str], index: Index) -> dict[str, str]:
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


def _are_in_use(
    named: Mapping[str, str], table: Table, cards: Mapping[int, Card], index: Index
) -> bool:
    """Whether some card's recipe is only in them. If not, a column such as ``Gold`` is notes."""
    return any(
        index.is_crafted(cards[row])
        and "recipe" not in cells
        and not named.keys().isdisjoint(cells)
        for row, cells in table.items()
    )


def _gather_recipes(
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


def _stale_counts(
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


def _strays(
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


def header_faults(header: Row, titles: Sequence[Row], columns: list[str]) -> Iterator[CardFault]:
    at = columns.index("kind")
    for number, cells in titles:
        if len(cells) > max(at, 1) and sheet.is_base_kind(cells[at]):
            yield CardFault("this card is above the header; move the header up", number)
    for index, (cell, column) in enumerate(zip(header.cells, columns, strict=True)):
        fault = None
        if isinstance(cell, sheet.Uncalculated) or (is_struck(cell) and column in COLUMNS):
            fault = unusable(cell, column)
        elif len(column) > MAX_NAME:
            fault = f"is longer than {MAX_NAME} characters"
        elif column and column in columns[:index]:
            both = f"{_letters(columns.index(column))} and {_letters(index)}"
            fault = f"the columns {both} both have this name; rename one"
        if fault:
            yield CardFault(fault, header.number, column[:_LONGEST_SHOWN])


def _mistaken_headings(
    own: Sequence[str], missing: Collection[str], held: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """The missing column that each of the designer's `own` headings is another word or slip for.

    What a column is known to hold outranks its heading: a ``cost`` may hold recipes.
    """
    left, meant = [column for column in COLUMNS if column in missing], {}
    for column in own:
        words = slug(column).split("-")
        named = (c for c in left if c in _OTHER_WORDS and (c in words or column in _OTHER_WORDS[c]))
        found = next(named, None) or slip_for(column, left)
        if found and ("recipe" not in held[column] or list(held[column]) == [found]):
            meant[column] = found
            left.remove(found)
    return meant


def unnamed_cells(body: Sequence[Row], columns: Sequence[str]) -> Iterator[CardFault]:
    """A gap in the header is one fault; a row that overruns the header is a fault each time."""
    gaps = {index for index, column in enumerate(columns) if not column}
    for number, cells in body:
        for index, (cell, column) in enumerate(zip_longest(cells, columns)):
            is_overrun = column is None and index == len(cells) - 1
            if is_overrun or (cell and index in gaps):
                gaps.discard(index)
                fault = f"{brief(cell)} is in a column with no name; name the column"
                if is_overrun:
                    fault += " or, if a cell holds the delimiter, put it in quotation marks"
                yield CardFault(fault, number, _letters(index))


def _letters(index: int) -> str:
    """A column as a spreadsheet names it."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def _held_by(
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


def _repeated_by(column: str, table: Table, index: Index) -> str | None:
    """``ability`` or ``recipe``, if this column of the designer's own holds more of those."""
    words = re.findall(r"[^\W\d]+|\d+", slug(column))
    if not _NOTES.isdisjoint(words):
        return None
    is_recipe = not {"recipe", "recipes", "ingredient", "ingredients"}.isdisjoint(words)
    meant = "recipe" if is_recipe else "ability"
    differing = (
        cell[:MAX_TEXT]
        for row in table.values()
        if (cell := row.get(column, "-")) not in DASHES and slug(cell) != slug(row.get(meant, ""))
    )
    cells = list(islice(differing, _SMALL_SAMPLE))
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
