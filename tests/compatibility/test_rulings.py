"""Games of release 3 whose sentences are now refused, or read or played otherwise.

Release 3 wrote these files, and they are never rewritten. The records have the comments that
`test_recorded_games` explains, and the save and the rows stop at a question of `offers.txt`.
"""

import pickle
from pathlib import Path

import pytest

import dwarven_smithy as ds
from compatibility.test_recorded_games import annotated

FOLDER = Path(__file__).parents[1] / "fixtures" / "format_2_sentences"


def moves_of(record):
    return record.partition("\n\n")[2].splitlines()


@pytest.mark.parametrize("name", ["wording.txt", "offers.txt", "counting.txt"])
def test_a_record_plays_to_its_end_as_it_did_also_once_it_is_saved_again(name):
    match, stored = ds.Match.load(FOLDER / name), (FOLDER / name).read_text("utf-8")
    assert moves_of(annotated(match)) == moves_of(stored)
    for again in (ds.loads(ds.dumps(match)), ds.Match.from_rows(match.rows())):
        assert moves_of(annotated(ds.Match.from_record(again.record()))) == moves_of(stored)


@pytest.mark.parametrize("name", ["offers.json", "offers.jsonl"])
def test_a_game_goes_on_from_a_question_by_its_own_rulings(name):
    whole, match = ds.Match.load(FOLDER / "offers.txt"), ds.Match.load(FOLDER / name)
    stopped, rules = match.revision, whole.state.rules
    assert match.view(None).pending[0].name == "choosing"
    for line in moves_of(whole.record())[stopped:]:
        seat, _, move = line.partition(": ")
        match = match.act(int(seat), ds.parse_action(move, rules))
    assert match.state == whole.state
    old_rows = (FOLDER / "offers.jsonl").read_text("utf-8").splitlines()
    if name.endswith("jsonl"):
        appended = ds.Match.from_rows([*old_rows, *match.rows(stopped)])
        assert (appended, appended.state.rules.rulings) == (whole, 2)


def test_a_card_says_what_it_did():
    cards = ds.Match.load(FOLDER / "wording.txt").state.rules.cards
    assert [cards[f"pupil-{n}"].text for n in range(4)] == [
        "When you sell a card, each rival loses 2 coins, you draw 1 resource and each rival loses "
        "1 coin.",
        "Up to 2 times, as your turn begins, you may gain 1 coin.",
        "As an action, gain 2 coins and lose 1 coin.",
        "When you play a gem, gain 1 coin. As an action, draw 1 resource.",
    ]


def test_a_new_game_has_the_new_rulings_whatever_rules_it_is_dealt_with():
    rules = ds.Match.load(FOLDER / "counting.txt").state.rules
    assert (rules.rulings, pickle.loads(pickle.dumps(rules)).rulings) == (2, 2)
    dealt = (ds.new_game(2, rules=rules), ds.Match(2, rules=rules).state)
    assert [state.rules.rulings for state in dealt] == [3, 3]
    assert ds.Rules.edition(1).rulings == 3


def test_todays_rules_of_the_same_sheet_open_the_game_and_leave_it_its_meaning():
    typed = "when you sell a gem, each rival loses 2 coins and draws 1 resource"
    pupil = ds.Card(id="pupil", kind="apprentice", recipe="iron", ability=typed)
    rules = ds.Rules(cards=[*ds.Rules().cards.values(), pupil])
    record = ds.Match(2, seed=0, rules=rules).record().replace("format: 3", "format: 2")
    kept = ds.Match.from_record(record, rules=rules).state.rules
    assert (kept.rulings, kept.cards["pupil"].text.endswith("you draw 1 resource.")) == (2, True)
