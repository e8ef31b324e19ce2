"""Checks `tune` against what is known.

stand-in: how often its intervals hold the true worth, over many seeds of made-up games.
games:    the same on real games, where the truth is the mean of all the seeds.
bundled:  the numbers that it finds for copies of bundled cards.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1]))

from dwarven_smithy.simulation import tune
from simulation.stand_in import CARDS, searched

HEADER = "name,kind,type,recipe,value,ability\n"
# Each with the number that the bundled card has.
COPIES = {
    "Brewer Copy,apprentice,,gold,,stipend ?": 2,
    "Herald Copy,apprentice,,copper,,royal-favour ?": 3,
    "Court Gossip Copy,apprentice,,copper,,gossip ?": 6,
    "Iron Axe Copy,item,weapon,iron + ruby,?,": 11,
    "Starlight Plate Copy,item,armour,iron + copper + mithril,?,": 18,
}
FIXED = ["Pike,item,weapon,iron + ruby,11,", "Alewife,apprentice,,gold,,stipend 2"]


def tuned(rows, **options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "new.csv")).write_text(HEADER + "\n".join(rows))
        return tune(path, **options)


def stand_in(seeds, jobs):
    for name, (pilot_numbers, worth) in CARDS.items():
        runs = [searched(pilot_numbers, worth, seed) for seed in range(seeds or 2000)]
        held = fmean(r.worth().low <= worth(r.number) <= r.worth().high for r in runs)
        wrong = fmean(r.verdict() == "fair" and abs(worth(r.number)) > 5 for r in runs)
        numbers = range(pilot_numbers[0], pilot_numbers[-1] + 1) if pilot_numbers else [None]
        deals = fmean(
            sum(s[0] for (_, name), s in r.totals.items() if name == "worth") for r in runs
        )
        best = min(abs(worth(number)) for number in numbers)
        near = fmean(abs(worth(r.number)) <= best + 1.5 for r in runs)
        print(
            f"{name:12} interval held {held:.1%}, wrongly fair {wrong:.1%}, "
            f"number within 1.5 coins of the best {near:.1%}, {deals:.0f} deals"
        )


def games(seeds, jobs):
    runs = [tuned(FIXED, seed=seed, jobs=jobs) for seed in range(seeds or 20)]
    for id in runs[0].cards:
        worths = [run.cards[id].worth for run in runs]
        truth = fmean(worth.value for worth in worths)
        held = sum(worth.low <= truth <= worth.high for worth in worths)
        print(f"{id}: {truth:+.1f} coins, inside {held} of {len(runs)} intervals")


def bundled(seeds, jobs):
    for seed in range(seeds or 1):
        began = time.monotonic()
        run = tuned(COPIES, seed=seed, jobs=jobs)
        print(run, f"Bundled: {list(COPIES.values())}. {time.monotonic() - began:.0f} s", sep="\n")


if __name__ == "__main__":
    checks = {"stand-in": stand_in, "games": games, "bundled": bundled}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    checks[options.check](options.seeds, options.jobs)
