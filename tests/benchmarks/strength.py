"""Measures one bot against another, which fills the other seats. Each deal is played in every seat.

python tests/benchmarks/strength.py search greedy --games 400 [--players 3] [--plugin NAME]
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from math import sqrt
from statistics import fmean, stdev

import dwarven_smithy as ds
from dwarven_smithy.bots._factories import checked_factory

# Seeds below this one were seen while the bots were tuned.
FIRST_SEED = 2_000_000


@cache
def rules_of(variant, *plugins):
    return ds.Rules(variant=variant, plugins=plugins)


def play(options, game):
    """The first bot's share of the win, its lead, its processor time and its turns."""
    deal, own = divmod(game, options.players)
    seed, seats = options.seed + deal, range(options.players)
    bots = [
        checked_factory(options.bot if n == own else options.rival)(seed=seed + n) for n in seats
    ]
    state = ds.new_game(
        options.players, seed=seed, rules=rules_of(options.variant, *options.plugin)
    )
    seconds, turns = 0.0, set()
    while not state.is_over:
        view, began = ds.view(state, state.to_act), time.process_time()
        action = bots[view.seat].choose(view, view.actions)
        if view.seat == own:
            seconds += time.process_time() - began
        if view.turn_seat == own:
            turns.add(view.turn)
        state = ds.apply(state, action)
    result = ds.result(state)
    lead = result.scores[own] - fmean(result.scores[n] for n in seats if n != own)
    return (own in result.winners) / len(result.winners), lead, seconds, len(turns)


def mean_and_margin(by_game, seats=2):
    """The mean, and half its 95% interval. The games of a deal are one observation."""
    by_deal = [fmean(by_game[game : game + seats]) for game in range(0, len(by_game), seats)]
    return fmean(by_deal), 1.96 * stdev(by_deal) / sqrt(len(by_deal))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot", help="such as greedy, or search:iterations=500")
    parser.add_argument("rival")
    parser.add_argument("--games", type=int, default=200, help="one for each seat of each deal")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first deal")
    parser.add_argument("--variant", choices=("full", "starter"), default="full")
    parser.add_argument("--plugin", action="append", default=[])
    options = parser.parse_args()
    if options.games < 2 * options.players or options.games % options.players:
        parser.error("--games must be a multiple of --players, for two deals or more")

    played = []
    with ProcessPoolExecutor() as pool:
        for outcome in pool.map(partial(play, options), range(options.games)):
            played.append(outcome)
            print(f"\r{len(played)} of {options.games} games", end="", file=sys.stderr)
    wins, leads, seconds, turns = zip(*played, strict=True)
    (share, margin), (lead, off) = (mean_and_margin(x, options.players) for x in (wins, leads))
    print(f"\n{options.bot} against {options.rival}, {options.games} games of {options.players}")
    print(f"share of wins {share:.1%} ± {margin:.1%}, mean lead {lead:.1f} ± {off:.1f}")
    print(f"processor time {sum(seconds) / sum(turns) * 1e3:.1f} ms a turn")


if __name__ == "__main__":
    main()
