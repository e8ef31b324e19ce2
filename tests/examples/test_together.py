"""All three plugins in one game."""

import os
import random
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest

import dwarven_smithy as ds
import first_apprentice
import grand_bazaar
from dwarven_smithy.testing import arrange, check_plugin, next_turn, play
from grand_bazaar import GrandBazaar
from grand_bazaar.contracts import BOARD

BIDS = pytest.mark.parametrize("sealed", [False, True], ids=["open", "sealed"])


def all_three(sealed=False):
    return ["open-market", first_apprentice, GrandBazaar(sealed_bids=sealed)]


def transcript(state, steps):
    """Each list of actions and each event of a random game, and its last state."""
    chance, lines = random.Random(5), []
    for _ in range(steps):
        if state.is_over:
            break
        actions = ds.legal_actions(state)
        state, events = ds.step(state, chance.choice(actions))
        lines += [", ".join(map(str, actions)), *map(repr, events)]
    return [*lines, ds.dumps(state)]


@BIDS
def test_the_order_of_the_plugins_changes_nothing(sealed):
    first, *others = (
        transcript(ds.new_game(3, seed=2, rules=ds.Rules(plugins=plugins)), steps=300)
        for plugins in permutations(all_three(sealed))
    )
    assert others == [first] * 5


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::dwarven_smithy.testing.CheckWarning")
def test_all_three_pass_check_plugin_with_every_card_and_action_exercised():
    report = check_plugin(*all_three(sealed=True))
    assert set(report.unexercised) <= {"decision grand-bazaar:overloaded"}
    assert report.notes == ()


def test_the_plugins_rules_combine():
    axe = ds.Card(id="axe", kind="item", type="weapon", value=7, recipe="2 iron")
    state = arrange(
        ds.Rules(cards=[*ds.Rules().cards.values(), axe], plugins=all_three()),
        coins=5,
        apprentices="sweeper",
        hand="axe",
        market="copper",
        workshop="iron",
        zones={BOARD: "militia-muster"},
        emptied=[BOARD],
        others={1: {"market": "hill-prospector"}},
    )
    state = play(
        state,
        "buy hill-prospector from 1 to workshop",
        "discard copper",
        "craft axe from hand with iron hill-prospector",
    )
    swept, contract = 2, 3
    assert next_turn(state).players[0].coins == swept + axe.value + contract


def in_mid_auction(sealed):
    """A random game at a point where one seat has bid, and another must."""
    state = ds.new_game(4, seed=3, rules=ds.Rules(plugins=all_three(sealed)))
    chance = random.Random(3)
    while True:
        action = chance.choice(ds.legal_actions(state))
        state = ds.apply(state, action)
        is_bid = str(action).startswith(("bid", "seal")) and action.coins
        if is_bid and ds.view(state, None).phase == "grand-bazaar:auction":
            return state


CARRY_ON = """
import sys
import dwarven_smithy as ds
import first_apprentice
from grand_bazaar import GrandBazaar
from test_together import transcript

state = ds.loads(sys.stdin.read(), plugins=[first_apprentice, GrandBazaar()])
print(*transcript(state, steps=20_000), sep="\\n")
"""


@pytest.mark.slow
@BIDS
def test_a_game_saved_in_mid_auction_goes_on_identically_in_another_process(sealed):
    state = in_mid_auction(sealed)
    assert state.to_act != ds.view(state, None).turn_seat
    packages = [Path(module.__file__).parents[1] for module in (ds, first_apprentice, grand_bazaar)]
    path = os.pathsep.join(map(str, [*packages, Path(__file__).parent]))
    elsewhere = subprocess.run(
        [sys.executable, "-c", CARRY_ON],
        input=ds.dumps(state),
        env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "77", "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    here = transcript(state, steps=20_000)
    assert any(line.startswith("GameEnded") for line in here)
    assert elsewhere.stdout.splitlines() == "\n".join(here).splitlines()
