"""Check the balance of the bundled cards with GreedyBot, and print the figures as Markdown.

python tests/benchmarks/balance.py [--plugin fair-start] --keep figures

It exits with an error if a criterion is not met.
"""

import argparse
import hashlib
import json
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

from secrets_kept import APART, Rival

import dwarven_smithy as ds
from dwarven_smithy.simulation import simulate

TRIGGERS = ("guild-deck", "resource-deck", "kings-items")
SECRET_COUNTS = tuple(product(("first", "last"), ("by payment", "by counting")))
TURNS = (7, 20)
FIRST = SimpleNamespace(crafted=0.10, shift=0.12, ended=0.05)
SECOND = SimpleNamespace(crafted=0.25, shift=0.03, ended=0.10, secret=0.90, fair=0.03)


def played(options, setup):
    """The JSON of one set-up's simulation, with its `secrets`."""
    variant, players = setup
    cards = ds.load_cards(options.cards) if options.cards else None
    given = {"last_round": options.last_round} if options.last_round else {}
    rules = ds.Rules.edition(
        options.edition, variant=variant, cards=cards, plugins=options.plugin, **given
    )
    deal = ds.dumps(ds.new_game(players, seed=options.seed, rules=rules))
    name = f"{variant}-{players}-{options.games}-{hashlib.sha256(deal.encode()).hexdigest()[:12]}"
    if options.keep and (options.keep / f"{name}.json").exists():
        return json.loads((options.keep / f"{name}.json").read_text("utf-8"))

    print(f"playing {variant}, {players} players", file=sys.stderr)
    secrets = Counter()
    simulation = simulate(
        options.games,
        players=players,
        rules=rules,
        seed=options.seed,
        bots={"greedy": partial(Rival, secrets)},
    )
    if simulation.interrupted or simulation.crashed:
        sys.exit(f"{variant}, {players} players: not every game was played to the end")
    run = {**json.loads(simulation.to_json()), "secrets": secrets}
    if options.keep:
        options.keep.mkdir(exist_ok=True)
        (options.keep / f"{name}.json").write_text(json.dumps(run), "utf-8")
    return run


def rarest_craft(run):
    return min((c["crafted"]["value"], id) for id, c in run["cards"].items() if c["crafted"])


def shifts(run):
    return {id: card["win_shift"] for id, card in run["cards"].items()}


def beyond(run, limit):
    """The cards whose whole interval lies further from zero than `limit`."""
    return [id for id, shift in shifts(run).items() if max(shift["low"], -shift["high"]) > limit]


def guarded(run):
    return run["endings"]["stalled"]["value"] + run["action_limit_reached"]["value"]


def secret_share(run, when, how):
    return run["secrets"].get(f"{when} {how}", 0) / run["secrets"][f"{when} items"]


def seat_shares(run):
    return [share["value"] for share in run["wins_by_seat"]]


def unfairness(shares):
    return max(abs(share - 1 / len(shares)) for share in shares)


def criteria(runs, edition, plugins):
    """Whether each is met."""
    aims = FIRST if edition == 1 else SECOND
    verdicts = {
        f"every guild card is crafted in at least {aims.crafted:.0%} of its games": all(
            rarest_craft(run)[0] >= aims.crafted for run in runs
        ),
        f"each trigger ends at least {aims.ended:.0%} of the games in some set-up": all(
            any(run["endings"][trigger]["value"] >= aims.ended for run in runs)
            for trigger in TRIGGERS
        ),
        "no game meets a guard": not any(map(guarded, runs)),
        f"a player takes {TURNS[0]} to {TURNS[1]} turns": all(
            TURNS[0] <= run["turns"]["value"] <= TURNS[1] for run in runs
        ),
    }
    if edition == 1:
        worst = max(abs(shift["value"]) for run in runs for shift in shifts(run).values())
        return {**verdicts, f"no win shift is over {aims.shift:.0%}": worst <= aims.shift}
    if "fair-start" in plugins:
        verdicts[f"every seat is within {aims.fair * 100:.0f} points of fair"] = all(
            unfairness(seat_shares(run)) <= aims.fair for run in runs
        )
    return {
        **verdicts,
        f"no win shift's interval is wholly beyond {aims.shift * 100:.0f} points": not any(
            beyond(run, aims.shift) for run in runs
        ),
        f"at least {aims.secret:.0%} of face-down items could be cards {APART} apart": all(
            secret_share(run, "first", "by payment") >= aims.secret for run in runs
        ),
    }


