"""Trained policies depend on these pins. A change that breaks one needs a new version."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import attrs
import pytest

import dwarven_smithy as ds
from adapters.kit import CARDS, GAMES, small
from dwarven_smithy.actions import Choose, Decline, Play
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.plugin import (
    HAND,
    WAIT,
    Ability,
    Counters,
    Decision,
    Intercept,
    Phase,
    Picking,
    Team,
    hookimpl,
)

pytest.importorskip("numpy")


@attrs.frozen
class Nodding(Decision):
    at_once = True
    answers = (Decline,)

    def options(self, position):
        return [Decline()]

    def resolve(self, game, action):
        pass


@attrs.frozen
class Pointing(Picking):
    answers = (Choose,)
    most = 2

    def choices(self, position):
        return map(Choose, position.cards(HAND, self.seat))

    def finish(self, game):
        game.run_phase(self.seat, "draw")


@attrs.frozen
class Notched(Ability):
    def effects(self):
        yield Counters("notches", 2)


class Upheaval:
    """Needs each part that only version 2 has. The pins rest on it: never change it."""

    name = "upheaval"

    @hookimpl
    def smithy_abilities(self):
        yield Notched

    @hookimpl
    def smithy_decisions(self):
        return Nodding, Pointing

    @hookimpl
    def smithy_player_counts(self):
        return [3]

    @hookimpl
    def smithy_teams(self):
        yield Team("pair", (0, 2), open_hands=True)

    @hookimpl
    def smithy_effects(self):
        yield Intercept(Play, self.ask_the_others)

    @hookimpl
    def smithy_phases(self):
        yield Phase("point", self.point, after="act")

    @hookimpl
    def smithy_turn(self, phases):
        return [*phases[:-1], "act", phases[-1]]

    def ask_the_others(self, game, seat, would):
        for other in game.others(seat):
            game.ask(Nodding(other))
        return WAIT

    def point(self, game, seat):
        game.ask(Pointing(seat))
        if seat == 0 and not game.is_extra_turn:
            game.extra_turn(0)


def upheaval():
    stick = ds.Card(id="stick", kind="apprentice", copies=9, recipe="iron", ability="notched")
    return small(cards=[*CARDS, stick], plugins=[Upheaval], action_limit=12)


PINNED = {
    "first edition": (lambda: ds.Rules.edition(1), 2),
    "oddities": (GAMES["oddities"], 3),
    "upheaval": (upheaval, 3),
}
PINNED["second edition"] = (lambda: ds.Rules.edition(2), 2)
PINS = {
    "first edition": {
        "actions": (1239, "b7b0d0bc175604c4"),
        "cells": (1363, "b9339bb80aac948c"),
        "bounds": "b08ef0f287eb7952",
        "game": "0684eeecb7961c83",
    },
    "second edition": {
        "actions": (1194, "8ba55d347d316ad8"),
        "cells": (1706, "1bd015f56fce1953"),
        "bounds": "70ab06ecc6f9342b",
        "game": "0089faddf645c026",
    },
    "oddities": {
        "actions": (783, "d295c8376979f1cd"),
        "cells": (1180, "3dce2837b6d39ddd"),
        "bounds": "a7d0b995d60aa1a9",
        "game": "41d9274c360bbab8",
    },
    "upheaval": {
        "actions": (319, "0b2acbafa57d2b5a"),
        "cells": (1006, "ec8315e773e0d4e1"),
        "bounds": "51f6b70f589d4046",
        "game": "0aa0b0a9aa88b6cc",
    },
}


@pytest.mark.parametrize("game", PINNED)
def test_version_2_never_changes(game):
    rules, players = PINNED[game]
    assert fingerprint(rules(), players) == PINS[game]


def digest(data):
    return sha256(data).hexdigest()[:16]


def fingerprint(rules, players=3):
    """The names, the bounds, and all that each seat is shown in the course of one game."""
    encoding = Encoding(players, rules)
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


def test_the_hash_seed_changes_nothing():
    tests = str(Path(__file__).parents[1])
    code = (
        f"import sys; sys.path.insert(0, {tests!r}); from adapters.test_pins import *; "
        "assert fingerprint(GAMES['oddities']()) == PINS['oddities']"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "4242"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)


@pytest.mark.parametrize("version", [0, 1, 3, "2", 2.0, True, None])
def test_other_versions_are_refused(version):
    with pytest.raises(ds.RulesError) as caught:
        Encoding(version=version)
    assert caught.value.option == "version"
    assert ("trained again" in str(caught.value)) == (repr(version) == "1")
