"""Opponents. Each sees only its view, and plays any plugin's game legally and to the end."""

from dwarven_smithy.bots._bot import Bot
from dwarven_smithy.bots._easy import EasyBot
from dwarven_smithy.bots._greedy import GreedyBot
from dwarven_smithy.bots._random import RandomBot
from dwarven_smithy.bots._search import SearchBot

__all__ = ["Bot", "EasyBot", "GreedyBot", "RandomBot", "SearchBot"]
