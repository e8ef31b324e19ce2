"""What release 4 stores. These files are never rewritten."""

import json
from pathlib import Path

import attrs
import pytest

import dwarven_smithy as ds
from compatibility.test_format_1 import holds
from dwarven_smithy._records.options import Options
from dwarven_smithy._saves import rules as saved_rules

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_3"


@pytest.mark.parametrize("name", ["match.json", "states-at-each-question.jsonl", "view.json"])
def test_a_stored_file_opens_whole(name):
    for line in (FOLDER / name).read_text("utf-8").splitlines():
        assert holds(json.loads(ds.dumps(ds.loads(line))), json.loads(line))


def test_the_save_rows_record_and_states_are_one_game():
    save, rows, record = (ds.Match.load(FOLDER / f"match.{e}") for e in ("json", "jsonl", "txt"))
    assert save == rows == record
    assert save.view(save.state.to_act) == ds.loads((FOLDER / "view.json").read_text("utf-8"))
    lines = (FOLDER / "states-at-each-question.jsonl").read_text("utf-8").splitlines()
    states = [save.state_at(revision) for revision in range(save.revision + 1)]
    assert [ds.loads(line) in states for line in lines] == [True] * 5


def test_a_save_opens_without_an_option_that_came_after_it(monkeypatch):
    monkeypatch.setattr(saved_rules, "FIRST_OPTIONS", saved_rules.FIRST_OPTIONS[:-1])
    save = json.loads(ds.dumps(ds.new_game(2, rules=ds.Rules(stall_rounds=9))))
    del save["rules"]["options"]["stall_rounds"]
    loaded = ds.loads(json.dumps({**save, "checksum": None}))
    assert loaded.rules.stall_rounds == attrs.fields(Options).stall_rounds.default
