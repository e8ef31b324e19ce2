"""Reads a card table from a file."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator

from dwarven_smithy._engine.options import Options
from dwarven_smithy._formats.card_tables import delimited
from dwarven_smithy._formats.card_tables.checking import TableChecker
from dwarven_smithy._formats.card_tables.rows import RowReader
from dwarven_smithy._formats.card_tables.sheet import MAX_FILE, Row, UnreadableError
from dwarven_smithy._formats.files import FilePath, read_bytes
from dwarven_smithy._records.cards import CardSet, card_error
from dwarven_smithy._records.words import brief, printable
from dwarven_smithy._rules.discovery import activated
from dwarven_smithy.errors import CardFault

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def load_cards(
    path: FilePath,
    encoding: str | None = None,
    *,
    plugins: Iterable[object] | None = None,
    workshop_size: int = 7,
) -> CardSet:
    """Read a card table, for ``Rules(cards=...)``.

    The file is an ``.xlsx`` workbook, or text parted by commas, semicolons or tabs. What is odd
    but playable, such as a bonus for a type that no item has, gives one `UserWarning`.

    :param encoding: The code page of a text file that is not Unicode, such as ``"cp1250"``.
    :param plugins: The plugins that the table is for, as `Rules` takes them. With `None`, kinds
        and abilities that may be a plugin's are checked only when `Rules` is built.
    :param workshop_size: What a recipe must fit into, if the game will not use the usual size.
    :raises CardTableError: which lists every fault, with its row and column.
    """
    cards, notes = cards_and_notes(path, encoding, plugins, workshop_size)
    if notes:
        lines = map(printable, (f"{path} loads, but:", *map(str, notes)))
        warnings.warn("\n  ".join(lines), stacklevel=2)
    return cards


def cards_and_notes(
    path: FilePath, encoding: str | None, plugins: Iterable[object] | None, workshop_size: int = 7
) -> tuple[CardSet, list[CardFault]]:
    size = Options(workshop_size=workshop_size).workshop_size
    active = None if plugins is None else activated(plugins)
    notes: list[CardFault] = []
    try:
        rows = RowReader(_rows(read_bytes(path, MAX_FILE), encoding, notes))
    except UnreadableError as error:
        raise card_error([CardFault(str(error), error.row)], str(path)) from error.__cause__
    checker = TableChecker(rows, active, size)
    if checker.faults:
        raise card_error([*notes, *checker.faults], str(path))
    return checker.table, [*notes, *rows.notes, *checker.notes]


def _rows(data: bytes, encoding: str | None, notes: list[CardFault]) -> Iterator[Row]:
    """The first bytes tell the format, since a file's name may not."""
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(
            "this is an old .xls workbook, or one with a password; "
            "save it as .xlsx without a password, or as 'CSV UTF-8'"
        )
    if data.startswith(_ZIP):
        from dwarven_smithy._formats.card_tables import workbook  # Text files need no zipfile.

        return workbook.read(data)
    text = delimited.decode(data, encoding)
    if encoding and delimited.is_utf8_after_all(data, text):
        note = f"the file looks like UTF-8, not {brief(encoding)}; leave the encoding out"
        notes.append(CardFault(note))
    return delimited.read(text)
