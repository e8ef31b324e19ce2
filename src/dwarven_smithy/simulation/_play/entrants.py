"""The bots of a run: what makes each, and what it is called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from dwarven_smithy._base.words import brief
from dwarven_smithy.bots._factories import BUNDLED, BotFactory, checked_factory
from dwarven_smithy.errors import RulesError

Bots = Sequence[str | BotFactory] | Mapping[str, str | BotFactory]


class Entrant(NamedTuple):
    name: str
    factory: BotFactory


def checked_entrants(bots: Any) -> tuple[Entrant, ...]:
    if isinstance(bots, str) or not isinstance(bots, Sequence | Mapping) or not bots:
        message = f"bots must be a list, such as ['greedy', 'random'], not {brief(bots)}"
        raise RulesError(message, option="bots")
    if isinstance(bots, Mapping):
        return tuple(Entrant(str(name), checked_factory(bot)) for name, bot in bots.items())
    factories = [checked_factory(bot) for bot in bots]
    entrants = [Entrant(_name(factory), factory) for factory in factories]
    # Two versions of a bot are often one class name in two modules.
    shared = _shared_names(entrants)
    entrants = [
        Entrant(_name(factory, with_module=name in shared), factory) for name, factory in entrants
    ]
    for name in _shared_names(entrants):
        message = f"two bots are called {brief(name)}; name them, as bots={{'a': ..., 'b': ...}}"
        raise RulesError(message, option="bots")
    return tuple(entrants)


def _shared_names(entrants: Sequence[Entrant]) -> list[str]:
    by_name = dict(entrants)
    return [name for name, factory in entrants if by_name[name] != factory]


def _name(factory: BotFactory, *, with_module: bool = False) -> str:
    if isinstance(factory, partial):
        name = _name(factory.func, with_module=with_module)
        options = ", ".join(f"{key}={brief(value)}" for key, value in factory.keywords.items())
        return f"{name}({options})" if options else name
    name = getattr(factory, "__name__", type(factory).__name__)
    if with_module:
        name = f"{getattr(factory, '__module__', '')}:{name}"
    return next((word for word, bundled in BUNDLED.items() if bundled is factory), name)
