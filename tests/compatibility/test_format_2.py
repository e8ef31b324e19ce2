"""What release 3 stores. These files are never rewritten."""

import json
from pathlib import Path

import pytest

import dwarven_smithy as ds
from compatibility.test_format_1 import holds

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_2"


@pytest.mark.parametrize("name", ["match.json", "state.json", "view.json"])
def test_a_stored_file_opens_whole(name):
    text = (FOLDER / name).read_text("utf-8")
    assert holds(json.loads(ds.dumps(ds.loads(text))), json.loads(text))


def test_the_save_rows_and_record_are_one_game_with_sentences_and_a_departure():
    save, rows, record = (
        ds.Match.load(FOLDER / f"match.{end}") for end in ("json", "jsonl", "txt")
    )
    assert save == rows == record
    view = save.view(save.state.to_act)
    assert view == ds.loads((FOLDER / "view.json").read_text("utf-8"))
    assert (view.pending[0].name, view.left) == ("considering", (2,))
    assert ds.load_cards(FOLDER / "added.csv", add_to=ds.Rules().cards) == save.state.rules.cards
