"""The file that a game is kept in. It never writes over anything but its own last save."""

from __future__ import annotations

import contextlib
import glob
import os
import shlex
from itertools import count
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy._formats.files import write_atomically


class SaveFile:
    def __init__(self, path: str, held: bytes = b"") -> None:
        self.path = path
        # Several until a write is known to be done, as Ctrl-C may leave any in the file.
        self._ours = [held]

    @classmethod
    def create(cls, path: str, match: ds.Match) -> SaveFile:
        """Claim a name that is free, and save to it."""
        text = ds.dumps(match)
        try:
            Path(path).touch(exist_ok=False)
        except FileExistsError:
            message = f"{path} exists already; name another file"
            raise ds.SmithyError(message, "file-exists", file=path) from None
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or error
            raise ds.SmithyError(f"cannot write {path}: {why}", "bad-file", file=path) from error
        file = cls(path)
        try:
            file._write(text)
        except ds.SmithyError:
            with contextlib.suppress(OSError):
                os.unlink(path)
            raise
        return file

    @classmethod
    def numbered(cls, match: ds.Match, folder: str = "") -> SaveFile:
        """Save to the first free name of ``smithy-1.json``, ``smithy-2.json``, ..."""
        for number in count(1):
            try:
                return cls.create(os.path.join(folder, f"smithy-{number}.json"), match)
            except ds.SmithyError as error:
                if error.code != "file-exists":
                    raise
        raise AssertionError

    @staticmethod
    def latest() -> str | None:
        """The numbered file in this folder that was written last."""
        paths = filter(os.path.isfile, glob.glob("smithy-[0-9]*.json"))
        return max(paths, key=os.path.getmtime, default=None)

    @property
    def argument(self) -> str:
        """The path, as it would be typed in a shell."""
        path = os.path.join(".", self.path) if self.path.startswith("-") else self.path
        return shlex.quote(path) if os.name == "posix" else f'"{path}"'

    def is_at(self, path: str) -> bool:
        return "\0" not in path and os.path.realpath(path) == os.path.realpath(self.path)

    def keep(self, match: ds.Match) -> SaveFile:
        """Save, and return the file that was written: a new one if another has changed this."""
        try:
            is_ours = Path(self.path).read_bytes() in self._ours
        except FileNotFoundError:
            is_ours = True
        except OSError:
            is_ours = False
        if not is_ours:
            return self.numbered(match, os.path.dirname(self.path))
        self._write(ds.dumps(match))
        return self

    def _write(self, text: str) -> None:
        data = text.encode("utf-8", "replace")
        self._ours.append(data)
        write_atomically(self.path, data)
        self._ours = [data]
