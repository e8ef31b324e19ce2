"""Measures what plugins and sentences cost, in four-player games, as a share of the speed without.

python tests/benchmarks/plugin_speed.py [--rounds N]

The sets of rules take turns after every game, so that all meet the same machine. The ten sentence
cards are set against the same ten cards with bundled words.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import attrs

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot

WORDS = ("polish 1", "toll 1", "stipend 1", "delve 1", "scrounge 3", "gossip 2", "first-refusal")
WORDS += ("discount iron", "limit hand 1", "royal-favour 2")


def random_game(rules, seed):
    """Its steps."""
    choose, steps, state = random.Random(seed).choice, 0, ds.new_game(4, seed=seed, rules=rules)
    while not state.is_over:
        state, steps = ds.apply(state, choose(ds.legal_actions(state))), steps + 1
    return steps


def greedy_game(rules, seed):
    state, bots = ds.new_game(4, seed=seed, rules=rules), [GreedyBot(seed + n) for n in range(4)]
    while not state.is_over:
        view = ds.view(state, state.to_act)
        state = ds.apply(state, bots[view.seat].choose(view, view.actions))
    return 1


def rates(play, rule_sets, seeds):
    done, seconds = dict.fromkeys(rule_sets, 0), dict.fromkeys(rule_sets, 0.0)
    for seed in seeds:
        for name, rules in rule_sets.items():
            began = time.process_time()
            done[name] += play(rules, seed)
            seconds[name] += time.process_time() - began
    return {name: done[name] / seconds[name] for name in rule_sets}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    rounds, base = parser.parse_args().rounds, ds.Rules().cards
    cards = ds.load_cards(Path(__file__).parents[2] / "examples" / "new_cards.csv", add_to=base)
    added = [card for card in cards.values() if card.id not in base]
    worded = [attrs.evolve(card, ability=word) for card, word in zip(added, WORDS, strict=True)]
    rule_sets = {
        "base": ds.Rules(),
        **{name: ds.Rules(plugins=[name]) for name in ("open-market", "grand-bazaar")},
        "sentences": ds.Rules(cards=cards),
        "words": ds.Rules(cards=[*base.values(), *worded]),
    }
    pairs = [(name, "base") for name in list(rule_sets)[1:4]] + [("sentences", "words")]
    for play, unit, games in ((random_game, "random steps", 30), (greedy_game, "greedy games", 4)):
        rates(play, rule_sets, range(-games, 0))  # Fills the caches.
        turns = [rates(play, rule_sets, range(games * n, games * (n + 1))) for n in range(rounds)]
        print(f"base: {statistics.median(turn['base'] for turn in turns):,.1f} {unit} a second")
        for over, under in pairs:
            low, middle, high = statistics.quantiles(turn[over] / turn[under] for turn in turns)
            print(f"  {over} over {under}: {middle:.2f} (quartiles {low:.2f} and {high:.2f})")


if __name__ == "__main__":
    main()
