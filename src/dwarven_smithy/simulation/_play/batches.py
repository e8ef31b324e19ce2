"""Shares a run's deals out in batches, and hands their tallies back in order."""

from __future__ import annotations

import pickle
import sys
import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import lru_cache
from typing import NamedTuple

from dwarven_smithy._base.scripts import imported_scripts
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.simulation._play.plan import Plan
from dwarven_smithy.simulation._play.pool import Pool
from dwarven_smithy.simulation._play.tally import Tally, tally_games

# Long enough to make the sending cheap, and short enough for a lively bar and little lost work.
_BATCH_SECONDS = 0.3
_BATCHES_A_JOB = 4

Tallies = Generator[Tally, None, None]


class WorkerError(Exception):
    """An executor could not play a batch. The reason is the ``__cause__``."""


class _Batch(NamedTuple):
    tally: Tally
    seconds: float

    @property
    def next_size(self) -> int:
        """Sizes follow the clock, which is safe because they change no result."""
        deals = self.tally.deals
        return max(1, min(4 * deals, int(deals * _BATCH_SECONDS / max(self.seconds, 1e-6))))


def played_here(plan: Plan, deals: int) -> Tallies:
    start, size = 0, 1
    while start < deals:
        batch = _play(plan, range(start, min(start + size, deals)))
        start, size = start + size, batch.next_size
        yield batch.tally


def played_by_processes(plan: Plan, deals: int, jobs: int) -> Tallies:
    with Pool(jobs) as pool:
        yield from played_on(pool, plan, deals, jobs)


def played_on(executor: Executor, plan: Plan, deals: int, jobs: int) -> Tallies:
    parcel = plan if isinstance(executor, ThreadPoolExecutor) else _packed(plan, executor)
    window: deque[tuple[range, Future[_Batch]]] = deque()
    start, size = 0, 1
    try:
        while window or start < deals:
            while start < deals and len(window) < _BATCHES_A_JOB * jobs:
                # Batches shrink towards the end, so that the workers finish together.
                stop = start + max(1, min(size, (deals - start) // (2 * jobs)))
                share = range(start, stop)
                window.append((share, executor.submit(_play, parcel, share)))
                start = stop
            share, future = window[0]
            try:
                batch = _awaited(future)
            except Exception as error:
                # Dask can lose a result whose worker dies just as it is fetched.
                try:
                    window[0] = share, executor.submit(_play, parcel, share)
                except Exception:
                    raise error from None
                batch = _awaited(window[0][1])
            window.popleft()
            size = batch.next_size
            yield batch.tally
    except Exception as error:
        raise WorkerError from error
    finally:
        # Our own pool drops its work itself, and older Pythons trip over its cancelled futures.
        if not isinstance(executor, Pool):
            for _, future in window:
                future.cancel()


def _awaited(future: Future[_Batch]) -> _Batch:
    while not future.done():
        wait([future], timeout=0.25)  # On Windows, an endless wait ignores Ctrl-C.
    return future.result()


def _play(parcel: Plan | bytes, deals: range) -> _Batch:
    plan = _unpacked(parcel) if isinstance(parcel, bytes) else parcel
    began = time.perf_counter()
    return _Batch(tally_games(plan, deals), time.perf_counter() - began)


def _packed(plan: Plan, executor: Executor) -> bytes:
    # Dask and its like bring cloudpickle, for what their workers cannot import: lambdas, and
    # anything from `__main__`. Python's own pool has only pickle, whatever else is installed.
    is_pythons_own = isinstance(executor, Pool) or type(executor) is ProcessPoolExecutor
    pickler = pickle if is_pythons_own else sys.modules.get("cloudpickle", pickle)
    try:
        # The scripts come first, so that they have run by the time that the plan names them.
        return bytes(pickler.dumps((imported_scripts(), plan)))
    except Exception as error:
        raise SmithyError(
            f"the bots and plugins cannot be sent to other processes ({error}); "
            "define them at the top level of a module",
            "not-picklable",
        ) from error


@lru_cache(maxsize=2)
def _unpacked(parcel: bytes) -> Plan:
    """A worker builds the rules once, and keeps their warm caches for all its batches."""
    plan: Plan = pickle.loads(parcel)[-1]
    return plan
