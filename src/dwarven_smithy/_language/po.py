"""Reads and writes gettext's ``.po`` files.

The standard library reads only compiled catalogues. Compiling them in memory, at first use, leaves
no second file that could fall behind its source.
"""

from __future__ import annotations

import gettext
import io
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dwarven_smithy._base.words import brief
from dwarven_smithy._records.phrases import placeholders

ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"

_LINE = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?|)\s*"((?:[^"\\]++|\\.)*+)"')
_ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}
_QUOTING = str.maketrans({letter: f"\\{escape}" for escape, letter in _ESCAPES.items()})
_MAGIC_NUMBER = 0x950412DE
_LONGEST_LINE = 100


class PoError(ValueError):
    """A fault in a catalogue, at a line."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line}: {fault}")


class Message(NamedTuple):
    """Something to translate. `plural` is the English for other counts than one, if it counts."""

    text: str
    context: str = ""
    plural: str = ""


class Entry(NamedTuple):
    """A message with its translation: one form, or one for each of the language's plurals."""

    message: Message
    forms: tuple[str, ...]
    line: int = 0


def read_entries(text: str) -> list[Entry]:
    """The header, and the entries that are translated and not marked as fuzzy."""
    entries = []
    for line, fields, is_fuzzy in _blocks(text):
        forms = tuple(fields[keyword] for keyword in sorted(fields) if keyword.startswith("msgstr"))
        if "msgid" not in fields or not forms:
            raise PoError(line, "an entry needs a msgid and a msgstr")
        message = Message(
            fields["msgid"], fields.get("msgctxt", ""), fields.get("msgid_plural", "")
        )
        if all(forms) and not (is_fuzzy and message.text):
            entries.append(Entry(message, forms, line))
    return entries


def _blocks(text: str) -> Iterator[tuple[int, dict[str, str], bool]]:
    """Each entry's first line, its texts by keyword, and whether it is fuzzy."""
    blocks: list[tuple[int, dict[str, list[str]], bool]] = []
    keyword, is_fuzzy = "", False
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), 1):
        if line.startswith(("#,", "#~")):
            is_fuzzy = line.startswith("#,") and (is_fuzzy or "fuzzy" in line)
        if not line or line.startswith("#"):
            continue
        found = _LINE.fullmatch(line)
        if not found or not (found[1] or keyword):
            raise PoError(number, f'expected a keyword and a "quoted text", not {brief(line)}')
        if not blocks or found[1] == "msgctxt" or (found[1] == "msgid" and keyword != "msgctxt"):
            blocks.append((number, {}, is_fuzzy))
            is_fuzzy = False
        if found[1] in blocks[-1][1]:
            raise PoError(number, f"the entry has its {found[1]} already")
        keyword = found[1] or keyword
        blocks[-1][1].setdefault(keyword, []).append(_unescaped(found[2], number))
    for number, fields, is_fuzzy in blocks:
        yield number, {name: "".join(parts) for name, parts in fields.items()}, is_fuzzy


def _unescaped(text: str, line: int) -> str:
    def letter(found: re.Match[str]) -> str:
        if found[1] not in _ESCAPES:
            raise PoError(line, f"{found[0]} is no escape; write a backslash as \\\\")
        return _ESCAPES[found[1]]

    return re.sub(r"\\(.)", letter, text)


def header_field(entries: Sequence[Entry], name: str) -> str:
    """A field of the header, such as ``Language``; empty if there is none."""
    header = next((entry.forms[0] for entry in entries if not entry.message.text), "")
    fields = (line.partition(":") for line in header.split("\n"))
    return next((value.strip() for key, _, value in fields if key.lower() == name.lower()), "")


class _Untranslated(gettext.NullTranslations):
    """Answers with nothing, and not with the English, so that the next catalogue can be asked."""

    def _nothing(self, *arguments: object, **keywords: object) -> str:
        return ""

    gettext = ngettext = pgettext = npgettext = _nothing


