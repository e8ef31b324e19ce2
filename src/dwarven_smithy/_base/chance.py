"""Seeded chance that gives the same results on every Python.

Only `Random.random` and seeding from text are promised to stay the same, so nothing else is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from hashlib import sha256
from random import Random, SystemRandom
from typing import Any, TypeVar

from dwarven_smithy._base.words import brief, whole
from dwarven_smithy.errors import RulesError

T = TypeVar("T")

_MAX_SEED_BITS = 1024


def checked_seed(seed: object) -> int:
    """`seed` as an `int`, or for `None` one that cannot be guessed."""
    if seed is None:
        return SystemRandom().getrandbits(128)
    if (number := whole(seed)) is None:
        raise RulesError(f"seed must be a whole number or None, not {brief(seed)}", option="seed")
    if number.bit_length() > _MAX_SEED_BITS:
        raise RulesError(f"seed must have at most {_MAX_SEED_BITS} bits", option="seed")
    return number


def advanced(chance: str) -> str:
    """The next state of the generator."""
    return sha256(chance.encode()).hexdigest()[:32]


def shuffled(items: Iterable[T], random: Random) -> list[T]:
    # Each item's key is the next random number. Unlike a lambda, this runs no Python code.
    next_number: Callable[[T], Any] = partial(next, iter(random.random, None))
    return sorted(items, key=next_number)


def below(limit: int, random: Random) -> int:
    return int(random.random() * limit)
