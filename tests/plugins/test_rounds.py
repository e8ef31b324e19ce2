"""Rounds, under extra turns, reversed order and departures."""

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import Position
from dwarven_smithy.testing import next_turn, play
from plugins.kit import going, legal, plugin, rules


def rounds(state, turns):
    """The seat and round of each turn, checked against the rounds that were announced."""
    found, announced = [], Position(state).round
    for _ in range(turns):
        found.append((state.to_act, Position(state).round))
        assert announced == ds.view(state, None).round == found[-1][1]
        state, told = ds.step(state, ds.parse_action("end"))
        announced += sum(isinstance(event, events.RoundBegan) for event in told)
    return found


def passing(*plugins, **deal):
    return ds.new_game(3, seed=1, rules=rules(*plugins, draw_limit=0), **deal)


def test_a_round_begins_with_the_first_player():
    assert rounds(passing(first_player=1), 4) == [(1, 1), (2, 1), (0, 1), (1, 2)]


def test_an_extra_turn_begins_none():
    state = play(passing(plugin(actions=[going(lambda game: game.extra_turn(0))])), "go")
    assert rounds(state, 5) == [(0, 1), (0, 1), (1, 1), (2, 1), (0, 2)]


def test_the_order_may_run_backwards():
    backwards = plugin(next_seat=lambda position, seat: (seat - 2) % 3)
    assert rounds(passing(backwards), 4) == [(0, 1), (2, 1), (1, 1), (0, 2)]


def test_the_next_seat_begins_them_once_the_first_player_has_left():
    state = ds.Match(next_turn(passing(), 1)).leave(0).state
    assert rounds(state, 5) == [(1, 1), (2, 1), (1, 2), (2, 2), (1, 3)]


def test_once_a_round_holds_through_an_extra_turn_and_a_save():
    house = plugin(actions=[going(lambda game: game.extra_turn(0), once_per_round=True)])
    extra = next_turn(play(passing(house), "go"))
    extra = ds.loads(ds.dumps(extra), rules=extra.rules)
    assert (extra.to_act, "go" in legal(extra)) == (0, False)
    assert "go" in legal(next_turn(extra))
