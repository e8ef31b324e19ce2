"""Measures the environments' figures of docs/figures.md. Not a test.

pip install -e . -r tests/benchmarks/requirements.txt
python tests/benchmarks/environments.py
"""

import statistics

from pettingzoo.classic.connect_four import connect_four
from speed import interleaved, median_ratio

from dwarven_smithy.adapters import gymnasium, pettingzoo


def pettingzoo_game(game):
    """The loop of PettingZoo's own manual, which takes an observation and a mask at each step."""

    def play(seed, choose):
        game.reset(seed=seed)
        steps = branches = 0
        for _ in game.agent_iter():
            observation, _, terminated, truncated, _ = game.last()
            if terminated or truncated:
                game.step(None)
                continue
            (legal,) = observation["action_mask"].nonzero()
            game.step(choose(legal.tolist()))
            steps, branches = steps + 1, branches + len(legal)
        return steps, branches

    return play


def gymnasium_game(game):
    def play(seed, choose):
        game.reset(seed=seed)
        steps, branches, terminated = 0, 0, False
        while not terminated:
            (legal,) = game.action_masks().nonzero()
            _, _, terminated, _, _ = game.step(choose(legal.tolist()))
            steps, branches = steps + 1, branches + len(legal)
        return steps, branches

    return play


def main():
    games = {
        "connect_four_v3": pettingzoo_game(connect_four.env()),
        "PettingZoo": pettingzoo_game(pettingzoo.env()),
        "Gymnasium, against random": gymnasium_game(gymnasium.env(opponents="random")),
        "Gymnasium, against greedy": gymnasium_game(gymnasium.env(opponents="greedy")),
    }
    rates, branching = interleaved(games, rounds=15, seconds=0.3)
    for name in games:
        ratio = median_ratio(rates[name], rates["connect_four_v3"])
        print(
            f"{name:26} {statistics.median(rates[name]):7,.0f} steps/s, "
            f"branching {branching[name]:4.1f}, {ratio:.2f} of connect_four_v3"
        )


if __name__ == "__main__":
    main()
