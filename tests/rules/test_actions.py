import pytest

from dwarven_smithy.testing import arrange, play
from support import RULES, legal, refusal, seat, table

FULL_WORKSHOP = "6 iron, ruby"
FULL_MARKET = "raw iron, iron, gold, axe"


def test_play_puts_a_hand_card_face_up_and_metals_and_gems_arrive_raw():
    state = arrange(RULES, hand="iron, ruby, rune, crown")
    state = play(state, "play iron to workshop", "play rune to workshop")
    state = play(state, "play ruby to market", "play crown to market")
    assert table(state).players[0].workshop == ("raw iron", "rune")
    assert table(state).players[0].market == ("crown", "raw ruby")


def test_a_card_needs_a_free_place():
    state = arrange(
        RULES, hand="gold", workshop=FULL_WORKSHOP, market=FULL_MARKET, warehouse="iron"
    )
    for text in ("play gold to workshop", "move gold to workshop", "buy iron to workshop"):
        assert refusal(state, text).code == "workshop-full"
    for text in ("play gold to market", "move ruby to market", "buy iron to market"):
        assert refusal(state, text).code == "market-full"


def test_identical_copies_give_one_action():
    assert legal(arrange(RULES, hand="3 iron")) == {
        "play iron to market",
        "play iron to workshop",
        "end",
    }


def test_a_moved_card_stays_raw_or_refined():
    state = arrange(RULES, workshop="iron", market="raw gold")
    state = play(state, "move iron to market", "move raw gold to workshop")
    assert (seat(state).market, seat(state).workshop) == (("iron",), ("raw gold",))


def test_a_swap_needs_both_zones_full():
    state = arrange(RULES, workshop="6 iron", market=FULL_MARKET)
    assert refusal(state, "swap gold for iron").code == "not-both-full"


def test_swapped_cards_must_differ_if_only_as_raw_and_refined():
    state = arrange(RULES, workshop=FULL_WORKSHOP, market=FULL_MARKET)
    assert refusal(state, "swap iron for iron").code == "same-card"
    state = play(state, "swap raw iron for iron")
    assert seat(state).market == ("axe", "gold", "iron", "iron")
    assert "raw iron" in seat(state).workshop


def test_any_market_card_can_be_discarded_for_nothing():
    state = arrange(RULES, market="axe, raw ruby", workshop="iron")
    assert refusal(state, "discard iron").code == "not-in-market"
    state = play(state, "discard axe", "discard raw ruby")
    assert (table(state).discards, seat(state).coins) == (("axe", "ruby"), 15)


def test_a_market_resource_sells_for_its_value_raw_or_refined_alike():
    state = play(arrange(RULES, market="ruby, raw ruby, axe"), "sell ruby", "sell raw ruby")
    assert (seat(state).coins, table(state).warehouse) == (15 + 4 + 4, ("ruby", "ruby"))
    assert refusal(state, "sell axe").code == "not-a-resource"


def test_a_warehouse_over_its_limit_discards_its_oldest_card():
    state = play(arrange(RULES, market="iron", warehouse="gold, ruby, rune, ruby"), "sell iron")
    assert table(state).warehouse == ("ruby", "rune", "ruby", "iron")
    assert table(state).discards == ("gold",)


def test_buying_takes_the_oldest_copy_for_its_price_and_it_arrives_raw():
    state = play(arrange(RULES, warehouse="ruby, iron, ruby"), "buy ruby to workshop")
    assert (seat(state).coins, seat(state).workshop) == (15 - 6, ("raw ruby",))
    assert table(state).warehouse == ("iron", "ruby")


def test_a_buyer_must_have_the_coins():
    assert "buy ruby to market" in legal(arrange(RULES, warehouse="ruby", coins=6))
    error = refusal(arrange(RULES, warehouse="ruby", coins=5), "buy ruby to market")
    assert (error.code, error.price, error.coins) == ("not-enough-coins", 6, 5)


@pytest.mark.parametrize("source", ["hand", "market", "workshop"])
def test_a_guild_card_is_crafted_from_the_hand_market_or_workshop(source):
    zones = {"workshop": "2 iron, ruby, gold"}
    zones[source] = zones.get(source, "") + ", axe"
    state = play(arrange(RULES, **zones), f"craft axe from {source} with ruby iron iron")
    assert seat(state).workshop == ("gold",)
    assert [(s.card, s.paid) for s in seat(state).crafts] == [("axe", ("iron", "iron", "ruby"))]


def test_only_refined_resources_of_the_workshop_pay():
    state = arrange(RULES, hand="axe", workshop="iron, raw iron, ruby", market="iron")
    error = refusal(state, "craft axe from hand with iron iron ruby")
    assert str(error) == "axe needs 2 refined iron; your workshop has 1, and 1 raw"
    assert (error.code, error.needed, error.refined, error.raw) == ("missing-resources", 2, 1, 1)


def test_a_craft_pays_its_recipe_and_nothing_else():
    state = arrange(RULES, hand="nail, gold", workshop="2 iron, ruby")
    assert refusal(state, "craft nail from hand with iron iron").code == "wrong-payment"
    assert refusal(state, "craft nail from hand with ruby").code == "wrong-payment"
    assert refusal(state, "craft gold from hand with iron").code == "not-craftable"


def test_a_stack_takes_one_place_needs_no_free_one_and_cannot_be_moved():
    state = arrange(RULES, hand="nail, gold", workshop="7 iron")
    state = play(state, "craft nail from hand with iron")
    assert refusal(state, "play gold to workshop").code == "workshop-full"
    assert refusal(state, "move nail to market").code == "not-in-workshop"


def test_a_zone_over_its_limit_loses_nothing_and_still_crafts():
    state = play(arrange(RULES, hand="nail", workshop="9 iron"), "craft nail from hand with iron")
    assert len(seat(state).workshop) == 8


def test_after_100_actions_only_end_is_legal():
    state = arrange(RULES, workshop="iron")
    state = play(
        state, *["move iron to market", "move iron to workshop"] * 49, "move iron to market"
    )
    assert len(legal(state)) > 1
    state = play(state, "move iron to workshop")
    assert legal(state) == {"end"}
    assert refusal(state, "move iron to market").code == "action-limit"


def crafts(state):
    return {text.partition(" with ")[2] for text in legal(state) if text.startswith("craft")}


@pytest.mark.parametrize(
    ("tools", "card", "payments"),
    [
        ("anvil", "axe", {"iron ruby"}),
        ("anvil", "sword", {"iron"}),
        ("anvil, loupe", "axe", {"iron"}),
        ("2 anvil", "axe", {"ruby"}),
        ("bellows", "helm", {"gold ruby", "iron ruby"}),
        ("bellows, anvil", "helm", {"ruby"}),
        ("bellows, loupe", "crown", {"gold", "ruby"}),
        ("2 anvil", "sword", {"iron"}),
        ("anvil", "nail", {"iron"}),
        ("anvil", "anvil", {"iron iron"}),
        ("anvil", "porter", {"iron iron"}),
    ],
)
def test_discounts_save_as_many_cards_as_they_allow_but_never_all(tools, card, payments):
    assert crafts(arrange(RULES, tools=tools, hand=card, workshop="3 iron, gold, ruby")) == payments


def test_a_discount_cannot_be_turned_down():
    state = arrange(RULES, tools="anvil", hand="axe", workshop="2 iron, ruby")
    assert refusal(state, "craft axe from hand with iron iron ruby").payments == (("iron", "ruby"),)
