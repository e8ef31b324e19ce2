"""Tells Czech from what was left in English."""

import re
from functools import cache
from importlib import resources

import polib

from dwarven_smithy._language import catalogues as po
from dwarven_smithy._language.catalogues import files_within
from dwarven_smithy._records.phrases import PLACEHOLDER

PACKAGES = ("dwarven_smithy", "grand_bazaar", "first_apprentice")
FILES = [file for name in PACKAGES for file in files_within(resources.files(name), ".po")]


def entries(file):
    """Each message with its translated forms."""
    return [
        (
            po.Message(entry.msgid, entry.msgctxt or "", entry.msgid_plural),
            tuple(entry.msgstr_plural.values()) or (entry.msgstr,),
        )
        for entry in polib.pofile(file.read_text("utf-8"))
    ]


def words(text):
    return set(re.findall(r"[^\W\d]+", text.lower()))


@cache
def czech_words():
    forms = " ".join(form for file in FILES for _, forms in entries(file) for form in forms)
    # What stands for a hidden value is Czech too, but a placeholder's name and form are not.
    return words(
        PLACEHOLDER.sub(lambda f: f" {f[2]} " if f[2] and not is_form(f[2]) else " ", forms)
    )


def is_form(word):
    return word in (
        "card",
        "seat",
        "zone",
        "phase",
        "word",
        "coin",
        "change",
        "whose",
        "reason",
        "from",
        "in",
        "to",
    )


def words_that_are_not_czech(text):
    """Those that no shipped translation has."""
    return words(text) - czech_words()
