"""Data that is made of JSON's own types, and shares nothing with what it was made from."""

from __future__ import annotations

import json
import marshal
from typing import Any

_encode = json.JSONEncoder(check_circular=False).encode


def plain(data: object) -> Any:
    return json.loads(_encode(data))


class Stencil:
    """Gives plain copies of data that is sent again and again, several times as fast."""

    def __init__(self, data: object) -> None:
        self._packed = marshal.dumps(plain(data))

    def copy(self) -> Any:
        return marshal.loads(self._packed)
