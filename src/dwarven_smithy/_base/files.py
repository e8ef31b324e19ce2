"""Reads and writes users' files."""

from __future__ import annotations

import contextlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from dwarven_smithy._base.words import brief, printable
from dwarven_smithy.errors import SmithyError

FilePath = str | os.PathLike[str]
FileKind = Literal["saved game", "record", "web page", "file of rows", "traceback", "card table"]

_BEGINNINGS: dict[FileKind, str] = {
    "file of rows": r'game,deal,|\{"game": ',
    "saved game": r'\{\s*"(format|revision)"',
    "web page": r"(?i)<!doctype html|<html",
    "record": r"(?ms).*^players:",
    "traceback": r"Traceback \(most recent call last\)",
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt", "")


def checked_path(path: FilePath) -> Path:
    with contextlib.suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(path):
            return Path(path)
    raise SmithyError(f"expected the path of a file, not {brief(path)}", "bad-file")


def _file_error(verb: str, path: FilePath, why: object) -> SmithyError:
    return SmithyError(printable(f"cannot {verb} {path}: {why}"), "bad-file", file=str(path))


def read_bytes(path: FilePath, limit: int) -> bytes:
    """The file's contents. One of more than `limit` bytes is refused before it is all read."""
    try:
        with checked_path(path).open("rb") as file:
            # In pieces, since one large read would reserve the whole limit.
            data = bytearray()
            while len(data) <= limit and (piece := file.read(2**16)):
                data += piece
    except OSError as error:
        raise _file_error("read", path, error.strerror or error) from error
    if len(data) > limit:
        raise _file_error("read", path, f"it is larger than {limit // 2**20} MiB")
    return bytes(data)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of UTF-8, UTF-16 or UTF-32. A byte order mark outranks a given `encoding`."""
    found = json.detect_encoding(data)
    is_marked = found in ("utf-8-sig", "utf-16", "utf-32")
    return data.decode(found if is_marked or encoding is None else encoding).removeprefix("\ufeff")


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Write the whole file or, if anything goes wrong, leave the old one as it was."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    given = checked_path(path)
    try:
        if given.exists() and not given.is_file():
            given.write_bytes(data)  # A device such as /dev/stdout must not be replaced.
        else:
            _replace(Path(os.path.realpath(given)), data)
    except OSError as error:
        raise _file_error("write", path, error.strerror or error) from error


def _replace(target: Path, data: bytes) -> None:
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_target(path: FilePath, kind: FileKind, *, inputs: Iterable[FilePath | None] = ()) -> None:
    """Refuse to write a file of this `kind` over one of another, or over a command's `inputs`."""
    target = checked_path(path)
    if os.path.isdir(target):
        raise _file_error("write", path, "it is a folder")
    if os.path.isfile(target) and os.path.getsize(target):
        _check_replaceable(target, kind, inputs)
    if kind == "web page" and target.suffix.lower() not in (".html", ".htm", ""):
        cure = "name an .html file; for a PDF, print that from a browser with 'Save as PDF'"
        raise _file_error("write", path, f"this writes a web page, so {cure}")


def _check_replaceable(target: Path, kind: FileKind, inputs: Iterable[FilePath | None]) -> None:
    if any(given and os.path.exists(given) and target.samefile(given) for given in inputs):
        raise _file_error("write", target, "this command reads it; name another file")
    if (found := _kind_of(target)) != kind:
        what = f"a {found}, not a {kind}" if found else f"not a {kind}"
        raise _file_error("write", target, f"it exists, and is {what}; name another file")


def _kind_of(file: Path) -> FileKind | None:
    try:
        with file.open("rb") as stream:
            data = stream.read(2**16)
    except OSError as error:
        raise _file_error("read", file, error.strerror or error) from error
    start = data.decode(json.detect_encoding(data), "replace").lstrip()
    # People begin a card table in any way, so only its name is left to know it by.
    rest: FileKind | None = "card table" if file.suffix.lower() in _TABLE_SUFFIXES else None
    return next((kind for kind, begins in _BEGINNINGS.items() if re.match(begins, start)), rest)
