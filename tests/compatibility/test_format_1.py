"""Files as format 1 stored them. Every later release must open them whole; never rewrite them."""

import json
from pathlib import Path

import pytest

import dwarven_smithy as ds
from support import CARDS

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_1"


def text_of(name):
    return (FOLDER / name).read_text("utf-8")


def holds(now, stored):
    """Whether all that was stored is still there. A later format may add to it."""
    if isinstance(stored, dict):
        return all(key in ("format", "checksum") or holds(now[key], stored[key]) for key in stored)
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return (now, type(now)) == (stored, type(stored))


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json*")), ids=lambda path: path.name)
def test_a_stored_file_opens_whole(path):
    for line in text_of(path.name).splitlines():
        assert holds(json.loads(ds.dumps(ds.loads(line))), json.loads(line))


@pytest.mark.parametrize("name", ["state.json", "state-in-an-auction.json", "state-own-cards.json"])
def test_a_stored_game_goes_on_to_its_end(name):
    state = ds.loads(text_of(name), expect=ds.State)
    assert not state.is_over
    while not state.is_over:
        state = ds.apply(state, ds.legal_actions(state)[-1])
    assert ds.result(state).winners


def test_the_stored_match_record_state_and_view_are_one_game():
    match = ds.Match.load(FOLDER / "match.json")
    assert match.state.rules == ds.Rules.edition(1)
    assert (
        ds.Match.load(FOLDER / "match.txt").state == match.state == ds.loads(text_of("state.json"))
    )
    assert match.view(match.state.to_act) == ds.loads(text_of("view.json"))
    assert match.state_at(0) == ds.new_game(["Žofie", "Bo", "鉄"], seed=1, rules=match.state.rules)


@pytest.mark.parametrize("name", ["cards.csv", "cards.tsv", "cards.xlsx"])
def test_a_stored_card_table_opens(name):
    assert ds.load_cards(FOLDER / name) == CARDS
