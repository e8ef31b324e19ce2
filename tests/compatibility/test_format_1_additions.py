"""What format 1 has gained since the first release. These files too are never rewritten."""

import json
from pathlib import Path

import jsonschema
import pytest

import dwarven_smithy as ds
from compatibility.carnival import Carnival
from compatibility.test_format_1 import holds

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_1_additions"
PLUGINS = [Carnival()]


def lines_of(name):
    return (FOLDER / name).read_text("utf-8").splitlines()


def loaded(name):
    return ds.Match.load(FOLDER / name, plugins=PLUGINS)


@pytest.mark.parametrize(
    "name",
    ["match.json", "match-after-a-correction.json", "states-and-views.jsonl", "events.jsonl"],
)
def test_a_stored_file_opens_whole(name):
    for line in lines_of(name):
        assert holds(json.loads(ds.dumps(ds.loads(line, plugins=PLUGINS))), json.loads(line))


def test_the_stored_match_rows_record_and_states_are_one_game():
    match = loaded("rows.jsonl")
    assert match == loaded("match.json")
    assert match.state == loaded("match.txt").state
    stored = [ds.loads(line, plugins=PLUGINS) for line in lines_of("states-and-views.jsonl")]
    assert stored[::2] == [match.state_at(revision) for revision in (3, 10, 13)]
    result = ds.result(match.state)
    assert (result.reason, result.winners, match.view(None).left) == ("abandoned", (0, 2), (1, 3))


def test_the_stored_states_hold_each_new_thing():
    waiting, sealed, extra = (
        ds.loads(line, plugins=PLUGINS) for line in lines_of("states-and-views.jsonl")[1::2]
    )
    assert [counters.count for counters in waiting.counters] == [1, 2]
    assert waiting.players[0].crafts[0].waits == 1
    assert str(waiting.pending[1].fields["action"]) == "sell gold"
    assert (sorted(sealed.waiting), sealed.left) == ([0, 2], (1,))
    assert (extra.turn, extra.turn_seat) == (waiting.turn + 1, waiting.turn_seat)


def test_stored_rows_of_a_dealt_match_go_on():
    rows = lines_of("rows-of-a-deal.jsonl")
    match = ds.Match.from_rows(rows)
    assert match.state == ds.Match.load(FOLDER.parent / "format_1" / "match.json").state_at(40)
    later = match.act(match.state.to_act, ds.legal_actions(match.state)[-1])
    assert ds.Match.from_rows(rows + later.rows(since=40)) == later


def test_a_stored_move_that_followed_a_correction_can_be_undone():
    match = loaded("match-after-a-correction.json")
    assert match.undo(1).view(1).phase == "act"


def test_an_update_keeps_its_keys():
    (stored,) = map(json.loads, lines_of("update.json"))
    jsonschema.validate(stored, ds.json_schema())
    rows = lines_of("rows.jsonl")[:11]
    update = ds.Match.from_rows(rows, plugins=PLUGINS).update(2, since=6)
    assert stored.keys() <= update.keys()
    assert holds(update["view"], stored["view"])
