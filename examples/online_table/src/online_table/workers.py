"""Bots think and replays are drawn in other processes, so that no table waits for them."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import TypeVar

import dwarven_smithy as ds
from dwarven_smithy import analysis, bots, drawing
from online_table.messages import BotKind

T = TypeVar("T")

_BOTS: dict[BotKind, Callable[[], bots.Bot]] = {
    "easy": bots.EasyBot,
    "greedy": bots.GreedyBot,
    # By the clock, so that bots which share a core think less deeply, and not for longer.
    "search": partial(bots.SearchBot, seconds=1),
    "random": bots.RandomBot,
}
# It plays for a person who is away, and for a bot that fails.
STAND_IN: BotKind = "greedy"
# With no limit of time, the analysis does a fixed amount of work. So a busy host gives the same
# advice and the same figures, only later.
_ANALYSIS_SECONDS: float | None = None


class Workers:
    def __init__(self) -> None:
        # A pool for each length of job, so that a quick answer never queues behind a long one.
        self._quick, self._slow, self._hints, self._pages = map(_Pool, (2, 8, 4, 3))

    async def choose(
        self, kind: BotKind, view: ds.View, pickled: bytes | None
    ) -> tuple[int, bytes]:
        """The index of a bot's choice in `view.actions`, and the bot, pickled for next time."""
        pool = self._slow if kind == "search" else self._quick
        return await pool.run(partial(_choose, kind, view, pickled))

    async def plan(self, view: ds.View) -> analysis.Plan:
        return await self._hints.run(partial(_plan, view))

    async def review(
        self, rows: list[str], turns: Collection[int], stand_in_moves: Mapping[int, int]
    ) -> list[analysis.TurnReview]:
        """The reviews of `turns`, but not of those in which a bot stood in for a person."""
        return await self._pages.run(partial(_review, rows, turns, stand_in_moves))

    async def page(
        self,
        rows: list[str],
        seat: int | None,
        language: str,
        link: str,
        review: Sequence[analysis.TurnReview] | None,
    ) -> str:
        return await self._pages.run(partial(_page, rows, seat, language, link, review))

    def close(self) -> None:
        for pool in (self._quick, self._slow, self._hints, self._pages):
            pool.close()


def _choose(kind: BotKind, view: ds.View, pickled: bytes | None) -> tuple[int, bytes]:
    """A bot remembers its turn's plan, so it is passed along. No client sees or sends it."""
    bot = pickle.loads(pickled) if pickled else _BOTS[kind]()
    return view.actions.index(bot.choose(view, view.actions)), pickle.dumps(bot)


def _plan(view: ds.View) -> analysis.Plan:
    return analysis.plans(view, seconds=_ANALYSIS_SECONDS)[0]


def _review(
    rows: list[str], turns: Collection[int], stand_in_moves: Mapping[int, int]
) -> list[analysis.TurnReview]:
    match = ds.Match.from_rows(rows)
    views = (ds.view(match.state_at(n - 1), seat) for n, seat in stand_in_moves.items())
    # A bot that only drew the cards has made nothing that is judged.
    left_out = {view.turn for view in views if view.seat == view.turn_seat and view.phase != "draw"}
    return [*analysis.review(match, turns={*turns} - left_out, seconds=_ANALYSIS_SECONDS)]


def _page(
    rows: list[str],
    seat: int | None,
    language: str,
    link: str,
    review: Sequence[analysis.TurnReview] | None,
) -> str:
    match = ds.Match.from_rows(rows)
    return drawing.replay_page(
        match, seat, language=language, review=review, back=link, play_on=f"{link}#from-"
    )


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
        """A job that is under way is not waited for. Its process ends with the server's."""
        self._executor.shutdown(wait=False, cancel_futures=True)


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
