"""What makes a new bot for each game: a bundled bot's name, a class or a function."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from dwarven_smithy._base.blame import signature_of
from dwarven_smithy._base.settings import settings_from
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy.bots._bundled import EasyBot, GreedyBot, RandomBot, SearchBot
from dwarven_smithy.errors import RulesError

# It is called with `seed=`.
BotFactory = Callable[..., Any]

BUNDLED: dict[str, BotFactory] = {
    "easy": EasyBot,
    "greedy": GreedyBot,
    "random": RandomBot,
    "search": SearchBot,
}


def checked_factory(bot: Any) -> BotFactory:
    """`bot` itself, or for text such as ``search:iterations=200`` what makes that bot."""
    if isinstance(bot, str):
        return _bundled(bot)
    if not callable(bot):
        message = f"each game needs a new bot, so give a name, class or function, not {brief(bot)}"
        raise RulesError(message, option="bots")
    factory: BotFactory = bot
    return factory


@lru_cache  # The same text gives the same factory, and so counts as the same bot.
def _bundled(text: str) -> BotFactory:
    name, _, settings = text.partition(":")
    if name not in BUNDLED:
        raise RulesError(f"there is no bot {brief(name)}{suggest(name, BUNDLED)}", option="bots")
    factory = with_settings(name, BUNDLED[name], settings_from(settings))
    factory(seed=0)  # A bad value is told now, and not as a crash of every game.
    return factory


def with_settings(name: str, factory: BotFactory, settings: Mapping[str, object]) -> BotFactory:
    """`factory` with these keywords, if it takes them and a seed."""
    try:
        signature = signature_of(factory)
    except ValueError:  # It is not written in Python.
        signature = signature_of(lambda **anything: None)
    parameters = signature.parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    for option in settings:
        if option == "seed" or not (option in parameters or takes_any):
            near = suggest(option, [other for other in parameters if other != "seed"])
            message = f"the bot {brief(name)} has no option {brief(option)}{near}"
            raise RulesError(message, option="bots")
    try:
        signature.bind(seed=0, **settings)
    except TypeError as error:
        message = f"the bot {brief(name)} is called with seed= and its options: {error}"
        raise RulesError(message, option="bots") from None
    return partial(factory, **settings) if settings else factory
