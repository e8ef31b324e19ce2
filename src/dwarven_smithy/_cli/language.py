"""The argument ``--language``."""

from __future__ import annotations

import argparse
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy._base.words import brief, listed
from dwarven_smithy._language.catalogues import Language, shipped_languages
from dwarven_smithy._language.wording import Wording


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
