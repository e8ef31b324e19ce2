import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy.plugin import GUILD_DECK, RESOURCE_DECK
from dwarven_smithy.testing import arrange, next_turn, play
from support import RULES, legal, refusal, seat, table

NO_DRAWS = RULES.replace(draw_limit=0)


def test_a_turn_refines_the_workshop_and_leaves_the_market():
    state = next_turn(arrange(RULES, workshop="raw iron, raw ruby", market="raw gold"))
    assert (seat(state).workshop, seat(state).market) == (("iron", "ruby"), ("raw gold",))


def test_an_item_completes_next_turn_and_is_sold_and_discarded_with_its_resources():
    state = arrange(RULES, hand="axe", workshop="2 iron, ruby")
    state = play(state, "craft axe from hand with iron iron ruby")
    assert seat(next_turn(state, 1)).coins == 15
    state = next_turn(state)
    assert seat(state).coins == 15 + 12
    assert table(state).discards == ("iron", "iron", "ruby", "axe")


def test_crafts_complete_by_kind_and_then_in_the_order_crafted():
    state = arrange(
        NO_DRAWS, hand="sword, nail, axe, loupe, smith", workshop="5 iron, 2 ruby, rune"
    )
    state = play(
        state,
        "craft sword from hand with iron iron",
        "craft nail from hand with iron",
        "craft axe from hand with iron iron ruby",
        "craft loupe from hand with ruby",
        "craft smith from hand with rune",
        "end",
    )
    state, before = ds.step(state, ds.parse_action("end"))
    state, after = ds.step(state, ds.parse_action("keep loupe", RULES))
    completed = [event.card for event in before + after if isinstance(event, events.Completed)]
    assert completed == ["smith", "loupe", "nail", "axe", "sword"]
    assert seat(state).coins == 15 + 3 + 12 + 3, "the new smith's bonus counts at once"


def test_with_too_many_apprentices_one_is_dismissed_before_the_next_craft_completes():
    state = arrange(RULES, apprentices="smith, porter", hand="miner, axe", workshop="3 iron, ruby")
    state = play(
        state, "craft axe from hand with iron iron ruby", "craft miner from hand with iron"
    )
    state = next_turn(state)
    assert legal(state) == {"dismiss miner", "dismiss porter", "dismiss smith"}
    state = play(state, "dismiss smith")
    assert (seat(state).apprentices, seat(state).coins) == (("miner", "porter"), 15 + 12)
    assert "smith" in table(state).discards


def with_new_loupe(tools):
    state = arrange(RULES, tools=tools, hand="loupe", workshop="ruby")
    return next_turn(play(state, "craft loupe from hand with ruby"))


def test_a_tool_is_kept_or_sold_for_its_value():
    state = with_new_loupe("anvil")
    assert legal(state) == {"keep loupe", "sell loupe"}
    assert seat(play(state, "keep loupe")).tools == ("anvil", "loupe")
    sold = play(state, "sell loupe")
    assert (seat(sold).tools, seat(sold).coins, table(sold).discards[-1]) == (
        ("anvil",),
        20,
        "loupe",
    )


def test_with_no_room_the_new_tool_or_a_kept_one_is_sold():
    state = with_new_loupe("anvil, bellows")
    assert legal(state) == {"sell loupe", "sell anvil", "sell bellows"}
    assert "no room" in str(refusal(state, "keep loupe"))
    state = play(state, "sell bellows")
    assert (seat(state).tools, seat(state).coins) == (("anvil", "loupe"), 15 + 7)


def test_a_kept_tool_is_sold_in_no_other_way():
    assert refusal(arrange(RULES, tools="anvil"), "sell anvil").code == "not-in-market"


def test_a_decision_is_asked_even_where_it_has_one_answer():
    assert legal(with_new_loupe("2 loupe")) == {"sell loupe"}
    assert legal(arrange(RULES)) == {"end"}


def test_four_cards_are_drawn_one_at_a_time_from_either_deck():
    state = play(arrange(RULES, guild_deck="axe, orb", resource_deck="rune, gold"), "end")
    state = play(state, "draw guild")
    assert seat(state).hand == ("axe",)
    state = play(state, "draw resource", "draw resource")
    assert (state.to_act, legal(state)) == (0, {"draw guild", "draw resource"})
    state = play(state, "draw guild")
    assert (state.to_act, seat(state).hand) == (1, ("axe", "gold", "orb", "rune"))


def test_drawing_stops_with_no_decision_at_the_hand_limit():
    assert play(arrange(RULES, hand="5 iron"), "end", "draw guild").to_act == 1
    assert play(arrange(RULES, hand="6 iron"), "end").to_act == 1


def test_an_empty_deck_cannot_be_chosen_and_with_both_empty_drawing_stops():
    state = arrange(RULES, resource_deck="iron", emptied=[GUILD_DECK, RESOURCE_DECK])
    state = play(state, "end")
    assert refusal(state, "draw guild").code == "deck-empty"
    assert play(state, "draw resource").to_act == 1


@pytest.mark.parametrize("text", ["draw guild", "keep anvil", "dismiss miner", "decline"])
def test_an_answer_to_another_decision_is_refused(text):
    assert refusal(arrange(RULES, apprentices="miner"), text).code == "wrong-decision"


def test_step_tells_all_that_happened():
    state = arrange(NO_DRAWS, others={1: {"workshop": "raw iron"}})
    assert [ds.describe(event, state) for event in ds.step(state, ds.parse_action("end"))[1]] == [
        "Player 0 begins the draw phase.",
        "Player 0 ends the turn.",
        "Turn 2 is Player 1's.",
        "Player 1 begins the refine phase.",
        "Player 1 refines Iron in the workshop.",
        "Player 1 begins the complete phase.",
        "Player 1 begins the act phase.",
    ]
