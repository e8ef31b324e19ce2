"""The arguments that several subcommands share."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import dwarven_smithy as ds
from dwarven_smithy._base.words import brief, listed, printable
from dwarven_smithy._build.assembly import edition_keywords
from dwarven_smithy._cli.plugins import names_a_file
from dwarven_smithy._language.catalogues import Language, shipped_languages
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._records.options import DEFAULT_EDITION
from dwarven_smithy._tables.card_tables import cards_and_notes, terms_of


def add_language_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=language_argument,
        default="en",
        help="en (default), cs, or a catalogue of your own such as de.po",
    )


def language_argument(text: str) -> Language:
    return Path(text) if text.lower().endswith(".po") else text


def checked_wording(language: Language, rules: ds.Rules) -> Wording:
    """The library falls back to English in silence. Typed in a command, that is likelier a slip."""
    words = Wording(rules, language)
    if not (words.is_english or words.has_translations):
        known = listed(map(repr, shipped_languages(rules.plugins)), "or")
        message = f"nothing is translated into {brief(language)}; choose {known}, or a .po file"
        raise ds.SmithyError(message, "bad-language", language=language)
    return words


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
        "--add",
        metavar="FILE",
        action="append",
        default=[],
        help="a sheet of new or changed cards only; may be repeated",
    )
    parser.add_argument(
        "--edition", type=int, metavar="N", help="of the bundled cards and options; default: 2"
    )
    parser.add_argument("--encoding", help="the card table's code page, such as cp1250")
    add_plugin_argument(parser)


def add_plugin_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        dest="plugins_as_typed",
        metavar="NAME",
        action="append",
        default=[],
        help="a bundled or installed plugin, or FILE.py, with any options after it as in "
        "NAME:OPTION=VALUE,...; may be repeated",
    )


def plugin_flags(options: argparse.Namespace) -> list[str]:
    """What a later command needs to open this game: a save names no plugin's file."""
    typed = options.plugins_as_typed
    if not any(map(names_a_file, typed)):
        return []
    return [word for text in typed for word in ("--plugin", text)]


def as_typed(words: Iterable[str]) -> str:
    """The words as a shell takes them, each after a space."""
    return "".join(f" {quoted(word)}" for word in words)


def quoted(word: str) -> str:
    if os.name == "posix":
        return shlex.quote(word)
    # Windows knows only double quotes, and its shells also split words at signs such as & and ;.
    return word if re.fullmatch(r"[\w./\\:=-]+", word) else '"' + word.replace('"', '\\"') + '"'


def cards_from(options: argparse.Namespace, table: str | None) -> tuple[ds.CardSet, list[str]]:
    """The `table` or the edition's cards, with each ``--add``; and the ids that those change."""
    terms = terms_of(options.plugins)

    def read(path: str, add_to: ds.CardSet | None) -> ds.CardSet:
        cards, notes = cards_and_notes(path, options.encoding, terms, add_to=add_to)
        for note in notes:
            print(printable(f"dwarven-smithy: warning: {path}, {note}"), file=sys.stderr)
        return cards

    base = edition_keywords(_edition(options), {})["cards"] if table is None else read(table, None)
    cards = reduce(lambda cards, path: read(path, cards), options.add, base)
    return cards, [id for id, card in cards.items() if base.get(id) is not card]


def rules_from(options: argparse.Namespace) -> ds.Rules:
    is_own = options.cards is not None or options.add
    cards, options.added = cards_from(options, options.cards) if is_own else (None, [])
    return edition_rules(
        options, cards=cards, variant=options.variant, last_round=options.last_round
    )


def edition_rules(options: argparse.Namespace, **asked: Any) -> ds.Rules:
    """The rules of ``--edition`` and ``--plugin``. What is `None` in `asked` is the edition's."""
    given = {option: value for option, value in asked.items() if value is not None}
    return ds.Rules.edition(_edition(options), plugins=options.plugins, **given)


def player_counts(rules: ds.Rules) -> list[int]:
    """Those that the decks are large enough for."""
    counts = []
    for players in rules.player_counts:
        try:
            ds.new_game(players, seed=0, rules=rules)
            counts.append(players)
        except ds.RulesError as error:
            if error.code != "deck-too-small":
                raise
    return counts


def _edition(options: argparse.Namespace) -> Any:
    return DEFAULT_EDITION if options.edition is None else options.edition
