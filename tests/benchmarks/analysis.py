"""Measures how well `chances` foretells the winner between `GreedyBot`s, and what it costs.

python tests/benchmarks/analysis.py [--games N] [--players N]

Each game gives the start of one turn, drawn by chance, as its player sees it. The Brier score is
the mean square of that player's chance less its share of the win. The seeds are none of those that
fit_odds.py uses.
"""

import argparse
import random
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean, stdev

from strength import FIRST_SEED

import dwarven_smithy as ds
from dwarven_smithy.analysis import chances
from dwarven_smithy.bots import GreedyBot


def forecast(players, seed):
    """The chance, what came of it, and the seconds of the forecast and of the whole game."""
    began, starts = time.process_time(), {}
    state, bots = ds.new_game(players, seed=seed), [GreedyBot(seed + n) for n in range(players)]
    while not state.is_over:
        view = ds.view(state, state.to_act)
        starts.setdefault(view.turn, view)
        state = ds.apply(state, bots[view.seat].choose(view, view.actions))
    played, view = time.process_time(), random.Random(seed).choice([*starts.values()])
    chance, winners = chances(view)[view.seat], ds.result(state).winners
    return (
        chance,
        (view.seat in winners) / len(winners),
        time.process_time() - played,
        played - began,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--players", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        seeds = range(FIRST_SEED, FIRST_SEED + options.games)
        found = list(pool.map(partial(forecast, options.players), seeds, chunksize=20))
    errors = [(chance - won) ** 2 for chance, won, *_ in found]
    print(f"Brier score {fmean(errors):.3f} ± {1.96 * stdev(errors) / len(errors) ** 0.5:.3f}")
    print(f"it costs {sum(f[2] for f in found) / sum(f[3] for f in found):.2f} whole games")
    for fifth in range(5):
        said, won = zip(*(f[:2] for f in found if min(int(f[0] * 5), 4) == fifth), strict=True)
        print(f"of {len(said)} that were given {fmean(said):.0%}, {fmean(won):.0%} were won")


if __name__ == "__main__":
    main()
