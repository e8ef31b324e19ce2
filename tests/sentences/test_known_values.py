"""What each form and ruling comes to, case by case."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.plugin import GUILD_DECK
from dwarven_smithy.testing import arrange, next_turn, play
from sentences.kit import coins, taught
from support import CARDS, guild, legal, rules_with, seat


@pytest.mark.parametrize(
    ("sentence", "position", "moves", "purses"),
    [
        ("When you sell a gem, gain 2 coins.", {"market": "ruby"}, ["sell ruby"], [21, 15]),
        ("When you sell a gem, gain 2 coins.", {"market": "iron"}, ["sell iron"], [16, 15]),
        ("WHEN YOU SELL 1 GEMS, GAIN TWO COIN", {"market": "ruby"}, ["sell ruby"], [21, 15]),
        ("As an action, gain 2 for each apprentice", {}, ["use pupil"], [17, 15]),
        ("Your metals sell for 5 less.", {"market": "gold"}, ["sell gold"], [15, 15]),
        ("Gems cost you 9 less.", {"warehouse": "ruby"}, ["buy ruby to market"], [11, 15]),
        ("As your turn ends, lose 40 coins.", {"hand": "6 iron"}, ["end"], [0, 15]),
        ("As an action, take 40 coins from each rival.", {}, ["use pupil"], [30, 0]),
        (
            "As an action, gain 2 coins for each metal in your workshop.",
            {"workshop": "iron, raw gold, ruby"},
            ["use pupil"],
            [19, 15],
        ),
        (
            "When you play a card, if you have 1 or fewer cards in your hand, gain 1 coin.",
            {"hand": "3 iron"},
            ["play iron to market"] * 3,
            [17, 15],
        ),
        (
            "As an action, discard a card from your market. When you discard a card, gain 9 coins.",
            {"market": "axe"},
            ["use pupil"],
            [15, 15],
        ),
    ],
)
def test_the_coins_after_some_moves(sentence, position, moves, purses):
    assert coins(play(taught(sentence, **position), *moves)) == purses


def test_once_a_turn_takes_from_the_rival_who_bought():
    toll = "Once a turn, when a rival buys a resource, take 1 coin from them."
    state = next_turn(taught(toll, players=3, warehouse="2 iron"), 1)
    assert coins(play(state, *["buy iron to market"] * 2)) == [16, 15 - 6 - 1, 15]


def test_once_a_round_spans_the_rivals_turns_and_then_works_again():
    rags = "Once a round, when a rival would discard a card, it goes to your market instead."
    others = {1: {"market": "axe, nail"}, 2: {"market": "orb"}}
    state = play(next_turn(taught(rags, players=3, others=others), 1), "discard axe")
    state = play(next_turn(state, 2), "discard orb")
    state = play(next_turn(state, 1), "discard nail")
    assert (seat(state).market, ds.view(state, 0).discards) == (("axe", "nail"), ("orb",))


def test_ties_count_as_the_fewest_coins():
    alms = "As your turn begins, if you have the fewest coins, gain 3 coins and draw 1 resource."
    state = next_turn(taught(alms, hand="5 iron"))
    assert coins(state) == [18, 15]
    assert coins(next_turn(state)) == [18, 15]


def test_you_may_asks_and_a_cost_that_cannot_be_paid_is_not_offered():
    study = "When you sell a gem, you may pay 10 coins to draw 1 guild card."
    asked = play(taught(study, market="ruby"), "sell ruby")
    assert legal(asked) == {"use pupil", "decline"}
    used, declined = play(asked, "use pupil"), play(asked, "decline")
    assert (coins(used)[0], len(seat(used).hand), coins(declined)[0]) == (9, 1, 19)
    assert "use pupil" not in legal(play(taught(study, market="ruby", coins=5), "sell ruby"))


def test_an_action_is_once_a_turn_and_the_last_charge_discards_the_card():
    assert "use pupil" not in legal(play(taught("As an action, gain 1 coin."), "use pupil"))
    state = play(taught("Up to 2 times, as an action, gain 1 coin."), "use pupil", "use pupil")
    assert (coins(state)[0], seat(state).apprentices) == (17, ())


def test_the_player_chooses_among_several_cards():
    sift = "As an action, take a metal from the discards into your workshop."
    state = play(taught(sift, discards="iron, gold, ruby"), "use pupil")
    assert legal(state) == {"choose gold", "choose iron"}
    assert [piece.card for piece in seat(play(state, "choose gold")).workshop] == ["gold"]


def test_a_draw_stops_at_the_hand_limit():
    state = play(taught("As an action, draw 9 resources.", hand="4 iron"), "use pupil")
    assert len(seat(state).hand) == 6


def test_no_sentence_grants_an_extra_turn_during_one():
    rules = rules_with("As your turn begins, take an extra turn.", draw_limit=0)
    state = arrange(rules, apprentices="pupil")
    seats = [(state := play(state, "end")).to_act for _ in range(4)]
    assert seats == [1, 0, 0, 1]


def test_only_its_own_sentence_sees_a_cards_completion():
    rules = rules_with(
        "When you complete this, gain 2 coins. When you complete an apprentice, gain 100 coins."
    )
    state = play(arrange(rules, hand="pupil", workshop="iron"), "craft pupil from hand with iron")
    assert coins(next_turn(state))[0] == 17


def test_a_face_down_kings_item_is_no_weapon():
    def gain(noun):
        state = taught(
            f"When you begin to craft a {noun}, gain 1 coin.", hand="sword", workshop="2 iron"
        )
        return coins(play(state, "craft sword from hand with iron iron"))[0] - 15

    assert [gain(noun) for noun in ("weapon", "King’s item", "guild card")] == [0, 1, 1]


def test_standing_sentences_change_recipes_and_limits():
    state = taught(
        "Your weapons need 1 iron fewer. You may have 1 more tool; you draw 2 more cards"
    )
    view, limits = ds.view(state, 0), seat(state).limits
    assert (view.quote("axe").recipe, view.quote("helm").recipe) == (
        ("iron", "ruby"),
        ("gold", "iron", "ruby"),
    )
    assert (limits.tools, limits.draws) == (3, 6)


def test_a_kings_item_scores_its_sentence_at_the_end():
    hoard = guild(
        "hoard", "kings-item", "iron", 5, "At the end, score 2 for each gem in your market"
    )
    state = arrange(ds.Rules(cards=[*CARDS.values(), hoard]), kings_items="hoard", market="2 ruby")
    assert ds.result(ds.Match(state).resign(1).state).scores[0] == 15 + 5 + 4


@pytest.mark.parametrize(
    ("sentence", "czech"),
    [
        ("When you sell a gem, gain 5 coins.", "Když prodáte drahý kámen, získáte 5 mincí."),
        (
            "Once a turn, when a rival buys a resource, take 1 coin from them.",
            "Jednou za tah, když soupeř koupí zdroj, vezmete tomuto soupeři 1 minci.",
        ),
        (
            "At the end, score 2 coins for each weapon in your market.",
            "Na konci hry získáte 2 mince za každou zbraň na svém trhu.",
        ),
    ],
)
def test_the_czech_is_made_from_the_sentence(sentence, czech):
    assert ds.describe("pupil", taught(sentence), language="cs").endswith(czech)


def test_a_resource_that_sells_for_more_cannot_be_bought_and_sold_at_a_profit():
    card = ds.Card(name="Dealer", kind="apprentice", recipe="iron", ability="Gems sell for 3 more.")
    rules = ds.Rules(cards=[*ds.Rules().cards.values(), card])
    state = arrange(rules, apprentices="dealer", warehouse="ruby", coins=10)
    assert play(state, "buy ruby to market", "sell raw ruby").players[0].coins == 10
    assert ds.view(state, 1).quote("ruby").price == rules.cards["ruby"].price


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("rubies", "Rubies"),
        ("RUBY", "Ruby"),
        ("crowns of the deep", "Crowns of the Deep"),
        ("iron-axes", "Iron Axes"),
    ],
)
def test_a_card_is_printed_by_its_name_with_the_ending_that_was_typed(typed, printed):
    pupil = guild("pupil", "apprentice", "iron", 0, f"your {typed} sell for 1 more")
    rules = ds.Rules(cards=[*ds.Rules().cards.values(), pupil])
    assert rules.cards["pupil"].text == f"Your {printed} sell for 1 more."


def test_several_subjects_finish_one_effect_before_the_next():
    toll = "As an action, each player gives 4 coins to the poorest rival and loses 1 coin."
    state = taught(toll, players=3, others={1: {"coins": 2}, 2: {"coins": 2}})
    assert coins(play(state, "use pupil")) == [10, 7, 0]


@pytest.mark.parametrize(
    ("effect", "purses"),
    [
        ("take half the richest rival's coins", [15 + 10, 3, 11]),
        ("each player loses half their coins", [8, 2, 11]),
        ("gain 1 for every 4 coins you have", [15 + 3, 3, 21]),
        ("gain 2 for each gem in all rivals' markets", [15 + 6, 3, 21]),
        ("gain 2 for each gem in all rivals' markets, at most 5", [15 + 5, 3, 21]),
        ("gain 1 for each tool the next player has", [15 + 1, 3, 21]),
        ("draw 2 resources into your market and gain 1 for each card in your market", [17, 3, 21]),
        ("draw until you have 1 card and gain 1 for each card in your hand", [15 + 2, 3, 21]),
    ],
)
def test_what_others_have_halves_and_caps(effect, purses):
    others = {
        1: {"coins": 3, "market": "ruby", "tools": "anvil"},
        2: {"coins": 21, "market": "2 ruby"},
    }
    state = taught(
        f"As an action, gain 1, lose 1 and {effect}", players=3, hand="2 iron", others=others
    )
    assert coins(play(state, "use pupil")) == purses


def test_a_rival_discards_down_to_a_number():
    militia = "As an action, each rival discards down to 2 cards in their hand."
    state = play(taught(militia, others={1: {"hand": "2 iron, ruby, axe"}}), "use pupil")
    state = play(state, "choose axe", "choose iron")
    assert (state.to_act, seat(state, 1).hand) == (0, ("iron", "ruby"))


def test_a_stand_in_pays_for_a_craft():
    state = taught("You may use a gem in place of a metal.", hand="nail", workshop="ruby")
    assert "craft nail from hand with ruby" in legal(state)


def test_a_craft_is_one_card_of_no_other_sort():
    counts = "As an action, gain 1 per card in your workshop and gain 9 per item in your workshop"
    assert coins(play(taught(counts, crafts="axe", workshop="iron"), "use pupil"))[0] == 15 + 2


def test_a_cost_may_make_the_room_that_its_effect_needs():
    swap = "As an action, discard a metal from your hand to draw 1 guild card."
    assert "use pupil" in legal(taught(swap, hand="6 iron"))
    assert (
        ds.why_not(taught(swap, hand="6 ruby"), ds.actions.Use("pupil")).reason == "no-cards-to-pay"
    )


def test_a_card_that_a_later_cost_needs_is_not_offered_for_an_earlier_one():
    both = "As an action, discard a card from your hand and discard a gem from your hand to gain 9"
    assert legal(play(taught(both, hand="iron, ruby"), "use pupil")) == {"choose iron"}


def test_a_hand_is_asked_even_if_it_has_no_answer():
    raid = "As an action, each rival discards a gem from their hand."
    asked = play(taught(raid, others={1: {"hand": "iron"}}), "use pupil")
    assert (asked.to_act, legal(asked)) == (1, {"decline"})
    prompt = ds.describe(ds.view(asked, 1).pending[0], asked)
    assert prompt == "Choose a card for Pupil: discard a gem from your hand."


def test_an_option_is_labelled_with_its_effect():
    asked = play(taught("As an action, gain 4 coins or draw 2 resources."), "use pupil")
    labels = [
        ds.describe(a, asked, language=tag)
        for tag, a in zip(("en", "cs"), ds.legal_actions(asked), strict=True)
    ]
    assert labels == ["Option 1 of Pupil: gain 4 coins", "Možnost 2 karty Pupil: doberete 2 zdroje"]


def test_a_kept_card_is_secret_and_the_rest_go_under_the_deck():
    look = "As an action, look at the top 3 guild cards and keep 1."
    asked = play(taught(look, guild_deck="axe, nail, orb"), "use pupil")
    state, events = ds.step(asked, ds.actions.Choose("nail"))
    assert (seat(state).hand, board_of(state).cards(GUILD_DECK)[-2:]) == (
        ("nail",),
        ("axe", "orb"),
    )
    assert "nail" not in repr([ds.view(state, 1).players, *(event.for_seat(1) for event in events)])


def test_keeping_a_decks_last_card_begins_the_last_round():
    look = "As an action, look at the top 3 guild cards and keep 1."
    state = play(taught(look, guild_deck="axe", emptied=[GUILD_DECK]), "use pupil")
    assert ds.view(state, 0).turns_left is not None


def test_two_copies_refine_it_only_once():
    state = taught(
        "When you buy a metal, refine it.",
        apprentices="2 pupil",
        market="raw iron",
        warehouse="iron",
    )
    assert seat(play(state, "buy iron to market")).market == ("iron", "raw iron")


@pytest.mark.parametrize(
    ("sentence", "uses"),
    [
        ("Twice a turn, as an action, gain 1 coin", 2),
        ("Once a game, as an action, gain 1 coin", 0),
        ("As an action, discard this to gain 1 coin", 0),
    ],
)
def test_what_an_imitator_may_use(sentence, uses):
    pupils = [
        guild("pupil", "apprentice", "iron", 0, sentence),
        guild("mimic", "apprentice", "iron", 0, "imitate"),
    ]
    state = arrange(
        ds.Rules(cards=[*CARDS.values(), *pupils]),
        apprentices="mimic",
        others={1: {"apprentices": "pupil"}},
    )
    assert "use pupil" not in legal(play(state, *["use pupil"] * uses))
