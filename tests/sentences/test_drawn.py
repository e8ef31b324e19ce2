"""Games with sentences that are drawn by chance, checked at every step."""

import random

import pytest

import dwarven_smithy as ds
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.testing import arrange
from languages.kit import words_that_are_not_czech
from sentences.kit import Author, rules_saying
from support import eager_choice


def table(seed):
    """Three seats, each with two of the six apprentices at work."""
    chance = random.Random(seed)
    author = Author(chance)
    rules = rules_saying([author.sentence() for _ in range(6)])
    first, *others = (
        {"apprentices": f"pupil{2 * n}, pupil{2 * n + 1}", "hand": "axe, sword, 2 iron, ruby"}
        for n in range(3)
    )
    return arrange(rules, players=3, others=dict(enumerate(others, 1)), **first), chance


def cards_in(state):
    board = board_of(state)
    loose = sum(len(cards) for _, cards in board.every_zone())
    return loose + sum(1 + len(stack.paid) for stacks in board.crafts for stack in stacks)


def told(state, action, seat):
    return [event.for_seat(seat) for event in ds.step(state, action)[1]]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_no_crash_leak_lost_card_debt_or_endless_game(seed):
    state, chance = table(seed)
    cards, encoding = cards_in(state), Encoding(3, state.rules)
    for step in range(10_000):
        if state.is_over:
            break
        view = ds.view(state, state.to_act)
        action = eager_choice(view.actions, chance)
        if step % 10 == 0:
            twin = ds.sample_state(view, step)
            assert ds.view(twin, view.seat) == view
            assert encoding.action(encoding.numbers(action, view.seat), view.seat) == action
            assert ds.loads(ds.dumps(state), rules=state.rules) == state
            # Whatever is hidden, a spectator is told the same, until the end shows the scores.
            real, other = told(state, action, None), told(twin, action, None)
            assert real == other or ds.apply(state, action).is_over
        state = ds.apply(state, action)
        assert cards_in(state) == cards
        assert min(player.coins for player in state.players) >= 0
    assert state.is_over


@pytest.mark.parametrize("seed", range(100, 104))
def test_a_bot_plays_them_and_each_price_is_what_the_move_then_costs(seed):
    (state, _), bot = table(seed), GreedyBot(seed)
    while not state.is_over:
        view = ds.view(state, seat := state.to_act)
        action = bot.choose(view, view.actions)
        outcome, after = view.outcome(action), ds.apply(state, action)
        if not outcome.depends_on and ds.view(after, seat).turn == view.turn:
            assert after.players[seat].coins - state.players[seat].coins == outcome.coins
        state = after


@pytest.mark.slow
def test_each_has_czech_of_its_own():
    author = Author(random.Random(0))
    sentences = [author.sentence() for _ in range(150)]
    state = ds.new_game(2, seed=0, rules=rules_saying(sentences))
    for number, sentence in enumerate(sentences):
        english, czech = (
            ds.describe(f"pupil{number}", state, language=tag) for tag in ("en", "cs")
        )
        assert sentence.lower() in english.lower()
        assert words_that_are_not_czech(czech) <= {"pupil", "iron", "ruby", "rune", "axe"}, czech
