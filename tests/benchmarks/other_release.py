"""Runs the bots of another checkout in a child process, for the benchmarks to compare with.

The child keeps its own copy of each game: the same seed and the same actions, sent as notation.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot, RandomBot, SearchBot

BOTS = {"random": RandomBot, "greedy": GreedyBot, "search": SearchBot}


class OtherRelease:
    """The parent's end. The child stops when its input is closed, as it is when the parent ends."""

    def __init__(self, checkout):
        folders = [Path(checkout, "src"), *Path(checkout).glob("examples/*/src")]
        if not (folders[0] / "dwarven_smithy").is_dir():
            sys.exit(f"{checkout} is no checkout of this project")
        self._child = subprocess.Popen(
            [sys.executable, __file__],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def call(self, method, *arguments):
        """Call a method of `Table` in the child."""
        print(json.dumps([method, *arguments]), file=self._child.stdin, flush=True)
        return json.loads(self._child.stdout.readline())


class Table:
    """What either release can be asked to do."""

    def __init__(self):
        self._rules = {}

    def rules(self, variant, plugins):
        key = variant, *plugins
        if key not in self._rules:
            self._rules[key] = ds.Rules(variant=variant, plugins=plugins)
        return self._rules[key]

    def deal(self, variant, plugins, seed, bot, bot_seed, budget):
        self._state = ds.new_game(2, seed=seed, rules=self.rules(variant, plugins))
        self._bot = BOTS[bot](bot_seed, **budget)

    def choose(self, actions_since):
        for text in actions_since:
            self._state = ds.apply(self._state, ds.parse_action(text, self._state.rules))
        view = ds.view(self._state, self._state.to_act)
        return str(self._bot.choose(view, view.actions))

    def time_games(self, plugins, players, seeds):
        """The processor time of whole games between `GreedyBot`s."""
        rules, began = self.rules("full", plugins), time.process_time()
        for seed in seeds:
            state = ds.new_game(players, seed=seed, rules=rules)
            bots = [GreedyBot(seed * players + seat) for seat in range(players)]
            while not state.is_over:
                view = ds.view(state, state.to_act)
                state = ds.apply(state, bots[view.seat].choose(view, view.actions))
        return time.process_time() - began


if __name__ == "__main__":
    table = Table()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(table, method)(*arguments)), flush=True)
