"""Reads and writes Excel workbooks.

openpyxl trusts what it is given, so each archive is scanned first and held to the limits.
"""

from __future__ import annotations

import datetime
import html
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import islice, zip_longest
from typing import Any
from xml.parsers import expat

from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief, listed
from dwarven_smithy._tables import delimited, sheet
from dwarven_smithy._tables.sheet import MAX_COLUMNS, MAX_ROWS, Row, UnreadableError, filled_rows

MAX_UNPACKED = 32 * 2**20
MAX_PARTS = 1_000
MAX_ELEMENTS = 1_000_000
MAX_NESTING = 50

_TITLE, _TEXT_FORMAT = "Cards", "@"
_MAX_COPIED = 4 * MAX_UNPACKED  # Pictures count too.

# XML cannot hold these characters, so the format writes them as _x001B_.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")

# A cell's row and column, both from 1.
CellAddress = tuple[int, int]


def read(data: bytes, openpyxl: Any) -> Iterator[Row]:
    """The rows of the one sheet that holds cards."""
    return iter(_card_sheet(data, openpyxl)[1])


def _card_sheet(data: bytes, openpyxl: Any) -> tuple[str, list[Row]]:
    """Its part of the archive, and its rows."""
    try:
        archive, scans = _scanned(data)
        reader = openpyxl.reader.excel.ExcelReader(
            archive, read_only=True, data_only=True, keep_links=False
        )
        with warnings.catch_warnings(action="ignore"), closing(reader.archive):  # Styles and such.
            reader.read()
            for scan in scans.values():
                for number in scan.partly_struck_strings:
                    strings = reader.shared_strings
                    strings[number] = sheet.PartlyStruck(strings[number])
            parts = {tab.name: link.target for tab, link in reader.parser.find_sheets()}
            tabs = [tab for tab in reader.wb.worksheets if tab.sheet_state == "visible"]
            is_uncalculated = any(scan.wants_calculation for scan in scans.values())
            tab, rows = _only_table({t: scans[parts[t.title]] for t in tabs}, is_uncalculated)
            return parts[tab.title], rows
    except UnreadableError:
        raise
    except Exception as error:  # Damage shows as nearly any exception, here and in openpyxl.
        raise UnreadableError(
            f"the workbook is damaged, or is no .xlsx file ({brief(str(error))}); "
            "open it in a spreadsheet and save it again"
        ) from error


def _only_table(tabs: Mapping[Any, PartScan], is_uncalculated: bool) -> tuple[Any, list[Row]]:
    if sum(max(scan.filled, default=(0, 0))[0] for scan in tabs.values()) > 2 * MAX_ROWS:
        raise UnreadableError(f"the sheets have over {MAX_ROWS:,} rows")
    seen: list[Row] = []
    tables, letters = {}, 0
    for tab, scan in tabs.items():
        rows: list[Row] = []
        for row in islice(filled_rows(_rows(tab, scan, is_uncalculated)), sheet.MOST_ROWS_READ):
            rows.append(row)
            # A small file can show one long text in a great many cells.
            letters += sum(map(len, row.cells))
            if letters > 2 * sheet.MAX_FILE:
                raise UnreadableError("the workbook's cells hold too much text")
            if tab not in tables and sheet.is_header(row.cells):
                tables[tab] = rows
            if tab not in tables and len(rows) > sheet.MAX_TITLE_ROWS:
                break
        seen += rows
    if not tables:
        raise sheet.no_header(seen)
    if len(tables) > 1:
        raise UnreadableError(
            f"the sheets {listed(brief(tab.title) for tab in islice(tables, 10))} each hold a "
            "card table; put all cards on one sheet, or hide the sheets that are not wanted"
        )
    tab, rows = tables.popitem()
    if any(column > MAX_COLUMNS for _, column in tabs[tab].filled):
        raise UnreadableError(f"there are over {MAX_COLUMNS} columns")
    return tab, rows


