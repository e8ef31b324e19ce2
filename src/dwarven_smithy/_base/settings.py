"""The options that follow a plugin or a bot, as in ``search:iterations=200``."""

from __future__ import annotations

import json
import re

_PIECE = re.compile(r"""(?:\[[^\[\]]*+\]|"[^"]*+"|[^,])++""")
_SETTING = re.compile(r"\s*+[\w-]++\s*+=")


def pieces(text: str) -> list[str]:
    """What stands between commas, other than those in a JSON list or string."""
    return [piece.strip() for piece in _PIECE.findall(text) if piece.strip()]


def is_setting(text: str) -> bool:
    """Whether `text` begins with ``option=``."""
    return _SETTING.match(text) is not None


def settings_from(text: str) -> dict[str, object]:
    settings = {}
    # A comma inside a value is not followed by a name and an equals sign.
    for setting in re.split(f",(?={_SETTING.pattern})", text) if text else ():
        option, _, value = map(str.strip, setting.partition("="))
        settings[option.replace("-", "_")] = _value(value)
    return settings


def _value(text: str) -> object:
    try:
        value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
    return tuple(value) if isinstance(value, list) else value
