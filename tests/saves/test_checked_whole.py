"""Damage anywhere in a save or a row is found, without replaying anything."""

import json
import random
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main
from dwarven_smithy._match import timeline
from support import RULES, random_match

MATCH = random_match(RULES, 3, seed=1, moves=120, undos=0.1)
OLD = Path(__file__).parents[1] / "fixtures" / "format_1" / "match.json"


def with_another_digit(text, chance):
    at = chance.choice([at for at, letter in enumerate(text) if letter.isdecimal()])
    return f"{text[:at]}{(int(text[at]) + 1) % 10}{text[at + 1 :]}"


@pytest.mark.slow
def test_any_changed_digit_of_a_row_or_a_save_is_refused():
    chance, rows, save = random.Random(0), MATCH.rows(), ds.dumps(MATCH)
    for _ in range(40):
        at = chance.randrange(len(rows))
        with pytest.raises(ds.SaveError):
            ds.Match.from_rows([*rows[:at], with_another_digit(rows[at], chance), *rows[at + 1 :]])
        with pytest.raises(ds.SaveError):
            ds.loads(with_another_digit(save, chance))


@pytest.mark.parametrize("text", [ds.dumps(MATCH), OLD.read_text("utf-8")], ids=["new", "format 1"])
def test_a_move_that_is_dropped_or_out_of_its_turn_is_refused(text):
    save = json.loads(text)
    moves = save["match"]["moves"]
    sale = next(at for at, move in enumerate(moves) if (move["action"] or {}).get("type") == "sell")
    for damaged in ([*moves[:sale], *moves[sale + 1 :]], [moves[-1], *moves[1:-1], moves[0]]):
        with pytest.raises(ds.SaveError):
            ds.loads(json.dumps(save | {"match": save["match"] | {"moves": damaged}}))


def test_a_save_may_be_laid_out_anew_and_loading_replays_nothing(monkeypatch):
    pretty, rows = json.dumps(json.loads(ds.dumps(MATCH)), indent=2), MATCH.rows()
    monkeypatch.setattr(timeline, "apply", pytest.fail)
    assert ds.loads(pretty).state == ds.Match.from_rows(rows).state == MATCH.state


def test_a_record_past_its_limit_is_refused_before_any_move(monkeypatch):
    text = ds.Match(2, seed=1).record() + "0: end\n" * 1_000_001
    monkeypatch.setattr(ds.Match, "act", pytest.fail)
    with pytest.raises(ds.RecordError):
        ds.Match.from_record(text)


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", "--games", "2", "--jobs", "1", "--report"],
        ["cards", "--print"],
        ["cards", "--force", "--export"],
        ["replay", str(OLD), "--html"],
    ],
    ids=lambda words: words[-1],
)
def test_no_command_writes_over_a_file_of_another_kind(tmp_path, command):
    MATCH.save(path := tmp_path / "game.json")
    assert main([*command, str(path)]) == 1
    assert ds.Match.load(path) == MATCH
