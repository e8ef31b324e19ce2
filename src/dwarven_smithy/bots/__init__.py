"""Opponents. Each sees only its view, and plays any plugin's game legally and to the end."""

from dwarven_smithy.bots._bot import Bot
from dwarven_smithy.bots._bundled import EasyBot, GreedyBot, RandomBot, SearchBot

__all__ = ["Bot", "EasyBot", "GreedyBot", "RandomBot", "SearchBot"]
