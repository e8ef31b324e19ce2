"""Each bundled ability, on an apprentice called `pupil`."""

from itertools import combinations_with_replacement

import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft, End
from dwarven_smithy.plugin import GUILD_DECK, RESOURCE_DECK
from dwarven_smithy.testing import arrange, next_turn, play
from support import RULES, legal, refusal, rules_with, seat, table

BUNDLED = ds.Rules.edition(1)
APPRENTICES = [card for card in BUNDLED.cards.values() if card.kind == "apprentice"]


def taught(ability, **position):
    return arrange(rules_with(ability), **{"apprentices": "pupil", **position})


def scores(state):
    while not state.is_over:
        state = next_turn(state)
    return ds.result(state).scores


def test_the_bundled_apprentices_have_at_least_12_different_abilities():
    names = {part.split()[0] for card in APPRENTICES for part in card.ability.split(";")}
    assert len(names) >= 12


def test_an_ability_works_only_while_its_card_is_active():
    state = taught("limit hand 2", apprentices="", hand="pupil", market="pupil", workshop="pupil")
    assert seat(state).limits.hand == 6


@pytest.mark.parametrize(
    ("what", "field", "usual"),
    [
        ("hand", "hand", 6),
        ("workshop", "workshop", 7),
        ("market", "market", 4),
        ("draw", "draws", 4),
    ],
)
def test_limit_raises_a_limit_for_its_owner_and_copies_add_up(what, field, usual):
    state = taught(f"limit {what} 2", apprentices="2 pupil")
    assert getattr(seat(state).limits, field) == usual + 4
    assert getattr(seat(state, 1).limits, field) == usual


def test_a_higher_draw_limit_draws_more():
    assert len(seat(next_turn(taught("limit draw 1"))).hand) == 5


def test_bonus_raises_items_of_its_type_but_no_kings_item():
    state = taught("bonus weapon 3", hand="axe, nail, sword", workshop="5 iron, ruby")
    state = play(
        state,
        "craft axe from hand with iron iron ruby",
        "craft nail from hand with iron",
        "craft sword from hand with iron iron",
    )
    assert scores(state)[0] == 15 + (12 + 3) + 3 + 10


def test_an_apprentices_discount_works_like_a_tools():
    state = taught("discount gem", tools="anvil", hand="axe", workshop="2 iron, ruby")
    assert "craft axe from hand with iron" in legal(state)


def test_haggle_lowers_prices_but_never_below_the_value():
    state = taught("haggle 1", warehouse="ruby", coins=5)
    assert seat(play(state, "buy ruby to market")).coins == 0
    state = taught("haggle 2", apprentices="2 pupil", warehouse="ruby")
    assert seat(play(state, "buy ruby to market", "sell raw ruby")).coins == 15


def test_refine_market_refines_the_market_with_the_workshop():
    state = taught("refine-market", market="raw gold", others={1: {"market": "raw gold"}})
    state = next_turn(state)
    assert (seat(state).market, seat(state, 1).market) == (("gold",), ("raw gold",))


def test_quick_refine_refines_the_first_metal_played_to_the_workshop_each_turn():
    state = taught("quick-refine metal", hand="ruby, 2 iron, gold")
    state = play(state, "play ruby to workshop", "play iron to market")
    state = play(state, "play iron to workshop", "play gold to workshop")
    assert seat(state).workshop == ("iron", "raw gold", "raw ruby")


def test_stand_in_lets_one_resource_pay_for_another_once_in_each_craft():
    state = taught("stand-in gold metal", hand="axe", workshop="iron, 2 gold, ruby")
    assert {text for text in legal(state) if "craft" in text} == {
        "craft axe from hand with gold iron ruby"
    }


def test_a_stand_in_adds_to_a_discount():
    state = taught("stand-in rune gem", tools="anvil", hand="axe", workshop="iron, rune")
    assert "craft axe from hand with iron rune" in legal(state)


def test_barter_exchanges_a_market_resource_once_a_turn():
    state = taught("barter 2", market="iron, axe", warehouse="gold, ruby, iron, rune")
    assert {text for text in legal(state) if "exchange" in text} == {
        "exchange iron for gold",
        "exchange iron for rune",
    }
    assert "at most 2 more" in str(refusal(state, "exchange iron for ruby"))
    state = play(state, "exchange iron for gold")
    assert seat(state).market == ("axe", "raw gold")
    assert table(state).warehouse == ("ruby", "iron", "rune", "iron")
    assert refusal(state, "exchange raw gold for ruby").code == "already-used"
    assert "exchange raw gold for ruby" in legal(next_turn(state))


