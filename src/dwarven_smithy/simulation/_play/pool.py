"""Worker processes that stop at once, quietly, and never outlive their parent."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any

# In a worker: set while it plays, and so is not halfway through sending a result.
_playing = threading.Event()


class Pool(ProcessPoolExecutor):
    """On leaving its `with` block, work that is still going on is abandoned."""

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
    wait([stop, parent.sentinel])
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
