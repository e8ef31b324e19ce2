"""Finds the catalogues of a language: the game's, the plugins', and a translator's own file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from gettext import NullTranslations
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dwarven_smithy._base.files import decode
from dwarven_smithy._base.words import brief, printable
from dwarven_smithy._language import po
from dwarven_smithy.errors import PluginError, SmithyError

# A tag such as "cs", or the path of a catalogue. Text is never taken for a path, as it may come
# from a server's client.
Language = str | os.PathLike[str]

MAX_CATALOGUE = 8 * 2**20
GAME_FOLDER = resources.files(__package__) / "catalogues"

# A `Path`, or a folder in a zip archive. Both are hashable, which `Traversable` does not say.
_Folder = Any
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,12}){0,4}")


class Catalogue(NamedTuple):
    """One file. Its `author` is the plugin that ships it, or else empty."""

    author: str
    language: str
    plurals: str
    texts: NullTranslations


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
        return Catalogue(author, *po.compiled(decode(data)))
    except OSError as error:
        raise _fault(author, file, error.strerror or error) from error
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise _fault(author, file, f"line {line}: the file must be saved as UTF-8") from error
    except po.PoError as error:
        raise _fault(author, file, error) from error


def _fault(author: str, file: object, why: object) -> SmithyError:
    message = printable(f"cannot read the catalogue {file}: {why}")
    if author:
        return PluginError(f"plugin {author!r}: {message}", "bad-catalogue", plugin=author)
    return SmithyError(message, "bad-catalogue", file=str(file))
