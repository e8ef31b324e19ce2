"""Changing what a seat cannot see changes no byte of what it is sent."""

import json
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import GUILD_DECK, RESOURCE_DECK, Position
from dwarven_smithy.testing import arrange, next_turn, play
from support import RULES, random_game, rule_sets, seeded


def twin(state, viewer, chance, keep=None):
    """The same table with other hidden cards, made by editing the save and not by sampling.

    The card `keep` stays where it is, so that an action that names it stays legal.
    """
    save, view = json.loads(ds.dumps(state)), ds.view(state, viewer)
    table, slots = save["state"], []
    table["chance"] = f"{chance.getrandbits(128):032x}"
    table["glimpses"] = [g for g in table["glimpses"] if g["viewer"] == viewer]
    for deck in ("guild_deck", "resource_deck"):
        slots += [(table[deck], n) for n in range(len(getattr(view, deck).cards), len(table[deck]))]
    for seat, player in enumerate(table["players"]):
        if seat != viewer:
            known = view.players[seat].hand
            slots += [(player["hand"], n) for n, c in enumerate(player["hand"]) if c not in known]
            stacks = player["crafts"] + ([] if state.is_over else player["kings_items"])
            slots += [(stack, "card") for stack in stacks if stack["could_be"]]
    for record in table["pending"]:
        if record["type"] == "grand-bazaar:envelope" and record["seat"] != viewer:
            record["coins"] = 0

    def fits(slot, card):
        holder, key = slot
        if key == "card":
            return card in holder["could_be"]
        return state.rules._book.deck_of[card] == state.rules._book.deck_of[holder[key]]

    for one in slots:
        other = chance.choice(slots)
        a, b = one[0][one[1]], other[0][other[1]]
        if keep not in (a, b) and fits(one, b) and fits(other, a):
            one[0][one[1]], other[0][other[1]] = b, a
    return ds.loads(json.dumps(save | {"checksum": None}), rules=state.rules)


def decks(state):
    return [Position(state).cards(deck) for deck in (GUILD_DECK, RESOURCE_DECK)]


def every_form(thing):
    return ds.dumps(thing), repr(thing), pickle.dumps(thing)


def told(state, action, viewer):
    seen = [event.for_seat(viewer) for event in ds.step(state, action)[1]]
    return [event for event in seen if event is not None]


def shows_a_secret(event):
    names_cards = isinstance(event, events.Drew | events.CardMoved) and event.card
    is_look = isinstance(event, events.Revealed) and event.cards
    is_opening = isinstance(event, events.GameEnded) or type(event).__name__ == "BidOpened"
    return names_cards or is_look or is_opening


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
@settings(seeded, max_examples=2)
@given(seed=st.integers(1, 2**32))
def test_hidden_cards_change_nothing_that_a_seat_is_sent(rules, seed):
    chance, changed, steps, refused = random.Random(seed), 0, 0, None
    for state, action in random_game(rules, 2 + seed % 3, seed):
        viewer = chance.choice([None, state.to_act, *range(len(state.players))])
        named = getattr(action, "card", None)
        state, other = ds.loads(ds.dumps(state), rules=rules), twin(state, viewer, chance, named)
        steps, changed = steps + 1, changed + (decks(other) != decks(state))
        assert every_form(ds.view(state, viewer)) == every_form(ds.view(other, viewer))
        if viewer == state.to_act and refused:
            assert str(ds.why_not(state, refused)) == str(ds.why_not(other, refused))
        if action and not any(map(shows_a_secret, seen := told(state, action, viewer))):
            assert list(map(every_form, seen)) == list(map(every_form, told(other, action, viewer)))
        refused = action if chance.random() < 0.2 else refused
    assert changed > steps * 0.9


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
@settings(seeded, max_examples=2)
@given(seed=st.integers(1, 2**32))
def test_samples_keep_the_view_and_are_whole_games(rules, seed):
    chance = random.Random(seed)
    for state, _ in random_game(rules, 2 + seed % 3, seed):
        viewer = chance.choice([None, *range(len(state.players))])
        view = ds.view(state, viewer)
        sample = ds.sample_state(view, chance.getrandbits(32))
        assert ds.view(sample, viewer) == view
        assert ds.loads(ds.dumps(sample), rules=rules) == sample


def test_no_seed_is_in_a_view_or_in_a_repr():
    seed = 0xC0FFEE123456789
    match = ds.Match(2, seed=seed)
    text = str(every_form(match.view(0))) + str(match.view(0)) + repr(match) + repr(match.state)
    for secret in (str(seed), f"{seed:x}", match.state._board.chance):
        assert secret not in text


def test_other_hands_show_as_a_count_for_each_deck_and_only_the_seat_to_act_has_actions():
    state = arrange(RULES, hand="axe, 2 iron")
    for viewer in (1, None):
        view = ds.view(state, viewer)
        assert (view.players[0].hand, view.actions) == ((), ())
        assert view.players[0].hand_counts == {"guild": 1, "resource": 2}
    assert ds.view(state, 0).actions == ds.legal_actions(state)


def test_a_kings_item_from_the_hand_is_secret_until_the_end_but_its_payment_is_not():
    state = arrange(RULES, hand="crown", workshop="gold, ruby")
    craft = ds.parse_action("craft crown from hand with gold ruby", RULES)
    assert told(state, craft, 1) == [
        events.Crafted(seat=0, card=None, paid=("gold", "ruby"), face_down=True, source="hand")
    ]
    assert told(state, craft, 0)[0].card == "crown"
    state = next_turn(play(state, craft))
    hidden = ds.Stack(card=None, paid=("gold", "ruby"), could_be=("crown", "orb"))
    assert ds.view(state, 1).players[0].kings_items == (hidden,)
    assert ds.Match(state).resign(0).view(1).players[0].kings_items[0].card == "crown"


def test_a_kings_item_that_lay_face_up_stays_known():
    state = arrange(RULES, market="crown", workshop="gold, ruby")
    state = next_turn(play(state, "craft crown from market with gold ruby"))
    assert ds.view(state, None).players[0].kings_items[0].card == "crown"
