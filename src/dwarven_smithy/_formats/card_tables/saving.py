"""Writes a card table for editing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from dwarven_smithy._formats.card_tables import delimited
from dwarven_smithy._formats.card_tables.sheet import tidy
from dwarven_smithy._formats.files import FilePath, write_atomically
from dwarven_smithy._records.cards import COLUMNS, Card, CardSet, recipe_text
from dwarven_smithy._records.words import brief
from dwarven_smithy.errors import SmithyError

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": ","}


def save_cards(cards: Mapping[str, Card] | Iterable[Card], path: FilePath) -> None:
    """Write a card table that `load_cards` reads back, as ``.csv``, ``.tsv`` or ``.xlsx``.

    The file's name picks the format. The whole file is written or, on an error, an older one is
    left as it was. Text that a spreadsheet would run as a formula stays text.
    """
    try:
        suffix = Path(path).suffix.lower()
    except TypeError:
        raise SmithyError(f"expected the path of a file, not {brief(path)}", "bad-file") from None
    rows = _rows(CardSet(cards))
    if suffix == ".xlsx":
        from dwarven_smithy._formats.card_tables import workbook  # Text files need no zipfile.

        write_atomically(path, workbook.write(rows))
    elif suffix in _DELIMITERS:
        write_atomically(path, delimited.write(rows, _DELIMITERS[suffix]))
    else:
        message = f"cannot write a card table as {brief(suffix)}; choose .csv, .tsv or .xlsx"
        raise SmithyError(message, "bad-file", file=str(path))


def _rows(cards: CardSet) -> list[list[str | int]]:
    extra = list(dict.fromkeys(column for card in cards.values() for column in card.extra))
    rows: list[list[str | int]] = [[*COLUMNS, *extra]]
    for card in cards.values():
        cells = {column: getattr(card, column) for column in COLUMNS} | dict(card.extra)
        cells |= {
            "recipe": recipe_text(card.recipe),
            "value": card.value or "",
            "price": card.price or "",
        }
        rows.append([tidy(cells.get(column, "")) for column in (*COLUMNS, *extra)])
    return rows
