"""Measures GreedyBot's games a second with each plugin, for docs/reference/speed.md. Not a test.

python tests/benchmarks/bot_speed.py [--release CHECKOUT] [--players N] [--rounds N]
"""

import argparse
import sys
from functools import partial

from other_release import OtherRelease, Table

TARGETS = {"open-market": 0.33, "grand-bazaar": 0.1}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--release", help="a checkout to compare the base game with")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=60, help="each is one game of each sort")
    options = parser.parse_args()

    play = Table().time_games
    sorts = {"base": partial(play, []), **{name: partial(play, [name]) for name in TARGETS}}
    if options.release:
        sorts["release"] = partial(OtherRelease(options.release).call, "time_games", [])
    for run in sorts.values():
        run(options.players, [1_000, 1_001, 1_002])  # Fills the caches.
    # The sorts take turns, so that a busy machine slows all alike.
    seconds = dict.fromkeys(sorts, 0.0)
    for seed in range(options.rounds):
        for name, run in sorts.items():
            seconds[name] += run(options.players, [seed])

    print(f"base: {options.rounds / seconds['base']:.1f} games a second")
    if options.release:
        print(f"base over release: {seconds['release'] / seconds['base']:.2f}")
    for name in TARGETS:
        print(f"{name} over base: {seconds['base'] / seconds[name]:.2f}")
    if any(seconds["base"] / seconds[name] < target for name, target in TARGETS.items()):
        sys.exit(f"below the targets of {TARGETS}")


if __name__ == "__main__":
    main()
