"""What holds for all the bundled bots."""

import gc
import os
import pickle
import subprocess
import sys
import weakref

import pytest

import dwarven_smithy as ds
from bots.kit import ALL_BOTS, choice, meets_no_guard, moves, play_game, quick_search
from dwarven_smithy.bots import Bot, GreedyBot, RandomBot
from support import CARDS, RULES

each_bot = pytest.mark.parametrize("make", ALL_BOTS)


@each_bot
def test_a_bot_fits_the_protocol(make):
    assert isinstance(make(0), Bot)
    assert not isinstance(object(), Bot)


@each_bot
def test_the_same_seed_plays_the_same_game(make):
    first, second = (moves(play_game([make(1), make(2)], RULES)[1]) for _ in range(2))
    assert first == second


def test_another_seed_plays_another_game():
    first, second = (moves(play_game([RandomBot(n), RandomBot(0)], RULES)[1]) for n in (1, 2))
    assert first != second


@pytest.mark.slow
def test_choices_do_not_depend_on_the_hash_seed():
    program = """
import dwarven_smithy as ds
from dwarven_smithy.bots import *
bots = GreedyBot(1), SearchBot(2, iterations=4), RandomBot(3)
state = ds.new_game(3, seed=4, rules=ds.Rules(plugins=["open-market"]))
while (view := ds.view(state, state.to_act)).turn < 15:
    print(action := bots[view.seat].choose(view, view.actions))
    state = ds.apply(state, action)
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert b"craft" in first


@each_bot
def test_a_pickled_bot_goes_on_alike(make):
    bot, state = make(3), ds.new_game(2, seed=5, rules=RULES)
    for _ in range(60):
        twin = pickle.loads(pickle.dumps(bot))
        action = choice(bot, state)
        assert choice(twin, state) == action
        state = ds.apply(state, action)


@each_bot
def test_a_bot_keeps_to_the_actions_that_it_is_given(make):
    bot, state = make(0), ds.new_game(2, seed=1, rules=RULES)
    while not state.is_over and (view := ds.view(state, state.to_act)).turn < 8:
        allowed = view.actions[::-2]
        action = bot.choose(view, allowed)
        assert action in allowed
        state = ds.apply(state, action)


@each_bot
def test_a_bot_says_why_it_cannot_choose(make):
    state = ds.new_game(2, seed=1, rules=RULES)
    actions, finished = ds.legal_actions(state), play_game([GreedyBot(0)] * 2, RULES)[0]
    for view, given, why in [
        (state, actions, "given a View"),
        (ds.view(state, 1), actions, "seat 0 is to act"),
        (ds.view(state, None), actions, "seat 0 is to act"),
        (ds.view(state, 0), (), "no action was given"),
        (ds.view(finished, 0), (), "the game is over"),
    ]:
        with pytest.raises(ds.SmithyError, match=why):
            make(0).choose(view, given)


@each_bot
def test_a_seed_is_a_whole_number(make):
    with pytest.raises(ds.SmithyError, match="seed must be a whole number"):
        make("seven")


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"market_size": 0},
        {"market_size": 1, "workshop_size": 2},
        {"workshop_size": 1},
        {"warehouse_size": 0, "starting_coins": 0},
        {"hand_limit": 1},
        {"hand_limit": 20, "draw_limit": 9},
        {"draw_limit": 0},
        {"apprentice_limit": 0, "tool_limit": 0},
        {"action_limit": 3},
        {"kings_items_to_end": 1, "last_round": "equal-turns"},
    ],
    ids=str,
)
def test_planning_bots_finish_under_odd_options(options):
    state, history = play_game([GreedyBot(0), quick_search(0)], ds.Rules(cards=CARDS, **options))
    assert state.is_over
    longest = max(view.taken for view, _ in history if view.phase == "act")
    assert longest < state.rules.action_limit


def test_planning_bots_play_alone():
    rules = ds.Rules(cards=CARDS, min_players=1)
    for make in (GreedyBot, quick_search):
        assert meets_no_guard(*play_game([make(0)], rules))


def test_bots_keep_no_rules_alive():
    rules = ds.Rules(cards=CARDS, starting_coins=14)
    bots = [GreedyBot(0), quick_search(0)]
    play_game(bots, rules)
    book = weakref.ref(rules._book)
    del rules
    gc.collect()
    assert book() is None
