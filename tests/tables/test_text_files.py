"""Tables load as people really save them, or the message names the cause."""

import csv
import io
import unicodedata

import pytest

import dwarven_smithy as ds


def rewritten(text, change=list, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(text))))
    return out.getvalue()


def test_each_column_becomes_an_attribute(load, sample):
    cards = load(sample)
    assert cards["iron-axe"] == ds.Card(
        id="iron-axe",
        name="Iron Axe",
        kind="item",
        type="weapon",
        copies=6,
        value=13,
        recipe=["iron", "iron", "ruby"],
    )
    assert (cards["ruby"].price, cards["ruby"].text) == (5, "Rare, and red.")
    assert cards["krouzkova-kosile"].name == "Kroužková košile"
    assert ds.new_game(2, rules=ds.Rules(cards=cards)).to_act == 0


SAME_TABLE = {
    "semicolons": lambda t: rewritten(t, delimiter=";"),
    "tabs": lambda t: rewritten(t, delimiter="\t"),
    "all quoted": lambda t: rewritten(t, quoting=csv.QUOTE_ALL),
    "windows line ends": lambda t: t.replace("\n", "\r\n"),
    "old mac line ends": lambda t: t.replace("\n", "\r"),
    "utf-8 mark": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: rewritten(t, delimiter="\t").encode("utf-16"),
    "utf-16 without a mark": lambda t: t.encode("utf-16-le"),
    "big-endian utf-16": lambda t: ("\ufeff" + t).encode("utf-16-be"),
    "utf-32": lambda t: t.encode("utf-32"),
    "accents apart": lambda t: unicodedata.normalize("NFD", t),
    "columns reversed": lambda t: rewritten(t, lambda row: row[::-1]),
    "header in capitals": lambda t: t.replace("name,kind,type", "NAME, Kind ,Type:"),
    "title": lambda t: '"Deep" cards; draft 3, by name\n\n,,,\n' + t,
    "title with commas over semicolons": lambda t: "a,b,c,d\n" + rewritten(t, delimiter=";"),
    "sep line": lambda t: "sep=;\n" + rewritten(t, delimiter=";"),
    "empty rows": lambda t: t.replace("\nCrown", "\n\n , ,,\n  \nCrown") + ",,,\n\n",
    "empty margins": lambda t: rewritten(t, lambda row: ["", *row, *[""] * 200]),
    "header repeated": lambda t: t.replace("Crown", t.splitlines()[0] + "\nCrown"),
    "short rows": lambda t: "\n".join(line.rstrip(",") for line in t.splitlines()),
    "stray spaces": lambda t: rewritten(t, lambda row: [f" {cell}\xa0" for cell in row]),
    "spaces outside quotes": lambda t: t.replace('"Rare, and red."', ' "Rare, and red." '),
    "spaces in a name": lambda t: t.replace("Iron Axe", "Iron   Axe"),
    "keywords in capitals": lambda t: t.replace("metal,,core", "METAL,,Core"),
    "King's item": lambda t: t.replace("kings-item", "King's item"),
    "curly King's item": lambda t: t.replace("kings-item", "King’s Item"),
    "Rune stone": lambda t: t.replace("runestone", "Rune stone"),
    "dashes for nothing": lambda t: t.replace("metal,,core,30,1,3,,", "metal,-,core,30,1,3,–,—"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_the_form_of_the_file_changes_no_card(load, sample, form):
    assert load(SAME_TABLE[form](sample)) == load(sample)


@pytest.mark.parametrize(
    ("cell", "number"),
    [("3.0", 3), ('"3,00"', 3), ("+3", 3), ("03", 3), ("３", 3), ("1.2E+02", 120), ("1 200", 1200)],
)
def test_a_whole_number_may_be_written_in_many_ways(load, sample, cell, number):
    assert load(sample.replace(",13,", f",{cell},"))["iron-axe"].value == number


@pytest.mark.parametrize(
    "cell",
    ["3.5", "1.000", '"1,000"', "NaN", "inf", "3²", "3½", "1_0", "=1+2", "3-Jan", "#REF!", "-3"],
)
def test_any_other_number_is_a_fault(fault, sample, cell):
    found = fault(sample.replace(",13,", f",{cell},"))
    assert (found.row, found.column, found.card) == (5, "value", "iron-axe")
    assert cell.strip('"') in found.message


def test_unneeded_columns_may_be_left_out(load):
    assert load("id,kind\ncold-iron,metal")["cold-iron"] == ds.Card(
        id="cold-iron", name="Cold Iron", kind="metal", set="core", copies=1, value=0, price=0
    )


def test_an_empty_number_of_copies_among_others_is_refused(fault, sample):
    assert fault(sample.replace("tool,,core,2", "tool,,core,"))[1:] == (9, "copies", "anvil")


def test_other_columns_are_kept_whatever_their_letter_case(load):
    cards = load("name,kind,Art Notes\nIron,metal,Grey\nRuby,gem,")
    assert cards["iron"].extra == {"art notes": "Grey"}
    assert cards["iron"].extra["Art Notes"] == "Grey"
    assert cards["ruby"].extra == {}


@pytest.mark.parametrize(
    ("name", "id"),
    [("Miner's Lantern", "miners-lantern"), ("Железо", "железо"), ("秘銀", "秘銀"), ("Měď", "med")],
)
def test_an_id_is_made_from_a_name_in_any_script(load, name, id):
    cards = load(f"name,kind,recipe\n{name},metal,\nRing,item,1x {name.upper()}")
    assert (cards[id].name, cards["ring"].recipe) == (name, (id,))


def test_a_code_page_is_never_guessed(load, fault, sample):
    legacy = sample.encode("cp1250")
    message = fault(legacy).message
    assert all(part in message for part in ("line 6", "'Kroužková' in cp1250", "encoding="))
    assert load(legacy, encoding="cp1250") == load(sample)


def test_a_byte_order_mark_outranks_the_encoding(load, sample):
    assert load(sample.encode("utf-16"), encoding="cp1250") == load(sample)


def test_utf_8_is_read_as_such_whatever_code_page_is_given(load, sample):
    assert load(sample, encoding="cp1250") == load(sample)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", "a\0", 1250])
def test_an_unknown_encoding_is_named(fault, sample, encoding):
    assert "is no encoding" in fault(sample, encoding=encoding).message


@pytest.mark.parametrize(
    ("old", "new", "row", "words"),
    [
        ("Crown,", '"Crown,', 7, "quotation mark"),
        ("Iron,metal", '"Iron,metal', 2, "quotation mark"),
        ('"Rare, and red."', "Rare, and red.", 3, "put it in quotation marks"),
        ("name,kind,", "name,knid,", 1, "should 'knid' be 'kind'?"),
        ("name,kind,", "title,kind,", 1, "needs a column 'name'"),
        (",copies,", ",copise,", 1, "did you mean 'copies'?"),
        (",copies,", ",Qty,", 1, "did you mean 'copies'?"),
        (",ability,", ",Abilities,", 1, "did you mean 'ability'?"),
        (",text\n", ",Value\n", 1, "columns F and J"),
        (",set,", ",,", 2, "column with no name"),
        ("name,kind,", "Tin,metal,,core,9,1,2\nname,kind,", 1, "above the header"),
        ("Crown,", "#N/A,", 7, "spreadsheet's error"),
        ("Crown,", "???,", 7, "no id can be made"),
    ],
)
def test_what_could_be_misread_is_refused(fault, sample, old, new, row, words):
    found = fault(sample.replace(old, new))
    assert found.row == row
    assert words in found.message


def test_rows_are_numbered_as_a_spreadsheet_numbers_them(fault, sample):
    table = "Title\n\n" + sample.replace("Rare, and", "Rare,\nand").replace(",13,", ",x,")
    assert fault(table).row == 7


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("name,kind\n", "no cards"),
        ("name|kind\nIron|metal", "no header"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\x89PNG\0\0", "not text"),
    ],
)
def test_a_file_that_is_no_table_is_named_for_what_it_is(fault, content, words):
    assert words in fault(content).message


def test_a_missing_file_is_a_smithy_error(tmp_path):
    with pytest.raises(ds.SmithyError, match="cannot read"):
        ds.load_cards(tmp_path / "none.csv")
