"""Reads and writes users' files."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path

from dwarven_smithy._base.words import brief, printable
from dwarven_smithy.errors import SmithyError

FilePath = str | os.PathLike[str]

_TRIES = 10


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


def write_atomically(path: FilePath, content: str | bytes, *, replace: bool = True) -> None:
    """Write the whole file or, if anything goes wrong, leave the old one as it was.

    Without `replace`, a name that is taken gives the error ``file-exists``.
    """
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    given = checked_path(path)
    try:
        if not replace:
            _write_by_draft(given, data, _claim)
        elif given.exists() and not given.is_file():
            # A device such as /dev/stdout must not be replaced, and a folder cannot be.
            given.write_bytes(data)
        else:
            _write_by_draft(Path(os.path.realpath(given)), data, os.replace)
    except FileExistsError:
        message = printable(f"{path} exists already; name another file")
        raise SmithyError(message, "file-exists", file=str(path)) from None
    except OSError as error:
        raise _file_error("write", path, error.strerror or error) from error


def remove_drafts(path: FilePath, *patterns: str) -> None:
    """Remove what killed writers left of this file, and of neighbours that match `patterns`."""
    target = Path(os.path.realpath(checked_path(path)))
    for name in (glob.escape(target.name[:40]), *patterns):
        for draft in glob.glob(f".{name}.{'[0-9a-f]' * 8}.tmp", root_dir=target.parent):
            with contextlib.suppress(OSError):
                os.unlink(target.parent / draft)


def _write_by_draft(target: Path, data: bytes, publish: Callable[[Path, Path], None]) -> None:
    for tries_left in reversed(range(_TRIES)):
        draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
        try:
            with draft.open("xb") as file:
                if target.is_file():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            publish(draft, target)
            return
        except FileNotFoundError:  # Another process may have taken the draft for a leftover.
            if not tries_left:
                raise
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


def _claim(draft: Path, target: Path) -> None:
    """A link fails if the name is taken, and never shows the file empty."""
    try:
        os.link(draft, target)
    except OSError:
        if os.path.lexists(target):
            raise FileExistsError from None
        draft.rename(target)  # Some file systems, such as a memory stick's, have no links.
