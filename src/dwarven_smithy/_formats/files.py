"""Reads and writes users' files."""

from __future__ import annotations

import codecs
import contextlib
import os
import secrets
import shutil
from pathlib import Path

from dwarven_smithy._records.words import brief, printable
from dwarven_smithy.errors import SmithyError

FilePath = str | os.PathLike[str]


def _path(path: FilePath) -> Path:
    with contextlib.suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(path):
            return Path(path)
    raise SmithyError(f"expected the path of a file, not {brief(path)}", "bad-file")


def _file_error(verb: str, path: FilePath, why: object) -> SmithyError:
    return SmithyError(printable(f"cannot {verb} {path}: {why}"), "bad-file", file=str(path))


def read_bytes(path: FilePath, limit: int) -> bytes:
    """The file's contents. One of more than `limit` bytes is refused before it is all read."""
    try:
        with _path(path).open("rb") as file:
            # In pieces, since one large read would reserve the whole limit.
            data = bytearray()
            while len(data) <= limit and (piece := file.read(2**16)):
                data += piece
    except OSError as error:
        raise _file_error("read", path, error.strerror or error) from error
    if len(data) > limit:
        raise _file_error("read", path, f"it is larger than {limit // 2**20} MiB")
    return bytes(data)


def unicode_encoding(data: bytes) -> str:
    """The encoding that a byte order mark or the zeros of UTF-16 show; otherwise UTF-8."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data[:2].count(0) == 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8-sig"


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Write the whole file or, if anything goes wrong, leave the old one as it was."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = Path(os.path.realpath(_path(path)))
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        if _path(path).exists() and not _path(path).is_file():
            # A device such as /dev/stdout must not be replaced, and a folder cannot be.
            _path(path).write_bytes(data)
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
