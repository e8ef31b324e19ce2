"""`dwarven-smithy simulate`: many games between bots, and a report on the balance."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import add_rules_arguments, cards_from, player_counts, rules_from
from dwarven_smithy._cli.bots import BOTS_HELP, bot_kinds
from dwarven_smithy._cli.lab import add_lab_arguments, run_games, say
from dwarven_smithy._tables.card_tables import cards_and_notes, terms_of
from dwarven_smithy.simulation import Comparison, Simulation, compare, simulate
from dwarven_smithy.simulation._comparison import add_on_summary, comparison_summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bots", type=bot_kinds, default="greedy", metavar="LIST", help=BOTS_HELP)
    add("--players", type=int, metavar="N", help="default: 2, or as the rules and bots need")
    add_rules_arguments(parser)
    add(
        "--compare",
        metavar="FILE",
        help="a second card table, or a sheet in place of --add, to play on the same deals",
    )
    add("--all", action="store_true", help="the whole report, and not just that on added cards")
    add_lab_arguments(parser)


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    if options.compare is not None:
        return _compare(rules, options)
    play = partial(simulate, rules=rules, featured=options.added)
    if not options.add or options.all or options.json:
        return run_games(play, options)
    return _summarize(play, rules.replace(cards=_cards(options, options.cards, [])[0]), options)


def _summarize(
    play: Callable[..., Simulation], usual: ds.Rules, options: argparse.Namespace
) -> int:
    """Half as many games again, without the add-on, show what it changed."""
    before: list[Simulation] = []
    more = (options.games + 1) // 2

    def play_both(games: int, progress: Any, on_game: Any, **settings: Any) -> Simulation:
        run = play(games, progress=progress, on_game=on_game, **settings)
        settings.update(seed=run.seed + 1, players=run.players, rules=usual)
        try:
            if not run.interrupted:
                before.append(simulate(more, progress=lambda n: progress(games + n), **settings))
        except ds.SmithyError as error:  # That must not cost the games that were played.
            say(f"The game could not be played without the add-on: {error}")
        return run

    return run_games(play_both, options, lambda run: add_on_summary(run, *before), more)


def _compare(first: ds.Rules, options: argparse.Namespace) -> int:
    is_add_on = not _is_playable_alone(options.compare, first, options)
    if is_add_on:
        say(f"{options.compare} is no whole game, so it is played as an add-on.")
        cards, added = _cards(options, options.cards, [options.compare])
    else:
        cards, added = cards_from(options, options.compare)

    second = first.replace(cards=cards)
    ids = sorted({*options.added, *added})
    changed = tuple(id for id in ids if first.cards.get(id) != second.cards.get(id))

    def play(**settings: Any) -> Comparison:
        both = compare(first, second, **settings)
        one, other = (attrs.evolve(run, featured=changed) for run in (both.first, both.second))
        return attrs.evolve(both, first=one, second=other)

    return run_games(play, options, comparison_summary if is_add_on and not options.all else str)


def _cards(
    options: argparse.Namespace, table: str | None, add: list[str]
) -> tuple[ds.CardSet, list[str]]:
    return cards_from(argparse.Namespace(**vars(options) | {"add": add}), table)


def _is_playable_alone(path: str, rules: ds.Rules, options: argparse.Namespace) -> bool:
    try:
        cards, _ = cards_and_notes(path, options.encoding, terms_of(options.plugins))
        return bool(player_counts(rules.replace(cards=cards)))
    except ds.CardTableError:
        return False
