"""Measures whether plans and reviews can be trusted.

python tests/benchmarks/advice.py [last-turns] [wasted] [followed] [--cases N] [--seed N]

last-turns  How often `plans` and `GreedyBot` reach the best lead that any line does, in last turns
            of three or four cards with one drawn sentence.
wasted      How often a review marks a turn that discards all it can. The turn is drawn by chance
            from a game between `GreedyBot`s.
followed    How often a review blames such a turn if it was played as `plans` said.
"""

import argparse
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import dwarven_smithy as ds
from dwarven_smithy.analysis import plans, review
from dwarven_smithy.bots import GreedyBot

sys.path.insert(0, str(Path(__file__).parents[1]))
from bots.every_line import best_lead, lead_by, small_last_turn


def last_turn(seed):
    state, bot = small_last_turn(seed), GreedyBot(seed)
    best = best_lead(state)
    ways = (lambda view: plans(view)[0].actions, lambda view: [bot.choose(view, view.actions)])
    found = [lead_by(way, state) for way in ways]
    if min(found) < best:
        print(f"  seed {seed}: {found} of {best}: {state.rules.cards['pupil'].ability}")
    return [lead == best for lead in found]


def wasteful(view):
    def order(action):
        return ["discard", "move", "play", "end"].index(str(action).split()[0])

    moves = [a for a in view.actions if str(a).startswith(("discard", "move", "play", "end"))]
    return [min((action for action in moves if not str(action).endswith("workshop")), key=order)]


def as_planned(view):
    return plans(view)[0].actions


def reviewed(choose, players, seed):
    state, bot, starts = ds.new_game(players, seed=seed), GreedyBot(seed), {}
    while not state.is_over:
        view = ds.view(state, state.to_act)
        if view.phase == "act":
            starts.setdefault(view.turn, state)
        state = ds.apply(state, bot.choose(view, view.actions))
    turn = random.Random(seed).choice([*starts])
    match = ds.Match(starts[turn])
    while match.state.to_act is not None:
        view = match.view(match.state.to_act)
        if (view.turn, view.phase) != (turn, "act"):
            break
        for action in choose(view):
            match = match.act(view.seat, action)
    return review(match, turns=[turn])[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=["last-turns", "wasted", "followed"])
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--seed", type=int, default=2_000_000, help="the first")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.cases)
    with ProcessPoolExecutor() as pool:
        if "last-turns" in options.parts:
            by_plans, by_bot = map(sum, zip(*pool.map(last_turn, seeds), strict=True))
            print(f"of {len(seeds)} last turns, plans finds {by_plans} and GreedyBot {by_bot}")
        for part, choose in (("wasted", wasteful), ("followed", as_planned)):
            for players in (2, 3, 4) if part in options.parts else ():
                turns = list(pool.map(partial(reviewed, choose, players), seeds))
                marked, coins = sum(t.is_mistake for t in turns), fmean(t.coins for t in turns)
                print(
                    f"{part}, {players} players: {marked} of {len(turns)} marked, {coins:.1f} coins"
                )


if __name__ == "__main__":
    main()
