"""The arguments that several subcommands share."""

from __future__ import annotations

import argparse
import json
import re

import dwarven_smithy as ds
from dwarven_smithy._rules.discovery import find_plugin, with_options


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    """Each is `None` or empty where it is left out, so a command can tell what was asked for."""
    parser.add_argument("--variant", choices=("starter", "full"), help="default: full")
    parser.add_argument(
        "--last-round", choices=("one-more-turn", "equal-turns"), help="default: one-more-turn"
    )
    parser.add_argument("--cards", metavar="FILE", help="a card table, in place of the bundled one")
    add_table_arguments(parser)


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="the card table's code page, such as cp1250")
    parser.add_argument(
        "--plugin",
        dest="plugins",
        metavar="NAME",
        action="append",
        type=_plugin,
        default=[],
        help="a bundled or installed plugin, or NAME:OPTION=VALUE,...; may be repeated",
    )


def _plugin(text: str) -> object:
    """A name, or for ``name:option=true`` the plugin with those options."""
    name, _, settings = text.partition(":")
    if not settings:
        return name
    options = {}
    # A comma inside a JSON list is not followed by a name and an equals sign.
    for setting in re.split(r",\s*(?=[\w-]+=)", settings):
        option, _, value = map(str.strip, setting.partition("="))
        options[option.replace("-", "_")] = _value(value)
    return with_options(find_plugin(name), options)


def _value(text: str) -> object:
    try:
        value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
    return tuple(value) if isinstance(value, list) else value


def rules_from(options: argparse.Namespace) -> ds.Rules:
    cards = None
    if options.cards is not None:
        cards = ds.load_cards(options.cards, options.encoding, plugins=options.plugins)
    return ds.Rules(
        variant=options.variant or "full",
        last_round=options.last_round or "one-more-turn",
        cards=cards,
        plugins=options.plugins,
    )
