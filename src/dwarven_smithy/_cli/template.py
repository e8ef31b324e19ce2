"""`dwarven-smithy template`: the messages of a set of rules, as a catalogue to translate."""

from __future__ import annotations

import argparse
import sys

from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._cli.arguments import add_rules_arguments, language_argument, rules_from
from dwarven_smithy._language.catalogues import template_text
from dwarven_smithy._language.messages import messages, untranslated
from dwarven_smithy._language.wording import Wording
from dwarven_smithy.errors import SmithyError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", metavar="PLUGIN", help="only what this plugin adds")
    parser.add_argument(
        "--missing",
        type=language_argument,
        metavar="LANGUAGE",
        help="only what this language, or this .po file, does not translate yet",
    )
    add_rules_arguments(parser)


def run(options: argparse.Namespace) -> int:
    rules = rules_from(options)
    names = [plugin.name for plugin in rules.plugins]
    if options.only not in (None, *names):
        near = suggest(options.only, names) or "; add it with --plugin"
        raise SmithyError(f"these rules have no plugin {brief(options.only)}{near}")
    found, language, plurals = messages(rules, options.only), "", ""
    if options.missing is not None:
        words = Wording(rules, options.missing)
        found, language, plurals = untranslated(found, words), words.tag, words.plurals
    # A catalogue is UTF-8, whatever the terminal is.
    sys.stdout.buffer.write(template_text(found, language, plurals).encode())
    return 0
