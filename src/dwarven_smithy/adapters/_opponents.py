"""The ways in which a caller may give a bot."""

from __future__ import annotations

from functools import partial
from typing import Any

from dwarven_smithy.bots import Bot
from dwarven_smithy.bots._factories import BotFactory, checked_factory

Opponent = str | Bot | BotFactory


def factory_of(opponent: Any) -> BotFactory:
    """A bot that is already made plays every game, as one that is still learning must."""
    if isinstance(opponent, Bot) and not isinstance(opponent, type):
        return partial(_the_same, opponent)
    return checked_factory(opponent)


def _the_same(bot: Bot, seed: int | None) -> Bot:
    return bot
