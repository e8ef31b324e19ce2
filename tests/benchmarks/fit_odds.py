"""Fits the model that foretells scores and chances, and writes bots/odds.json. It needs NumPy.

`GreedyBot`s play games of two, three and four, in both variants, on seeds from 0. A third of the
games have sentence cards, so that the model learns what a strong ability is worth. The start of
each action phase is one example, with every secret in sight. The weights are those that best
foretell how the scores will grow apart, and the spread makes the true winners likeliest.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot, _odds
from dwarven_smithy.bots._judge import banked
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._styles import SOBER

SEATS = 4
SENTENCES = (
    "As your turn begins, gain 6 coins.",
    "As your turn ends, gain 3 coins.",
    "When you complete an item, gain 5 coins.",
    "Up to 3 times, as an action, gain 7 coins.",
    "At the end, score 6 coins for each King's item you have.",
)
ADDED = [
    ds.Card(id=f"added-{number}", kind="apprentice", recipe="silver", ability=sentence)
    for number, sentence in enumerate(SENTENCES)
]
RULES = [
    ds.Rules(),
    ds.Rules(cards=[*ds.Rules().cards.values(), *ADDED]),
    ds.Rules(variant="starter"),
]


def examples(seed):
    players, rules = (2, 2, 3, 2, 4)[seed % 5], RULES[seed % 3]
    state, bots = ds.new_game(players, seed=seed, rules=rules), GreedyBot(seed)
    surveys, turn = [], 0
    while not state.is_over:
        view = ds.view(state, state.to_act)
        if view.phase == "act" and view.turn != turn:
            scores = [banked(state._board, seat) for seat in range(players)]
            surveys.append((*_odds.survey(state), scores))
            turn = view.turn
        state = ds.apply(state, bots.choose(view, view.actions))

    def padded(rows):
        return np.concatenate([rows, np.zeros((SEATS - players, *np.shape(rows)[1:]))])

    result, margin = ds.result(state), appraisal_of(rules, SOBER.rates).margin
    ending = np.arange(SEATS) < players, padded(result.scores), padded(_odds.shares(result))
    rows = [
        (
            turns,
            margin,
            padded([_odds.blended(turns, [*f.values()]) for f in facts]),
            padded(scores),
        )
        for turns, facts, scores in surveys
    ]
    return [(*row, *ending) for row in rows], [*surveys[0][1][0]]


def fitted_weights(turns, facts, growth, seated):
    """Least squares on how a seat differs from its table. Late turns vary less, so weigh more."""

    def apart(numbers, mask):
        return (
            numbers - numbers.sum(axis=1, keepdims=True) / mask.sum(axis=1, keepdims=True)
        ) * mask

    weight = 1 / np.sqrt(0.5 + turns)[:, None]
    inputs = (apart(facts, seated[:, :, None]) * weight[:, :, None]).reshape(-1, facts.shape[2])
    return np.linalg.lstsq(inputs, (apart(growth, seated) * weight).ravel())[0]


def log_loss(spread, foretold, turns, margins, seated, won):
    scale = (margins * np.sqrt(spread[0] + spread[1] * turns))[:, None]
    strengths = np.where(seated, foretold / scale, -np.inf)
    odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return -(won * np.log(odds / odds.sum(axis=1, keepdims=True) + 1e-12)).sum() / len(won)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(examples, range(parser.parse_args().games), chunksize=50))
    columns = zip(*(row for rows, _ in games for row in rows), strict=True)
    turns, margins, facts, scores, seated, final, won = map(np.array, columns)
    weights = fitted_weights(turns, facts, final - scores, seated)
    losses = {
        spread: log_loss(spread, scores + facts @ weights, turns, margins, seated, won)
        for spread in product((0.005, 0.02, 0.05, 0.1), (n / 100 for n in range(10, 60, 2)))
    }
    spread = min(losses, key=losses.get)
    late, early = (
        dict(zip(games[0][1], w.tolist(), strict=True)) for w in weights.round(3).reshape(2, -1)
    )
    model = {"spread": spread, "late": late, "early": early}
    Path(_odds.__file__).with_name("odds.json").write_text(json.dumps(model, indent=2) + "\n")
    print(f"{len(turns):,} positions, log loss {losses[spread]:.4f}")


if __name__ == "__main__":
    main()
