"""The bots that ``--bots`` asks for, each with any options, and the names that they play under."""

from __future__ import annotations

import os
import pkgutil
import sys
from collections.abc import Iterable

from dwarven_smithy._base.settings import is_setting, pieces, settings_from
from dwarven_smithy._base.words import brief
from dwarven_smithy.bots._factories import BotFactory, checked_factory, with_settings
from dwarven_smithy.errors import RulesError

# Dwarves of Norse myth, one for each seat that rules can have.
_NAMES = (
    *("Alvis", "Brokk", "Dvalin", "Eitri", "Fjalar", "Galar", "Hannar", "Ivaldi"),
    *("Jari", "Lofar", "Nyrad", "Regin", "Sindri", "Thekk", "Vestri", "Yngvi"),
)


def dwarves(count: int) -> list[str]:
    return list(_NAMES[:count])


BOTS_HELP = (
    "easy, greedy, search, random or your own module:Class, joined by commas; options follow a "
    "colon, as in search:iterations=200"
)


def bot_kinds(text: str) -> list[str]:
    """Split a list of bots, where commas also stand between one bot's options."""
    kinds: list[str] = []
    for piece in pieces(text):
        if kinds and is_setting(piece):
            kinds[-1] += f",{piece}"
        else:
            maker, settings = _maker_and_settings(piece)
            kinds.append(f"{maker}:{settings}" if settings else maker)
    return kinds


def is_imported(kind: str) -> bool:
    """Whether making this bot runs the user's own code."""
    return ":" in _maker_and_settings(kind)[0]


def bot_factories(kinds: Iterable[str]) -> list[BotFactory]:
    """A kind that is listed twice has one factory, and so counts as one bot."""
    kinds = list(kinds)
    factories = {kind: bot_factory(kind) for kind in kinds}
    return [factories[kind] for kind in kinds]


def bot_factory(kind: str) -> BotFactory:
    if not is_imported(kind):
        return checked_factory(kind)
    maker, settings = _maker_and_settings(kind)
    return with_settings(maker, checked_factory(_imported(maker)), settings_from(settings))


def _maker_and_settings(kind: str) -> tuple[str, str]:
    first, _, rest = map(str.strip, kind.partition(":"))
    if not rest or is_setting(rest):
        return first.lower(), rest
    second, _, rest = map(str.strip, rest.partition(":"))
    return f"{first}:{second}", rest


def _imported(maker: str) -> object:
    # `python -m` looks in the current folder, but an installed command does not.
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        return pkgutil.resolve_name(maker)
    except (Exception, SystemExit) as error:
        message = f"cannot import the bot {brief(maker)}: {type(error).__name__}: {error}"
        if maker.partition(":")[0].endswith(".py"):
            message += "; name its module, without the folder or '.py'"
        raise RulesError(message, option="bots") from error
