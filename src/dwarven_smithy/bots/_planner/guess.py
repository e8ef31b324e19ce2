"""Samples of a view. A correct plugin may fail on one that no game reaches, so there are a few."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import TypeVar

from dwarven_smithy._api import State, View, sample_state
from dwarven_smithy._base.chance import below
from dwarven_smithy.errors import SmithyError

T = TypeVar("T")

_MOST_SAMPLES = 4


def next_seed(random: Random) -> int:
    return below(2**53, random)


class Guess:
    """A view, with a few samples of it. Each is drawn when it is first needed."""

    def __init__(self, view: View, seed: int) -> None:
        self.view, self._seed = view, seed
        self._samples: list[State | None] = []

    def samples(self) -> Iterator[State]:
        for number in range(_MOST_SAMPLES):
            if number == len(self._samples):
                self._samples.append(None)
                with suppress(SmithyError):
                    self._samples[number] = sample_state(self.view, self._seed + number)
            if (sample := self._samples[number]) is not None:
                yield sample

    def ask(self, question: Callable[[State], T], otherwise: T) -> T:
        """The answer of the first sample that has one."""
        for sample in self.samples():
            with suppress(SmithyError):
                return question(sample)
        return otherwise