def print_table(title, headings, runs, cells):
    rows = [["Variant", "Players", *headings], ["---", *["--:"] * (len(headings) + 1)]]
    rows += [[run["rules"]["variant"], str(run["players"]), *cells(run)] for run in runs]
    print(f"{title}\n", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", end="\n\n")


def course_cells(run):
    endings = [f"{run['endings'][trigger]['value']:.1%}" for trigger in TRIGGERS]
    score = run["score_by_bot"]["greedy"]["value"]
    return [f"{run['turns']['value']:.1f}", f"{score:.0f}", *endings, f"{guarded(run):.1%}"]


def card_cells(run):
    def shift_cell(id, shift):
        return f"`{id}` {shift['value'] * 100:+.1f} ± {(shift['high'] - shift['low']) * 50:.1f}"

    share, rarest = rarest_craft(run)
    worst, *_, best = sorted(shifts(run).items(), key=lambda pair: pair[1]["value"])
    outliers = ", ".join(f"`{id}`" for id in beyond(run, SECOND.shift)) or "none"
    return [f"`{rarest}` {share:.0%}", shift_cell(*worst), shift_cell(*best), outliers]


def secret_cells(run):
    shares = [f"{secret_share(run, *count):.1%}" for count in SECRET_COUNTS]
    return [f"{run['secrets']['first items']:,}", *shares]


def seat_cells(run):
    shares = seat_shares(run)
    cells = [f"{share:.1%}" for share in shares]
    return [*cells, *[""] * (4 - len(shares)), f"{unfairness(shares) * 100:.1f}"]


def report(runs):
    course = ["Turns a player", "Mean score", *TRIGGERS, "Guards"]
    print_table("Length and endings", course, runs, course_cells)
    cards = ["Least crafted", "Worst to draw", "Best to draw", "Wholly beyond 3"]
    print_table("Cards", cards, runs, card_cells)
    secrets = ["Sightings", *(f"{when.capitalize()}, {how}" for when, how in SECRET_COUNTS)]
    print_table("Secrets", secrets, runs, secret_cells)
    seats = [*(f"Seat {seat}" for seat in range(4)), "From fair"]
    print_table("Seats", seats, runs, seat_cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edition", type=int, choices=ds.editions(), default=2)
    parser.add_argument("--cards", help="a card table to check in place of the edition's")
    parser.add_argument("--last-round", help="in place of the edition's")
    parser.add_argument("--plugin", action="append", default=[], help="it may be repeated")
    parser.add_argument("--variants", nargs="+", default=["starter", "full"])
    parser.add_argument("--players", nargs="+", type=int, default=[2, 3, 4])
    parser.add_argument("--games", type=int, default=2000, help="for each set-up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="set-ups played at once")
    parser.add_argument(
        "--keep",
        type=Path,
        help="a folder for finished set-ups, which are not played again; empty it if code changes",
    )
    options = parser.parse_args()

    with ProcessPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(partial(played, options), product(options.variants, options.players)))
    report(runs)
    verdicts = criteria(runs, options.edition, options.plugin)
    for criterion, is_met in verdicts.items():
        print(f"{'met' if is_met else 'NOT MET'}: {criterion}")
    if not all(verdicts.values()):
        sys.exit("the cards are out of balance")


if __name__ == "__main__":
    main()
