"""Looks through a workbook's archive before openpyxl does, which trusts what it is given."""

from __future__ import annotations

import io
import re
import zipfile
from xml.parsers import expat

from dwarven_smithy._tables.sheet import UnreadableError

MAX_UNPACKED = 32 * 2**20
MAX_PARTS = 1_000
MAX_ELEMENTS = 1_000_000
MAX_NESTING = 50

_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")

# A cell's row and column, both from 1.
Place = tuple[int, int]


def _transitional(strict: re.Match[bytes]) -> bytes:
    """Strict Open XML differs in its namespaces, and openpyxl knows only the usual ones."""
    return b"http://schemas.openxmlformats.org/%s/2006/" % strict[1]


def _place(reference: str) -> Place:
    found = _REFERENCE.fullmatch(reference.upper())
    if not found:
        raise ValueError("a cell has no address")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column


def _is_on(attributes: dict[str, str]) -> bool:
    return attributes.get("val") not in ("0", "false")


class Survey:
    """What one XML part holds. For a sheet, that is what openpyxl's quick mode does not tell."""

    def __init__(self, xml: bytes, allowance: int) -> None:
        self.elements = 0
        self.filled: set[Place] = set()
        self.formulas: set[Place] = set()
        self.merged_down_to: dict[Place, int] = {}
        # Text with a struck part is in a cell of a sheet, or has a number in the shared strings.
        self.partly_struck: set[Place] = set()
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


def surveyed(data: bytes) -> tuple[io.BytesIO, dict[str, Survey]]:
    """A copy of the archive with only its XML, all within the limits, and each part's survey."""
    copy, surveys, allowance = io.BytesIO(), {}, MAX_ELEMENTS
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
            surveys[name] = Survey(xml, allowance)
            allowance -= surveys[name].elements
            safe.writestr(name, _STRICT.sub(_transitional, xml))
    return copy, surveys
