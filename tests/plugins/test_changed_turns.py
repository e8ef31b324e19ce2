"""Plugins reorder, replace and nest phases, grant turns, and hasten or undo crafts."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Decline
from dwarven_smithy.plugin import (
    HAND,
    KINGS_ITEMS,
    WORKSHOP,
    Decision,
    Phase,
    Position,
    Trigger,
)
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import after, coins, finish, going, legal, plugin, rules


def phases_of_next_turn(*plugins):
    _, events = ds.step(arrange(rules(*plugins, draw_limit=0)), ds.parse_action("end"))
    return [e.phase for e in events if isinstance(e, ev.PhaseBegan) and e.seat == 1]


def idle(game, seat):
    pass


def test_phases_are_reordered_and_repeated():
    house = plugin(turn=lambda phases: ["complete", "refine", "refine", "act", "draw"])
    assert phases_of_next_turn(house) == ["complete", "refine", "refine", "act"]


def test_a_phase_follows_another_plugins():
    first = plugin("zed", phases=[Phase("dawn", idle, after="start")])
    second = plugin("abe", phases=[Phase("noon", idle, after="zed:dawn")], requires=("zed",))
    assert phases_of_next_turn(first, second)[:3] == ["zed:dawn", "abe:noon", "refine"]


@pytest.mark.parametrize("phase", ["complete", "act"])
def test_a_replaced_phase_can_still_do_its_base_work(phase):
    def taxed(game, seat):
        game.pay(seat, 1)
        game.run_phase(seat, phase)

    house = plugin(phases=[Phase(phase, taxed)])
    state = next_turn(arrange(rules(house), crafts="crown"))
    assert (coins(state), Position(state).cards(KINGS_ITEMS, 0)) == ([14, 14], ("crown",))
    assert "end" in legal(state)


def test_another_seat_acts_within_a_turn_which_then_goes_on():
    state, _ = after(lambda game: game.run_phase(1, "act"), others={1: {"market": "ruby"}})
    assert (state.to_act, Position(state).turn_seat) == (1, 0)
    assert ds.loads(ds.dumps(state), rules=state.rules) == state
    state = play(state, "sell ruby", "end")
    assert (state.to_act, Position(state).phase, ds.view(state, 0).taken) == (0, "act", 1)
    assert coins(state) == [15, 18]


def test_an_unknown_phase_gets_a_suggestion():
    with pytest.raises(ds.PluginError, match="did you mean 'refine'"):
        after(lambda game: game.run_phase(0, "refin"))


def test_an_offer_answers_a_base_decision():
    house = plugin(actions=[going(lambda game: game.gain(0, 1), decision="drawing")])
    state = play(arrange(rules(house, draw_limit=2)), "end")
    assert legal(state) == ["draw guild", "draw resource", "go"]
    state = play(state, "go", "go")
    assert (coins(state)[0], state.to_act) == (17, 1)


def test_an_offer_answers_another_plugins_decision():
    @attrs.frozen
    class Musing(Decision):
        answers = (Decline,)

        def options(self, position):
            return [Decline()]

        def resolve(self, game, action):
            pass

    asker = plugin("asker", decisions=[Musing], setup=lambda game: game.ask(Musing(1)))
    house = plugin(actions=[going(lambda game: game.gain(1, 4), decision=Musing)])
    state = ds.new_game(2, seed=0, rules=rules(asker, house))
    assert legal(state) == ["decline", "go"]
    assert (coins(play(state, "go"))[1], play(state, "go").to_act) == (19, 0)


def seats_until_the_end(state):
    seats = []
    while not state.is_over:
        seats.append(state.to_act)
        state = play(state, "end")
    return seats


@pytest.mark.parametrize(("seat", "order"), [(0, [0, 0, 1, 2]), (2, [0, 2, 1, 2])])
def test_an_extra_turn_in_the_last_round_costs_nobody_theirs(seat, order):
    house = plugin(actions=[going(lambda game: game.extra_turn(seat))])
    state = arrange(rules(house, draw_limit=0), players=3, turns_left=2)
    assert seats_until_the_end(play(state, "go")) == order


def test_extra_turns_do_not_count_towards_equal_turns():
    def work(game):
        if game.is_extra_turn:
            game.begin_last_round("bell")
        else:
            game.extra_turn(0)

    house = plugin(actions=[going(work)])
    state = arrange(rules(house, draw_limit=0, last_round="equal-turns"), players=3)
    plain = plugin(actions=[going(lambda game: game.begin_last_round("bell"))])
    usual = arrange(rules(plain, draw_limit=0, last_round="equal-turns"), players=3)
    assert seats_until_the_end(play(state, "go", "end", "go")) == seats_until_the_end(
        play(usual, "go")
    )


def test_endless_extra_turns_are_an_error():
    again = Trigger(ev.TurnEnded, lambda game, seat, event: game.extra_turn(seat))
    with pytest.raises(ds.PluginError) as caught:
        finish(arrange(rules(plugin(triggers=[again]))))
    assert (caught.value.code, caught.value.plugin) == ("endless-turns", "house")


def test_a_craft_is_completed_early():
    state, _ = after(lambda game: game.complete_craft(0, "axe"), crafts="axe, ring", coins=0)
    assert (coins(state)[0], [craft.card for craft in Position(state).crafts(0)]) == (10, ["ring"])


def test_a_craft_is_delayed_for_so_many_turns():
    state, _ = after(lambda game: game.delay_craft(0, "axe", turns=2), crafts="axe", coins=0)
    earned = [coins(state := next_turn(state))[0] for _ in range(3)]
    assert earned == [0, 0, 10]


def test_a_cancelled_craft_gives_its_cards_back():
    state, _ = after(lambda game: game.cancel_craft(0, "axe"), crafts="axe")
    position = Position(state)
    assert (position.crafts(0), position.cards(WORKSHOP, 0)) == ((), ("iron", "iron"))
    assert position.cards(HAND, 0) == ("axe",)


def test_a_craft_that_is_not_there_is_left_alone():
    _, events = after(lambda game: game.complete_craft(0, "axe"), crafts="ring")
    assert events == ()
