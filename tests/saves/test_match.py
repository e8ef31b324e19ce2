import json
import pickle

import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.actions import Sell
from dwarven_smithy.plugin import Phase
from dwarven_smithy.testing import arrange
from saves.kit import acted, plugin, selling_rule
from support import RULES, random_match, rule_sets, rules_with


@pytest.fixture
def match():
    return ds.Match(arrange(RULES, hand="iron, ruby", market="gold", guild_deck="orb"))


def test_a_match_deals_as_new_game_does():
    setup = dict(seed=3, rules=RULES, first_player=1, guild_deck=["axe"])
    assert ds.Match(["Ann", "Bo"], **setup).state == ds.new_game(["Ann", "Bo"], **setup)


def test_acting_returns_a_new_match_and_leaves_the_old_one(match):
    later = acted(match, "sell gold")
    assert (match.revision, later.revision) == (0, 1)
    assert (match.state.players[0].coins, later.state.players[0].coins) == (15, 18)


def test_a_wrong_seat_and_an_old_revision_have_errors_of_their_own(match):
    end = ds.parse_action("end")
    with pytest.raises(ds.WrongSeatError) as wrong:
        match.act(1, end)
    with pytest.raises(ds.StaleRevisionError) as stale:
        acted(match, "sell gold").act(0, end, revision=0)
    assert (wrong.value.facts, stale.value.facts) == (
        {"seat": 1, "to_act": 0},
        {"revision": 0, "current": 1},
    )
    with pytest.raises(ds.SmithyError, match="no seat 2"):
        match.act(2, end)


def test_undo_takes_back_actions_one_by_one_while_revisions_rise(match):
    played = acted(match, "sell gold", "play iron to market")
    once = played.undo(0)
    again = acted(once, "play ruby to market").undo(0).undo(0)
    assert (once.state, once.revision) == (played.state_at(1), 3)
    assert (again.state, again.revision) == (match.state, 6)
    assert again.log(1, since=5) == (events.Undone(seat=0, revision=1),)
    with pytest.raises(ds.UndoError, match="nothing to undo"):
        again.undo(0)
    with pytest.raises(ds.StaleRevisionError):
        played.undo(0, revision=1)


def test_undo_stops_at_a_draw_and_at_a_private_look(match):
    assert acted(match, "end").can_undo(0)
    surveyor = ds.Match(arrange(rules_with("survey 1"), apprentices="pupil"))
    for wiser in (acted(match, "end", "draw guild"), acted(surveyor, "end")):
        with pytest.raises(ds.UndoError) as caught:
            wiser.undo(0)
        assert caught.value.code == "learned-something"


def test_undo_stops_where_another_seat_decided():
    state = arrange(
        rules_with("first-refusal"), market="gold", others={1: {"apprentices": "pupil"}}
    )
    sold = acted(ds.Match(state), "sell gold")
    assert sold.can_undo(0)
    with pytest.raises(ds.UndoError) as caught:
        acted(sold, "decline").undo(0)
    assert caught.value.code == "another-seat-decided"


def test_undo_stops_where_another_seat_showed_a_card_and_took_it_back():
    match = acted(ds.Match(2, seed=1), "end")
    match = match.act(1, match.view(1).actions[0]).undo(1)
    with pytest.raises(ds.UndoError, match="seat 1 has decided"):
        match.undo(0)


def test_resigning_ends_the_match_and_that_seat_cannot_win(match):
    over = acted(match, "sell gold").resign(0)
    result = ds.result(over.state)
    assert (result.scores, result.winners, result.reason) == ((18, 15), (1,), "resigned")
    assert ds.result(match.resign(1).state).winners == (0,), "a seat may resign out of turn"
    for move in (lambda: over.resign(1), lambda: over.undo(0), lambda: over.act(0, Sell("gold"))):
        with pytest.raises(ds.SmithyError, match="the game is over"):
            move()
    assert ds.loads(ds.dumps(over)) == ds.Match.from_record(over.record()) == over


