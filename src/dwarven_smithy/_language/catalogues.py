"""Finds, reads and writes the gettext catalogues of a language: the game's, plugins' and users'.

The standard library reads only compiled catalogues. Compiling them in memory, at first use,
leaves no second file that could fall behind its source.
"""

from __future__ import annotations

import gettext
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dwarven_smithy._base.files import decode
from dwarven_smithy._base.words import brief, listed, printable
from dwarven_smithy._records.phrases import placeholders
from dwarven_smithy.errors import PluginError, SmithyError

# A tag such as "cs", or the path of a catalogue. Text is never taken for a path, as it may come
# from a server's client.
Language = str | os.PathLike[str]

MAX_CATALOGUE = 8 * 2**20
GAME_FOLDER = resources.files(__package__) / "catalogues"

# A `Path`, or a folder in a zip archive. Both are hashable, which `Traversable` does not say.
_Folder = Any
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,12}){0,4}")

ENGLISH_PLURALS = "nplurals=2; plural=(n != 1);"
_CZECH_PLURALS = "nplurals=3; plural=(n == 1) ? 0 : (n >= 2 && n <= 4) ? 1 : 2;"
# What gettext's tools write where the translator is to give the rule.
UNKNOWN_PLURALS = "nplurals=INTEGER; plural=EXPRESSION;"
_KEYWORD = r"(?:msg(?:ctxt|id|id_plural|str|str\[\d\])\s+)"
# What a line must match, in this order, and the mend if it does not. polib would refuse most of
# these without saying why, and would drop the first and last letter of an unquoted text.
_COMMENT_RULES = ((r"#(?:[.,:|~]|~\||#.*)?(?:\s.*)?", "put a space after the comment's {mark!r}"),)
_TEXT_RULES = (
    (
        rf"(?:{_KEYWORD}|[\"“„]).*",
        "begin it with msgctxt, msgid, msgid_plural, msgstr or msgstr[0] and then a space; "
        'or with " to go on with the text above; or with "# " for a comment',
    ),
    (rf'{_KEYWORD}?".*"', 'begin and end its text with a straight ", with nothing after that'),
    (r'(?:[^\\]|\\[\\"ntrvbf])*', r"write a backslash as \\, unless it is in \n or \""),
    (rf'{_KEYWORD}?"(?:[^\\"]|\\.)*"', r'end the text with ", and write a " inside it as \"'),
)
_ORDER = "an entry is msgctxt if it has one, then msgid, then msgstr; add the line that is missing"


class PoError(ValueError):
    """A fault in a catalogue."""


class Message(NamedTuple):
    """Something to translate. `plural` is the English for other counts than one, if it counts."""

    text: str
    context: str = ""
    plural: str = ""


class Catalogue(NamedTuple):
    """One file. Its `author` is the plugin that ships it, or else empty."""

    author: str
    language: str
    plurals: str
    texts: gettext.NullTranslations


class _Untranslated(gettext.NullTranslations):
    """Answers with nothing, and not with the English, so that the next catalogue can be asked."""

    def _nothing(self, *arguments: object, **keywords: object) -> str:
        return ""

    gettext = ngettext = pgettext = npgettext = _nothing


def _compiled(author: str, text: str) -> Catalogue:
    """A language or a rule for plurals that its header lacks is left empty."""
    import polib  # English needs no catalogue.

    lines = re.split(r"\r\n?|\n", text)
    for number, line in enumerate(map(str.strip, lines), 1):
        for pattern, mend in _COMMENT_RULES if line.startswith("#") else _TEXT_RULES:
            if line and not re.fullmatch(pattern, line):
                mark = line[:2] if line[1:2] in ".,:|~" else "#"
                raise PoError(f"line {number}: {mend.format(mark=mark)}")
    try:
        # With a line break, polib cannot take the text for the name of a file.
        catalogue = polib.pofile("\n".join([*lines, ""]), encoding="utf-8")
    except (OSError, ValueError) as error:
        found = re.search(r"line (\d+)", str(error))
        number = int(found[1]) if found else 1
        is_comment = lines[number - 1].lstrip().startswith("#")
        raise PoError(f"line {number}: {'delete this comment' if is_comment else _ORDER}") from None
    header = {name.lower(): value for name, value in catalogue.metadata.items()}
    plurals = header.get("plural-forms", "").replace(UNKNOWN_PLURALS, "")
    try:
        count = _count_of_forms(plurals or ENGLISH_PLURALS)
    except ValueError as error:
        raise PoError(f"line {_line_of(lines, '(?i)plural-forms')}: {error}") from error
    for entry in catalogue.translated_entries():
        if fault := _fault_of(entry, count):
            number = _line_of(lines, r"^\s*msgstr", after=entry.linenum or 0)
            raise PoError(f"line {number}: the translation of {brief(entry.msgid)} {fault}")
    catalogue.metadata = _header(plurals or ENGLISH_PLURALS)
    texts = gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))
    texts.add_fallback(_Untranslated())
    return Catalogue(author, header.get("language", ""), plurals, texts)


def _line_of(lines: Sequence[str], pattern: str, after: int = 0) -> int:
    found = (n for n, line in enumerate(lines, 1) if n > after and re.search(pattern, line))
    return next(found, after)


