"""Seats decide at once, and one seat picks several things."""

from itertools import permutations

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Choose, Decline
from dwarven_smithy.plugin import HAND, MARKET, WAREHOUSE, Decision, Picking, Position
from dwarven_smithy.testing import arrange, check_plugin, play
from plugins.kit import going, legal, plugin, rules


@attrs.frozen
class Grabbing(Decision):
    at_once = True
    answers = (Choose, Decline)

    def options(self, position):
        return [*map(Choose, position.cards(WAREHOUSE)), Decline()]

    def resolve(self, game, action):
        if action != Decline():
            game.move(action.card, WAREHOUSE, MARKET, self.seat, over_limit=True)


@attrs.frozen
class Looting(Picking):
    answers = (Choose,)
    least = 1
    most = 2

    def choices(self, position):
        return map(Choose, position.cards(WAREHOUSE))

    def finish(self, game):
        for choice in self.picked:
            game.move(choice.card, WAREHOUSE, MARKET, self.seat, over_limit=True)


@attrs.frozen
class LootingAtOnce(Looting):
    at_once = True


def asking(decision):
    def ask(game):
        for seat in game.seats:
            game.ask(decision(seat))

    return plugin(decisions=[decision], actions=[going(ask, once_per_turn=True)])


def asked(decision, warehouse="2 iron, ruby, copper", players=3):
    return play(arrange(rules(asking(decision)), players=players, warehouse=warehouse), "go")


def markets(state):
    return [Position(state).cards(MARKET, seat) for seat in Position(state).seats]


def test_the_order_of_answers_changes_nothing():
    state = asked(Grabbing)
    answers = [(0, "choose ruby"), (1, "decline"), (2, "choose iron")]
    first, *others = [play(state, *order) for order in permutations(answers)]
    assert all(other == first for other in others)
    assert markets(first) == [("ruby",), (), ("iron",)]


def test_an_answer_is_sealed_until_the_last_is_in():
    state = asked(Grabbing)
    ruby, iron = play(state, (2, "choose ruby")), play(state, (2, "choose iron"))
    assert (ruby.waiting, markets(ruby)) == ((0, 1), [(), (), ()])
    assert all(ds.view(ruby, seat) == ds.view(iron, seat) for seat in (0, 1, None))
    assert ds.loads(ds.dumps(ruby), rules=ruby.rules) == ruby


def test_each_waiting_seat_is_to_act_in_its_own_view():
    state = play(asked(Grabbing), (0, "decline"))
    views = [ds.view(state, seat) for seat in range(3)]
    assert [(view.to_act, bool(view.actions)) for view in views] == [
        (1, False),
        (1, True),
        (2, True),
    ]
    with pytest.raises(ds.SmithyError, match="seat 0 is not asked now"):
        play(state, (0, "decline"))


def test_a_seat_whose_choice_was_taken_is_asked_again():
    state = play(asked(Grabbing), (1, "choose ruby"), (0, "choose ruby"), (2, "choose copper"))
    assert (state.waiting, legal(state)) == ((1,), ["choose iron", "decline"])
    assert markets(state) == [("ruby",), (), ("copper",)]


def test_picks_are_bounded_and_done_only_at_the_finish():
    state = asked(Looting)
    assert sorted(legal(state)) == ["choose copper", "choose iron", "choose ruby"]
    state = play(state, "choose ruby")
    assert sorted(legal(state)) == ["choose copper", "choose iron", "done"]
    assert markets(state)[0] == ()
    state = play(state, "choose iron")
    assert (state.to_act, markets(state)[0]) == (1, ("iron", "ruby"))


def test_with_nothing_to_pick_the_answer_is_done():
    assert legal(asked(Looting, warehouse="")) == ["done"]


def test_seats_pick_at_their_own_pace_and_finish_together():
    state = play(asked(LootingAtOnce, players=2), (1, "choose iron"), (1, "choose ruby"))
    assert (state.waiting, markets(state)) == ((0,), [(), ()])
    sample = ds.sample_state(ds.view(state, 0), 0)
    assert ds.view(sample, 0) == ds.view(state, 0)
    assert markets(play(state, "choose iron", "done")) == [("iron",), ("iron", "ruby")]


def test_a_seat_whose_pick_was_taken_picks_again():
    state = asked(LootingAtOnce, players=2)
    state = play(state, (1, "choose ruby"), (0, "choose ruby"), (1, "done"), (0, "done"))
    assert (state.waiting, markets(state)) == ((1,), [("ruby",), ()])
    assert sorted(legal(state)) == ["choose copper", "choose iron"]


def test_a_match_takes_picks_at_once_without_staleness():
    @attrs.frozen
    class Shedding(Picking):
        at_once = True
        answers = (Choose,)

        def choices(self, position):
            return map(Choose, position.cards(HAND, self.seat))

        def finish(self, game):
            for choice in self.picked:
                game.discard(choice.card, HAND, self.seat)

    def setup(game):
        for seat in game.seats:
            game.ask(Shedding(seat))

    match = ds.Match(2, seed=0, rules=rules(plugin(decisions=[Shedding], setup=setup)))
    for _ in range(2):
        match = match.act(1, match.view(1).actions[0], revision=match.revision)
    match = match.act(0, match.view(0).actions[0], revision=0)
    assert sorted(match.state.waiting) == [0, 1]


def test_picking_at_once_passes_the_checks():
    assert check_plugin(asking(LootingAtOnce), games=1, players=3, rules=rules()).unexercised == ()


def test_an_annotated_at_once_is_pointed_out():
    @attrs.frozen
    class Slip(Grabbing):
        at_once: bool = True

    with pytest.warns(UserWarning, match="Slip.at_once is a field"):
        rules(asking(Slip))


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"least": 3}, "`least` is more than"), ({"most": lambda self: 2}, "`most` must be a number")],
)
def test_impossible_bounds_are_refused(settings, message):
    with pytest.raises(ds.PluginError, match=message):
        rules(asking(attrs.frozen(type("Slip", (Looting,), settings))))


def test_ids_in_place_of_actions_are_pointed_out():
    @attrs.frozen
    class Slip(Looting):
        def choices(self, position):
            return position.cards(WAREHOUSE)

    with pytest.raises(ds.PluginError, match=r"such as actions.Choose\('iron'\)"):
        asked(Slip, warehouse="iron")
