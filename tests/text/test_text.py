"""The game as words."""

import random
import re
import runpy
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange
from dwarven_smithy.text import page, read_move
from support import random_game, rule_sets

VIEW = ds.view(
    arrange(hand="war-pick, gold, miner", workshop="iron, silver", market="raw amber"), 0
)


def refusal(view, typed, **options):
    with pytest.raises(ds.SmithyError) as caught:
        read_move(view, typed, **options)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "language", "meant"),
    [
        ("Craft War Pick", "en", "craft war-pick from hand with iron silver"),
        ("sell amber", "en", "sell raw amber"),
        ("  PLAY the Gold into my workshop, please. ", "en", "play gold to workshop"),
        ("0", "en", "end"),
        ("End my turn.", "en", "end"),
        ("ukončit tah", "cs", "end"),
        ("prodej jantar", "cs", "sell raw amber"),
        ("prodat jantar", "cs", "sell raw amber"),
        ("vyrobit valecny cakan", "cs", "craft war-pick from hand with iron silver"),
        ("sell amber", "cs", "sell raw amber"),
    ],
)
def test_what_is_obvious_may_be_left_out(typed, language, meant):
    assert str(read_move(VIEW, typed, language=language)) == meant


def test_it_never_guesses_between_two_moves():
    error = refusal(VIEW, "play gold")
    assert error.code == "ambiguous-move"
    assert {str(move) for move in error.moves} == {"play gold to market", "play gold to workshop"}


@pytest.mark.parametrize(
    "typed",
    ["", "dance", "999", "sell ruby", "x" * 100_000, None, "\x1b[2J"],
    ids=lambda typed: ascii(typed)[:12],
)
def test_anything_else_is_refused_in_a_short_plain_message(typed):
    message = str(refusal(VIEW, typed))
    assert len(message) < 400
    assert "\x1b" not in message


def test_a_seat_that_is_not_asked_is_told_so_and_nothing_more():
    states = (arrange(hand=card, others={1: {"hand": "iron"}}) for card in ("gold", "ruby"))
    assert len({str(refusal(ds.view(state, 1), "play gold to market")) for state in states}) == 1


def test_the_page_has_recipes_prices_and_abilities():
    shown = " ".join(page(VIEW).split())
    for words in (
        "War Pick (sells for 11) Iron + Silver: READY",
        "raw Amber +1",
        VIEW.rules.cards["miner"].text,
    ):
        assert words in shown


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "cs"])
def test_each_move_of_a_game_with_plugins_reads_from_its_number_notation_and_label(language):
    for step, (state, action) in enumerate(random_game(rule_sets()[2], 3, seed=2)):
        if action and step % 12 == 0:
            view = ds.view(state, state.to_act)
            numbers = re.findall(r"\[(\d+)\]", page(view, language=language))
            assert sorted(str(read_move(view, n, language=language)) for n in numbers) == sorted(
                map(str, view.actions)
            )
            for typed in (str(action), ds.describe(action, view, language=language)):
                assert read_move(view, typed, language=language) == action


def test_the_chat_example_plays_a_game_to_its_end():
    chat = runpy.run_path(Path(__file__).parents[2] / "examples" / "chat.py")["Chat"]("Ann")
    reply, chance = chat.page(), random.Random(0)
    assert "no action" in chat.hear("hello")
    while not chat.match.state.is_over:
        numbers = re.findall(r"\[(\d+)\]", reply)
        reply = chat.hear("0" if "0" in numbers else chance.choice(numbers))
    assert "Game over" in reply
