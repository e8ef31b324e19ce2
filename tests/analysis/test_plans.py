"""The best few ways to play the rest of a phase."""

from functools import reduce

import pytest

import dwarven_smithy as ds
from dwarven_smithy.analysis import Plan, _plans, plans
from dwarven_smithy.testing import arrange, play
from sentences.kit import taught
from support import RULES, random_match


@pytest.fixture(autouse=True)
def little_thought(monkeypatch):
    monkeypatch.setattr(_plans, "_TURNS", 150)


def test_they_apply_in_order_differ_and_come_best_first():
    state = arrange(RULES, hand="crown, axe, 2 iron", workshop="gold, ruby", warehouse="iron")
    found = plans(ds.view(state, 0))
    ends = [reduce(ds.apply, plan.actions, state) for plan in found]
    assert len({ds.view(end, 0).players[0] for end in ends}) == len(found) > 1
    assert {ds.view(end, 0).phase for end in ends} == {"draw"}
    assert [plan.chance for plan in found] == sorted((p.chance for p in found), reverse=True)


@pytest.mark.slow
@pytest.mark.parametrize("moves", range(20, 200, 23))
def test_any_decision_has_plans_that_hold_whatever_is_hidden(moves):
    rules = ds.Rules(plugins=["grand-bazaar", "open-market"])
    state = random_match(rules, 3, seed=4, moves=moves).state
    found = plans(view := ds.view(state, state.to_act))
    assert found == plans(ds.view(ds.sample_state(view, 1), view.seat)) != ()
    for plan in found:
        assert reduce(ds.apply, plan.actions, state) != state


def test_a_plan_stops_where_a_secret_comes_to_light():
    state = taught("As an action, gain 9 coins and draw 1 guild card.")
    drawing = [p.actions for p in plans(ds.view(state, 0)) if "use pupil" in map(str, p.actions)]
    assert {str(actions[-1]) for actions in drawing} == {"use pupil"}


def test_a_plan_says_what_it_does_and_why_in_both_languages():
    view = ds.view(arrange(hand="war-pick", workshop="iron, silver"), 0)
    crafting = next(plan for plan in plans(view) if "craft" in str(plan.actions[0]))
    steps, why = crafting.explain(view)
    assert "Starts crafting War Pick" in steps
    assert "brings 11 coins next turn" in why
    assert "Válečný čakan" in crafting.explain(view, language="cs")[0]


def test_there_are_none_for_a_seat_that_is_not_asked_and_a_bad_budget_is_refused():
    state = play(arrange(), "end")
    assert plans(ds.view(state, 1)) == plans(ds.view(state, None)) == ()
    with pytest.raises(ds.SmithyError) as caught:
        plans(ds.view(state, 0), seconds=0)
    assert caught.value.code == "bad-budget"


def test_a_plan_is_told_without_what_a_rivals_card_makes_of_it():
    state = arrange(warehouse="iron", others={1: {"apprentices": "tax-collector"}})
    plan = Plan((ds.parse_action("buy iron to workshop"),), 0.5)
    assert plan.explain(ds.view(state, 0))[0] == "Buys Iron for 2 coins, to the workshop."
