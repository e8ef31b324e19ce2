"""Counters follow one copy of an active card, and a card can grant another's abilities."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy.plugin import APPRENTICES, HAND, MARKET, Counters, Grant, Position, Trigger
from dwarven_smithy.testing import arrange, play
from plugins.kit import apprentice, coins, going, rules


def charged(work, *effects, **position):
    house = apprentice(Counters("charges", 3), *effects, actions=[going(work)])
    return arrange(rules(house), **{"apprentices": "2 helper"} | position)


def counts(state):
    return [(c.seat, c.copy, c.count) for c in ds.view(state, None).counters]


def test_counters_follow_their_copy_to_another_seat():
    def work(game):
        first, _ = game.copies(0)
        game.add_counters("charges", 4, first)
        game.move(first, APPRENTICES, APPRENTICES, 0, to_seat=1)

    state = play(charged(work), "go")
    assert counts(state) == [(0, 0, 3), (1, 0, 7)]
    assert ds.loads(ds.dumps(state), rules=state.rules) == state


def test_counters_are_lost_on_leaving_play():
    def work(game):
        game.move("helper", APPRENTICES, HAND, 0)
        game.move("helper", HAND, APPRENTICES, 0)

    state = charged(work, apprentices="helper", counters={"helper": {"charges": 1}})
    assert (counts(state), counts(play(state, "go"))) == ([(0, 0, 1)], [(0, 0, 3)])


def test_by_its_id_the_most_spent_copy_leaves():
    def work(game):
        game.add_counters("charges", -2, game.copies(0)[1])
        game.discard("helper", APPRENTICES, 0)

    assert counts(play(charged(work), "go")) == [(0, 0, 3)]


def test_a_queued_trigger_keeps_its_copy_when_an_earlier_one_leaves():
    def cash_in(game, seat, event):
        game.gain(seat, game.counters("charges"))
        game.discard(game.this_copy, APPRENTICES, seat)

    def work(game):
        game.add_counters("charges", 7, game.copies(0)[1])

    state = charged(work, Trigger(ev.Sold, cash_in), market="iron", coins=0)
    state = play(state, "go", "sell iron")
    assert (coins(state)[0], counts(state)) == (1 + 3 + 10, [])


@pytest.mark.parametrize(
    ("name", "message"),
    [("charges", "has 3 house:charges, so not -4"), ("charge", "did you mean 'house:charges'")],
)
def test_counters_that_are_not_there_cannot_be_taken(name, message):
    with pytest.raises(ds.PluginError, match=message):
        play(charged(lambda game: game.add_counters(name, -4, game.copies(0)[0])), "go")


def test_arrange_refuses_counters_on_a_card_that_is_not_active():
    with pytest.raises(ds.SmithyError, match="no active anvil"):
        charged(print, counters={"anvil": {"charges": 1}})


def test_a_grant_follows_the_position():
    house = apprentice(Grant(lambda position, seat: ["porter"] * (position.coins(seat) > 15)))
    state = arrange(rules(house), apprentices="helper", market="ruby")
    limits = [Position(s).limit(MARKET, 0) for s in (state, play(state, "sell ruby"))]
    assert limits[1] == limits[0] + 1


def test_a_rivals_grant_follows_the_position():
    house = apprentice(Grant(lambda position, seat: ["porter"] * (position.coins(0) > 15)))
    state = arrange(rules(house), market="ruby", others={1: {"apprentices": "helper"}})
    limits = [Position(s).limit(MARKET, 1) for s in (state, play(state, "sell ruby"))]
    assert limits[1] == limits[0] + 1


def test_a_grant_costs_nothing_until_its_card_is_active(monkeypatch):
    state = arrange(rules(apprentice(Grant(lambda position, seat: ["porter"]))), market="ruby")
    lookups = []
    monkeypatch.setattr(WorkingCopy, "find_seat_rules", lookups.append)
    play(state, "sell ruby", "end")
    assert lookups == []


def test_a_grant_of_no_card_is_named():
    with pytest.raises(ds.PluginError, match="has a Grant that gives no list of ids"):
        arrange(rules(apprentice(Grant(lambda position, seat: "porter"))), apprentices="helper")