def _rows(tab: Any, scan: PartScan, is_uncalculated: bool) -> Iterator[tuple[int, list[str]]]:
    """The size that a sheet declares may be wrong either way, so its cells decide."""
    numbers = {row for row, _ in scan.filled}
    width = min(max((column for _, column in scan.filled), default=1), MAX_COLUMNS)
    # A cell that is merged down several rows speaks for each: its last row and text, by column.
    merged: dict[int, tuple[int, str]] = {}
    for number, cells in enumerate(tab.iter_rows(1, max(numbers, default=1), 1, width), 1):
        if number not in numbers:
            continue
        texts = []
        for column, cell in enumerate(cells, 1):
            last_row, text = merged.get(column, (0, ""))
            if number > last_row:
                text = _text(cell, (number, column) in scan.formulas, is_uncalculated)
                if type(text) is str and (
                    type(cell.value) is sheet.PartlyStruck or (number, column) in scan.partly_struck
                ):
                    text = sheet.PartlyStruck(sheet.tidy(text))
                merged[column] = scan.merged_down_to.get((number, column), 0), text
            texts.append(text)
        yield number, texts


def _text(cell: Any, is_formula: bool, is_uncalculated: bool) -> str:
    match value := cell.value:
        case None:
            return sheet.Uncalculated("=") if is_formula and cell.data_type != "str" else ""
        case 0 if is_formula and is_uncalculated:
            return sheet.Uncalculated("=")
        case bool():
            value = str(value).upper()
        case float():
            value = f"{value:.15g}"  # As many digits as a spreadsheet shows.
        case datetime.date() | datetime.time() | datetime.timedelta():
            return sheet.Date(str(value).removesuffix(" 00:00:00"))
        case str() if cell.data_type == "e":
            return sheet.Failed(value)
    text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), str(value))
    with suppress(IndexError):  # Some programs write cells with a style that they do not define.
        # A text export that a spreadsheet has saved as a workbook still has its apostrophes.
        if "'" in text and (cell.parent.title, cell.number_format) != (_TITLE, _TEXT_FORMAT):
            text = delimited.unguarded(text)
        if cell.font.strike:
            return sheet.Struck(sheet.tidy(text))
    return text


