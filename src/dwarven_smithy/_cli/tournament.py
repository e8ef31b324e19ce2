"""`dwarven-smithy tournament`: rates bots against each other."""

from __future__ import annotations

import argparse
from functools import partial

from dwarven_smithy._cli.arguments import add_rules_arguments, rules_from
from dwarven_smithy._cli.bots import BOTS_HELP, bot_kinds
from dwarven_smithy._cli.lab import add_lab_arguments, run_games
from dwarven_smithy.simulation import tournament


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bots", type=bot_kinds, default="greedy,random", metavar="LIST", help=BOTS_HELP)
    add("--players", type=int, metavar="N", help="default: 2, if the rules allow that")
    add_rules_arguments(parser)
    add_lab_arguments(parser)


def run(options: argparse.Namespace) -> int:
    return run_games(partial(tournament, rules=rules_from(options)), options)