def _header(plurals: str) -> dict[str, str]:
    return {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": plurals}


def _count_of_forms(plurals: str) -> int:
    """Try the rule out, as gettext would fail only when some count met it."""
    fault = PoError(
        "Plural-Forms must give the number of forms, and a rule that picks one of them from 0 on; "
        f"two forms are like {ENGLISH_PLURALS!r}, and three like {_CZECH_PLURALS!r}"
    )
    if not (rule := re.fullmatch(r"nplurals\s*=\s*([1-9])\s*;\s*plural=([^;]*);?", plurals)):
        raise fault
    try:
        forms = set(map(gettext.c2py(rule[2]), range(200)))
    except (ValueError, ArithmeticError, SyntaxError) as error:
        raise fault from error
    if not forms <= set(range(int(rule[1]))):
        raise fault
    return int(rule[1])


def _fault_of(entry: Any, count: int) -> str | None:
    forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
    if entry.msgstr_plural and not entry.msgid_plural:
        return "has no msgid_plural; give it one plain msgstr"
    if entry.msgid_plural and sorted(entry.msgstr_plural) != list(range(count)):
        wanted = listed(f"msgstr[{number}]" for number in range(count))
        return f"must have just {wanted}; or else correct the header's Plural-Forms"
    if "\0" in "".join((entry.msgid, entry.msgid_plural, *forms)):
        return "holds a null character; delete it"
    known = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
    for name in sorted(placeholders(" ".join(forms)) - known):
        instead = (
            listed((f"{{{word}}}" for word in sorted(known)), "or") if known else "plain words"
        )
        return f"has {{{name}}}, which the English lacks; write {instead} instead"
    return None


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


def language_tag(text: object) -> str | None:
    """`text` as tags are compared; `None` if it is no tag.

    gettext's names are tags too: ``pt_BR.UTF-8`` is ``pt-br``, and ``sr@latin`` is ``sr-latin``.
    """
    if not isinstance(text, str):
        return None
    tag = re.sub("[_@]", "-", re.sub(r"\.(utf|iso|cp|koi)[^@]*", "", text.lower()))
    return tag if _TAG.fullmatch(tag) else None


def find(language: Language, plugins: Iterable[Any]) -> tuple[list[str], list[Catalogue]]:
    """The tags that serve for `language`, and their catalogues. Both have the best first."""
    found = [_own_file(Path(language))] if isinstance(language, os.PathLike) else []
    tag = found[0].language if found else language_tag(language)
    if tag is None:
        message = f"a language is a tag such as 'en' or 'cs', not {brief(language)}"
        raise SmithyError(message, "bad-language", language=language)
    parts = tag.split("-")
    # A script matters more than a region: ``sr_RS@latin`` is read by ``sr@latin`` before ``sr``.
    kept = (c for n in range(len(parts) - 1, -1, -1) for c in combinations(parts[:0:-1], n))
    tags = ["-".join((parts[0], *reversed(rest))) for rest in kept]
    for author, folder in _folders(plugins):
        for tag in tags:
            # Only what is on disk is remembered, so that made-up tags cost no memory.
            if tag in _files(author, folder):
                found += _shipped(author, folder, tag)
    return tags, found


def shipped_languages(plugins: Iterable[Any]) -> list[str]:
    """English, and each language that the game or a plugin has a catalogue for."""
    tags = {tag for author, folder in _folders(plugins) for tag in _files(author, folder)}
    return ["en", *sorted(tags - {"en"})]


def _folders(plugins: Iterable[Any]) -> Iterator[tuple[str, _Folder]]:
    yield "", GAME_FOLDER
    for plugin in plugins:
        folder = getattr(plugin, "catalogues", None)
        if isinstance(folder, str | os.PathLike):
            yield plugin.name, Path(folder)


@cache
def _files(author: str, folder: _Folder) -> Mapping[str, list[Traversable]]:
    """By language: ``cs.po``, and all the catalogues in a folder ``cs``."""
    if not folder.is_dir():
        message = f"plugin {author!r} keeps its catalogues in {folder}, which is not a folder"
        raise PluginError(printable(message), "bad-catalogue", plugin=author)
    files: dict[str, list[Traversable]] = {}
    for place in folder.iterdir():
        tag = language_tag(place.name.removesuffix(".po"))
        for file in files_within(place, ".po") if tag else ():
            files.setdefault(str(tag), []).append(file)
    return files


def files_within(place: Traversable, suffix: str) -> Iterator[Traversable]:
    """`place` itself or the files below it, in a fixed order and without hidden ones."""
    if place.is_dir():
        for inner in sorted(place.iterdir(), key=lambda inner: inner.name):
            if not inner.name.startswith("."):
                yield from files_within(inner, suffix)
    elif place.name.endswith(suffix):
        yield place


@cache
def _shipped(author: str, folder: _Folder, tag: str) -> tuple[Catalogue, ...]:
    return tuple(_read(author, file) for file in _files(author, folder)[tag])


def _own_file(path: Path) -> Catalogue:
    """A translator edits it between two looks, so it is remembered only while it is unchanged."""
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise _fault("", path, getattr(error, "strerror", None) or error) from error
    return _unchanged_file(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _unchanged_file(path: Path, modified: int, size: int) -> Catalogue:
    catalogue = _read("", path)
    tag = language_tag(catalogue.language) or language_tag(path.stem)
    if tag is None:
        raise _fault("", path, r'its header names no language; add the line "Language: de\n" there')
    return catalogue._replace(language=tag)


def _read(author: str, file: Traversable) -> Catalogue:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_CATALOGUE + 1)
        if len(data) > MAX_CATALOGUE:
            raise _fault(author, file, f"it is larger than {MAX_CATALOGUE // 2**20} MiB")
        return _compiled(author, decode(data))
    except OSError as error:
        raise _fault(author, file, error.strerror or error) from error
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise _fault(author, file, f"line {line}: the file must be saved as UTF-8") from error
    except PoError as error:
        raise _fault(author, file, error) from error


def _fault(author: str, file: object, why: object) -> SmithyError:
    message = printable(f"cannot read the catalogue {file}: {why}")
    if author:
        return PluginError(f"plugin {author!r}: {message}", "bad-catalogue", plugin=author)
    return SmithyError(message, "bad-catalogue", file=str(file))
