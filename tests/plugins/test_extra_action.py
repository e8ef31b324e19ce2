"""A plugin gives a seat exactly one base action."""

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft, Discard, Sell
from dwarven_smithy.bots import GreedyBot, SearchBot
from dwarven_smithy.plugin import ExtraAction, Prohibition, Replacement
from dwarven_smithy.testing import arrange, play
from plugins.kit import coins, going, legal, plugin, refusal, rules


@attrs.frozen
class Errand(ExtraAction):
    pass


def asked(*plugins, turns_left=None, **held):
    """Seat 1 has its one action, in the turn of seat 0."""
    house = plugin(actions=[going(lambda game: game.ask(Errand(1)))], decisions=[Errand])
    return play(arrange(rules(house, *plugins), others={1: held}, turns_left=turns_left), "go")


def test_one_action_is_taken_and_then_the_turn_goes_on():
    state = asked(market="2 ruby", coins=0)
    assert legal(state) == ["move ruby to workshop", "sell ruby", "discard ruby", "decline"]
    assert ds.loads(ds.dumps(state), rules=state.rules) == state
    sold = play(state, "sell ruby")
    assert (sold.to_act, coins(sold)[1], play(state, "decline").to_act) == (0, 3, 0)


def test_an_illegal_one_gets_the_base_rules_reason():
    state = asked(market="axe")
    assert refusal(state, "sell axe").code == "not-a-resource"
    assert refusal(state, "end").code == "wrong-decision"


def test_other_plugins_have_their_say():
    other = plugin(
        "other",
        prohibitions=[Prohibition(Sell, lambda *_: "no sales")],
        replacements=[Replacement(Discard, lambda game, seat, action: game.gain(seat, 7))],
    )
    state = asked(other, market="ruby", coins=0)
    assert refusal(state, "sell ruby").code == "forbidden"
    assert coins(play(state, "discard ruby"))[1] == 7


def test_a_face_down_craft_stays_secret():
    _, events = ds.step(asked(hand="crown", workshop="iron"), Craft("crown", "hand", ("iron",)))
    told = [event.for_seat(0) for event in events]
    assert [event.card for event in told if event] == [None]


@pytest.mark.parametrize("bot", [GreedyBot(0), SearchBot(0, iterations=4)])
def test_bots_use_it_for_a_craft_that_would_come_too_late_otherwise(bot):
    view = ds.view(asked(hand="axe", workshop="2 iron", turns_left=1), 1)
    assert str(bot.choose(view, view.actions)) == "craft axe from hand with iron iron"
