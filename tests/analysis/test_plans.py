"""The best few ways to play the rest of a phase."""

import re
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


@pytest.mark.parametrize("draw", ["draw a card", "draw 2 cards"])
def test_a_plan_names_no_card_that_it_has_yet_to_draw(draw):
    state = taught(f"Once a turn, as an action, gain 9 coins and {draw}.", hand="iron, gold")
    view = ds.view(state, 0)
    found = [plan for plan in plans(view) if "use pupil" in map(str, plan.actions)]
    assert found
    for plan in found:
        assert str(plan.actions[-1]).startswith("draw")
        for seed in range(5):
            reduce(ds.apply, plan.actions, ds.sample_state(view, seed))


def test_a_card_goes_straight_to_where_it_is_to_lie():
    sentence = "As your turn begins, if your workshop is empty, gain 15 coins."
    state = taught(sentence, workshop="2 iron", hand="ruby")
    moves = [str(action) for action in plans(ds.view(state, 0))[0].actions]
    assert moves.count("move iron to market") == 2
    assert not [move for move in moves if move.endswith("to workshop")]


def test_a_plan_says_what_it_does_and_why_in_both_languages():
    view = ds.view(arrange(hand="war-pick", workshop="iron, silver"), 0)
    crafting = next(plan for plan in plans(view) if "craft" in str(plan.actions[0]))
    steps, why = crafting.explain(view)
    assert "Craft War Pick" in steps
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
    assert plan.explain(ds.view(state, 0))[0] == "Buy Iron to the workshop."


@pytest.mark.parametrize(
    ("position", "rivals_coins"),
    [
        ({"apprentices": "scrounger", "discards": "mithril, iron", "turns_left": 0}, 52),
        ({"apprentices": "night-smith", "hand": "iron", "turns_left": 0}, 51),
        (
            {
                "workshop": "iron, silver",
                "hand": "foreman, starlight-plate, copper, iron, mithril",
                "turns_left": 2,
            },
            66,
        ),
    ],
    ids=["scrounger", "second shift", "extra turn"],
)
def test_a_win_that_takes_an_ability_is_found(position, rivals_coins):
    state = arrange(coins=50, others={1: {"coins": rivals_coins}}, **position)
    assert plans(ds.view(state, 0))[0].chance > 0.9


def test_of_plans_with_the_same_chance_the_richer_is_first():
    state = arrange(turns_left=0, coins=90, hand="mithril", market="ruby")
    best = plans(view := ds.view(state, 0))[0]
    assert (best.chance, best.lead) == (1, 90 + 3 + 2 - 15)
    assert best.explain(view) == (
        "Sell Ruby from the market. Sell Mithril from the hand. End the action phase.",
        "This last turn should add 5 coins to your score. The chance to win is then about 100%.",
    )


def test_an_ability_that_a_plan_plays_for_is_its_reason():
    view = ds.view(
        taught("As your turn ends, gain 5 coins for each gem in your market.", hand="2 ruby"), 0
    )
    assert "you should gain 10 coins by Pupil" in plans(view)[0].explain(view)[1]


def carried_out(state, order):
    """Does what an order's words say, as a reader would."""
    view, rules = ds.view(state, state.to_act), state.rules
    if draw := re.fullmatch(r"Draw (\d) (\w+) cards?\.", order):
        return play(state, *[f"draw {draw[2]}"] * int(draw[1]))
    told = re.fullmatch(
        r"(Play|Move|Buy|Sell|Discard) (.+) (?:to|from) the (hand|market|workshop)\.", order
    )
    if not told:
        labels = {f"{ds.describe(action, view)}.": action for action in view.actions}
        return ds.apply(state, labels[order])
    verb, place, ids = told[1].lower(), told[3], {c.name: c.id for c in rules.cards.values()}
    for name in re.split(", | and ", told[2]):
        count, raw, name = re.fullmatch(r"(?:(\d) )?(raw )?(.+)", name).groups("")
        for piece in [raw + ids[name]] * int(count or 1):
            if verb in ("play", "move", "buy"):
                state = play(state, f"{verb} {piece} to {place}")
                continue
            if place != "market":
                state = play(state, f"{'play' if place == 'hand' else 'move'} {piece} to market")
            is_raw = place == "hand" and rules.cards[piece].kind in ("metal", "gem")
            state = play(state, f"{verb} {'raw ' * is_raw}{piece}")
    return state


@pytest.mark.parametrize("seed", range(3))
def test_the_told_orders_can_be_carried_out_and_do_what_the_plan_does(seed):
    state, told = ds.new_game(2, seed=seed, rules=ds.Rules(variant="starter")), 0
    while (view := ds.view(state, state.to_act)).turn < 9:
        best = plans(view, seconds=1e-9)[0]
        after = reduce(ds.apply, best.actions, state)
        orders = best.orders(view)
        assert sum((order.actions for order in orders), ()) == best.actions
        if view.phase != "complete":
            assert reduce(carried_out, [order.text for order in orders], state) == after
            told += len(orders)
        state = after
    assert told > 20
