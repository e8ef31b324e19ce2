"""Excel workbooks."""

import csv
import datetime
import io
import sys
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.xml.constants import SHARED_STRINGS

import dwarven_smithy as ds

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book(sample):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(sample)):
        book.active.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    return book


def saved(book, *changes, added=None):
    """The workbook's bytes, with (old, new) changes to its XML that openpyxl would not make."""
    plain, changed = io.BytesIO(), io.BytesIO()
    book.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        parts = {name: old.read(name).decode().replace(" />", "/>") for name in old.namelist()}
        for before, after in changes:
            assert any(before in xml for xml in parts.values())
            parts = {name: xml.replace(before, after) for name, xml in parts.items()}
        for name, xml in (parts | (added or {})).items():
            new.writestr(name, xml)
    return changed.getvalue()


def test_a_workbook_gives_the_same_cards_as_text(load, book, sample):
    book.active.insert_rows(1, 2)
    book.active.insert_cols(1)
    book.active["A1"] = "My cards"
    book.create_sheet("Notes", 0)["A1"] = "Remember the runes"
    assert load(saved(book)) == load(sample)


@pytest.mark.parametrize("size", ["A1:A1", "A1:XFD1048576"])
def test_the_size_that_a_sheet_declares_is_not_believed(load, book, sample, size):
    assert load(saved(book, ('ref="A1:J9"', f'ref="{size}"'))) == load(sample)


def test_formatting_far_from_the_cards_does_not_matter(load, book, sample):
    book.active["XFD1048576"].number_format = "0"
    assert load(saved(book)) == load(sample)


def test_two_tables_are_refused_until_one_is_hidden(load, fault, book, sample):
    copy = book.copy_worksheet(book.active)
    assert "'Sheet' and 'Sheet Copy'" in fault(saved(book)).message
    copy.sheet_state = "hidden"
    assert load(saved(book)) == load(sample)


def test_a_cell_merged_down_speaks_for_each_row(load, book):
    book.active.merge_cells("E5:E7")
    assert [card.copies for card in load(saved(book)).values()][3:7] == [6, 6, 6, 2]


def test_a_card_that_is_struck_through_is_refused(fault, book):
    book.active["A7"].font = openpyxl.styles.Font(strike=True)
    assert fault(saved(book)).row == 7


@pytest.mark.parametrize(
    ("place", "row", "column"), [("F5", 5, "value"), ("I8", 8, "ability"), ("H1", 1, "recipe")]
)
def test_a_struck_cell_is_refused(fault, book, place, row, column):
    book.active[place].font = openpyxl.styles.Font(strike=True)
    assert fault(saved(book))[1:3] == (row, column)


@pytest.mark.parametrize("strike", [True, False])
def test_struck_text_in_a_part_of_a_cell_is_refused(fault, load, book, strike):
    book.active["H5"] = CellRichText("2 iron", TextBlock(InlineFont(strike=strike), " + ruby"))
    if strike:
        assert fault(saved(book))[1:3] == (5, "recipe")
    else:
        assert load(saved(book))["iron-axe"].recipe == ("iron", "iron", "ruby")


def test_struck_text_in_a_shared_string_is_refused_only_where_it_stands(fault, book):
    book.active["H5"], book.active["H6"] = "first", "second"
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        "<si><t>iron + ruby</t></si>"
        "<si><r><t>iron</t></r><r><rPr><strike/></rPr><t> + ruby</t></r></si></sst>"
    )
    part = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/>'
    file = saved(
        book,
        ('"inlineStr"><is><t>first</t></is>', '"s"><v>0</v>'),
        ('"inlineStr"><is><t>second</t></is>', '"s"><v>1</v>'),
        ("</Types>", f"{part}</Types>"),
        added={"xl/sharedStrings.xml": strings},
    )
    assert fault(file)[1:3] == (6, "recipe")


def test_struck_text_in_a_note_is_only_a_note(load, book):
    book.active.insert_cols(1)
    book.active["A1"] = "To do"
    book.active["A5"] = CellRichText("art, ", TextBlock(InlineFont(strike=True), "price"))
    assert load(saved(book))["iron-axe"].extra == {"to do": "art, price"}


@pytest.mark.parametrize(("cell", "text"), [("'+1 coin", "+1 coin"), ("'Tis so", "'Tis so")])
def test_only_the_apostrophe_of_a_text_export_is_taken_off(load, book, cell, text):
    book.active["J5"] = cell
    assert load(saved(book))["iron-axe"].text == text


def test_a_formula_gives_its_saved_result(load, book):
    book.active["F5"], book.active["J5"] = "=1.4*10", '=""'
    cards = load(
        saved(
            book,
            ("<f>1.4*10</f><v/>", "<f>1.4*10</f><v>13.999999999999998</v>"),
            ('<c r="J5">', '<c r="J5" t="str">'),
        )
    )
    assert (cards["iron-axe"].value, cards["iron-axe"].text) == (14, "")


@pytest.mark.parametrize("result", ["<v/>", "<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_a_fault(fault, book, result):
    book.active["F5"] = "=6+7"
    found = fault(saved(book, ("</f><v/>", f"</f>{result}")))
    assert (found.row, found.column, "formula" in found.message) == (5, "value", True)


@pytest.mark.parametrize(
    ("address", "value", "words"),
    [
        ("E5", datetime.date(2024, 1, 3), "date"),
        ("A5", datetime.datetime(2024, 3, 4), "date"),
        ("J5", datetime.time(1, 2), "date or time"),
        ("A5", "#REF!", "error '#REF!'"),
        ("E5", True, "not 'TRUE'"),
        ("E5", 2.5, "not '2.5'"),
    ],
)
def test_a_cell_of_the_wrong_sort_is_a_fault(fault, book, address, value, words):
    book.active[address] = value
    found = fault(saved(book))
    assert (found.row, words in found.message) == (5, True)


def test_a_date_in_a_column_of_the_designers_own_is_kept(load, book):
    book.active["K1"], book.active["K2"] = "Edited", datetime.date(2024, 1, 3)
    assert load(saved(book))["iron"].extra == {"edited": "2024-01-03"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("<worksheet", '<!DOCTYPE w [<!ENTITY a "b">]><worksheet'), "DOCTYPE"),
        (("</sheetData>", "</sheetData>" + "<a>" * 60 + "</a>" * 60), "nested over 50"),
        (('<row r="9"', '<row r="2000000"'), "over 1,048,576 rows"),
        (('<row r="9"', '<row r="3"'), "out of order"),
        (('r="I9"', 'r="XFD9"'), "over 100 columns"),
        (("</sheetData>", ""), "damaged"),
    ],
)
def test_a_workbook_past_the_limits_is_refused(fault, book, change, words):
    assert words in fault(saved(book, change)).message


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(fault, book):
    data = saved(book, added={SHEET: " " * (32 * 2**20 + 1)})
    assert len(data) < 100_000
    assert "unpacks to over 32 MiB" in fault(data).message


def test_another_archive_is_named(fault):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<a/>")
    assert ".ods" in fault(data.getvalue()).message


def test_the_missing_extra_is_named(load, book, monkeypatch):
    data = saved(book)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ds.MissingExtraError, match=r"dwarven-smithy\[xlsx\]"):
        load(data)
