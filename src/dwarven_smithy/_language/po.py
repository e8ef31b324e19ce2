"""Reads and writes gettext's ``.po`` files, through polib.

The standard library reads only compiled catalogues. Compiling them in memory, at first use, leaves
no second file that could fall behind its source.
"""

from __future__ import annotations

import gettext
import io
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from dwarven_smithy._base.words import brief
from dwarven_smithy._records.phrases import placeholders

ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"
# What gettext's tools write where the translator is to give the rule.
UNKNOWN_PLURALS = "nplurals=INTEGER; plural=EXPRESSION;"
_LINE = re.compile(r'|#.*|(msg\S+\s+)?"([^\\]|\\[\\"ntrvbf])*"')


class PoError(ValueError):
    """A fault in a catalogue."""


class Message(NamedTuple):
    """Something to translate. `plural` is the English for other counts than one, if it counts."""

    text: str
    context: str = ""
    plural: str = ""


class _Untranslated(gettext.NullTranslations):
    """Answers with nothing, and not with the English, so that the next catalogue can be asked."""

    def _nothing(self, *arguments: object, **keywords: object) -> str:
        return ""

    gettext = ngettext = pgettext = npgettext = _nothing


def compiled(text: str) -> tuple[str, str, gettext.NullTranslations]:
    """A catalogue's language, its rule for plurals, and its texts. What it lacks is empty."""
    import polib  # English needs no catalogue.

    lines = re.split(r"\r\n?|\n", text)
    try:
        # polib would take an unquoted text, and drop its first and last letter.
        for number, line in enumerate(lines, 1):
            if not _LINE.fullmatch(line.strip()):
                raise ValueError(f"line {number}")
        # With a line break, polib cannot take the text for the name of a file.
        catalogue = polib.pofile("\n".join([*lines, ""]), encoding="utf-8")
    except (OSError, ValueError) as error:
        where = re.search(r"line \d+", str(error))
        raise PoError(
            f'{where[0] if where else "it"}: expected a keyword and a "quoted text"'
        ) from None
    header = {name.lower(): value for name, value in catalogue.metadata.items()}
    plurals = header.get("plural-forms", "").replace(UNKNOWN_PLURALS, "")
    count = _count_of_forms(plurals or ENGLISH_PLURALS)
    for entry in catalogue.translated_entries():
        _check(entry, count)
    catalogue.metadata = _header(plurals or ENGLISH_PLURALS)
    texts = gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))
    texts.add_fallback(_Untranslated())
    return header.get("language", ""), plurals, texts


def _header(plurals: str) -> dict[str, str]:
    return {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": plurals}


def _count_of_forms(plurals: str) -> int:
    """Try the rule out, as gettext would fail only when some count met it."""
    fault = PoError(f"line 1: the header's Plural-Forms must be like {ENGLISH_PLURALS!r}")
    if not (rule := re.fullmatch(r"nplurals\s*=\s*([1-9])\s*;\s*plural=([^;]*);?", plurals)):
        raise fault
    try:
        forms = set(map(gettext.c2py(rule[2]), range(200)))
    except (ValueError, ArithmeticError, SyntaxError) as error:
        raise fault from error
    if not forms <= set(range(int(rule[1]))):
        raise fault
    return int(rule[1])


def _check(entry: Any, count: int) -> None:
    forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
    where, wanted = (
        f"line {entry.linenum}: {brief(entry.msgid)}",
        count if entry.msgid_plural else 1,
    )
    if len(forms) != wanted or bool(entry.msgstr_plural) != bool(entry.msgid_plural):
        fault = f"has {len(forms)} forms, and needs {wanted}"
        raise PoError(f"{where} {fault}; see its msgid_plural and the header's Plural-Forms")
    if "\0" in "".join((entry.msgid, entry.msgid_plural, *forms)):
        raise PoError(f"{where} cannot hold a null character")
    known = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
    for name in sorted(placeholders(" ".join(forms)) - known):
        raise PoError(f"{where} has no {{{name}}} for its translation to tell")


def template_text(messages: Iterable[Message], language: str, plurals: str) -> str:
    """A catalogue with nothing translated. Without `plurals`, the translator is to give them."""
    import polib

    catalogue = polib.POFile(wrapwidth=100)
    catalogue.metadata = {"Language": language, **_header(plurals or UNKNOWN_PLURALS)}
    blank = dict.fromkeys(range(_count_of_forms(plurals or ENGLISH_PLURALS)), "")
    for text, context, plural in messages:
        forms = {"msgid_plural": plural, "msgstr_plural": blank} if plural else {}
        catalogue.append(polib.POEntry(msgid=text, msgctxt=context or None, **forms))
    return str(catalogue)
