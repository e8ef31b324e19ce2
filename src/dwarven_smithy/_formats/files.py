"""Reads and writes users' files."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
from pathlib import Path

from dwarven_smithy._records.words import brief, printable
from dwarven_smithy.errors import SmithyError

FilePath = str | os.PathLike[str]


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
    target = Path(os.path.realpath(checked_path(path)))
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        if checked_path(path).exists() and not checked_path(path).is_file():
            # A device such as /dev/stdout must not be replaced, and a folder cannot be.
            checked_path(path).write_bytes(data)
            return
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise _file_error("write", path, error.strerror or error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
