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
    play = partial(steps_a_second, theirs.new_game, theirs.legal_actions, theirs.apply)
    rules = theirs.Rules()
    for turn in range(5):
        play(rules, turn)  # Annotations are read on first use, from the modules loaded then.
    sys.path.pop(0)
    sys.modules.update(ours)
    return partial(play, rules)


def steps_a_second(new_game, legal_actions, apply, rules, turn):
    choose, steps, began = random.Random(turn).choice, 0, time.process_time()
    for seed in range(8 * turn, 8 * turn + 8):
        state = new_game(4, seed=seed, rules=rules)
        while not state.is_over:
            state = apply(state, choose(legal_actions(state)))
            steps += 1
    return steps / (time.process_time() - began)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--release", type=Path, help="a checkout to compare the base game with")
    parser.add_argument("--rounds", type=int, default=41)
    options = parser.parse_args()
    play = partial(steps_a_second, ds.new_game, ds.legal_actions, ds.apply)
    sets = {"base": [], "narrow": [Narrow], "open-market": ["open-market"]}
    sets["grand-bazaar"] = [GrandBazaar]
    engines = {name: partial(play, ds.Rules(plugins=plugins)) for name, plugins in sets.items()}
    if options.release:
        engines["release"] = other_release(options.release)
    turns = [{name: run(turn) for name, run in engines.items()} for turn in range(options.rounds)]
    print(f"base: {statistics.median(turn['base'] for turn in turns):,.0f} steps a second")
    for name in list(engines)[1:]:
        over, under = ("base", name) if name == "release" else (name, "base")
        low, middle, high = statistics.quantiles(turn[over] / turn[under] for turn in turns)
        print(f"{over} over {under}: {middle:.2f} (quartiles {low:.2f} and {high:.2f})")


if __name__ == "__main__":
    main()
