import dwarven_smithy as ds
from dwarven_smithy.testing import arrange, check_plugin, next_turn, play

RULES = ds.Rules(plugins=["first-apprentice"])


def test_the_sweeper_pays_for_one_discard_a_turn():
    state = arrange(RULES, coins=0, apprentices="sweeper", market="3 iron")
    state = play(state, "discard iron", "discard iron")
    assert state.players[0].coins == 2

    state = play(next_turn(state), "discard iron")
    assert state.players[0].coins == 4


def test_a_card_pushed_out_of_the_warehouse_pays_nothing():
    state = arrange(RULES, coins=0, apprentices="sweeper", market="iron", warehouse="4 copper")
    assert play(state, "sell iron").players[0].coins == RULES.cards["iron"].value


def test_the_plugin_keeps_the_engines_promises():
    assert check_plugin("first-apprentice").unexercised == ()
