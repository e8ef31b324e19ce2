"""Measure one bot against another in two-player games, with seats swapped on each deal.

python tests/benchmarks/strength.py greedy random --games 2000
python tests/benchmarks/strength.py search greedy --games 200
python tests/benchmarks/strength.py greedy greedy --release CHECKOUT --plugin open-market
python tests/benchmarks/strength.py greedy greedy --hide toll-keeper,surveyor,curator
"""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from math import sqrt
from statistics import fmean, stdev

from other_release import BOTS, OtherRelease, Table

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft

TARGETS = {("greedy", "random"): 0.97, ("search", "greedy"): 0.60}
# Seeds below this one were seen while the bots were tuned.
FIRST_SEED = 2_000_000


rules_of = Table().rules
other_release = cache(OtherRelease)


class Visitor:
    """A bot of another release, which is told the actions since it last chose."""

    def __init__(self, options, bot, deal, seed, history, budget):
        self._release, self._history, self._told = other_release(options.release), history, 0
        self._release.call("deal", options.variant, options.plugin, deal, bot, seed, budget)

    def choose(self, view, actions):
        news, self._told = self._history[self._told :], len(self._history)
        return ds.parse_action(self._release.call("choose", [*map(str, news)]), view.rules)


def budget_of(options):
    return {"iterations": options.iterations} if options.iterations else {}


def choices_that_differ(options, game):
    """How many choices the first bot makes, and how many its namesake would make otherwise."""
    seed, own, history = options.seed + game, game % 2, []
    bot, rival = BOTS[options.bot](seed, **budget_of(options)), BOTS[options.rival](seed + 1)
    twin = Visitor(options, options.bot, seed, seed, history, budget_of(options))
    state, differs = ds.new_game(2, seed=seed, rules=rules_of(options.variant, options.plugin)), []
    while not state.is_over:
        view = ds.view(state, state.to_act)
        action = (bot if view.seat == own else rival).choose(view, view.actions)
        if view.seat == own:
            differs.append(action != twin.choose(view, view.actions))
        history.append(action)
        state = ds.apply(state, action)
    return len(differs), sum(differs)


def play(options, game):
    """The first bot's share of the win, lead, processor time, turns and decisions."""
    deal, own = divmod(game, 2)
    seed, history = options.seed + deal, []
    bots = {own: BOTS[options.bot](seed, **budget_of(options))}
    if options.release:
        bots[1 - own] = Visitor(options, options.rival, seed, seed + 1, history, {})
    else:
        bots[1 - own] = BOTS[options.rival](seed + 1)
    state = ds.new_game(2, seed=seed, rules=rules_of(options.variant, options.plugin))
    seconds, turns, decisions = 0.0, set(), 0
    while not state.is_over:
        view = ds.view(state, state.to_act)
        actions = view.actions
        if options.hide and view.seat == own:
            actions = [a for a in actions if type(a) is not Craft or a.card not in options.hide]
        began = time.process_time()
        action = bots[state.to_act].choose(view, actions)
        if state.to_act == own:
            seconds += time.process_time() - began
            decisions += 1
        if view.turn_seat == own:
            turns.add(view.turn)
        history.append(action)
        state = ds.apply(state, action)
    result = ds.result(state)
    win = (own in result.winners) / len(result.winners)
    return win, result.scores[own] - result.scores[1 - own], seconds, len(turns), decisions


def mean_and_margin(by_game):
    """The mean, and half its 95% interval. The two games of a deal are one observation."""
    by_deal = [fmean(by_game[game : game + 2]) for game in range(0, len(by_game), 2)]
    return fmean(by_deal), 1.96 * stdev(by_deal) / sqrt(len(by_deal))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot", choices=BOTS)
    parser.add_argument("rival", choices=BOTS)
    parser.add_argument("--games", type=int, default=200, help="two for each deal")
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first deal")
    parser.add_argument("--variant", choices=("full", "starter"), default="full")
    parser.add_argument("--plugin", action="append", default=[])
    parser.add_argument("--iterations", type=int, help="the first bot's budget, if it searches")
    parser.add_argument("--release", help="a checkout whose bot plays the rival")
    parser.add_argument(
        "--same-choices",
        action="store_true",
        help="only count where the first bot differs from its namesake in --release",
    )
    parser.add_argument(
        "--hide",
        type=lambda ids: ids.split(","),
        help="the ids of cards whose crafts the first bot is not given, with commas between",
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.games < 4 or options.games % 2:
        parser.error("--games must be even, and at least 4")
    if options.iterations and options.bot != "search":
        parser.error("--iterations is for search")
    if options.same_choices and not options.release:
        parser.error("--same-choices needs --release")

    played, measure = [], choices_that_differ if options.same_choices else play
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(partial(measure, options), range(options.games)):
            played.append(outcome)
            print(f"\r{len(played)} of {options.games} games", end="", file=sys.stderr)
    print(file=sys.stderr)
    if options.same_choices:
        choices, different = map(sum, zip(*played, strict=True))
        print(f"{different} of {choices} choices differ, in {options.games} games")
        return

    wins, leads, seconds, turns, decisions = zip(*played, strict=True)
    (share, margin), (lead, lead_margin) = mean_and_margin(wins), mean_and_margin(leads)
    print(f"{options.bot} against {options.rival}, {options.games} games from seed {options.seed}")
    print(f"won {wins.count(1)}, tied {wins.count(0.5)}, lost {wins.count(0)}")
    print(f"share of wins {share:.1%} ± {margin:.1%}, mean lead {lead:.1f} ± {lead_margin:.1f}")
    print(
        f"processor time {sum(seconds) / sum(turns) * 1e3:.2f} ms a turn, "
        f"{sum(seconds) / sum(decisions) * 1e6:.0f} µs a decision"
    )
    target = TARGETS.get((options.bot, options.rival), 0)
    if wins.count(1) < target * options.games:
        sys.exit(f"below the target of {target:.0%}")


if __name__ == "__main__":
    main()
