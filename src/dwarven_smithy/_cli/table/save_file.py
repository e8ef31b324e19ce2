"""The file that a game is kept in. It never writes over anything but its own last save."""

from __future__ import annotations

import glob
import os
from itertools import count
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy._base.files import write_atomically
from dwarven_smithy._cli.arguments import quoted


class SaveFile:
    def __init__(self, path: str, held: bytes = b"") -> None:
        self.path = path
        # What the file may hold: the old save and the new one, if Ctrl-C came during a write.
        self._ours = [held]

    @classmethod
    def create(cls, path: str, match: ds.Match) -> SaveFile:
        """Claim a name that is free, and save to it."""
        if not cls.is_free(path):
            message = f"{path} exists already; name another file"
            raise ds.SmithyError(message, "file-exists", file=path)
        data = ds.dumps(match).encode("utf-8", "replace")
        write_atomically(path, data)
        return cls(path, data)

    @staticmethod
    def is_free(path: str) -> bool:
        """An empty file has nothing to lose, so its name is free too."""
        return not os.path.lexists(path) or (os.path.isfile(path) and not os.path.getsize(path))

    @classmethod
    def numbered(cls, match: ds.Match, folder: str = "") -> SaveFile:
        """Save to the first free name of ``smithy-1.json``, ``smithy-2.json``, ..."""
        paths = (os.path.join(folder, f"smithy-{number}.json") for number in count(1))
        return cls.create(next(filter(cls.is_free, paths)), match)

    @staticmethod
    def latest() -> str | None:
        """The numbered file in this folder that was written last."""
        paths = filter(os.path.isfile, glob.glob("smithy-[0-9]*.json"))
        return max(paths, key=os.path.getmtime, default=None)

    @property
    def argument(self) -> str:
        """The path, as it would be typed in a shell."""
        path = os.path.join(".", self.path) if self.path.startswith("-") else self.path
        return quoted(path)

    def is_at(self, path: str) -> bool:
        return "\0" not in path and os.path.realpath(path) == os.path.realpath(self.path)

    def keep(self, match: ds.Match) -> SaveFile:
        """Save, and return the file written: a new one, if something else has changed this."""
        try:
            is_ours = Path(self.path).read_bytes() in self._ours
        except FileNotFoundError:
            is_ours = True
        except OSError:
            is_ours = False
        if not is_ours:
            return self.numbered(match, os.path.dirname(self.path))
        data = ds.dumps(match).encode("utf-8", "replace")
        self._ours.append(data)
        write_atomically(self.path, data)
        self._ours = [data]
        return self
