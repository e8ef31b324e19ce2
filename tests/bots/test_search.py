"""SearchBot's budget, and what it sees that GreedyBot does not."""

import itertools
from random import Random

import pytest

import dwarven_smithy as ds
from bots.kit import action_phase, choice
from dwarven_smithy.bots import GreedyBot, SearchBot, _trials, _turn_taker
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.bots._styles import PLAIN, SHREWD
from dwarven_smithy.events import PhaseBegan
from dwarven_smithy.plugin import GUILD_DECK, Trigger
from dwarven_smithy.testing import arrange, play
from plugins.kit import apprentice, rules
from support import RULES

OPEN_QUESTION = arrange(RULES, hand="crown, axe, 2 iron", workshop="gold, ruby")


@pytest.mark.parametrize(
    ("budget", "why"),
    [
        ({"iterations": 10, "seconds": 1}, "not both"),
        *(({"iterations": bad}, "iterations must be") for bad in (0, -1, 2.5, True, "9", 10**400)),
        *(({"seconds": bad}, "seconds must be") for bad in (0, float("nan"), float("inf"), "1")),
    ],
)
def test_a_bad_budget_is_refused(budget, why):
    with pytest.raises(ds.SmithyError, match=why):
        SearchBot(**budget)


@pytest.fixture
def rollouts(monkeypatch):
    """The state in which each rollout ended."""
    played, play_on = [], Rollouts.play_on

    def counted(*arguments):
        played.append(play_on(*arguments))
        return played[-1]

    monkeypatch.setattr(Rollouts, "play_on", counted)
    return played


def test_more_iterations_mean_more_rollouts(rollouts):
    choice(SearchBot(0, iterations=100), OPEN_QUESTION)
    few = len(rollouts)
    choice(SearchBot(0, iterations=1000), OPEN_QUESTION)
    assert 5 * few < len(rollouts) - few < 15 * few


def test_a_budget_in_seconds_goes_by_the_clock(rollouts, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(_trials, "perf_counter", lambda: next(ticks))
    choice(SearchBot(0, seconds=20), OPEN_QUESTION)
    assert 10 < next(ticks) <= 20
    assert rollouts


def test_it_takes_the_last_card_to_end_a_game_that_it_leads():
    state = arrange(
        RULES.replace(last_round="one-more-turn"),
        coins=30,
        hand="3 rune, 2 nail",
        market="4 axe",
        guild_deck="nail",
        emptied=[GUILD_DECK],
        others={1: {"coins": 0, "hand": "4 crown", "workshop": "raw gold, raw ruby"}},
    )
    state = play(state, "end")
    assert str(choice(GreedyBot(0), state)) == "draw resource"
    assert str(choice(SearchBot(0, iterations=600), state)) == "draw guild"


def test_it_puts_off_the_last_kings_item_while_it_is_behind():
    state = arrange(
        RULES,
        coins=0,
        hand="sword",
        workshop="2 iron",
        kings_items="3 sword",
        tools="2 bellows",
        apprentices="2 miner",
        others={1: {"coins": 80}},
    )
    craft = "craft sword from hand with iron"
    assert craft in action_phase(GreedyBot(0), state)[1]
    assert craft not in action_phase(SearchBot(0, iterations=1500), state)[1]


def test_it_finds_out_that_an_apprentice_with_a_trigger_pays():
    def crafts(paid_seat):
        wages = Trigger(
            PhaseBegan,
            lambda game, owner, _: game.gain(paid_seat, 10),
            only=lambda _, event: event.phase == "refine",
        )
        state = arrange(rules(apprentice(wages)), hand="helper", workshop="copper")
        _, done = action_phase(SearchBot(0, iterations=600), state)
        return "craft house:helper from hand with copper" in done

    assert crafts(paid_seat=0)
    assert not crafts(paid_seat=1)


def test_a_rollout_stops_at_the_seats_turn_and_loses_no_card():
    state = Rollouts(0, SHREWD).play_on(ds.new_game(3, seed=2), 7, Random(0))
    view = ds.view(state, 0)
    assert (view.turn, view.phase, view.to_act) == (7, "act", 0)
    assert ds.loads(ds.dumps(state)) == state


def test_it_draws_as_its_rollouts_assume_whichever_plan_it_chose(monkeypatch):
    styles, pick_deck = set(), _turn_taker.pick_deck

    def noted(rules, style, *rest):
        styles.add(style)
        return pick_deck(rules, style, *rest)

    monkeypatch.setattr(_turn_taker, "pick_deck", noted)
    # The last plan is never the usual one, where there are several.
    monkeypatch.setattr(_trials.Trial, "best", lambda self, lines, *_: [len(lines) - 1])
    state, bot = ds.new_game(4, seed=2), SearchBot(0)
    while (view := ds.view(state, state.to_act)).turn < 12:
        state = ds.apply(state, bot.choose(view, view.actions))
    assert styles == {PLAIN}