def write(rows: Sequence[Sequence[str | int]], openpyxl: Any) -> bytes:
    book = openpyxl.Workbook()
    tab = book.active
    tab.title, tab.freeze_panes = _TITLE, "B2"
    for column, values in enumerate(zip_longest(*rows, fillvalue=""), 1):
        is_numeric = any(isinstance(value, int) for value in values)
        for row, value in enumerate(values, 1):
            cell = tab.cell(row, column)
            if isinstance(value, int):
                cell.value = value
            elif value:
                cell.value = _writable(value)
                cell.data_type = "s"  # openpyxl takes text that starts with = for a formula.
            if not is_numeric:
                cell.number_format = _TEXT_FORMAT  # So it stays text when it is edited, too.
        heading = tab.cell(1, column)
        heading.font = openpyxl.styles.Font(bold=True)
        widest = max(len(str(value)) for value in values)
        tab.column_dimensions[heading.column_letter].width = min(widest + 2, 60)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _writable(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def with_cells(data: bytes, cells: Mapping[CellAddress, str | int]) -> bytes:
    """The workbook with other values in some cells of its card sheet.

    The XML is edited in place, since openpyxl would drop pictures, charts and formulas' results.
    """
    openpyxl, file = require("openpyxl", "xlsx", "writing an .xlsx file"), io.BytesIO()
    name, _ = _card_sheet(data, openpyxl)
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        if sum(part.file_size for part in old.infolist()) > _MAX_COPIED:
            raise UnreadableError(f"the workbook unpacks to over {_MAX_COPIED // 2**20} MiB")
        xml = old.read(name).decode()
        for (row, column), value in cells.items():
            xml = _with_cell(xml, f"{openpyxl.utils.get_column_letter(column)}{row}", value)
        for part in old.infolist():
            new.writestr(part, xml if part.filename == name else old.read(part))
    return file.getvalue()


def _with_cell(xml: str, address: str, value: str | int) -> str:
    cell = re.search(rf'<(\w+:|)c(?=\s[^>]*\br="{address}")([^>]*)(?<!/)>(.*?)</\1c>', xml, re.S)
    if cell is None or re.search(r"<(\w+:)?f\b", cell[3]):
        raise UnreadableError(f"the cell {address} is merged or a formula; type {brief(value)} in")
    attributes = re.sub(r'\st="\w+"', "", cell[2])
    if isinstance(value, int):
        new = f"<c{attributes}><v>{value}</v></c>"
    else:
        new = f'<c{attributes} t="inlineStr"><is><t>{html.escape(_writable(value))}</t></is></c>'
    # The tags take the prefix that the file gives its namespace.
    return xml[: cell.start()] + re.sub("</?", rf"\g<0>{cell[1]}", new) + xml[cell.end() :]


def _transitional(strict: re.Match[bytes]) -> bytes:
    """Strict Open XML differs in its namespaces, and openpyxl knows only the usual ones."""
    return b"http://schemas.openxmlformats.org/%s/2006/" % strict[1]


def _place(reference: str) -> CellAddress:
    found = _REFERENCE.fullmatch(reference.upper())
    if not found:
        raise ValueError("a cell has no address")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column


def _is_on(attributes: dict[str, str]) -> bool:
    return attributes.get("val") not in ("0", "false")


class PartScan:
    """What one XML part holds. For a sheet, that is what openpyxl's quick mode does not tell."""

    def __init__(self, xml: bytes, allowance: int) -> None:
        self.elements = 0
        self.filled: set[CellAddress] = set()
        self.formulas: set[CellAddress] = set()
        self.merged_down_to: dict[CellAddress, int] = {}
        # Text with a struck part is in a cell of a sheet, or has a number in the shared strings.
        self.partly_struck: set[CellAddress] = set()
        self.partly_struck_strings: set[int] = set()
        # Programs that write formulas without working them out ask for this, and store 0.
        self.wants_calculation = False
        self._allowance, self._depth = allowance, 0
        self._row = self._column = 0
        self._string = -1
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.elements += 1
        self._depth += 1
        if self.elements > self._allowance:
            raise UnreadableError(
                f"the workbook has over {MAX_ELEMENTS:,} XML elements; copy the cards to a new one"
            )
        if self._depth > MAX_NESTING:
            raise UnreadableError(f"the workbook's XML is nested over {MAX_NESTING} deep")
        match tag.rpartition(":")[2], self._depth:
            case "row", 3:
                row = int(float(attributes.get("r", self._row + 1)))
                if row <= self._row:
                    raise ValueError("its rows are out of order")  # openpyxl would drop some.
                self._row, self._column = row, 0
            case "c", 4:
                address = attributes.get("r")
                self._column = _place(address)[1] if address else self._column + 1
            case ("v" | "is" | "f") as name, 5:
                self.filled.add((self._row, self._column))
                if name == "f":
                    self.formulas.add((self._row, self._column))
            case "si", 2:
                self._string += 1
            case "strike", 5 if self._string >= 0 and _is_on(attributes):
                self.partly_struck_strings.add(self._string)
            case "strike", 8 if _is_on(attributes):
                self.partly_struck.add((self._row, self._column))
            case "mergeCell", 3:
                corners = attributes["ref"].split(":")
                self.merged_down_to[_place(corners[0])] = _place(corners[-1])[0]
            case "calcPr", 2:
                self.wants_calculation = attributes.get("fullCalcOnLoad") in ("1", "true")

    def _end(self, tag: str) -> None:
        self._depth -= 1

    def _refuse_doctype(self, *declaration: object) -> None:
        raise UnreadableError("the workbook's XML has a DOCTYPE, which no spreadsheet writes")


def _scanned(data: bytes) -> tuple[io.BytesIO, dict[str, PartScan]]:
    """A copy of the archive with only its XML, all within the limits, and each part's scan."""
    copy, scans, allowance = io.BytesIO(), {}, MAX_ELEMENTS
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as safe:
        if "[Content_Types].xml" not in archive.namelist():
            raise UnreadableError(
                "this is an .ods file or another archive, not an Excel workbook; "
                "save it as .xlsx or 'CSV UTF-8'"
            )
        parts = {
            p.filename: p for p in archive.infolist() if p.filename.endswith((".xml", ".rels"))
        }
        if len(parts) > MAX_PARTS:
            raise UnreadableError(f"the workbook has over {MAX_PARTS:,} parts")
        if sum(part.file_size for part in parts.values()) > MAX_UNPACKED:
            raise UnreadableError(
                f"the workbook unpacks to over {MAX_UNPACKED // 2**20} MiB; "
                "copy the cards to a new one"
            )
        for name, part in parts.items():
            # Other methods, or a read without a size, unpack more than the part declares.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed in a way that spreadsheets do not use")
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            scans[name] = PartScan(xml, allowance)
            allowance -= scans[name].elements
            safe.writestr(name, _STRICT.sub(_transitional, xml))
    return copy, scans
