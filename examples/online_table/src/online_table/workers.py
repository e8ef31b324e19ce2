"""Bots think and replays are drawn in other processes, so that no table waits for them."""

import asyncio
import io
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache, partial
from typing import TypeVar

import dwarven_smithy as ds
from dwarven_smithy import bots, drawing
from online_table.messages import BotKind

T = TypeVar("T")

_BOTS: dict[BotKind, Callable[[], bots.Bot]] = {
    "random": bots.RandomBot,
    "greedy": bots.GreedyBot,
    # By the clock, so that bots which share a core think less deeply, and not for longer.
    "search": partial(bots.SearchBot, seconds=1),
}
# It gives the hints, and plays for a seat whose time has run out.
HELPER: BotKind = "greedy"


class Workers:
    def __init__(self) -> None:
        # Two pools, so that a quick answer never queues behind a long thought.
        self._quick, self._slow = _Pool(2), _Pool(8)

    async def choose(
        self, kind: BotKind, view: ds.View, mind: bytes | None = None
    ) -> tuple[int, bytes]:
        """The index of a bot's choice in `view.actions`, and its `mind` for the next question."""
        pool = self._slow if kind == "search" else self._quick
        return await pool.run(partial(_choose, kind, _packed(view), mind))

    async def replay(self, rows: list[str], seat: int | None, language: str) -> str:
        return await self._slow.run(partial(_replay, rows, seat, language))

    def close(self) -> None:
        self._quick.close()
        self._slow.close()


def _choose(kind: BotKind, packed_view: bytes, mind: bytes | None) -> tuple[int, bytes]:
    """A bot plans a whole turn, so it travels with each question. No client sees or sends it."""
    view = pickle.loads(packed_view)
    bot = pickle.loads(mind) if mind else _BOTS[kind]()
    return view.actions.index(bot.choose(view, view.actions)), _packed(bot)


def _packed(thing: object) -> bytes:
    """A pickle whose rules a worker builds only once. That takes ten times as long as a move."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = {ds.Rules: lambda rules: (_unpacked_rules, (_packed_rules(rules),))}
    pickler.dump(thing)
    return file.getvalue()


@lru_cache(maxsize=64)
def _packed_rules(rules: ds.Rules) -> bytes:
    return pickle.dumps(rules)


@lru_cache(maxsize=64)
def _unpacked_rules(packed: bytes) -> object:
    return pickle.loads(packed)


def _replay(rows: list[str], seat: int | None, language: str) -> str:
    return drawing.replay_page(ds.Match.from_rows(rows), seat, language=language)


class _Pool:
    """Its processes start when they are needed, and anew if one of them is killed."""

    def __init__(self, size: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._new = partial(ProcessPoolExecutor, size, context, initializer=_begin_work)
        self._executor = self._new()

    async def run(self, job: Callable[[], T]) -> T:
        executor = self._executor
        try:
            return await asyncio.wrap_future(executor.submit(job))
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = self._new()
            return await asyncio.wrap_future(self._executor.submit(job))

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


def _begin_work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """A server that is killed cannot tell its workers to stop."""
    if server := multiprocessing.parent_process():
        server.join()
        signal.raise_signal(signal.SIGTERM)
