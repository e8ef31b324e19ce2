import json
import random
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from dwarven_smithy import actions
from support import CARDS, RULES, random_game, random_match, rule_sets, seeded


def everything_in(game, chance):
    for state, action in game:
        viewer = chance.choice([None, *range(len(state.players))])
        yield from (state, ds.view(state, viewer))
        if action:
            happened = ds.step(state, action)[1]
            yield from filter(None, (action, *happened, *(e.for_seat(viewer) for e in happened)))


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
@settings(seeded, max_examples=1)
@given(seed=st.integers(1, 2**32))
def test_everything_comes_back_equal_at_every_step_and_gives_the_same_text(rules, seed):
    for thing in everything_in(random_game(rules, 2 + seed % 3, seed), random.Random(seed)):
        text = ds.dumps(thing)
        loaded = ds.loads(text, plugins=rules.plugins)
        assert (loaded, type(loaded), ds.dumps(loaded)) == (thing, type(thing), text)


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
def test_saving_and_loading_at_every_step_equals_unbroken_play(rules):
    loaded = None
    for state, action in random_game(rules, 3, 5):
        loaded = ds.loads(ds.dumps(loaded or state), expect=ds.State, rules=rules)
        assert (loaded, ds.legal_actions(loaded)) == (state, ds.legal_actions(state))
        loaded = action and ds.apply(loaded, action)


def test_a_save_opens_in_another_process_without_the_card_file(tmp_path):
    ds.save_cards(CARDS, tmp_path / "cards.csv")
    match = random_match(ds.Rules(cards=ds.load_cards(tmp_path / "cards.csv")), 2, 1, moves=50)
    (tmp_path / "cards.csv").unlink()
    code = "import sys, dwarven_smithy as ds; print(ds.dumps(ds.loads(sys.stdin.read())), end='')"
    text = ds.dumps(match)
    assert subprocess.check_output([sys.executable, "-c", code], input=text, text=True) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_save_opens_as_editors_and_databases_keep_it(encoding):
    state = ds.new_game(["Žofie", "鉄"], seed=1)
    text = json.dumps(json.loads(ds.dumps(state)), indent=2, sort_keys=True, ensure_ascii=False)
    assert ds.loads(text.replace("\n", "\r\n").encode(encoding), rules=state.rules) == state


def test_expect_refuses_any_other_type_before_its_plugins_are_looked_for():
    text = ds.dumps(ds.new_game(2, rules=ds.Rules(plugins=["open-market"])))
    with pytest.raises(ds.SaveError, match="expected 'action', not 'state'") as caught:
        ds.loads(text.replace("open-market", "unheard-of"), expect=ds.Action)
    assert caught.value.code == "unexpected-type"
    with pytest.raises(ds.SaveError, match="expected Play, not End"):
        ds.loads(ds.dumps(actions.End()), expect=actions.Play)


def test_a_save_of_other_rules_is_refused_with_the_difference():
    text = ds.dumps(ds.new_game(2, rules=RULES))
    with pytest.raises(ds.SaveError, match="its hand_limit is 6, not 7"):
        ds.loads(text, rules=RULES.replace(hand_limit=7))
    with pytest.raises(ds.SaveError, match=r"the card .* differs"):
        ds.loads(text, rules=ds.Rules())


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets()[::2], ids=repr)
def test_real_views_actions_and_events_fit_the_schema(rules):
    schemas = [ds.json_schema(), ds.json_schema(rules)]
    validators = [jsonschema.Draft202012Validator(schema) for schema in schemas]
    examples = {}
    for thing in everything_in(random_game(rules, 3, 2), random.Random(0)):
        if isinstance(thing, ds.View):
            examples[tuple(shown.name for shown in thing.pending)] = thing
        elif not isinstance(thing, ds.State):
            examples[type(thing), "None" in repr(thing)] = thing
    assert len(examples) > 30
    for validator in validators:
        validator.check_schema(validator.schema)
        for thing in examples.values():
            validator.validate(json.loads(ds.dumps(thing)))
        for wrong in ({"type": "draw", "deck": "hand"}, {"type": "end", "x": 1}, {"type": "fly"}):
            assert not validator.is_valid({"format": 1, "type": "action", "action": wrong})


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs" / "_static" / "schema.json"
    assert json.loads(published.read_text()) == ds.json_schema()
