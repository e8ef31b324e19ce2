"""Shares a run's deals out to workers in batches, and hands their results back in order."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from functools import lru_cache, partial
from multiprocessing import connection
from typing import Any, NamedTuple

from dwarven_smithy._base.scripts import imported_scripts
from dwarven_smithy._base.words import brief
from dwarven_smithy.errors import RulesError, SmithyError
from dwarven_smithy.simulation._play.plan import checked_count

MAX_PROCESSES = 61 if os.name == "nt" else 1024
# Long enough to make the sending cheap, and short enough for a lively bar and little lost work.
_BATCH_SECONDS = 0.3
_BATCHES_A_JOB = 4

# Plays the deals with these numbers. It must pickle.
Work = Callable[[range], Any]
Results = Generator[Any, None, None]
Workers = Callable[[Work, range], Results]
# In a worker: set while it plays, and so is not halfway through sending a result.
_playing = threading.Event()


class WorkerError(Exception):
    """An executor could not play a batch. The reason is the ``__cause__``."""

    def after(self, games: str, results: object) -> SmithyError:
        """The error that users get, with the results so far."""
        why = f"{type(self.__cause__).__name__}: {self.__cause__}"
        if isinstance(self.__cause__, CancelledError):
            why = "their work was cancelled, or the connection to them was lost"
        message = f"the workers failed after {games} games: {why}"
        return SmithyError(message, "workers-failed", results=results)


class _Batch(NamedTuple):
    result: object
    deals: int
    seconds: float

    @property
    def next_size(self) -> int:
        """Sizes follow the clock, which is safe because they change no result."""
        fitting = int(self.deals * _BATCH_SECONDS / max(self.seconds, 1e-6))
        return max(1, min(4 * self.deals, fitting))


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def workers(jobs: int | None, executor: object, most_deals: int) -> Iterator[Workers]:
    """Gives what plays some work: on the executor, on processes of its own, or else here."""
    jobs = None if jobs is None else checked_count(jobs, "jobs")
    if isinstance(executor, Executor):
        yield partial(_played_on, executor, jobs or cores())
    elif executor is not None:
        hint = "; for Dask, give client.get_executor()" if hasattr(executor, "get_executor") else ""
        message = f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}"
        raise RulesError(message, option="executor")
    elif jobs is None or jobs == 1:
        yield _played_here
    else:
        with Pool(jobs := min(jobs, most_deals, MAX_PROCESSES)) as pool:
            yield partial(_played_on, pool, jobs)


def _played_here(work: Work, deals: range) -> Results:
    size = 1
    while deals:
        batch = _play(work, deals[:size])
        deals, size = deals[size:], batch.next_size
        yield batch.result


def _played_on(executor: Executor, jobs: int, work: Work, deals: range) -> Results:
    parcel = work if isinstance(executor, ThreadPoolExecutor) else _packed(work, executor)
    window: deque[tuple[range, Future[_Batch]]] = deque()
    size = 1
    try:
        while window or deals:
            while deals and len(window) < _BATCHES_A_JOB * jobs:
                # Batches shrink towards the end, so that the workers finish together.
                count = max(1, min(size, (deals.stop - deals.start) // (2 * jobs)))
                share, deals = deals[:count], deals[count:]
                window.append((share, executor.submit(_play, parcel, share)))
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
            yield batch.result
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


def _play(parcel: Work | bytes, deals: range) -> _Batch:
    work = _unpacked(parcel) if isinstance(parcel, bytes) else parcel
    began = time.perf_counter()
    return _Batch(work(deals), len(deals), time.perf_counter() - began)


def _packed(work: Work, executor: Executor) -> bytes:
    # Dask and its like bring cloudpickle, for what their workers cannot import: lambdas, and
    # anything from `__main__`. Python's own pool has only pickle, whatever else is installed.
    is_pythons_own = isinstance(executor, Pool) or type(executor) is ProcessPoolExecutor
    pickler = pickle if is_pythons_own else sys.modules.get("cloudpickle", pickle)
    try:
        # The scripts come first, so that they have run by the time that the work names them.
        return bytes(pickler.dumps((imported_scripts(), work)))
    except Exception as error:
        raise SmithyError(
            f"the bots and plugins cannot be sent to other processes ({error}); "
            "define them at the top level of a module",
            "not-picklable",
        ) from error


@lru_cache(maxsize=2)
def _unpacked(parcel: bytes) -> Work:
    """A worker builds the rules once, and keeps their warm caches for all its batches."""
    work: Work = pickle.loads(parcel)[-1]
    return work


class Pool(ProcessPoolExecutor):
    """Worker processes that never outlive their parent. Shutting down abandons their work."""

    def __init__(self, jobs: int) -> None:
        self._stop_reader, self._stop_writer = multiprocessing.Pipe(duplex=False)
        # A fork server would keep the mask of `submit`, and hand it to all later processes.
        can_fork = multiprocessing.get_start_method() == "fork"
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        super().__init__(jobs, context, initializer=_start_worker, initargs=(self._stop_reader,))

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Workers start in here. They inherit the mask, so not even an early Ctrl-C reaches them.
        with _interrupts_held():
            return super().submit(_watched, fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._stop_reader, self._stop_writer:
            self._stop_writer.send_bytes(b"stop")
            super().shutdown(wait, cancel_futures=cancel_futures)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_exit_when_told, args=(stop,), daemon=True).start()


def _exit_when_told(stop: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    connection.wait([stop, parent.sentinel])
    # An idle worker is left to the pool, which would wait for ever on half a message.
    while parent.is_alive() and not _playing.is_set():
        _playing.wait(0.05)
    os._exit(0)


def _watched(work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    _playing.set()
    try:
        return work(*args, **kwargs)
    finally:
        _playing.clear()
