"""Check the balance of the bundled cards with GreedyBot, and print the figures as Markdown.

python tests/benchmarks/balance.py

It exits with an error if a criterion is not met.
"""

import argparse
import os
import sys
from itertools import product

import dwarven_smithy as ds
from dwarven_smithy.simulation import simulate

SETUPS = tuple(product(("starter", "full"), (2, 3, 4)))
DEFAULT, EQUAL = "one-more-turn", "equal-turns"
TRIGGERS = ("guild-deck", "resource-deck", "kings-items")

LEAST_CRAFTED = 0.10
MOST_SHIFT = 0.12
LEAST_ENDED = 0.05
TURNS = (7, 20)
FAIR_WITHIN = 0.05


def rarest_craft(run):
    return min((c.crafted.value, card) for card, c in run.cards.items() if c.crafted)


def shifts(run):
    return sorted((c.win_shift.value, card) for card, c in run.cards.items())


def unfairness(run):
    return max(abs(share.value - 1 / run.players) for share in run.wins_by_seat)


def guarded(run):
    return run.endings["stalled"].value + run.action_limit_reached.value


def criteria(runs):
    """Whether each is met by the runs under the default `last_round`."""
    return {
        "every game is played to the end": not any(r.crashed or r.interrupted for r in runs),
        f"every guild card is crafted in at least {LEAST_CRAFTED:.0%} of its games": all(
            rarest_craft(run)[0] >= LEAST_CRAFTED for run in runs
        ),
        f"no card shifts the chance of winning by more than {MOST_SHIFT * 100:.0f} points": all(
            abs(shift) <= MOST_SHIFT for run in runs for shift, _ in shifts(run)
        ),
        f"each trigger ends at least {LEAST_ENDED:.0%} of the games in some set-up": all(
            any(run.endings[trigger].value >= LEAST_ENDED for run in runs) for trigger in TRIGGERS
        ),
        "no game meets a guard": not any(map(guarded, runs)),
        f"a player takes {TURNS[0]} to {TURNS[1]} turns": all(
            TURNS[0] <= run.turns.value <= TURNS[1] for run in runs
        ),
    }


def print_table(headings, runs, cells):
    rows = [["Variant", "Players", *headings], ["---", *["--:"] * (len(headings) + 1)]]
    rows += [[run.rules.variant, str(run.players), *cells(run)] for run in runs]
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n", end="\n\n", flush=True)


def course_cells(run):
    endings = [f"{run.endings[trigger].value:.1%}" for trigger in TRIGGERS]
    score = run.score_by_bot["greedy"].value
    return [f"{run.turns.value:.1f}", f"{score:.0f}", *endings, f"{guarded(run):.1%}"]


def card_cells(run):
    def shift_cell(card):
        shift = run.cards[card].win_shift
        return f"`{card}` {shift.value * 100:+.1f} ± {(shift.high - shift.low) * 50:.1f}"

    share, rarest = rarest_craft(run)
    (_, worst), *_, (_, best) = shifts(run)
    return [f"`{rarest}` {share:.0%}", shift_cell(worst), shift_cell(best)]


def seat_cells(run):
    shares = [f"{share.value:.1%}" for share in run.wins_by_seat]
    return [*shares, *[""] * (4 - run.players), f"{unfairness(run) * 100:.1f}"]


def play(options, last_round):
    cards = ds.load_cards(options.cards) if options.cards else None
    runs = []
    for variant, players in SETUPS:
        print(f"playing {variant}, {players} players, {last_round}", file=sys.stderr)
        rules = ds.Rules(variant=variant, cards=cards, last_round=last_round)
        run = simulate(
            options.games, players=players, rules=rules, seed=options.seed, jobs=options.jobs
        )
        if run.interrupted:
            sys.exit("interrupted")
        runs.append(run)
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000, help="for each set-up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cards", help="a card table to check in place of the bundled one")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    runs = play(options, DEFAULT)
    print_table(["Turns a player", "Mean score", *TRIGGERS, "Guards"], runs, course_cells)
    print_table(["Least crafted", "Worst to draw", "Best to draw"], runs, card_cells)
    verdicts = criteria(runs)
    for criterion, is_met in verdicts.items():
        print(f"{'met' if is_met else 'NOT MET'}: {criterion}", flush=True)

    for last_round in (DEFAULT, EQUAL):
        seated = runs if last_round == DEFAULT else play(options, last_round)
        is_fair = max(map(unfairness, seated)) <= FAIR_WITHIN
        distance = f"{'within' if is_fair else 'more than'} {FAIR_WITHIN * 100:.0f} points"
        print(f"\n{last_round}: {distance} from fair\n")
        print_table([*(f"Seat {seat}" for seat in range(4)), "From fair"], seated, seat_cells)
    if not all(verdicts.values()):
        sys.exit("the cards are out of balance")


if __name__ == "__main__":
    main()