def test_delve_pays_to_draw_once_a_turn_for_each_copy():
    state = taught("delve 1", apprentices="2 pupil", resource_deck="ruby, gold")
    state = play(state, "dig", "dig")
    assert (seat(state).hand, seat(state).coins) == (("gold", "ruby"), 13)
    assert refusal(state, "dig").code == "already-used"
    assert "hand is full" in str(refusal(taught("delve 1", hand="6 iron"), "dig"))
    assert "costs 1" in str(refusal(taught("delve 1", coins=0), "dig"))


def test_toll_gains_once_in_a_turn_when_another_player_buys():
    state = taught("toll 2", warehouse="3 iron")
    state = next_turn(play(state, "buy iron to market"), 1)
    assert seat(state).coins == 15 - 3
    assert seat(play(state, "buy iron to market", "buy iron to market")).coins == 15 - 3 + 2


def test_first_refusal_asks_its_owner_in_the_middle_of_another_players_phase():
    state = next_turn(taught("first-refusal", others={1: {"market": "ruby, gold"}}), 1)
    state = play(state, "sell ruby")
    assert (state.to_act, table(state).turn_seat) == (0, 1)
    assert legal(state) == {"choose ruby", "decline"}
    state = play(state, "choose ruby")
    assert (seat(state).market, seat(state).coins) == (("raw ruby",), 15 - 4)
    assert play(state, "sell gold").to_act == 1


def test_first_refusal_is_not_asked_of_one_who_cannot_buy():
    state = next_turn(taught("first-refusal", coins=3, others={1: {"market": "ruby"}}), 1)
    assert play(state, "sell ruby").to_act == 1


def test_salvage_takes_back_one_resource_of_an_item():
    state = taught("salvage", hand="axe", workshop="2 iron, ruby")
    state = next_turn(play(state, "craft axe from hand with iron iron ruby"))
    assert legal(state) == {"choose iron", "choose ruby", "decline"}
    state = play(state, "choose ruby")
    assert (seat(state).market, table(state).discards) == (("raw ruby",), ("iron", "iron", "axe"))


def test_survey_shows_the_top_of_each_deck_to_its_owner_alone():
    state = play(taught("survey 2", guild_deck="axe, orb", resource_deck="rune, gold"), "end")
    own = ds.view(state, 0)
    assert (own.guild_deck.cards, own.resource_deck.cards) == (("axe", "orb"), ("rune", "gold"))
    assert ds.view(state, 1).guild_deck.cards == table(state).guild_deck.cards == ()


def test_royal_favour_scores_for_each_kings_item():
    assert scores(taught("royal-favour 2", kings_items="2 orb")) == (15 + 30 + 4, 15)


def test_curate_scores_the_kept_tools():
    assert scores(taught("curate", tools="anvil, loupe")) == (15 + 6 + 5, 15)


def test_an_ability_describes_itself_where_a_card_has_no_text():
    assert RULES.cards["anvil"].text == "Items and King's items need 1 iron fewer."


@pytest.mark.parametrize("card", APPRENTICES, ids=lambda card: card.id)
def test_every_apprentice_copes_with_empty_decks_hand_market_and_warehouse(card):
    rules = BUNDLED.replace(variant="starter") if card.set == "starter" else BUNDLED
    state = arrange(rules, apprentices=[card.id], coins=0, emptied=[GUILD_DECK, RESOURCE_DECK])
    while not state.is_over:
        assert legal(state) == {"end"}
        state = play(state, "end")
    assert ds.result(state).scores == (0, 15)


TRADE = ["haggle 9", "barter 9", "toll 2", "first-refusal", "delve 0"]


@pytest.mark.parametrize("pair", list(combinations_with_replacement(TRADE, 2)), ids=" + ".join)
def test_no_abilities_make_endless_coins(pair):
    """Both seats have both, and collude. With endless coins, there would be no end of positions."""
    rules = rules_with("; ".join(pair), action_limit=10_000, market_size=1, workshop_size=1)
    pupil = {"apprentices": "pupil", "coins": 6}
    start = arrange(rules, market="iron", warehouse="ruby", others={1: pupil}, **pupil)
    seen, waiting = set(), [start]
    while waiting:
        state = waiting.pop()
        view = ds.view(state, 0)
        key = (view.players, view.warehouse, view.pending, view.actions, view._turn.used)
        if key not in seen:
            seen.add(key)
            assert sum(player.coins for player in view.players) <= 12 + 1 + 3 * 4 + 2 * 2
            actions = [a for a in ds.legal_actions(state) if not isinstance(a, End | Craft)]
            waiting += [ds.apply(state, action) for action in actions]
    assert len(seen) > 10