def compiled(entries: Sequence[Entry]) -> gettext.NullTranslations:
    """The entries as gettext's own catalogue. What it lacks is translated as an empty text."""
    plurals = header_field(entries, "Plural-Forms") or ENGLISH_PLURALS
    count = _count_of_forms(plurals)
    texts = {"": _header(plurals)}
    for message, forms, line in entries:
        if message.text:
            _check(message, forms, count, line)
            key = f"{message.context}\x04{message.text}" if message.context else message.text
            texts[f"{key}\0{message.plural}" if message.plural else key] = "\0".join(forms)
    return _loaded(texts)


def _header(plurals: str) -> str:
    return f"Content-Type: text/plain; charset=UTF-8\nPlural-Forms: {plurals}\n"


def _count_of_forms(plurals: str) -> int:
    """Try the rule out, as gettext would fail only when some count met it."""
    fault = PoError(1, f"the header's Plural-Forms must be like {ENGLISH_PLURALS!r}")
    declared = re.match(r"nplurals\s*=\s*([1-9])\s*;", plurals)
    if not declared:
        raise fault
    try:
        trial = _loaded({"": _header(plurals), "n\0n": "\0".join("n" * int(declared[1]))})
        is_whole = all(trial.ngettext("n", "n", count) for count in range(200))
    except (ValueError, IndexError, ArithmeticError, SyntaxError) as error:
        raise fault from error
    if not is_whole:
        raise fault
    return int(declared[1])


def _check(message: Message, forms: Sequence[str], count: int, line: int) -> None:
    wanted = count if message.plural else 1
    if len(forms) != wanted:
        fault = f"{brief(message.text)} has {len(forms)} forms, and needs {wanted}"
        raise PoError(line, f"{fault}; see its msgid_plural and the header's Plural-Forms")
    if "\0" in "".join((*message, *forms)):
        raise PoError(line, "a text cannot hold a null character")
    known = placeholders(message.text) | placeholders(message.plural)
    for name in sorted(placeholders(" ".join(forms)) - known):
        raise PoError(line, f"{brief(message.text)} has no {{{name}}} for its translation to tell")


def _loaded(texts: dict[str, str]) -> gettext.NullTranslations:
    """Lay out a ``.mo`` file: a head, where each key and each translation lies, and then those."""
    strings = [text.encode() for text in (*texts, *texts.values())]
    head = struct.pack("<7I", _MAGIC_NUMBER, 0, len(texts), 28, 28 + 8 * len(texts), 0, 0)
    offset, places = len(head) + 8 * len(strings), []
    for string in strings:
        places.append(struct.pack("<2I", len(string), offset))
        offset += len(string) + 1
    data = b"".join((head, *places, *(string + b"\0" for string in strings)))
    catalogue = gettext.GNUTranslations(io.BytesIO(data))
    catalogue.add_fallback(_Untranslated())
    return catalogue


def template_text(messages: Iterable[Message], language: str, plurals: str) -> str:
    """A catalogue with nothing translated."""
    header = f"Language: {language}\n{_header(plurals)}"
    blank = ("",) * _count_of_forms(plurals)
    entries = [Entry(message, blank if message.plural else ("",)) for message in messages]
    return "\n".join(map(entry_text, [Entry(Message(""), (header,)), *entries]))


def entry_text(entry: Entry) -> str:
    message, forms, _ = entry
    fields = {"msgctxt": message.context} if message.context else {}
    fields["msgid"] = message.text
    if message.plural:
        fields["msgid_plural"] = message.plural
        fields.update((f"msgstr[{number}]", form) for number, form in enumerate(forms))
    else:
        fields["msgstr"] = forms[0]
    return "".join(_field_text(keyword, text) for keyword, text in fields.items())


def _field_text(keyword: str, text: str) -> str:
    """One line if it fits, and otherwise several, which break after a space or a new line."""
    pieces = [""]
    for word in re.split(r"(?<=[ \n])", text):
        quoted = word.translate(_QUOTING)
        is_full = len(pieces[-1]) + len(quoted) > _LONGEST_LINE - 2 or pieces[-1].endswith("\\n")
        if quoted and pieces[-1] and is_full:
            pieces.append("")
        pieces[-1] += quoted
    if len(pieces) > 1 or len(keyword) + len(pieces[0]) > _LONGEST_LINE - 3:
        pieces.insert(0, "")
    return f"{keyword} " + "".join(f'"{piece}"\n' for piece in pieces)
