"""Shows that bots read numbers: a card's win shift rises with the number in its sentence.

python tests/benchmarks/win_shifts.py [--sentences N] [--games N]

The sentences are drawn from the grammar, and have one gain or score whose number is varied.
"""

import argparse
import os
import random
import re
import sys
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy.simulation import simulate

sys.path.insert(0, str(Path(__file__).parents[1]))
from sentences.kit import Author

NUMBERS = (0, 4, 12)
GAIN = re.compile(r"\b(gain|score) \w+ coins")


def drawn(count):
    author = Author(random.Random(0))
    while count:
        sentence = author.sentence().replace("axe", "iron axe")
        if len(GAIN.findall(sentence)) == 1:
            count -= 1
            yield sentence


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=10)
    parser.add_argument("--games", type=int, default=300)
    options = parser.parse_args()
    for sentence in drawn(options.sentences):
        print(GAIN.sub(r"\1 N coins", sentence))
        for number in NUMBERS:
            ability = GAIN.sub(rf"\1 {number} coins", sentence)
            card = ds.Card(id="new", kind="apprentice", copies=4, recipe="copper", ability=ability)
            rules = ds.Rules(cards=[*ds.Rules().cards.values(), card])
            found = simulate(options.games, rules=rules, seed=1, jobs=os.cpu_count()).cards["new"]
            shift, made = found.win_shift, found.crafted.value
            margin = (shift.high - shift.low) / 2
            print(
                f"  N = {number:2}: made {made:4.0%}, win shift {shift.value:+.1%} ± {margin:.1%}"
            )


if __name__ == "__main__":
    main()
