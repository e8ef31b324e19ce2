"""Measures what plugins cost a step, for docs/reference/speed.md. Not a test.

python tests/benchmarks/plugin_speed.py [--release CHECKOUT] [--rounds N]
"""

import argparse
import importlib
import random
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy import plugin
from dwarven_smithy.actions import Dismiss, Keep
from grand_bazaar import GrandBazaar


class Narrow:
    """It touches two decisions that are seldom asked."""

    name = "narrow"

    @plugin.hookimpl
    def smithy_replacements(self):
        yield plugin.Replacement(Dismiss, lambda game, seat, action: game.perform(seat, action))

    @plugin.hookimpl
    def smithy_prohibitions(self):
        yield plugin.Prohibition(Keep, lambda position, seat, action: None)


def other_release(checkout):
    """The package of another checkout, loaded beside this one."""
    ours = {name: sys.modules.pop(name) for name in [*sys.modules] if name.startswith(ds.__name__)}
    sys.path.insert(0, str(checkout / "src"))
    theirs = importlib.import_module(ds.__name__)
    play = partial(play_game, theirs.new_game, theirs.legal_actions, theirs.apply)
    rules = theirs.Rules()
    for seed in range(40):
        play(rules, seed)  # Annotations are read on first use, from the modules loaded then.
    sys.path.pop(0)
    sys.modules.update(ours)
    return partial(play, rules)


def play_game(new_game, legal_actions, apply, rules, seed):
    """Returns its steps, and the processor time that they took."""
    choose, steps, began = random.Random(seed).choice, 0, time.process_time()
    state = new_game(4, seed=seed, rules=rules)
    while not state.is_over:
        state = apply(state, choose(legal_actions(state)))
        steps += 1
    return steps, time.process_time() - began


def rates(engines, seeds):
    """Steps a second. The engines take turns after every game, so all meet the same machine."""
    games = [{name: play(seed) for name, play in engines.items()} for seed in seeds]
    return {
        name: sum(game[name][0] for game in games) / sum(game[name][1] for game in games)
        for name in engines
    }


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--release", type=Path, help="a checkout to compare the base game with")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    play = partial(play_game, ds.new_game, ds.legal_actions, ds.apply)
    sets = {"base": [], "narrow": [Narrow], "open-market": ["open-market"]}
    sets["grand-bazaar"] = [GrandBazaar]
    engines = {name: partial(play, ds.Rules(plugins=plugins)) for name, plugins in sets.items()}
    engines["second edition"] = partial(play, ds.Rules.edition(2))
    if options.release:
        engines["release"] = other_release(options.release)
    rates(engines, range(-40, 0))  # Fills the caches.
    turns = [rates(engines, range(40 * turn, 40 * turn + 40)) for turn in range(options.rounds)]
    print(f"base: {statistics.median(turn['base'] for turn in turns):,.0f} steps a second")
    for name in list(engines)[1:]:
        over, under = ("base", name) if name == "release" else (name, "base")
        low, middle, high = statistics.quantiles(turn[over] / turn[under] for turn in turns)
        print(f"{over} over {under}: {middle:.2f} (quartiles {low:.2f} and {high:.2f})")


if __name__ == "__main__":
    main()
