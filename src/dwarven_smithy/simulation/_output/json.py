"""Results as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

import attrs

from dwarven_smithy import __version__
from dwarven_smithy._api import Rules
from dwarven_smithy._engine import cards_in_play, makeup_of

FORMAT = 1


def to_json(results: object) -> str:
    head = {"format": FORMAT, "type": type(results).__name__.lower(), "release": __version__}
    return json.dumps(head | _fields(results), indent=2, allow_nan=False)


def _fields(record: Any) -> dict[str, object]:
    names = attrs.fields_dict(type(record))
    return {name: _plain(getattr(record, name)) for name in names}


def _plain(value: object) -> object:
    if isinstance(value, Rules):
        options, _, plugins = makeup_of(value)
        return {
            **_fields(options),
            "plugins": [_plain(plugin._asdict()) for plugin in plugins],
            "cards": {id: _fields(value.cards[id]) for id in cards_in_play(value).copies},
        }
    if attrs.has(type(value)):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
