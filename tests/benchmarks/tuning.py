"""Checks `tune` against what is known.

stand-in: how often its intervals hold the true worth, over many seeds of made-up games.
games:    the same for runs that draw their deals from a pool of real games, whose mean is known.
bundled:  the numbers that it finds for copies of bundled cards, and the time that it takes.
"""

import argparse
import contextlib
import os
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parents[1]))

import dwarven_smithy as ds
from dwarven_smithy._tables.open_sheet import OpenSheet
from dwarven_smithy.simulation import tune
from dwarven_smithy.simulation._play.plan import checked_plan
from dwarven_smithy.simulation._play.tally import add_to
from dwarven_smithy.simulation._tune.draft import Draft
from dwarven_smithy.simulation._tune.rounds import Rounds
from dwarven_smithy.simulation._tune.search import NumberSearch
from dwarven_smithy.simulation._tune.swaps import CardTrial, tally_swaps
from simulation.stand_in import CARDS, searched

POOL = 400
HEADER = "name,kind,type,recipe,value,ability\n"
# Each with the number that the bundled card has.
COPIES = {
    "Brewer Copy,apprentice,,gold,,stipend ?": 2,
    "Herald Copy,apprentice,,copper,,royal-favour ?": 3,
    "Court Gossip Copy,apprentice,,copper,,gossip ?": 6,
    "Iron Axe Copy,item,weapon,iron + ruby,?,": 11,
    "Starlight Plate Copy,item,armour,iron + copper + mithril,?,": 18,
}
FIXED = ["Pike,item,weapon,iron + ruby,11,", "Alewife,apprentice,,gold,,stipend 3"]


def written(rows):
    Path("new.csv").write_text(HEADER + "\n".join(rows))
    return "new.csv"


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
    draft = Draft(OpenSheet(written(FIXED)), ds.Rules())
    plan = checked_plan([draft.usual_rules], 2, ["greedy"], 0)
    trials = {CardTrial(id): draft.rules_of(CardTrial(id)) for id in draft.in_deck}
    pool = [tally_swaps(plan, trials, range(deal, deal + 1))[1] for deal in range(POOL)]

    def summed(deals):
        totals = {}
        for deal in deals:
            add_to(totals, deal.items())
        return totals

    def worth(id, seed):
        def play(work, deals):
            drawn = summed(random.choices(pool, k=len(deals)))
            yield len(deals), {key: sums for key, sums in drawn.items() if key[0].card == id}

        random, search = Random(seed), NumberSearch(id)
        Rounds(plan, trials.get, [search], lambda *_: None).play(play)
        return search.worth()

    for id in draft.in_deck:
        truth = NumberSearch(id, totals=summed(pool)).worth().value
        worths = [worth(id, seed) for seed in range(seeds or 2000)]
        held = fmean(worth.low <= truth <= worth.high for worth in worths)
        print(f"{id}: {truth:+.1f} coins, interval held {held:.1%}")


def bundled(seeds, jobs):
    for seed in range(seeds or 1):
        before = sum(os.times()[:4])
        print(tune(written(COPIES), seed=seed, jobs=jobs))
        print(f"Bundled: {list(COPIES.values())}. {sum(os.times()[:4]) - before:.0f} s of CPU")


if __name__ == "__main__":
    checks = {"stand-in": stand_in, "games": games, "bundled": bundled}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        checks[options.check](options.seeds, options.jobs)
