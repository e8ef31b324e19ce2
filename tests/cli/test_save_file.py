"""No command writes over a file of another kind, and a save is whole or absent."""

import os

import pytest

import dwarven_smithy as ds
from dwarven_smithy._base.files import check_target

MATCH = ds.Match(2, seed=1)
CONTENTS = {
    "saved game": ds.dumps(MATCH),
    "record": MATCH.record(),
    "web page": "\n<!DOCTYPE html><title>A report</title>",
    "file of rows": "game,deal,seat\n0,0,0\n",
    "card table": "name,kind,copies,value,price\nTin,metal,30,1,2\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("held", CONTENTS)
def test_only_a_file_of_the_same_kind_may_be_replaced(tmp_path, held, encoding):
    (file := tmp_path / "any").write_text(CONTENTS[held], encoding)
    check_target(file, held)
    for kind in CONTENTS.keys() - {held}:
        with pytest.raises(ds.SmithyError, match=held) as caught:
            check_target(file, kind)
        assert caught.value.code == "bad-file"


def test_nor_may_an_input_a_folder_or_an_unknown_file(tmp_path):
    (page := tmp_path / "page.html").write_text(CONTENTS["web page"])
    (link := tmp_path / "link.html").symlink_to(page)
    (notes := tmp_path / "notes.html").write_text("Buy milk.")
    for target in (link, tmp_path, notes):
        with pytest.raises(ds.SmithyError):
            check_target(target, "web page", inputs=[None, "absent", page])


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(file):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "game.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ds.SmithyError, match="No space"):
        MATCH.save(file)
    assert (file.read_text(), os.listdir(tmp_path)) == ("old", ["game.json"])
