"""Every action that any rule can list survives notation, JSON and a record."""

import json
from typing import Annotated, Literal

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwarven_smithy as ds
from dwarven_smithy import plugin as p
from dwarven_smithy.actions import Craft
from saves.kit import plugin
from support import CARDS, RULES, random_game, rule_sets, seeded

HUGE = 10**30
LAMP = ds.Card(id="lamp", kind="metal")
IDS = st.sampled_from([*CARDS, "house:lamp"])
PIECES = st.sampled_from(["iron", "raw iron", "axe", "raw house:lamp"]).map(ds.Piece)
FIELDS = [
    (bool, st.booleans()),
    (p.Seat, st.integers(0, 1)),
    (p.CardId, IDS),
    (ds.Piece, PIECES),
    (Annotated[int, p.Between(-5, 5)], st.integers(-5, 5)),
    (Annotated[int, p.Between(HUGE, HUGE + 1)], st.integers(HUGE, HUGE + 1)),
    (Literal[-1, 0, 7], st.sampled_from([-1, 0, 7])),
    (Literal["raw", "lamp", "to", "yes", "ž"], st.sampled_from(["raw", "lamp", "to", "yes", "ž"])),
]
WITH_NONE = (Literal["none", "to"], st.sampled_from(["none", "to"]))


@st.composite
def actions(draw):
    """An action of a class of its own, with any fields and notation that a plugin may declare."""
    fields = []
    for hint, values in draw(st.lists(st.sampled_from(FIELDS), max_size=3)):
        fields.append(draw(st.sampled_from([(hint, values), (hint | None, values | st.none())])))
    if draw(st.booleans()):
        hint, values = draw(st.sampled_from([*FIELDS, WITH_NONE]))
        several = Annotated[tuple[hint, ...], p.UpTo(3)], st.lists(values, max_size=3).map(tuple)
        fields.insert(draw(st.integers(0, len(fields))), several)
    hints = {f"field{n}": hint for n, (hint, _) in enumerate(fields)}
    joints = st.sampled_from(["", "to ", "none ", "iron "])
    notation = " ".join(["do", *(f"{draw(joints)}{{{name}}}" for name in hints)])
    kind = attrs.frozen(type("Do", (p.Action,), {"__annotations__": hints, "notation": notation}))
    return kind(*(draw(values) for _, values in fields))


def offering(*listed):
    offers = [p.Offer(type(a), lambda *_, a=a: [a], lambda *_: None) for a in listed]
    return RULES.replace(plugins=[plugin(actions=offers, cards=[LAMP])])


def assert_survives(action, rules):
    text = ds.dumps(action)
    assert ds.parse_action(str(action), rules) == ds.loads(text, rules=rules) == action
    assert ds.read_action(json.loads(text)["action"], rules) == action


def assert_replays(action, rules):
    match = ds.Match(2, seed=1, rules=rules).act(0, action)
    assert ds.Match.from_record(match.record(), rules=rules) == match
    assert ds.loads(ds.dumps(match), rules=rules) == match


@pytest.mark.slow
@settings(seeded, max_examples=60)
@given(actions())
def test_any_action_that_a_plugin_can_declare_survives(action):
    rules = offering(action)
    assert_survives(action, rules)
    assert_replays(action, rules)


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets(), ids=repr)
def test_every_action_that_a_game_lists_survives(rules):
    listed = {a for state, _ in random_game(rules, 3, 4) for a in ds.legal_actions(state)}
    assert len(listed) > 100
    for action in listed:
        assert_survives(action, rules)


def test_a_craft_that_pays_nothing_survives():
    def free(position, seat):
        cards = position.cards(p.HAND, seat)
        return [Craft(card, "hand", ()) for card in cards if not position.is_resource(card)]

    def craft(game, seat, action):
        game.craft(seat, action.card, p.HAND)

    gift = plugin(replacements=[p.Replacement(Craft, craft, options=free)])
    rules = RULES.replace(plugins=[gift])
    action = next(a for a in ds.Match(2, seed=1, rules=rules).view(0).actions if type(a) is Craft)
    assert str(action).endswith("with none")
    assert_survives(action, rules)
    assert_replays(action, rules)


@attrs.frozen
class Rub(p.Action):
    notation = "rub {card}"
    card: p.CardId


@attrs.frozen
class RubLamp(p.Action):
    notation = "rub lamp"


def test_an_actions_own_word_comes_before_a_cards_short_name():
    rules = offering(Rub("house:lamp"), RubLamp())
    for action in (Rub("house:lamp"), RubLamp()):
        assert_survives(action, rules)


@attrs.frozen
class Heap(p.Action):
    notation = "heap {cards}"
    cards: Annotated[tuple[p.CardId, ...], p.UpTo(2_000)] = attrs.field(
        validator=attrs.validators.min_len(2)
    )


def test_a_long_action_survives_and_one_that_its_class_refuses_is_a_notation_error():
    rules = offering(Heap(("iron",) * 2_000))
    assert_replays(Heap(("iron",) * 2_000), rules)
    with pytest.raises(ds.NotationError, match="Heap refuses it"):
        ds.parse_action("heap iron", rules)
