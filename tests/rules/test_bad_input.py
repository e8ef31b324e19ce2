import copy
import enum
import pickle

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import actions, errors, events
from dwarven_smithy.testing import arrange
from support import CARDS, RULES

STATE = arrange(RULES, hand="iron", workshop="raw ruby")


def parse(text):
    return ds.parse_action(text, RULES)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: ds.new_game(5), "2, 3 or 4 players, not 5; the nearest is 4"),
        (lambda: ds.new_game(["Ann"]), "the nearest is 2"),
        (lambda: ds.new_game("Ann"), "a count or a list of names"),
        (lambda: ds.new_game(True), "a count or a list of names"),
        (lambda: ds.new_game(2.0), "a count or a list of names"),
        (lambda: ds.new_game(["Ann", " "]), "a player's name"),
        (lambda: ds.new_game(2, seed="7"), "seed must be a whole number"),
        (lambda: ds.new_game(2, seed=10**5000), "at most 1024 bits"),
        (lambda: ds.new_game(2, first_player=2), "a seat from 0 to 1"),
        (lambda: ds.new_game(2, rules="starter"), "rules must be a Rules"),
        (lambda: ds.new_game(2, rules=RULES, guild_deck=["ax"]), "did you mean 'axe'"),
        (lambda: ds.new_game(2, rules=RULES, guild_deck="axe"), "a list of card ids"),
        (lambda: ds.new_game(2, rules=RULES, guild_deck=["iron"]), "the resource deck"),
        (lambda: ds.new_game(2, rules=RULES, guild_deck=["ring"]), "not in the full variant"),
        (lambda: ds.new_game(2, rules=RULES, guild_deck=["axe"] * 5), "the deck has 4"),
        (lambda: ds.Rules(variant="startr"), "did you mean 'starter'"),
        (lambda: ds.Rules(last_round="equal"), "'equal-turns'"),
        (lambda: ds.Rules(hand_limt=5), "did you mean 'hand_limit'"),
        (lambda: ds.Rules(hand_limit=0), "the nearest is 1"),
        (lambda: ds.Rules(hand_limit=True), "a whole number"),
        (lambda: ds.Rules(min_players=5), "above max_players"),
        (lambda: ds.Rules(cards="cards.csv"), "load_cards"),
        (lambda: ds.Rules(plugins="open-market"), "must be a list"),
        (lambda: ds.Rules(plugins=["open-markt"]), "did you mean 'open-market'"),
        (lambda: RULES.replace(varant="full"), "did you mean 'variant'"),
        (lambda: RULES.cards["irn"], "did you mean 'iron'"),
        (lambda: parse("plai iron to market"), "did you mean 'play'"),
        (lambda: parse("play irn to market"), "did you mean 'iron'"),
        (lambda: parse("play iron to markt"), "did you mean 'market'"),
        (lambda: parse("play iron"), "stops too soon.*'play CARD to market\\|workshop'"),
        (lambda: parse("craft axe from hand with iron rubi"), "did you mean 'ruby'"),
        (lambda: parse("end turn"), "'turn' is too much"),
        (lambda: parse(""), "an action starts with play"),
        (lambda: parse(None), "a short text"),
        (lambda: ds.apply(STATE, "end"), "parse_action"),
        (lambda: ds.apply(STATE, None), "not an action"),
        (lambda: ds.apply(STATE, actions.End), "not an action"),
        (lambda: ds.apply(STATE, actions.Play("irn", "market")), "did you mean 'iron'"),
        (lambda: ds.apply(STATE, parse("move ruby to market")), "write 'raw ruby'"),
        (lambda: actions.Play("iron", "hand"), "'market' or 'workshop'"),
        (lambda: actions.Craft("axe", "hand", ["iron"]), "a tuple"),
        (lambda: ds.legal_actions(ds.view(STATE, 0)), "sample_state"),
        (lambda: ds.view(STATE, -1), "the seats are 0 to 1"),
        (lambda: ds.view(STATE, True), "no seat True"),
        (lambda: ds.sample_state(STATE), "expected a View"),
    ],
)
def test_bad_input_names_its_cause_and_the_error_survives_pickling(mistake, message):
    with pytest.raises(ds.SmithyError, match=message) as caught:
        mistake()
    error, again = caught.value, pickle.loads(pickle.dumps(caught.value))
    assert (type(again), str(again), again.code) == (type(error), str(error), error.code)
    assert again.facts == error.facts


def test_every_error_class_is_a_smithy_error():
    classes = [getattr(errors, name) for name in errors.__all__ if name.endswith("Error")]
    assert all(issubclass(cls, ds.SmithyError) for cls in classes)


def test_control_characters_in_bad_input_never_reach_a_message():
    for mistake in (lambda: parse("play \x1b[2J to market"), lambda: ds.Rules(variant="\x1b[2J")):
        with pytest.raises(ds.SmithyError) as caught:
            mistake()
        assert "\x1b" not in str(caught.value)


def test_notation_forgives_letter_case_spaces_and_the_order_of_a_payment():
    action = parse("  CRAFT Axe  from\tHand with ruby IRON iron\n")
    assert str(action) == "craft axe from hand with iron iron ruby"


def test_states_and_views_are_frozen_and_have_no_constructor():
    for record in (STATE, STATE.players[0], ds.view(STATE, 0), ds.view(STATE, 0).players[0], RULES):
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            record.coins = 99
    for cls in (ds.State, ds.View):
        with pytest.raises(TypeError, match="no public constructor"):
            cls()
    with pytest.raises(TypeError):
        RULES.cards["iron"] = None
    with pytest.raises(TypeError):
        events.Kept(0, "anvil")
    assert copy.deepcopy(STATE) is STATE
    assert len(repr(STATE)) < 80


def test_rules_compare_hash_and_pickle_by_value():
    rules = ds.Rules(cards=CARDS, plugins=["open-market"], hand_limit=5)
    same = RULES.replace(plugins=["open-market"]).replace(hand_limit=5)
    assert rules == same == pickle.loads(pickle.dumps(rules)) == rules.replace(cards=rules.cards)
    assert hash(rules) == hash(same)
    assert len({rules, RULES, rules.replace(hand_limit=6), rules.replace(cards=None)}) == 4


def test_an_error_about_something_that_does_not_pickle_still_pickles():
    with pytest.raises(ds.SmithyError) as caught:
        ds.view(STATE, lambda: 0)
    assert "lambda" in pickle.loads(pickle.dumps(caught.value)).seat


def test_enums_and_numpy_integers_are_taken_for_their_values():
    numpy = pytest.importorskip("numpy")
    Word = enum.Enum("Word", {"VARIANT": "starter", "NAME": "Ann"}, type=str)
    one = numpy.int64(1)
    rules = ds.Rules(variant=Word.VARIANT, tool_limit=one)
    deck = numpy.array(["iron", "iron"])
    match = ds.Match([Word.NAME, "Bo"], seed=one, rules=rules, first_player=one, resource_deck=deck)
    match = match.act(one, match.view(one).actions[0], one - 1)
    assert match.state.players[0].name == "Ann"
    assert ds.Match.from_record(match.record()) == ds.loads(ds.dumps(match)) == match
    for mistake in (lambda: ds.new_game(deck), lambda: ds.new_game(2, seed=numpy.array([1, 2]))):
        with pytest.raises(ds.RulesError):
            mistake()


def test_generated_text_follows_a_changed_ability():
    miner = attrs.evolve(RULES.cards["miner"], ability="limit hand 5")
    rules = RULES.replace(cards={**RULES.cards, "miner": miner})
    assert rules.cards["miner"].text == "Your hand limit is 5 higher."
