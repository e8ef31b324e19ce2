"""GreedyBot's judgement, in positions where the right play is plain."""

import attrs
import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice, meets_no_guard, moves, play_game
from dwarven_smithy.bots import GreedyBot, RandomBot
from dwarven_smithy.testing import arrange, next_turn, play
from support import CARDS, RULES, guild, rules_with, seat


def turn(rules=RULES, **position):
    return action_phase(GreedyBot(0), arrange(rules, **position))


def test_it_crafts_the_dearer_of_two_cards_that_need_the_same_resources():
    _, done = turn(hand="orb, crown", workshop="gold, ruby")
    assert done == ["craft crown from hand with gold ruby"]


def test_it_goes_by_values_and_not_by_names():
    dear_orb = [attrs.evolve(c, value=30) if c.id == "orb" else c for c in CARDS.values()]
    _, done = turn(ds.Rules(cards=dear_orb), hand="orb, crown", workshop="gold, ruby")
    assert done == ["craft orb from hand with gold ruby"]


def test_it_refines_what_a_recipe_needs_even_in_a_full_workshop():
    state, _ = turn(hand="crown, gold, ruby", workshop="7 iron")
    assert {"raw gold", "raw ruby"} <= set(seat(state).workshop)


def test_it_swaps_to_gather_a_payment_on_a_full_table():
    _, done = turn(hand="crown", workshop="gold, 6 iron", market="ruby, 3 rune")
    assert done[:2] == ["swap ruby for iron", "craft crown from hand with gold ruby"]


def test_it_makes_room_for_a_payment_without_selling_part_of_it():
    rules = ds.Rules(cards=[*CARDS.values(), guild("charm", "item", "2 rune", 30)])
    table = {"workshop": "rune, 3 raw gold, 3 raw ruby", "market": "3 crown, raw iron"}
    _, done = turn(rules, hand="charm, 2 rune, nail", **table)
    assert "craft charm from hand with rune rune" in done


def test_it_buys_what_a_recipe_lacks_and_nothing_else():
    _, done = turn(hand="crown", workshop="gold", warehouse="iron, ruby, rune", coins=15)
    assert [action for action in done if action.startswith("buy")] == ["buy ruby to workshop"]


def test_it_does_not_buy_at_a_loss():
    _, done = turn(hand="nail", warehouse="iron", coins=15)
    assert done == []


def test_it_counts_its_discounts():
    _, done = turn(hand="axe, iron, ruby, 2 rune", tools="anvil", warehouse="iron", coins=15)
    assert {"play iron to workshop", "play ruby to workshop"} <= set(done)
    assert "buy iron to workshop" not in done


def test_it_pays_with_a_stand_in():
    rules = rules_with("stand-in iron metal")
    _, done = turn(rules, hand="crown", workshop="iron, ruby", apprentices="pupil")
    assert done == ["craft crown from hand with iron ruby"]


def test_it_clears_its_hand_to_draw_in_full():
    state, _ = turn(hand="6 rune", workshop="7 iron", market="4 gold")
    assert len(seat(state).hand) <= RULES.hand_limit - RULES.draw_limit


def test_in_its_last_turn_it_sells_all_and_crafts_nothing():
    state = arrange(
        RULES.replace(last_round="one-more-turn"),
        hand="crown, 5 iron",
        workshop="gold, ruby",
        kings_items="4 sword",
    )
    state, done = action_phase(GreedyBot(0), next_turn(state))
    assert state.is_over or ds.view(state, 0).turns_left == 0
    assert not any(action.startswith("craft") for action in done)
    assert seat(state).coins == RULES.starting_coins + 5 * 1 + 3 + 4


def test_it_draws_what_it_is_short_of():
    no_recipes = play(arrange(RULES, workshop="7 iron"), "end")
    no_resources = play(arrange(RULES, market="4 axe"), "end")
    assert str(choice(GreedyBot(0), no_recipes)) == "draw guild"
    assert str(choice(GreedyBot(0), no_resources)) == "draw resource"


def test_it_keeps_a_tool_early_and_sells_it_at_the_end():
    for kings_items, answer in (("", "keep bellows"), ("4 sword", "sell bellows")):
        state = arrange(RULES, hand="bellows", workshop="gold", kings_items=kings_items)
        state = next_turn(play(state, "craft bellows from hand with gold"))
        assert str(choice(GreedyBot(0), state)) == answer


def test_it_dismisses_the_least_useful_apprentice():
    rules = rules_with("bonus shield 3")
    state = arrange(rules, hand="miner", workshop="iron", apprentices="pupil, smith")
    state = next_turn(play(state, "craft miner from hand with iron"))
    assert str(choice(GreedyBot(0), state)) == "dismiss pupil"


def test_it_plans_afresh_when_its_advice_is_not_taken():
    bot, state = GreedyBot(0), arrange(RULES, hand="crown, orb", workshop="gold", market="ruby")
    assert (
        choice(bot, state) == choice(bot, state) == ds.parse_action("move ruby to workshop", RULES)
    )
    _, done = action_phase(bot, play(state, "play crown to market"))
    assert "craft crown from market with gold ruby" in done


def test_renaming_the_guild_cards_leaves_it_as_strong():
    names = {card.id: f"card-{card.id[::-1]}" for card in CARDS.values() if card.recipe}
    cards = [attrs.evolve(card, id=names.get(card.id, card.id)) for card in CARDS.values()]
    state, _ = play_game([GreedyBot(0), RandomBot(0)], ds.Rules(cards=cards))
    own, other = ds.result(state).scores
    assert own > other + 50


@pytest.mark.parametrize("variant", ["starter", "full"])
def test_it_beats_a_random_player_from_either_seat(variant):
    for own in (0, 1):
        bots = {own: GreedyBot(own), 1 - own: RandomBot(own)}
        state, _ = play_game(bots, ds.Rules(variant=variant), seed=own)
        assert ds.result(state).winners == (own,)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_its_games_are_full_of_crafts_and_meet_no_guard(players):
    state, history = play_game([GreedyBot(n) for n in range(players)], seed=players)
    assert meets_no_guard(state, history)
    assert sum(move.startswith("craft") for move in moves(history)) >= 15
