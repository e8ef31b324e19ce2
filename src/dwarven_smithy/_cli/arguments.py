"""The arguments that several subcommands share."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Iterable
from typing import Any

import dwarven_smithy as ds
from dwarven_smithy._cli.plugins import names_a_file, plugin_from
from dwarven_smithy._records.options import DEFAULT_EDITION


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    """Each is `None` or empty where it is left out, so a command can tell what was asked for."""
    parser.add_argument("--variant", choices=("starter", "full"), help="default: full")
    parser.add_argument(
        "--last-round", choices=("one-more-turn", "equal-turns"), help="default: the edition's"
    )
    parser.add_argument("--cards", metavar="FILE", help="a card table, in place of the bundled one")
    add_table_arguments(parser)


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--edition", type=int, metavar="N", help="of the bundled cards and options; default: 2"
    )
    parser.add_argument("--encoding", help="the card table's code page, such as cp1250")
    add_plugin_argument(parser)


def add_plugin_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        dest="plugins",
        metavar="NAME",
        action=_AddPlugin,
        default=[],
        help="a bundled or installed plugin, or FILE.py, with any options after it as in "
        "NAME:OPTION=VALUE,...; may be repeated",
    )
    parser.set_defaults(plugins_as_typed=[])


class _AddPlugin(argparse.Action):
    def __call__(self, _: object, options: argparse.Namespace, text: Any, *flag: Any) -> None:
        options.plugins = [*options.plugins, plugin_from(text)]
        options.plugins_as_typed = [*options.plugins_as_typed, text]


def plugin_flags(options: argparse.Namespace) -> list[str]:
    """What a later command needs to open this game: a save names no plugin's file."""
    typed = options.plugins_as_typed
    if not any(map(names_a_file, typed)):
        return []
    return [word for text in typed for word in ("--plugin", text)]


def as_typed(words: Iterable[str]) -> str:
    """The words as a shell takes them, each after a space."""
    return "".join(f" {shlex.quote(word) if os.name == 'posix' else word}" for word in words)


def rules_from(options: argparse.Namespace) -> ds.Rules:
    cards = None
    if options.cards is not None:
        cards = ds.load_cards(options.cards, options.encoding, plugins=options.plugins)
    return edition_rules(
        options, cards=cards, variant=options.variant, last_round=options.last_round
    )


def edition_rules(options: argparse.Namespace, **asked: Any) -> ds.Rules:
    """The rules of ``--edition`` and ``--plugin``. What is `None` in `asked` is the edition's."""
    given = {option: value for option, value in asked.items() if value is not None}
    edition = DEFAULT_EDITION if options.edition is None else options.edition
    return ds.Rules.edition(edition, plugins=options.plugins, **given)
