"""A bot's move for one seat, whatever goes wrong with the bot."""

import asyncio
import logging

import dwarven_smithy as ds
from dwarven_smithy.actions import Decline, Done, End
from online_table.messages import BotKind
from online_table.workers import STAND_IN, Workers

_PATIENCE_SECONDS = 30
_log = logging.getLogger(__name__)


class BotPlayer:
    """If its bot fails, the stand-in plays that turn. If that fails too, the turn is passed."""

    def __init__(self, kind: BotKind, workers: Workers, table_id: str) -> None:
        self._kind, self._workers, self._table_id = kind, workers, table_id
        self._turn = -1
        self._bots: list[BotKind] = []
        self._pickled: bytes | None = None

    async def choices(self, view: ds.View) -> list[ds.Action]:
        """The legal actions, best first. The rest are for when a plugin fails on that one."""
        if view.turn != self._turn:
            self._turn, self._bots = view.turn, list(dict.fromkeys((self._kind, STAND_IN)))
            self._pickled = None
        fallbacks = sorted(view.actions, key=lambda a: not isinstance(a, End | Decline | Done))
        while self._bots:
            choosing = self._workers.choose(self._bots[0], view, self._pickled)
            try:
                index, self._pickled = await asyncio.wait_for(choosing, _PATIENCE_SECONDS)
                return [view.actions[index], *fallbacks]
            except Exception as error:
                _log.error("Table %s: the bot %r failed: %r", self._table_id, self._bots[0], error)
                del self._bots[0]
                self._pickled = None
        return fallbacks
