"""A bar on the terminal, for work that takes a while."""

from __future__ import annotations

import contextlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(count: Callable[[int, int], str]) -> Iterator[Callable[[int, int], None]]:
    """Gives what to call with how much is done, and of how much. `count` puts that in words."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    began, columns = time.monotonic(), shutil.get_terminal_size().columns - 1

    def show(done: int, total: int) -> None:
        words = f" {count(done, total)}"
        if done:
            left = round((time.monotonic() - began) * (total - done) / done)
            words += f", -{left // 60}:{left % 60:02}"
        width = max(0, min(30, columns - 42))
        line = f"[{'#' * (width * done // max(total, 1)):.<{width}}]{words}"
        print(f"\r{line[:columns]:<{columns}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(f"\r{'':<{columns}}\r", end="", file=sys.stderr, flush=True)
