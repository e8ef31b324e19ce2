"""No move is a surprise: each says what it costs or pays, and which card it concerns."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy._engine.knowledge.outcomes import tried_outcome
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.events import TurnEnded
from dwarven_smithy.plugin import HAND, RESOURCE_DECK, VALUE, Modifier, Trigger
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import Go, going, plugin, rules
from support import RULES, rules_with

BAZAAR = ds.Rules(plugins=["grand-bazaar", "open-market"])


def options(state, key="actions"):
    update = ds.Match(state).update(state.to_act, brief=True)
    return {option["label"]: option for option in update[key]}


@pytest.mark.slow
@pytest.mark.parametrize("edition", [1, 2])
def test_the_quick_answer_is_what_trying_the_move_gives(edition):
    helpers = [c for c in ds.Rules.edition(edition).cards.values() if c.kind == "apprentice"]
    for card in helpers:
        game = ds.Rules.edition(edition, variant="full" if card.set == "core" else card.set)
        held = {"hand": "iron, iron-axe", "market": "ruby", "apprentices": [card.id]}
        rival = {"apprentices": [card.id]} if card.copies > 1 else {}
        state = arrange(game, warehouse="2 gold", workshop="2 iron", others={1: rival}, **held)
        for asked in (state, play(state, "end"), next_turn(state, 1)):
            view = ds.view(asked, asked.to_act)
            for action in view.actions:
                tried = tried_outcome([board_of(asked)], [action])
                assert view.outcome(action).coins == tried.coins, (card.id, action)


def test_a_plugins_move_has_its_price_and_its_very_card():
    state = arrange(BAZAAR, market="gold", tools="vain", others={1: {"market": "gold"}})
    found = options(state)
    bought = found["Buy Gold from Player 1 to market"]
    assert (bought["coins"], bought["cards"]) == (
        -BAZAAR.cards["gold"].price,
        [["gold", "market", 1]],
    )
    assert found["Flip Vain"]["terms"] == "costs 2 coins"


def test_an_auction_points_at_the_copy_in_the_hand_and_a_bid_at_the_lot():
    state = play(arrange(BAZAAR, players=3, hand="gold", workshop="gold"), "end")
    assert options(state)["Auction Gold"]["cards"] == [["gold", "hand", 0]]
    bidding = play(state, "auction gold")
    assert ds.Match(bidding).update(1)["about"] == [["gold", "grand-bazaar:lot", None]]
    assert options(bidding)["Bid 5"]["depends_on"] == "rival"


def test_a_price_that_a_secret_decides_depends_on_chance_and_tells_nothing():
    def gamble(game):
        game.gain(0, game.card(game.cards(RESOURCE_DECK)[0]).value)

    house = rules(plugin(actions=[going(gamble)]))
    views = [ds.view(arrange(house, resource_deck=top), 0) for top in ("iron", "ruby")]
    assert views[0].outcome(Go()) == views[1].outcome(Go())
    assert views[0].outcome(Go()).depends_on == "chance"


def test_making_room_for_a_tool_says_what_is_kept_and_what_each_sale_brings():
    state = arrange(RULES, tools="bellows, loupe", hand="anvil", workshop="2 iron")
    state = next_turn(play(state, "craft anvil from hand with iron iron"))
    assert {label: option["coins"] for label, option in options(state).items()} == {
        "Sell Anvil": 6,
        "Keep Anvil, and sell Bellows": 7,
        "Keep Anvil, and sell Loupe": 5,
    }


def test_selling_from_the_hand_and_drawing_the_rest_are_one_move_each():
    state = arrange(RULES, hand="gold, axe")
    sale = options(state, "shortcuts")["Sell raw Gold"]
    assert (sale["coins"], sale["to"], sale["cards"]) == (3, "warehouse", [["gold", "hand", 0]])
    steps = [str(ds.read_action(data, RULES)) for data in (sale["action"], *sale["then"])]
    assert steps == ["play gold to market", "sell raw gold"]
    assert len(options(play(state, "end"), "shortcuts")["Draw 4 resource cards"]["then"]) == 3

    full = ds.Match(arrange(RULES, hand="gold", market="4 axe")).update(0)
    (grey,) = full["unavailable_shortcuts"]
    assert (grey["label"], grey["to"]) == ("Sell raw Gold", "warehouse")
    assert full["reasons"][grey["reason"]]["code"] == "market-full"


def test_a_guild_card_says_why_it_cannot_be_sold_from_the_hand():
    update = ds.Match(arrange(RULES, hand="axe")).update(0)
    (grey,) = update["unavailable_shortcuts"]
    assert (grey["to"], update["reasons"][grey["reason"]]["code"]) == (
        "warehouse",
        "not-a-resource",
    )


def taught(ability, **position):
    return arrange(rules_with(ability), apprentices="pupil", **position)


def test_a_shortcut_counts_all_its_steps():
    draws = options(play(taught("As your turn ends, lose 1 coin"), "end"), "shortcuts")
    assert [(each["coins"], each["terms"]) for each in draws.values()] == [(-1, "costs 1 coin")] * 2


def test_a_move_that_costs_and_pays_shows_both():
    use = options(taught("Once a turn, as an action, pay 2 coins to gain 5 coins"))["Use Pupil"]
    assert (use["coins"], use["costs"], use["pays"]) == (3, 2, 5)
    assert use["terms"] == "costs 2 coins, brings 5 coins"
    sale = options(taught("When you sell a metal, lose 3 coins", hand="gold"), "shortcuts")
    assert sale["Sell raw Gold"]["terms"] == "costs 3 coins, brings 3 coins"


def test_samples_that_agree_prove_nothing():
    def long_shot(game):
        game.gain(0, 5 * (game.cards(RESOURCE_DECK)[:3] == ("ruby",) * 3))

    view = ds.view(arrange(rules(plugin(actions=[going(long_shot)]))), 0)
    assert view.outcome(Go()) == ds.Outcome(0, "chance")


def test_a_sale_whose_value_a_secret_decides_is_not_sure():
    def by_the_top_card(position, query):
        return position.card(position.cards(RESOURCE_DECK)[0]).value

    house = rules(plugin(modifiers=[Modifier(VALUE, set=by_the_top_card)]))
    assert options(arrange(house, market="ruby"))["Sell Ruby"]["depends_on"] == "chance"


def test_a_draw_is_sure_until_an_effect_looks_at_what_it_brought():
    def count_rubies(game, seat, event):
        game.gain(seat, game.cards(HAND, seat).count("ruby"))

    house = rules(plugin(triggers=[Trigger(TurnEnded, count_rubies)]))
    drawing = play(arrange(house), "end")
    assert "depends_on" not in options(drawing)["Draw from the resource deck"]
    assert options(drawing, "shortcuts")["Draw 4 resource cards"]["depends_on"] == "chance"


def test_a_run_of_draws_is_told_together():
    match = ds.Match(arrange(RULES, resource_deck="iron, iron"))
    for text in ("end", "draw resource", "draw resource"):
        match = match.act(0, ds.parse_action(text))
    told = [match.update(seat, 2)["events"][0]["together"] for seat in (0, 1)]
    assert told == ["Player 0 draws 2 Iron.", "Player 0 draws 2 resource cards."]


def test_a_brief_update_is_the_plain_one_without_the_reasons():
    match = ds.Match(2, seed=1)
    plain, brief = match.update(0), match.update(0, brief=True)
    assert plain.keys() - brief.keys() == {
        "unavailable",
        "unavailable_shortcuts",
        "reasons",
        "why_no_undo",
    }
    assert brief == {key: plain[key] for key in brief}
    brief["actions"][0]["cards"].clear()
    assert match.update(0) == plain
