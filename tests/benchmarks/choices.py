"""For each cookbook recipe that adds a choice, plays GreedyBot against one that never takes it.

python tests/benchmarks/choices.py [RECIPE ...] [--games N]
"""

import argparse
import sys
import time
from pathlib import Path
from random import Random

from strength import FIRST_SEED, mean_and_margin

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot

sys.path.append(str(Path(__file__).parents[1]))
import cookbook

# By recipe: the actions that the rival does without, and the games that it takes to tell.
CHOICES = {
    "overtime": ((cookbook.WorkLate,), 60),
    "scavenging": ((cookbook.Scavenge,), 1_200),
    "flints": ((cookbook.Strike,), 400),
    "instants": ((cookbook.Foil,), 200),
    "draft": ((ds.actions.Choose,), 1_200),
    # The rival still accepts a good offer. If it did not, there would be no trades to measure.
    "trading": ((cookbook.Trade, cookbook.Give), 200),
}


class Abstainer:
    """A `GreedyBot` that is not given these actions. Where it must take one, it takes any."""

    def __init__(self, seed, recipe):
        self._bot, self._random, self._recipe = GreedyBot(seed), Random(seed), recipe

    def choose(self, view, actions):
        others = [action for action in actions if not is_choice(self._recipe, view, action)]
        return self._bot.choose(view, others) if others else self._random.choice(actions)


def is_choice(recipe, view, action):
    # The base game's abilities are answered with `Choose` too.
    is_asked_by_recipe = view.pending[0].name.startswith(recipe)
    kinds = CHOICES[recipe][0]
    return type(action) in kinds and (type(action) is not ds.actions.Choose or is_asked_by_recipe)


def play(recipe, rules, seed, own):
    """The user's share of the win, its lead, and how often it took the first of the actions."""
    bots = {own: GreedyBot(seed), 1 - own: Abstainer(seed + 1, recipe)}
    state, uses = ds.new_game(2, seed=seed, rules=rules), 0
    while not state.is_over:
        view = ds.view(state, state.to_act)
        action = bots[view.seat].choose(view, view.actions)
        if view.seat == own and is_choice(recipe, view, action):
            uses += type(action) is CHOICES[recipe][0][0]
        state = ds.apply(state, action)
    result = ds.result(state)
    win = (own in result.winners) / len(result.winners)
    return win, result.scores[own] - result.scores[1 - own], uses


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("recipes", nargs="*", metavar="RECIPE", help=", ".join(CHOICES))
    parser.add_argument("--games", type=int, help="two for each deal")
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="of the first deal")
    options = parser.parse_args()
    if unknown := set(options.recipes) - set(CHOICES):
        parser.error(f"no recipe with a choice is called {unknown.pop()}")

    no_better = []
    for recipe in options.recipes or CHOICES:
        rules, began = ds.Rules(plugins=cookbook.with_needs(recipe)), time.process_time()
        deals = range(options.seed, options.seed + (options.games or CHOICES[recipe][1]) // 2)
        played = [play(recipe, rules, seed, own) for seed in deals for own in (0, 1)]
        (share, margin), (lead, lead_margin), (uses, _) = map(
            mean_and_margin, zip(*played, strict=True)
        )
        print(
            f"{recipe}: {len(played)} games, share of wins {share:.1%} ± {margin:.1%}, "
            f"mean lead {lead:.1f} ± {lead_margin:.1f}, {uses:.1f} uses a game, "
            f"{(time.process_time() - began) / len(played) * 1e3:.0f} ms a game",
            flush=True,
        )
        if share - margin <= 0.5:
            no_better.append(recipe)
    if no_better:
        sys.exit(f"not shown to win more: {', '.join(no_better)}")


if __name__ == "__main__":
    main()
