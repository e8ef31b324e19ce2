"""Trained policies depend on these pins. A change that breaks one needs a new version."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import dwarven_smithy as ds
from adapters.kit import GAMES
from dwarven_smithy.adapters.encoding import Encoding

pytest.importorskip("numpy")

PINS = {
    "small": {
        "actions": (294, "9e0aacd76ba61397"),
        "cells": (491, "8dd27775d1a50d27"),
        "bounds": "7940b0701a67dd87",
        "game": "1aa4892bf704d517",
    },
    "oddities": {
        "actions": (798, "7277596603ca1f96"),
        "cells": (1481, "1b3df15206c0851b"),
        "bounds": "fa4f3e05dc51a980",
        "game": "238dd3ca2e742639",
    },
}


def digest(data):
    return sha256(data).hexdigest()[:16]


def fingerprint(rules, players=3, version=1):
    """The names, the bounds, and all that each seat is shown in the course of one game."""
    encoding = Encoding(players, rules, version=version)
    state, chosen, shown = ds.new_game(players, seed=1, rules=encoding.rules), (), []
    while not state.is_over:
        for seat in range(players):
            observation = encoding.observe(ds.view(state, seat), chosen * (seat == state.to_act))
            shown.append(observation.astype("<f4").tobytes())
        numbers = encoding.mask(ds.view(state, state.to_act), chosen).nonzero()[0].tolist()
        shown.append(str(numbers).encode())
        chosen += (numbers[int(digest(str(len(shown)).encode()), 16) % len(numbers)],)
        if action := encoding.action(chosen, state.to_act):
            state, chosen = ds.apply(state, action), ()
    return {
        "actions": (len(encoding.action_names), digest("\n".join(encoding.action_names).encode())),
        "cells": (
            len(encoding.observation_names),
            digest("\n".join(encoding.observation_names).encode()),
        ),
        "bounds": digest(encoding.observation_high.astype("<f4").tobytes()),
        "game": digest(b"".join(shown)),
    }


@pytest.mark.parametrize("game", PINS)
def test_version_1_never_changes(game):
    assert fingerprint(GAMES[game]()) == PINS[game]


def test_the_hash_seed_changes_nothing():
    tests = str(Path(__file__).parents[1])
    code = (
        f"import sys; sys.path.insert(0, {tests!r}); from adapters.test_version_1 import *; "
        "assert fingerprint(GAMES['oddities']()) == PINS['oddities']"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "4242"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)


@pytest.mark.parametrize("version", [0, 3, "1", 1.0, True, None])
def test_other_versions_are_refused(version):
    with pytest.raises(ds.RulesError, match="there are 1 and 2") as caught:
        Encoding(version=version)
    assert caught.value.option == "version"
