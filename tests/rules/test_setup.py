from collections import Counter

import pytest

import dwarven_smithy as ds
from support import CARDS, RULES, resource, seat, table


def test_the_bundled_cards_keep_the_published_counts():
    counts = Counter()
    for card in ds.Rules().cards.values():
        counts[card.set if card.recipe else "resources"] += card.copies
        assert card.name
        assert card.text
    assert counts == {"resources": 116, "core": 33, "starter": 18, "full": 27}


@pytest.mark.parametrize(("variant", "guild_cards"), [("starter", 51), ("full", 60)])
def test_a_variant_plays_core_and_its_own_set(variant, guild_cards):
    state = ds.new_game(2, seed=0, rules=ds.Rules(variant=variant))
    assert table(state).guild_deck.size == guild_cards - 2 * 2


def test_each_player_gets_15_coins_and_the_warehouse_starts_empty():
    state = ds.new_game(3, seed=0)
    assert [player.coins for player in state.players] == [15, 15, 15]
    assert table(state).warehouse == ()


def test_workshops_are_dealt_first_and_then_hands_from_seat_0_up():
    resources = ["iron"] * 4 + ["gold"] * 3 + ["rune"] + ["ruby"] * 4 + ["rune"] * 4
    guild = ["axe", "nail", "crown", "orb"]
    state = ds.new_game(2, rules=RULES, first_player=1, resource_deck=resources, guild_deck=guild)
    assert seat(state, 0).workshop == ("raw iron",) * 4
    assert seat(state, 0).hand == ("axe", "nail", "ruby", "ruby", "ruby", "ruby")
    assert seat(state, 1).hand == ("crown", "orb", "rune", "rune", "rune", "rune")


def test_the_caller_says_who_starts_and_that_workshop_is_refined_at_once():
    state = ds.new_game(3, seed=1, first_player=2)
    assert state.to_act == 2
    assert not any(piece.raw for piece in seat(state, 2).workshop)


def test_a_runestone_is_never_raw():
    state = ds.new_game(2, rules=RULES, resource_deck=["rune"] * 8)
    assert seat(state, 1).workshop == ("rune",) * 4


def test_players_may_have_names():
    assert [player.name for player in ds.new_game(["Dís", "Óin"]).players] == ["Dís", "Óin"]


@pytest.mark.parametrize(("copies", "is_enough"), [(16, False), (17, True)])
def test_cards_that_leave_a_deck_empty_after_the_deal_are_refused(copies, is_enough):
    cards = [resource("iron", "metal", 1, 3, copies), CARDS["nail"], CARDS["miner"]]
    rules = ds.Rules(cards=cards)
    if is_enough:
        assert table(ds.new_game(2, rules=rules)).resource_deck.size == 1
    else:
        with pytest.raises(ds.RulesError, match=r"resource deck has 16 cards.*at least 17"):
            ds.new_game(2, rules=rules)


def test_the_numbers_of_the_set_up_are_options():
    rules = RULES.replace(
        starting_coins=3, starting_workshop=1, starting_resources=2, starting_guild_cards=3
    )
    player = seat(ds.new_game(2, rules=rules))
    assert (player.coins, len(player.workshop)) == (3, 1)
    assert player.hand_counts == {"resource": 2, "guild": 3}


def test_a_seed_fixes_the_game_and_no_seed_does_not():
    assert ds.new_game(2, seed=7) == ds.new_game(2, seed=7)
    assert ds.new_game(2, seed=7) != ds.new_game(2, seed=-7)
    assert ds.new_game(2) != ds.new_game(2)


def test_the_order_of_a_tables_rows_changes_nothing():
    backwards = ds.Rules(cards=reversed(list(CARDS.values())))
    assert ds.new_game(2, seed=1, rules=backwards) == ds.new_game(2, seed=1, rules=RULES)
