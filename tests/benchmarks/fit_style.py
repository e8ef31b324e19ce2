"""Fits the tastes of `SearchBot`'s planner, and prints them for bots/_styles.py.

It moves all of them at once, up and down by chance, plays both against `GreedyBot` on the same
deals, and keeps to the direction that led by more (Spall's simultaneous perturbation).
"""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor

import dwarven_smithy as ds
from dwarven_smithy.bots._rollouts import Rollouts
from dwarven_smithy.bots._styles import SHREWD

# How far each is moved.
STEPS = {
    "rates": dict(discount=0.6, bonus=0.5, draws=0.12, at_the_end=0.3, each_turn=0.4, lump=0.3),
    "appetite": dict(
        base=0.6, resource=0.08, guild_card=0.2, hopeless=0.4, discount=0.5, turn=0.08
    ),
    "": dict(patience=0.06, hope=0.13, wait=1, thrift=0.8, hoarding=0.6, drawing=0.6, faith=0.15)
    | dict(ambition=0.25, spite=0.08, twin=0.25),
}
KEYS = [(group, name) for group, names in STEPS.items() for name in names]


def moved(offsets):
    style = SHREWD
    for (group, name), offset in zip(KEYS, offsets, strict=True):
        part = getattr(style, group) if group else style
        value = round(getattr(part, name) + offset * STEPS[group][name], 2)
        part = part._replace(
            **{name: value if group == "appetite" or name == "thrift" else max(value, 0)}
        )
        style = style._replace(**{group: part}) if group else part
    return style


def lead(style, seed):
    seat = seed % 2
    end = Rollouts(seat, style).play_on(ds.new_game(2, seed=seed), 10**6, random.Random(seed))
    scores = ds.result(end).scores
    return scores[seat] - scores[1 - seat]


def slope(job):
    offsets, seed = job
    chance = random.Random(seed)
    signs = [chance.choice((-1, 1)) for _ in KEYS]
    up, down = (
        moved([o + way * s for o, s in zip(offsets, signs, strict=True)]) for way in (1, -1)
    )
    leads = [(lead(up, deal), lead(down, deal)) for deal in range(4 * seed, 4 * seed + 4)]
    gain = sum(one - other for one, other in leads) / len(leads)
    return [gain * sign for sign in signs], sum(map(sum, leads)) / 2 / len(leads)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150)
    rounds, offsets = parser.parse_args().rounds, [0.0] * len(KEYS)
    with ProcessPoolExecutor() as pool:
        for number in range(rounds):
            jobs = [(offsets, 100_000 + 20 * number + n) for n in range(20)]
            slopes, leads = zip(*pool.map(slope, jobs, chunksize=5), strict=True)
            rate = 0.06 / (1 + 3 * number / rounds) / len(jobs)
            offsets = [
                o + rate * sum(s) for o, s in zip(offsets, zip(*slopes, strict=True), strict=True)
            ]
            if number % 10 == 9:
                print(f"lead {sum(leads) / len(leads):.1f}", moved(offsets), flush=True)


if __name__ == "__main__":
    main()
