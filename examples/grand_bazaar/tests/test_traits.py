import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import APPRENTICES, DRAWS, HAND, TOOLS, WORKSHOP, Position
from dwarven_smithy.testing import arrange, next_turn, play
from grand_bazaar import GrandBazaar, contracts
from grand_bazaar.equipment import WORN
from grand_bazaar.traits import Flipped

LAMP = ds.Card(id="lamp", kind="item", recipe="amber + copper")
RULES = ds.Rules(cards=[*ds.Rules.edition(1).cards.values(), LAMP], plugins=[GrandBazaar()])
RESTLESS = "grand-bazaar:restless"


def both_sides(trait, **table):
    front = arrange(RULES, coins=2, tools=trait, **table)
    return front, play(front, f"flip {trait}")


@pytest.mark.parametrize("source", ["hand", "market", "workshop"])
@pytest.mark.parametrize(("place", "zone"), [("apprentice", APPRENTICES), ("tool", TOOLS)])
def test_a_trait_takes_an_apprentices_or_a_tools_place(source, place, zone):
    state = play(arrange(RULES, **{source: "restless"}), f"adopt restless as {place}")
    assert Position(state).cards(zone, 0) == (RESTLESS,)


def test_the_place_must_be_free():
    state = arrange(RULES, hand="restless", apprentices="miner, porter")
    with pytest.raises(ds.IllegalActionError, match="no free place for another apprentice"):
        play(state, "adopt restless as apprentice")


def test_only_a_trait_can_be_adopted():
    with pytest.raises(ds.IllegalActionError, match="miner is not a trait in your hand"):
        play(arrange(RULES, hand="miner"), "adopt miner as apprentice")


@pytest.mark.parametrize(
    ("place", "held", "newcomer", "removal"),
    [("apprentices", "porter", "miner", "dismiss"), ("tools", "crucible", "anvil", "sell")],
)
def test_a_trait_can_be_pushed_out_of_its_place(place, held, newcomer, removal):
    recipe = RULES.cards[newcomer].recipe
    state = arrange(RULES, hand=newcomer, workshop=recipe, **{place: [held, "restless"]})
    state = play(state, "flip restless", f"craft {newcomer} from hand with {' '.join(recipe)}")
    state = play(next_turn(state), f"{removal} restless")
    assert set(getattr(ds.view(state, 0).players[0], place)) == {held, newcomer}
    assert Position(state).recall(Flipped) == Flipped()


def test_a_flip_costs_two_coins():
    assert both_sides("restless")[1].players[0].coins == 0
    with pytest.raises(ds.IllegalActionError, match="a flip costs 2 coins; you have 1"):
        play(arrange(RULES, coins=1, tools="restless"), "flip restless")


def test_a_player_flips_once_a_turn_and_may_flip_back():
    state = play(arrange(RULES, tools="restless"), "flip restless")
    with pytest.raises(ds.IllegalActionError, match="once a turn"):
        play(state, "flip restless")
    assert Position(play(next_turn(state), "flip restless")).recall(Flipped) == Flipped()


def test_nobody_flips_anothers_trait():
    with pytest.raises(ds.IllegalActionError, match="not a trait that you have adopted"):
        play(arrange(RULES, others={1: {"tools": "restless"}}), "flip restless")


def test_restless_widens_the_hand_or_the_workshop():
    limits = [
        (side.limit(HAND, 0), side.modified(DRAWS, 0, 4), side.limit(WORKSHOP, 0))
        for side in map(Position, both_sides("restless"))
    ]
    assert limits == [(7, 5, 7), (6, 4, 9)]


def test_thrifty_saves_a_copper_or_a_gem():
    front, back = map(Position, both_sides("thrifty"))
    assert front.recipes(0, "lamp") == (("amber",),)
    assert back.recipes(0, "lamp") == (("copper",),)


def test_shrewd_profits_from_contracts_or_auctions():
    sides = both_sides("shrewd", hand="miner")
    assert [Position(side).modified(contracts.BONUS, 0, 3) for side in sides] == [5, 3]
    gains = [
        play(side, "end", "auction miner", "bid 5").players[0].coins - side.players[0].coins
        for side in sides
    ]
    assert gains == [5, 7]


def test_vain_wears_more_or_scores_for_it():
    sides = both_sides("vain", zones={WORN: "2 deep-satchel"})
    assert [Position(side).limit(WORN, 0) for side in sides] == [3, 2]
    results = [ds.result(ds.Match(side).resign(1).state) for side in sides]
    assert [result.scores[0] for result in results] == [2 + 8, 0 + 8 + 6]
