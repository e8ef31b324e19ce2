"""Where an ability or a plugin touches a move, the end of a turn or the score, bots play for it."""

import pytest

import dwarven_smithy as ds
from bots.every_line import best_lead, lead_by, small_last_turn
from bots.kit import action_phase, choice, quick_search
from dwarven_smithy.analysis import plans
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.bots._auditions import audition
from dwarven_smithy.events import Discarded
from dwarven_smithy.plugin import Trigger
from dwarven_smithy.testing import arrange, next_turn, play
from plugins.kit import plugin, rules
from sentences.kit import taught
from support import rules_with, seat

FULL_TABLE = {"hand": "3 iron, ruby", "workshop": "4 iron, gold, ruby", "market": "rune, 2 gold"}


def after_a_round(state, bot=None):
    bot = bot or GreedyBot(0)
    while state.to_act == 0:
        state = ds.apply(state, choice(bot, state))
    return state if state.is_over else next_turn(state)


@pytest.mark.parametrize("make", [GreedyBot, quick_search])
@pytest.mark.parametrize(
    ("sentence", "position", "coins"),
    [
        ("When you discard a resource, gain 10 coins.", {"market": "2 iron", "hand": "iron"}, 30),
        (
            "When you discard a resource, gain 10 coins.",
            {"market": "iron", "warehouse": "2 iron"},
            24,
        ),
        ("When you play a metal, gain 4 coins.", {"hand": "2 iron"}, 8),
        ("As your turn ends, if your market is empty, gain 12 coins.", FULL_TABLE, 12),
        ("As your turn ends, gain 5 coins for each gem in your market.", FULL_TABLE, 10),
        (
            "As your turn begins, if your workshop is full, gain 9 coins.",
            {"workshop": "5 iron", "market": "2 rune"},
            9,
        ),
        (
            "As an action, if you have no cards in your workshop, gain 9 coins.",
            {"workshop": "iron"},
            9,
        ),
        (
            "When you sell a metal, you may discard this to gain 30 coins.",
            {"market": "iron", "turns_left": 2},
            30,
        ),
        (
            "Twice a turn, as an action, discard a metal from your hand to gain 6 coins.",
            {"hand": "3 iron"},
            12,
        ),
    ],
)
def test_it_plays_for_what_an_ability_pays(make, sentence, position, coins):
    assert seat(after_a_round(taught(sentence, coins=0, **position), make(0))).coins >= coins


def test_it_does_so_for_a_plugins_rule():
    reward = Trigger(Discarded, lambda game, seat, _: game.gain(seat, 7))
    state = arrange(rules(plugin(triggers=[reward])), market="2 iron", coins=0)
    assert seat(action_phase(GreedyBot(0), state)[0]).coins == 14


def test_it_crafts_the_cheaper_card_where_an_ability_makes_it_the_better():
    state = taught(
        "When you complete a nail, gain 30 coins.", hand="nail, sword", workshop="2 iron"
    )
    assert action_phase(GreedyBot(0), state)[1][0] == "craft nail from hand with iron"


def test_it_keeps_out_of_a_rivals_toll():
    toll = rules_with("When a rival buys a resource, take 14 coins from them.")
    position = {"hand": "crown", "workshop": "gold", "warehouse": "ruby", "coins": 30}
    tolled = arrange(toll, others={1: {"apprentices": "pupil"}}, **position)
    assert "buy ruby to workshop" in action_phase(GreedyBot(0), arrange(toll, **position))[1]
    assert "buy ruby to workshop" not in action_phase(GreedyBot(0), tolled)[1]


@pytest.mark.parametrize(("coins", "market", "left"), [(9, "iron", ()), (1, "ruby", ("ruby",))])
def test_as_a_rival_it_takes_the_lesser_evil(coins, market, left):
    attack = f"As an action, each rival loses {coins} coins or discards a card from their market."
    state = play(taught(attack, others={1: {"market": market}}), "use pupil")
    while state.to_act == 1:
        state = ds.apply(state, choice(GreedyBot(0), state))
    assert seat(state, 1).market == left


def test_in_a_large_last_turn_it_keeps_what_scores_and_sells_the_rest():
    state = taught(
        "At the end, if you have 2 or more gems in your market, score 30 coins.",
        coins=0,
        turns_left=0,
        **FULL_TABLE,
    )
    sales = (
        7 * 1 + 3 * 3 + seat(play(arrange(state.rules, market="rune", coins=0), "sell rune")).coins
    )
    assert ds.result(after_a_round(state)).scores[0] == 30 + sales


def test_it_ends_its_turn_in_a_loop():
    _, done = action_phase(
        GreedyBot(0), taught("When you sell a gem, gain 9 coins.", market="ruby")
    )
    assert 10 < len(done) < 70


@pytest.mark.parametrize(
    ("sentence", "part", "least", "most"),
    [
        ("As your turn begins, gain 5 coins.", "each_turn", 4.5, 5.5),
        ("As your turn ends, if your market is empty, gain 9 coins.", "each_turn", 4, 10),
        ("As an action, pay 6 coins to gain 1 coin.", "each_turn", 0, 0),
        ("Up to 2 times, as an action, gain 10 coins.", "lump", 15, 20),
        ("When you complete this, gain 7 coins.", "on_completion", 7, 7),
        ("At the end, score 11 coins.", "at_the_end", 11, 16),
        ("When you sell a resource, you may discard this to gain 12 coins.", "lump", 7, 12),
        ("Every second time you complete an item, gain 8 coins.", "each_turn", 1, 4),
        ("As your turn ends, each rival loses 2 coins.", "each_turn", 1.5, 2.5),
    ],
)
def test_a_card_is_worth_what_it_earns_when_played_for(sentence, part, least, most):
    pupil = ds.Card(name="Pupil", kind="apprentice", recipe="iron", ability=sentence)
    earnings = audition(ds.Rules(cards=[*ds.Rules().cards.values(), pupil]), "pupil")
    assert least <= round(getattr(earnings, part), 6) <= most


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_plans_scores_what_a_search_of_every_line_does(seed):
    state = small_last_turn(seed)
    assert lead_by(lambda view: plans(view)[0].actions, state) == best_lead(state)
