"""Reads and writes tables whose cells are parted by commas, semicolons or tabs."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from dwarven_smithy._base.words import brief
from dwarven_smithy._tables import sheet
from dwarven_smithy._tables.sheet import MAX_LINE, Row, UnreadableError, filled_rows

_DELIMITERS = ",;\t"
_CODE_PAGES = ("cp1252", "cp1250", "cp1251")
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)|Err:\d{3}")

# An apostrophe goes before whatever a spreadsheet would run. That includes the text after a
# semicolon, tab or line end, where a spreadsheet that expects another delimiter starts a cell.
# Text that has such an apostrophe of its own gets a second, so reading can always take one off.
_START = r"(?<![^;\t\n])"
_FORMULA = rf"(?='*(?:[ \"]*[-=+@\uff0b\uff0d\uff1d\uff20]|{_ERROR.pattern}))"
_UNGUARDED = re.compile(_START + _FORMULA)
_GUARD = re.compile(f"{_START}'{_FORMULA}")


def unguarded(cell: str) -> str:
    """The cell without the apostrophes that `write` put into it."""
    return _GUARD.sub("", cell) if "'" in cell else cell


def _meant(cell: str) -> str:
    return sheet.Failed(cell) if _ERROR.fullmatch(cell) else unguarded(cell)


def write(rows: Iterable[Sequence[str | int]], delimiter: str) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Excel takes a file for UTF-8 only if it starts with this mark.
    for row in rows:
        cells = [_UNGUARDED.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
        # LibreOffice parts cells at all three delimiters at once, unless they are quoted.
        is_partable = any(mark in str(cell) for cell in cells for mark in _DELIMITERS)
        writer = csv.writer(
            text,
            delimiter=delimiter,
            quoting=csv.QUOTE_NONNUMERIC if is_partable else csv.QUOTE_MINIMAL,
        )
        writer.writerow(cells)
    return text.getvalue()


def undecodable(error: UnicodeDecodeError, encoding: str | None) -> UnreadableError:
    """A code page is never guessed, but a sample of each helps the designer to name it."""
    data, at = error.object, error.start
    if encoding or b"\0" in data:
        name = encoding or error.encoding
        return UnreadableError(
            f"the file is not text in the encoding {brief(name)} (see byte {at + 1:,}); "
            "save it as 'CSV UTF-8', or give its true encoding"
        )
    before = re.split(rb"[\s,;\"]", data[max(at - 12, 0) : at])[-1]
    word = before + re.split(rb"[\s,;\"]", data[at : at + 12])[0]
    readings = ", ".join(f"{brief(word.decode(page, 'replace'))} in {page}" for page in _CODE_PAGES)
    return UnreadableError(
        f"the file is not UTF-8, and does not say which code page it is in: line "
        f"{len(data[: at + 1].splitlines())} has {readings}. Save it as 'CSV UTF-8', or give its "
        "encoding, as in load_cards(path, encoding='cp1250') or --encoding cp1250"
    )


def read(text: str) -> Iterator[Row]:
    """The rows of `text`, parted by the delimiter that gives it a header."""
    seen: list[Row] = []
    found: list[tuple[int, int, str]] = []
    refusal = None
    for delimiter in _DELIMITERS:
        try:
            for row in islice(filled_rows(_records(text, delimiter)), sheet.MAX_TITLE_ROWS + 1):
                seen.append(row)
                if sheet.is_header(row.cells):
                    found.append((row.number, -len(row.cells), delimiter))
                    break
        except UnreadableError as error:
            refusal = refusal or error
    if not found:
        raise refusal or sheet.no_header(seen)
    header, _, delimiter = min(found)
    _check_quotes(text, delimiter, header)
    rows = filled_rows(_records(text, delimiter))
    return (Row(number, [_meant(cell) for cell in cells]) for number, cells in rows)


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if len(line) > MAX_LINE:
            raise UnreadableError(f"line {number} is longer than {MAX_LINE:,} characters")
        yield line


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(_reader(text, delimiter, strict=False), 1):
            yield number, cells
    except csv.Error as error:
        fault = "a cell is far too long; is a closing quotation mark missing?"
        raise UnreadableError(fault, number + 1) from error


def _check_quotes(text: str, delimiter: str, header: int) -> None:
    """The lenient reader forgives stray spaces, but would let an open quote swallow rows."""
    if '"' not in text:
        return
    records = _reader(re.sub(rf'" +(?=[{delimiter}\r\n]|\Z)', '"', text), delimiter, strict=True)
    for number, _ in islice(_records(text, delimiter), sheet.MAX_ROWS):
        try:
            next(records, None)
        except csv.Error as error:
            if number >= header:
                raise UnreadableError(
                    "a cell starts with a quotation mark but does not end with one; close it, or "
                    "put the whole cell in quotation marks and double those inside it",
                    number,
                ) from error
