"""A seat that has left does nothing more, whoever wrote its cards."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import PRICE, Modifier, Team, Trigger
from dwarven_smithy.testing import arrange, play
from plugins.kit import apprentice, coins, legal, plugin, rules
from support import rules_with


def without(seat, state):
    return ds.Match(state).leave(seat).state


@pytest.mark.parametrize(
    "ability",
    ["toll 2", "levy 3", "Metals cost your rivals 2 more.", "When a rival buys a card, gain 1."],
)
def test_its_cards_neither_pay_nor_charge(ability):
    others = {2: {"apprentices": "pupil"}}
    state = arrange(rules_with(ability), players=3, warehouse="gold", others=others)
    assert coins(play(state, "buy gold to market")) != [10, 15, 15]
    assert coins(play(without(2, state), "buy gold to market")) == [10, 15, 15]


def test_a_plugins_cards_follow():
    house = apprentice(
        Modifier(PRICE, add=4, whose="others"),
        Trigger(events.Bought, lambda game, owner, event: game.gain(owner, 1), whose="any"),
    )
    state = arrange(
        rules(house), players=3, warehouse="iron", others={1: {"apprentices": "helper"}}
    )
    assert coins(play(without(1, state), "buy iron to market")) == [12, 15, 15]


def test_nothing_is_taken_or_bought_from_it():
    taking = rules_with("As an action, take 2 coins from each rival.", plugins=["open-market"])
    state = without(
        1, arrange(taking, players=3, apprentices="pupil", others={1: {"market": "gold"}})
    )
    assert coins(play(state, "use pupil")) == [17, 15, 13]
    assert not [text for text in legal(state) if text.startswith("buy")]


def test_a_stall_counts_the_turns_of_those_who_play():
    state = without(1, arrange(rules(draw_limit=0, stall_rounds=2), players=3))
    assert [ds.view(play(state, *["end"] * n), 0).turns_left is None for n in (3, 4)] == [
        True,
        False,
    ]


def test_a_team_resigns_together():
    teams = plugin(player_counts=[4], teams=[Team("east", (0, 1)), Team("west", (2, 3))])
    match = ds.Match(arrange(rules(teams), players=4, others={1: {"coins": 99}}))
    assert ds.result(match.resign(0).state).winners == (2, 3)


def test_a_record_of_format_1_keeps_the_old_ruling_also_when_it_is_saved_again():
    text = (
        "format: 1\nplayers: 3\nseed: 2\nstall-rounds: 1\ndraw-limit: 0\n2: (leave)\n0: end\n1: end"
    )
    old = ds.Match.from_record(text)
    new = ds.Match.from_record(text.replace("format: 1", "format: 2\nedition: 1"))
    assert (old.view(0).turns_left is None, new.view(0).turns_left is None) == (True, False)
    for again in (ds.loads(ds.dumps(old)), ds.Match.from_rows(old.rows())):
        assert ds.Match.from_record(again.record()).state == again.state == old.state
