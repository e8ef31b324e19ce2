"""Fits the numbers of `analysis.chances`, and writes them to bots/odds.json. It needs NumPy.

`GreedyBot`s play games of two, three and four, in both variants, on seeds from 0. The start of each
action phase is one example, with every secret in sight. The weights are those that make the true
winners likeliest.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot, _odds

SEATS = 4
RULES = [ds.Rules(), ds.Rules(), ds.Rules(variant="starter")]


def examples(seed):
    players = (2, 2, 3, 2, 4)[seed % 5]
    state, bots = ds.new_game(players, seed=seed, rules=RULES[seed % 3]), GreedyBot(seed)
    surveys, turn = [], 0
    while not state.is_over:
        view = ds.view(state, state.to_act)
        if view.phase == "act" and view.turn != turn:
            surveys.append(_odds.survey(state))
            turn = view.turn
        state = ds.apply(state, bots.choose(view, view.actions))
    won = _odds.shares(ds.result(state)) + [0] * (SEATS - players)
    rows = []
    for turns, holdings in surveys:
        facts = np.zeros((SEATS, len(holdings[0])))
        facts[:players] = [[*held.values()] for held in holdings.values()]
        rows.append((turns, facts, np.arange(SEATS) < players, won))
    return rows, [*surveys[0][1][0]]


def fitted(turns, facts, seated, won, spread):
    """Newton's method. Gives the mean log loss, and the weights."""
    early = np.minimum(turns / _odds._LONG_GAME, 1)[:, None, None]
    scale = np.sqrt(spread[0] + spread[1] * turns)[:, None, None]
    inputs = np.concatenate([facts * (1 - early), facts * early], axis=2) / scale
    weights = np.zeros(inputs.shape[2])
    for _ in range(8):
        strengths = np.where(seated, inputs @ weights, -np.inf)
        odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        centred = inputs - (chances[:, :, None] * inputs).sum(axis=1, keepdims=True)
        flat = centred.reshape(-1, len(weights))
        curvature = (flat * chances.reshape(-1, 1)).T @ flat + np.eye(len(weights))
        slope = flat.T @ (won - chances).ravel() - weights
        weights += np.linalg.solve(curvature, slope)
    return -(won * np.log(chances + 1e-12)).sum() / len(won), weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=6000)
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(examples, range(parser.parse_args().games), chunksize=50))
    columns = [np.array(c) for c in zip(*(row for rows, _ in games for row in rows), strict=True)]
    fits = {spread: fitted(*columns, spread) for spread in ((0.05, 1), (0.2, 1), (0.6, 1))}
    spread = min(fits, key=lambda spread: fits[spread][0])
    loss, weights = fits[spread]
    late, early = (
        dict(zip(games[0][1], w.tolist(), strict=True)) for w in weights.round(3).reshape(2, -1)
    )
    model = {"spread": spread, "late": late, "early": early}
    Path(_odds.__file__).with_name("odds.json").write_text(json.dumps(model, indent=2) + "\n")
    print(f"{len(columns[0]):,} positions, log loss {loss:.4f}")


if __name__ == "__main__":
    main()
