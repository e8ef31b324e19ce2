"""Where SearchBot's style plans otherwise than GreedyBot's, before any search."""

from functools import reduce
from random import Random

import pytest

import dwarven_smithy as ds
from dwarven_smithy.bots._candidates import candidates
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.policy import pick_deck, pick_helper
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.bots._styles import PLAIN, SHREWD
from dwarven_smithy.testing import arrange, next_turn, play
from support import RULES


def plan(state, style):
    return [str(step.action) for step in plan_turn(Outlook(state, 0, style))]


def test_it_sells_the_twin_of_a_kept_tool():
    state = arrange(RULES, hand="bellows", workshop="gold", tools="bellows")
    state = next_turn(play(state, "craft bellows from hand with gold"))
    plain, shrewd = (
        str(pick_helper(Outlook(state, 0, style), ds.legal_actions(state)))
        for style in (PLAIN, SHREWD)
    )
    assert (plain, shrewd) == ("keep bellows", "sell bellows")


@pytest.mark.parametrize(("wanted", "sold"), [("loupe", "gold"), ("bellows", "ruby")])
def test_it_sells_what_a_rivals_recipe_does_not_lack(wanted, sold):
    state = arrange(
        ds.Rules(cards=RULES.cards, workshop_size=1, market_size=1, hand_limit=4),
        workshop="gold",
        market="ruby",
        hand="crown",
        others={1: {"market": wanted}},
    )
    style = SHREWD._replace(favourite="crown", favour=0.4)
    assert [action for action in plan(state, style) if "sell" in action] == [f"sell {sold}"]


def test_a_rival_wants_only_what_its_open_recipes_lack():
    rival = {"market": "axe", "workshop": "iron, raw iron", "hand": "bellows"}
    assert Outlook(arrange(RULES, others={1: rival}), 0, SHREWD).wanted_by_rivals() == {"ruby"}
    rival["tools"] = "loupe"
    assert Outlook(arrange(RULES, others={1: rival}), 0, SHREWD).wanted_by_rivals() == set()


def test_it_draws_more_guild_cards_early_and_with_discounts():
    def deck(turns, tools=()):
        return pick_deck(RULES, SHREWD, ("axe", "iron", "iron"), tools, turns).deck

    assert (deck(12), deck(6)) == ("guild", "resource")
    assert deck(6, ("anvil", "loupe")) == "guild"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_every_plan_that_is_compared_is_legal(seed):
    state, plans, rollouts = ds.new_game(2 + seed % 3, seed=seed), 0, Rollouts(0, SHREWD)
    while not (state := rollouts.play_on(state, ds.view(state, 0).turn + 1, Random(0))).is_over:
        for candidate in candidates(ds.view(state, 0), seed, SHREWD):
            plans += reduce(ds.apply, candidate.line, state) != state
    assert plans > 30
