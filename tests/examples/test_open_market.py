import pytest

import dwarven_smithy as ds
from dwarven_smithy.plugin import MARKET, WORKSHOP, Position
from dwarven_smithy.testing import arrange, check_plugin, play

RULES = ds.Rules.edition(1, plugins=["open-market"])
IRON = RULES.cards["iron"]


def stall(wares, rules=RULES, **own):
    """Seat 2 has no coins, and these cards in its market."""
    return arrange(rules, players=3, others={2: {"market": wares, "coins": 0}}, **own)


def purchases(state):
    return {str(action) for action in ds.legal_actions(state) if str(action).startswith("buy")}


def test_the_base_game_has_no_such_action():
    assert purchases(stall("iron", ds.Rules())) == set()
    with pytest.raises(ds.NotationError):
        ds.parse_action("buy iron from 2 to workshop", ds.Rules())


@pytest.mark.parametrize("piece", ["iron", "raw iron"])
@pytest.mark.parametrize("zone", [MARKET, WORKSHOP], ids=lambda zone: zone.name)
def test_a_card_arrives_raw_or_refined_as_it_was(piece, zone):
    after = Position(play(stall("iron, raw iron"), f"buy {piece} from 2 to {zone.name}"))
    assert after.pieces(zone, 0) == (piece,)
    assert set(after.pieces(MARKET, 2)) == {"iron", "raw iron"} - {piece}


def test_the_seller_is_paid_a_resources_price():
    state = play(stall("iron", coins=IRON.price), "buy iron from 2 to workshop")
    assert [player.coins for player in state.players] == [0, 15, IRON.price]


@pytest.mark.parametrize(
    ("kind", "value", "price"),
    [
        ("item", 12, 6),
        ("item", 13, 7),
        ("kings-item", 21, 11),
        ("tool", 4, 3),
        ("apprentice", 0, 3),
    ],
)
def test_a_guild_card_costs_half_its_value_rounded_up_and_at_least_three(kind, value, price):
    ware = ds.Card(id="ware", kind=kind, value=value, recipe="iron")
    rules = RULES.replace(cards=[*RULES.cards.values(), ware])
    state = play(stall("ware", rules), "buy ware from 2 to market")
    assert [player.coins for player in state.players] == [15 - price, 15, price]


def test_what_changes_the_warehouses_prices_does_not_change_a_players():
    state = stall("iron", RULES.replace(variant="starter"), apprentices="haggler")
    assert Position(state).price(0, "iron") < IRON.price
    assert play(state, "buy iron from 2 to market").players[2].coins == IRON.price


def test_a_purchase_is_not_one_from_the_warehouse():
    state = arrange(RULES, others={1: {"market": "iron", "coins": 0, "apprentices": "toll-keeper"}})
    assert play(state, "buy iron from 1 to market").players[1].coins == IRON.price


def test_each_purchase_is_listed_once():
    state = stall("2 raw iron", market="4 copper")
    listed = [str(action) for action in ds.legal_actions(state)]
    assert [text for text in listed if text.startswith("buy")] == [
        "buy raw iron from 2 to workshop"
    ]


def test_a_player_may_buy_any_number_of_cards():
    state = play(stall("2 iron"), "buy iron from 2 to market", "buy iron from 2 to market")
    assert Position(state).pieces(MARKET, 0) == ("iron", "iron")


@pytest.mark.parametrize(
    ("own", "text", "reason"),
    [
        ({"market": "iron"}, "buy iron from 0 to workshop", "your own market"),
        ({}, "buy iron from 1 to workshop", "the market of seat 1 has no iron"),
        ({}, "buy raw iron from 2 to workshop", "the market of seat 2 has no raw iron"),
        ({}, "buy iron from 3 to workshop", "seat"),
        ({"market": "4 copper"}, "buy iron from 2 to market", "your market is full"),
        ({"workshop": "7 copper"}, "buy iron from 2 to workshop", "your workshop is full"),
        ({"coins": 0}, "buy iron from 2 to market", f"iron costs {IRON.price}; you have 0"),
    ],
)
def test_a_refusal_says_why(own, text, reason):
    state = stall("iron", **own)
    assert text not in purchases(state)
    with pytest.raises(ds.IllegalActionError, match=reason):
        play(state, text)


def test_the_notation_is_read_and_written():
    action = ds.parse_action("Buy  raw iron from 2 to workshop", RULES)
    assert str(action) == "buy raw iron from 2 to workshop"


def test_everyone_is_told_of_a_purchase():
    state = stall("raw iron")
    _, events = ds.step(state, ds.parse_action("buy raw iron from 2 to workshop", RULES))
    assert [event.for_seat(None) for event in events] == list(events)
    assert ds.describe(events[0], state) == "Player 0 buys raw Iron from Player 2."


@pytest.mark.slow
def test_it_passes_check_plugin():
    assert check_plugin("open-market", games=2).unexercised == ()
