"""What is exported loads back equal, and never runs as a formula."""

import csv
import io
import os
import shutil
import subprocess

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from dwarven_smithy._tables.sheet import tidy

SUFFIXES = ("csv", "tsv", "xlsx")
TRICKY = ("=1+1", "+1 card", "-2", "@SUM(A1)", "'=1", "a;=1", "a\n=1", "＝1", "#N/A", "'Tis", "007")


def cards_saying(texts):
    return ds.CardSet(
        ds.Card(id=f"c{n}", name=" ".join(text.split()), kind="gem", text=text, extra={"=x": text})
        for n, text in enumerate(texts)
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("cards", [ds.Rules().cards, cards_saying([*TRICKY, "\x1b", "_x001B_"])])
def test_an_export_loads_back_equal(tmp_path, cards, suffix):
    ds.save_cards(cards, path := tmp_path / f"cards.{suffix}")
    assert list(ds.load_cards(path).values()) == list(cards.values())


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.text("'\"=-+@;,\t\n a\\ž\0_", max_size=6).map(tidy), min_size=5, max_size=20))
@pytest.mark.filterwarnings(r"ignore:[\s\S]*cannot tell it by name")  # Drawn names may repeat.
def test_any_text_loads_back_equal(tmp_path_factory, suffix, texts):
    cards = cards_saying(texts)
    ds.save_cards(cards, path := tmp_path_factory.getbasetemp() / f"any.{suffix}")
    assert ds.load_cards(path) == cards


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
@pytest.mark.parametrize("delimiter", ";\t,")
def test_no_cell_of_a_text_file_starts_like_a_formula(tmp_path, suffix, delimiter):
    ds.save_cards(cards_saying(TRICKY), path := tmp_path / f"cards.{suffix}")
    rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@＝"))]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    ds.save_cards(cards_saying(TRICKY), path := tmp_path / "cards.xlsx")
    sheet = openpyxl.load_workbook(path).active
    assert [(c.value, c.data_type) for c in sheet["K"][1:]] == [(text, "s") for text in TRICKY]
    assert sheet["F2"].value == 1


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_an_export_comes_back_equal_from_libreoffice(tmp_path):
    def convert(paths, *options):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", *options, "--outdir", tmp_path / "back"]
        subprocess.run([*command, *paths], check=True, capture_output=True, timeout=120)

    texts = ["+1 coin", "-1 card", "=1+1", "@home", "'=1", "'Tis", "Pay; +1", "Žár\n+2", "#N/A"]
    cards = ds.CardSet([*ds.Rules().cards.values(), *cards_saying(texts).values()])
    for name in ("commas.csv", "tabs.tsv", "book.xlsx"):
        ds.save_cards(cards, tmp_path / name)
    # As its import dialog is first set: commas, semicolons and tabs all part cells.
    dialog = "--infilter=Text - txt - csv (StarCalc):44/59/9,34,76"
    convert([tmp_path / "commas.csv", tmp_path / "tabs.tsv"], dialog, "--convert-to", "xlsx")
    convert([tmp_path / "book.xlsx"], "--convert-to", "xlsx")
    for name in ("commas", "tabs", "book"):
        assert dict(ds.load_cards(tmp_path / "back" / f"{name}.xlsx")) == dict(cards), name


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.filterwarnings("error")
def test_names_and_texts_in_other_languages_survive_exports_and_saves(load, tmp_path, suffix):
    cards = load(
        "id,kind,copies,recipe,Name:cs,text:cs,name:pt-BR\n"
        "tin,metal,40,,Cín,,Estanho\n"
        "cup,item,20,tin,Tin,+1 mince,7\n"
    )
    ds.save_cards(cards, path := tmp_path / f"cards.{suffix}")
    match = ds.Match(2, seed=1, rules=ds.Rules(cards=ds.load_cards(path)))
    for back in (ds.loads(ds.dumps(match)), ds.Match.from_record(match.record())):
        kept = back.state.rules.cards
        assert kept["tin"].extra["name:cs"] == "Cín"
        assert kept["cup"].extra == {"name:cs": "Tin", "text:cs": "+1 mince", "name:pt-br": "7"}


def test_a_csv_file_tells_excel_that_it_is_utf_8(tmp_path):
    ds.save_cards([ds.Card(name="Měď", kind="metal")], path := tmp_path / "cards.CSV")
    assert path.read_bytes().decode() == (
        "\ufeffid,name,kind,type,set,copies,value,price,recipe,ability,text\r\n"
        "med,Měď,metal,,core,1,0,,,,\r\n"
    )


def test_a_failed_export_leaves_the_old_file(tmp_path, write, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = write("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(ds.SmithyError, match="No space"):
        ds.save_cards(ds.Rules().cards, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(ds.SmithyError, match=r"choose \.csv, \.tsv or \.xlsx"):
        ds.save_cards(ds.Rules().cards, tmp_path / "cards.ods")
