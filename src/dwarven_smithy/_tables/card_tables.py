"""`load_cards` and `save_cards`: from a file, through its rows, to checked cards, and back."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from dwarven_smithy._base import files
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.files import FilePath
from dwarven_smithy._base.words import brief, printable
from dwarven_smithy._build.discovery import activated
from dwarven_smithy._build.vocabulary import Vocabulary
from dwarven_smithy._cards.names import Terms
from dwarven_smithy._records.cards import Card, CardSet, card_error
from dwarven_smithy._records.options import Options
from dwarven_smithy._tables import delimited
from dwarven_smithy._tables.rows import rows_of
from dwarven_smithy._tables.sheet import MAX_FILE, MOST_ROWS_READ, Row, UnreadableError
from dwarven_smithy._tables.table import read_table
from dwarven_smithy.errors import CardFault, SmithyError

ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t", "": ","}
_HOOKS_THAT_CAN_EASE_A_RECIPE = ("smithy_modifiers", "smithy_payments", "smithy_replacements")

_GivenCards = Mapping[str, Card] | Iterable[Card]


def load_cards(
    path: FilePath,
    encoding: str | None = None,
    *,
    plugins: Iterable[object] | None = None,
    workshop_size: int = 7,
    add_to: Mapping[str, Card] | Iterable[Card] | None = None,
) -> CardSet:
    """Read a card table, for ``Rules(cards=...)``.

    The file is an ``.xlsx`` workbook, or text parted by commas, semicolons or tabs. Cards that
    do nothing as yet, such as a bonus for a type that no item has, give one `UserWarning`.

    :param encoding: The code page of a text file that is not Unicode, such as ``"cp1250"``.
    :param plugins: The plugins that the table is for, as `Rules` takes them. With `None`, kinds
        and abilities that may be a plugin's are checked only when `Rules` is built.
    :param workshop_size: What a recipe must fit into, if the game will not use the usual size.
    :param add_to: Cards that the sheet's rows join, such as ``Rules().cards``. A row with a known
        id takes the place of that one card, a plugin's too.
    :raises CardTableError: which lists every fault, with its row and column.
    """
    size = Options(workshop_size=workshop_size).workshop_size
    cards, notes = cards_and_notes(path, encoding, terms_of(plugins), size, add_to)
    warn_of(notes, path)
    return cards


def warn_of(notes: Sequence[CardFault], path: FilePath) -> None:
    if notes:
        lines = map(printable, (f"{path} loads, but:", *map(str, notes)))
        warnings.warn("\n  ".join(lines), stacklevel=3)


def save_cards(cards: Mapping[str, Card] | Iterable[Card], path: FilePath) -> None:
    """Write a card table that `load_cards` reads back, as ``.csv``, ``.tsv`` or ``.xlsx``.

    The file's name picks the format. The whole file is written or, on an error, an older one is
    left as it was. Text that a spreadsheet would run as a formula stays text.
    """
    files.write_atomically(path, file_contents(rows_of(CardSet(cards)), path))


def file_contents(rows: Sequence[Sequence[str | int]], path: FilePath) -> str | bytes:
    suffix = files.checked_path(path).suffix.lower()
    if suffix == ".xlsx":
        from dwarven_smithy._tables import workbook  # Text files need no zipfile.

        return workbook.write(rows, require("openpyxl", "xlsx", "writing an .xlsx file"))
    if suffix in _DELIMITERS:
        return delimited.write(rows, _DELIMITERS[suffix])
    message = f"cannot write a card table as {brief(suffix)}; choose .csv, .tsv or .xlsx"
    raise SmithyError(message, "bad-file", file=str(path))


def terms_of(plugins: Iterable[object] | None) -> Terms:
    vocabulary = Vocabulary({} if plugins is None else activated(plugins))
    return vocabulary.terms._replace(
        cards=vocabulary.cards(),
        is_complete=plugins is not None,
        may_ease_recipes=any(map(vocabulary.hooks.has, _HOOKS_THAT_CAN_EASE_A_RECIPE)),
    )


def cards_and_notes(
    path: FilePath,
    encoding: str | None,
    terms: Terms,
    workshop_size: int = 7,
    add_to: _GivenCards | None = None,
) -> tuple[CardSet, list[CardFault]]:
    rows = read_rows(files.read_bytes(path, MAX_FILE), encoding, path)
    return checked_cards(rows, terms, workshop_size, add_to, path)


def read_rows(data: bytes, encoding: str | None, path: FilePath) -> list[Row]:
    with _blamed_on(path):
        return list(islice(_rows(data, encoding), MOST_ROWS_READ))


def checked_cards(
    rows: Iterable[Row],
    terms: Terms,
    workshop_size: int,
    add_to: _GivenCards | None,
    path: FilePath,
) -> tuple[CardSet, list[CardFault]]:
    if add_to is not None and not isinstance(add_to, CardSet):
        add_to = CardSet(add_to)
    folder = files.checked_path(path).absolute().parent
    with _blamed_on(path):
        cards, faults, notes = read_table(iter(rows), terms, workshop_size, add_to, folder)
    if faults:
        raise card_error(faults, str(path))
    return cards, notes


@contextmanager
def _blamed_on(path: FilePath) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise card_error([CardFault(str(error), error.row)], str(path)) from error.__cause__


def _rows(data: bytes, encoding: str | None) -> Iterator[Row]:
    """The first bytes tell the format, since a file's name may not."""
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError(
            "this is an old .xls workbook, or one with a password; "
            "save it as .xlsx without a password, or as 'CSV UTF-8'"
        )
    if data.startswith(ZIP):
        from dwarven_smithy._tables import workbook  # Text files need no zipfile.

        return workbook.read(data, require("openpyxl", "xlsx", "reading an .xlsx file"))
    try:
        text = files.decode(data, encoding)
    except UnicodeDecodeError as error:
        raise delimited.undecodable(error, encoding) from error
    except (LookupError, TypeError, ValueError):
        fault = f"{brief(encoding)} is no encoding; some are 'utf-8', 'cp1250' and 'cp1252'"
        raise UnreadableError(fault) from None
    # One `encoding` is given for a table and all its add-ons, of which some may be UTF-8. Text that
    # is valid UTF-8 is read as that, as a code page's accents never are by chance.
    with suppress(UnicodeDecodeError):
        text = files.decode(data) if encoding and b"\0" not in data else text
    return delimited.read(text)
