"""Whole games that must play the same in every release, on every Python.

Each file in `fixtures/games` is a match record. Its comments hold the seat's coins after each move,
a checksum of the legal actions before it, and the scores.
"""

import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import dwarven_smithy as ds

GAMES = sorted((Path(__file__).parents[1] / "fixtures" / "games").glob("*.txt"))


def annotated(match):
    header, _, moves = match.record().partition("\n\n")
    lines = [header, ""]
    for revision, move in enumerate(moves.splitlines()):
        legal = "\n".join(sorted(map(str, ds.legal_actions(match.state_at(revision)))))
        coins = match.state_at(revision + 1).players[int(move.partition(":")[0])].coins
        lines.append(f"{move} # {coins} {zlib.crc32(legal.encode()) % 16**4:04x}")
    result = ds.result(match.state)
    return "\n".join([*lines, f"# scores {result.scores}, {result.reason}", ""])


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_recorded_game_plays_the_same(path):
    assert annotated(ds.Match.load(path)).splitlines() == path.read_text("utf-8").splitlines()


def test_the_games_cover_every_ending_and_player_count():
    matches = [ds.Match.load(path) for path in GAMES]
    endings = {ds.result(match.state).reason for match in matches}
    assert endings >= {"guild-deck", "resource-deck", "kings-items", "stalled"}
    assert {len(match.state.players) for match in matches} == {2, 3, 4}


def test_a_seed_gives_the_same_game_under_any_hash_seed():
    code = """
import random, dwarven_smithy as ds
rules = ds.Rules(plugins=["open-market", "grand-bazaar"])
match, chance = ds.Match(3, seed=1, rules=rules), random.Random(1)
while not match.state.is_over:
    actions = ds.legal_actions(match.state)
    match = match.act(match.state.to_act, actions[int(chance.random() * len(actions))])
print(ds.dumps(match), ds.dumps(ds.sample_state(ds.view(match.state_at(300), 0), 1)))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("0", "1", "31337")
    }
    assert len(outputs) == 1
