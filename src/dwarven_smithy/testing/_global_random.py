"""Finds out whether a plugin uses the `random` module's own generator."""

from __future__ import annotations

import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import TypeVar

from dwarven_smithy.errors import PluginError
from dwarven_smithy.testing._faults import USE_THE_GAME, FaultError

_Result = TypeVar("_Result")
# It reports a use of the generator in place of any other fault, which the use may have caused.
Watch = Callable[[], AbstractContextManager[None]]
_CODE = "global-random"
_FAULT = f"uses the global random, so a seed does not fix the game; {USE_THE_GAME}"


def watched(check: Callable[[Watch], _Result]) -> _Result:
    """Run the check with the quick watch, and again with the slow one if the blame is in doubt."""
    try:
        return check(_watch_state)
    except PluginError as error:
        # The slow watch would take the place of a profiler that is running.
        if error.code != _CODE or threading.active_count() == 1 or sys.getprofile():
            raise
    return check(_watch_calls)


@contextmanager
def _watch_state() -> Iterator[None]:
    """Quick, but it also sees what other threads draw."""
    before = random.getstate()
    try:
        yield
    finally:
        if random.getstate() != before:
            raise FaultError(_CODE, _FAULT)


@contextmanager
def _watch_calls() -> Iterator[None]:
    """Slow, but it sees this thread alone."""
    generator, is_used = getattr(random.random, "__self__", None), False

    def note(frame: FrameType, event: str, called: object) -> None:
        nonlocal is_used
        if event == "c_call" and getattr(called, "__self__", None) is generator:
            is_used = True

    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
        if is_used:
            raise FaultError(_CODE, _FAULT)
