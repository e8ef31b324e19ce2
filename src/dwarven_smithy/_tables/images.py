"""The column ``image``, which names a picture's file for the printed card.

Only printing reads the file, so a table that uses the column for something else still loads.
"""

from __future__ import annotations

import base64
import os
import re
from pathlib import Path, PureWindowsPath

import attrs

from dwarven_smithy._base.files import checked_path, read_bytes
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.cards import Card
from dwarven_smithy.errors import SmithyError

_MAX_IMAGE = 10 * 2**20
# How a whole file of each format begins and, where the format marks it, ends.
_FORMATS = {
    "png": rb"\x89PNG\r\n\x1a\n.*IEND",
    "jpeg": rb"\xff\xd8\xff.*\xff\xd9",
    "gif": rb"GIF8[79]a.*\x00;",
    "webp": rb"RIFF....WEBP",
}


class _ImageCell(str):
    """It knows its sheet's folder, but is saved, sent and pickled as the cell's text alone."""

    folder: Path

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def with_folder(card: Card, folder: Path | None) -> Card:
    if folder is None or "image" not in card.extra:
        return card
    cell = _ImageCell(card.extra["image"])
    cell.folder = folder
    return attrs.evolve(card, extra={**card.extra, "image": cell})


def image_file(card: Card) -> Path | None:
    """`None` if the card names no picture, or did not come from a sheet."""
    if not isinstance(cell := card.extra.get("image"), _ImageCell):
        return None
    folder = Path(os.path.realpath(cell.folder))
    # A sheet from Windows may part its folders with backslashes.
    file = Path(os.path.realpath(folder / PureWindowsPath(checked_path(cell)).as_posix()))
    if not file.is_relative_to(folder):
        raise SmithyError(f"{brief(cell)} is outside the sheet's folder; move it there")
    if not os.path.isfile(file):
        raise SmithyError(f"the sheet's folder has no file {brief(cell)}")
    return file


def data_url(file: Path) -> str:
    data = read_bytes(file, _MAX_IMAGE)
    for name, pattern in _FORMATS.items():
        if re.match(pattern, data, re.DOTALL):
            return f"data:image/{name};base64,{base64.b64encode(data).decode()}"
    raise SmithyError(f"{brief(file.name)} is not a whole PNG, JPEG, GIF or WebP picture")
