"""A ``?`` for a number, and the sheet that `tune` writes."""

import io
import zipfile

import pytest

import dwarven_smithy as ds
from dwarven_smithy._tables.open_sheet import OpenSheet

SHEET = (
    "Fair yet? Who knows ?\r\n\r\n"
    "Name;Notes;Kind;Value (coins);Recipe;Ability\r\n"
    '"Kdo? Šenkýř";is ? right;apprentice;;gold;"As your turn begins, gain ? coins."\r\n'
    "Pike;?;item; ? ;iron + ruby;\r\n"
    "Club;;item;?;iron;"
)
NUMBERS = {"kdo-senkyr": 3, "pike": 12}
FILLED = SHEET.replace("gain ?", "gain 3").replace("; ? ;", "; 12 ;")


def test_load_cards_refuses_it_and_points_to_tune(faults):
    found = faults(SHEET, add_to=ds.Rules().cards)
    assert [(f.row, f.column) for f in found] == [(4, "ability"), (5, "value"), (6, "value")]
    assert all("tune" in fault.message for fault in found)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250"])
@pytest.mark.parametrize("delimiter", ";\t")
def test_a_text_file_keeps_every_other_byte(encoding, delimiter, write):
    path = write(SHEET.replace(";", delimiter).encode(encoding))
    sheet = OpenSheet(path, "cp1250" if encoding == "cp1250" else None)
    assert sheet.contents(NUMBERS, "out.csv") == FILLED.replace(";", delimiter).encode(encoding)


def test_each_row_of_a_card_gets_its_number(write):
    sheet = OpenSheet(write("name,kind,value,recipe\nPike,item,?,iron\nPike,item,?,iron\n"))
    assert sheet.contents({"pike": 7}, "out.csv").count(b",7,") == 2


def test_two_open_numbers_on_a_card_are_refused(write):
    with pytest.raises(ds.CardTableError, match=r"row 2, card 'hoe'.*only one number"):
        OpenSheet(write("name,kind,value,recipe,ability\nHoe,tool,?,iron,stipend ?\n"))


@pytest.fixture
def book():
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Not the cards", "?"])
    tab = book.create_sheet("New")
    tab.append(["name", "kind", "value", "recipe", "ability", "notes"])
    tab.append(["Alewife", "apprentice", None, "gold", "As your turn begins, gain ? coins.", "?"])
    tab.append(["Pike", "item", "?", "iron + ruby"])
    tab.append(["Club", "item", "?", "iron"])
    tab["C3"].font = openpyxl.styles.Font(bold=True)
    return book


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_changes_in_those_cells_alone(book, tmp_path):
    import openpyxl

    book.save(path := tmp_path / "new.xlsx")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/media/image1.png", b"a picture, which openpyxl would drop")
    data = OpenSheet(path).contents({"alewife": 3, "pike": 12}, "out.xlsx")
    old, new = parts(path.read_bytes()), parts(data)
    assert [name for name in old if old[name] != new[name]] == ["xl/worksheets/sheet2.xml"]
    tab = openpyxl.load_workbook(io.BytesIO(data))["New"]
    values = [tab[address].value for address in ("E2", "F2", "C3", "C4")]
    assert values == ["As your turn begins, gain 3 coins.", "?", 12, "?"]
    assert tab["C3"].font.bold


def test_a_cell_that_two_cards_share_is_not_written(book, tmp_path):
    book["New"].merge_cells("C3:C4")
    book.save(path := tmp_path / "new.xlsx")
    with pytest.raises(ds.SmithyError, match="C4 is merged"):
        OpenSheet(path).contents({"pike": 12, "club": 5}, "out.xlsx")


def test_another_suffix_gives_that_format(write):
    pytest.importorskip("openpyxl")
    data = OpenSheet(write(SHEET)).contents({**NUMBERS, "club": 5}, "out.xlsx")
    cards = ds.load_cards(write(data, "out.xlsx"), add_to=ds.Rules().cards)
    assert (cards["pike"].value, cards["pike"].extra["notes"]) == (12, "?")
