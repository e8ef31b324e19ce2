"""Runs `tune`'s search on made-up games, whose true worths are known."""

from random import Random
from types import SimpleNamespace

from dwarven_smithy.simulation._statistics import Sums
from dwarven_smithy.simulation._tune.rounds import Rounds
from dwarven_smithy.simulation._tune.search import NumberSearch

ABILITY, VALUE = (1, 2, 4, 8, 16, 32), (0, 8, 16, 32, 64)
# Each with its pilot_numbers, and its worth at a number. A card that is not made is worth about -4.
CARDS = {
    "income": (ABILITY, lambda n: max(-4, 3.5 * n - 9)),
    "item": (VALUE, lambda n: max(-4, 0.7 * (n - 12.3))),
    "cost": (ABILITY, lambda n: max(-4, 9 - 1.5 * n)),
    "steep": (ABILITY, lambda n: 14 * n - 7),
    **{f"fixed at {coins}": ((), lambda _, coins=coins: coins) for coins in (0, 2, 3.5, 5, 8)},
}


def searched(pilot_numbers, worth, seed):
    """As in real games, a deal's luck has long tails, and is partly shared between numbers."""
    random = Random(seed)

    def luck():
        return random.gauss(0, 13) * (random.random() < 0.5)

    def play(work, deals):
        seen = {card: [] for card in work.args[1]}
        for _ in deals:
            shared, draws = luck(), random.randint(30, 60)
            for card, sums in seen.items():
                sums.append(Sums.of((round(draws * (worth(card.number) + shared + luck())), draws)))
        totals = {
            (card, "worth"): tuple(map(sum, zip(*s, strict=True))) for card, s in seen.items()
        }
        totals |= {(card, "made"): Sums.of_hits(len(deals) // 2, len(deals)) for card in seen}
        yield len(deals), totals

    search = NumberSearch("card", pilot_numbers)
    Rounds(SimpleNamespace(players=2), lambda card: None, [search], lambda *_: None).play(play)
    return search
