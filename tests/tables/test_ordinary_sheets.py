"""A sheet as people keep it gives the clean one's cards, or is refused with the cause."""

import zipfile

import pytest

import dwarven_smithy as ds

HEADER = "name;kind;copies;value;price;recipe"
ROWS = ("Slate;gem;24;2;4;", "Bead;item;10;7;;2 slate", "Torc;kings-item;4;15;;3 slate")


def sheet(*rows):
    return "\n".join(rows)


@pytest.mark.parametrize(
    "rows",
    [
        ("Name;Kind;Copies (ks);Value [Kč];Price in coins;Recipe", *ROWS),
        (HEADER, "Slate;gem;24 ks;2,00 Kč;4,- Kč;", "Bead;item;10x;7 Kč;;2 slate", ROWS[2]),
        (HEADER, "Slate;gem;24;€ 2.00;€ 4.00;", *ROWS[1:]),
        (HEADER, *ROWS, "Celkem;;38;24;4;"),
        (HEADER, ";;kusů;mincí;mincí;", *ROWS),
        (HEADER, ";;-;$;$;", *ROWS),
        (HEADER, "資源;;;;;", ROWS[0], "Výrobky;;;;;", *ROWS[1:]),
    ],
    ids=["headings", "cells", "currency", "totals", "units", "signs", "titles"],
)
def test_it_is_the_clean_one(load, rows):
    assert load(sheet(*rows)) == load(sheet(HEADER, *ROWS))


@pytest.mark.parametrize(
    ("row", "column"),
    [("Pin;item;3;;;slate", "value"), ("Flint;;9;1;2;", "kind"), ("Pin;item;3;2k;;slate", "value")],
)
def test_one_that_would_play_another_game_is_refused_at_its_cell(fault, row, column):
    assert fault(sheet(HEADER, *ROWS, row))[1:3] == (5, column)


def test_in_an_export_with_ids_an_empty_value_is_0(load):
    exported = "id,name,kind,type,set,copies,value,price,recipe,ability,text"
    cards = load(sheet(exported, "jet,Jet,gem,,core,20,1,2,,,", "toy,Toy,item,,core,4,,,jet,,"))
    assert cards["toy"].value == 0


def test_a_text_follows_its_edited_ability(load, tmp_path):
    ds.save_cards(ds.Rules().cards, path := tmp_path / "all.csv")
    edited = path.read_text("utf-8-sig").replace("tribute apprentices 4", "tribute tools 7")
    text = ds.Rules(cards=load(edited)).cards["feast-horn"].text
    assert ("7" in text, "tools" in text, "apprentices" in text) == (True, True, False)


def test_a_strict_open_xml_workbook_is_read(tmp_path):
    ds.save_cards(ds.Rules().cards, usual := tmp_path / "usual.xlsx")
    strict = {
        b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
        b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
    }
    with zipfile.ZipFile(usual) as old, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in strict.items():
                part = part.replace(before, after)
            new.writestr(name, part)
    assert ds.load_cards(tmp_path / "strict.xlsx") == ds.Rules().cards
