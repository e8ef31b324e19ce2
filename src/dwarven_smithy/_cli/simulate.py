"""`dwarven-smithy simulate`: many games between bots, and a report on the balance."""

from __future__ import annotations

import argparse
from functools import partial

from dwarven_smithy._cli.arguments import add_rules_arguments, cards_from, rules_from
from dwarven_smithy._cli.bots import BOTS_HELP, bot_kinds
from dwarven_smithy._cli.lab import add_lab_arguments, run_games
from dwarven_smithy.simulation import compare, simulate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bots", type=bot_kinds, default="greedy", metavar="LIST", help=BOTS_HELP)
    add("--players", type=int, metavar="N", help="default: 2, or as the rules and bots need")
    add_rules_arguments(parser)
    add("--compare", metavar="FILE", help="a second card table, to play on the same deals")
    add_lab_arguments(parser)


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    if options.compare is None:
        return run_games(partial(simulate, rules=rules, featured=options.added), options)
    cards, _ = cards_from(options, options.compare)
    return run_games(partial(compare, rules, rules.replace(cards=cards)), options)
