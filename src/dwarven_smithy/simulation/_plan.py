"""Which games a run plays: the rules, who sits where, and the seeds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from random import SystemRandom
from typing import Any, NamedTuple

from dwarven_smithy._engine import Rules, checked_setup, dealt, rules_or_default
from dwarven_smithy._records.words import brief, counted, suggest, whole
from dwarven_smithy._support.chance import checked_seed
from dwarven_smithy.bots import GreedyBot, RandomBot, SearchBot
from dwarven_smithy.errors import RulesError

BotFactory = Callable[..., Any]
Bots = Sequence[str | BotFactory] | Mapping[str, str | BotFactory]

_BUNDLED: dict[str, BotFactory] = {"greedy": GreedyBot, "random": RandomBot, "search": SearchBot}


class Entrant(NamedTuple):
    name: str
    factory: BotFactory


class Plan(NamedTuple):
    """All that a worker needs to play any game of a run."""

    # One set of rules, or the two that are compared.
    tables: tuple[Rules, ...]
    players: int
    entrants: tuple[Entrant, ...]
    seed: int

    def seating(self, game: int) -> list[Entrant]:
        """The bots move one seat with each game, so each plays every seat equally often."""
        return [self.entrants[(game + seat) % len(self.entrants)] for seat in range(self.players)]

    def seed_for(self, game: int, purpose: str) -> int:
        # 48 bits pass through any JSON reader whole.
        return int.from_bytes(sha256(f"{self.seed:x} {game} {purpose}".encode()).digest()[:6])


def checked_plan(tables: Iterable[object], players: Any, bots: Any, seed: Any) -> Plan:
    all_rules, entrants = tuple(map(rules_or_default, tables)), _entrants(bots)
    if players is None:
        counts = all_rules[0].player_counts
        players = min((n for n in counts if n >= max(len(entrants), 2)), default=max(counts))
    for rules in all_rules:
        # A bad count or too small a deck is the caller's mistake, and not a crash of every game.
        dealt(setup := checked_setup(rules, players, 0, 0, (), ()))
    seats = len(setup.names)
    if len(entrants) > seats:
        message = f"{len(entrants)} bots do not fit {counted(seats, 'seat')}; ask for more players"
        raise RulesError(message, option="bots")
    seed = SystemRandom().getrandbits(32) if seed is None else checked_seed(seed)
    return Plan(all_rules, seats, entrants, seed)


def checked_count(number: Any, option: str) -> int:
    if (count := whole(number)) is None or count < 1:
        message = f"{option} must be a whole number from 1 up, not {brief(number)}"
        raise RulesError(message, option=option)
    return count


def _entrants(bots: Any) -> tuple[Entrant, ...]:
    if isinstance(bots, str) or not isinstance(bots, Sequence | Mapping) or not bots:
        message = f"bots must be a list, such as ['greedy', 'random'], not {brief(bots)}"
        raise RulesError(message, option="bots")
    if isinstance(bots, Mapping):
        return tuple(Entrant(str(name), _factory(bot)) for name, bot in bots.items())
    entrants = tuple(Entrant(_name(factory), factory) for factory in map(_factory, bots))
    for name, factory in entrants:
        if dict(entrants)[name] != factory:
            message = (
                f"two bots are called {brief(name)}; name them, as bots={{'a': ..., 'b': ...}}"
            )
            raise RulesError(message, option="bots")
    return entrants


def _factory(bot: Any) -> BotFactory:
    if isinstance(bot, str):
        if bot not in _BUNDLED:
            raise RulesError(f"there is no bot {brief(bot)}{suggest(bot, _BUNDLED)}", option="bots")
        return _BUNDLED[bot]
    if not callable(bot):
        message = f"each game needs a new bot, so give a name, class or function, not {brief(bot)}"
        raise RulesError(message, option="bots")
    factory: BotFactory = bot
    return factory


def _name(factory: BotFactory) -> str:
    if isinstance(factory, partial):
        options = ", ".join(f"{key}={brief(value)}" for key, value in factory.keywords.items())
        return f"{_name(factory.func)}({options})" if options else _name(factory.func)
    name: str = getattr(factory, "__name__", type(factory).__name__)
    return next((word for word, bundled in _BUNDLED.items() if bundled is factory), name)