def test_each_seat_has_its_own_log(match):
    match = acted(match, "sell gold", "end", "draw guild")
    assert (
        match.log(0, since=2) == match.events(2) == (events.Drew(seat=0, deck="guild", card="orb"),)
    )
    assert (
        match.log(1, since=2)
        == match.log(None, 2)
        == (events.Drew(seat=0, deck="guild", card=None),)
    )
    assert match.log(1, until=1) == (events.Sold(seat=0, card="gold", coins=3),)
    with pytest.raises(ds.SmithyError, match="no revision 4"):
        match.log(0, since=4)


@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
@pytest.mark.slow
def test_a_whole_match_is_saved_recorded_and_pickled_with_every_earlier_state(rules):
    match = random_match(rules, 3, 1, undos=0.15)
    states = [match.state_at(n) for n in range(match.revision + 1)]
    assert (states[0], states[-1]) == (ds.new_game(3, seed=1, rules=rules), match.state)
    for copy in (
        ds.loads(ds.dumps(match), expect=ds.Match, plugins=rules.plugins),
        ds.Match.from_record(match.record(), plugins=rules.plugins),
        pickle.loads(pickle.dumps(match)),
    ):
        assert (copy, hash(copy), ds.dumps(copy)) == (match, hash(match), ds.dumps(match))
        assert [copy.state_at(n) for n in range(match.revision + 1)] == states


def test_a_loaded_match_can_be_undone(match):
    loaded = ds.loads(ds.dumps(acted(match, "sell gold")))
    assert acted(loaded, "play iron to market").undo(0).undo(0).state == match.state


def test_a_match_opens_and_goes_on_after_a_rule_is_corrected():
    state = arrange(RULES.replace(plugins=[selling_rule(9)]), market="gold, ruby")
    text = ds.dumps(acted(ds.Match(state), "sell gold"))
    match = acted(ds.loads(text, plugins=[selling_rule(1)]), "sell ruby")
    assert match.state.players[0].coins == 15 + (3 + 9) + (4 + 1)
    assert events.CoinsChanged(seat=0, coins=9) in match.log(0)
    assert match.undo(0).state.players[0].coins == 15 + 3 + 9

    match = ds.loads(ds.dumps(match), plugins=[selling_rule(1)])
    assert not match.can_undo(0)
    for needs_the_past in (lambda: match.state_at(1), lambda: match.undo(0), match.record):
        with pytest.raises(ds.SmithyError) as caught:
            needs_the_past()
        assert caught.value.code == "history-changed"


def test_a_very_long_match_needs_no_recursion():
    match = ds.Match(arrange(RULES, market="gold"))
    for _ in range(2_000):
        match = match.act(0, Sell("gold")).undo(0)
    assert pickle.loads(pickle.dumps(match)) == match
    assert match.state_at(2_001).players[0].coins == 18


def wage(coins):
    return plugin(phases=[Phase("pay", lambda game, seat: game.gain(seat, coins), after="act")])


@pytest.mark.parametrize(
    "stored",
    [
        lambda match: ds.loads(ds.dumps(match), rules=match.state.rules),
        lambda match: ds.Match.from_rows(match.rows(), rules=match.state.rules),
    ],
    ids=["save", "rows"],
)
def test_moves_that_follow_a_correction_can_be_undone_after_each_save(stored):
    state = arrange(
        RULES.replace(plugins=[wage(1)], draw_limit=1), others={1: {"market": "gold, ruby"}}
    )
    text = ds.dumps(acted(ds.Match(state), "end", "draw guild"))
    assert "undo_floor" not in text
    corrected = ds.loads(text, plugins=[wage(2)])
    match = stored(acted(stored(acted(corrected, "sell gold")), "sell ruby"))
    assert stored(stored(match.undo(1)).undo(1)).state == corrected.state
    with pytest.raises(ds.SmithyError, match="cannot be reached"):
        match.record()


def test_a_view_gives_clients_the_text_that_abilities_write():
    view = ds.Match(2, rules=rules_with("limit hand 1")).view(0)
    save = json.loads(ds.dumps(view))
    pupil = next(card for card in save["rules"]["cards"] if card["id"] == "pupil")
    assert pupil["generated_text"] == view.rules.cards["pupil"].text != ""
    pupil["generated_text"] = "As an older release worded it."
    save["checksum"] = None
    assert ds.loads(json.dumps(save), rules=view.rules) == view
