"""What a bot is, and what the bundled ones share."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random, SystemRandom
from typing import Protocol, runtime_checkable

from dwarven_smithy._api import View
from dwarven_smithy._base.chance import checked_seed
from dwarven_smithy._base.words import brief
from dwarven_smithy._records.actions import Action
from dwarven_smithy.errors import SmithyError


@runtime_checkable
class Bot(Protocol):
    """Any object with a `choose` method is a bot. It need not inherit from this."""

    def choose(self, view: View, actions: Sequence[Action], /) -> Action:
        """One of `actions`, which are the legal ones of ``view.seat``."""
        ...


class _Unseeded(SystemRandom):
    """It has no state, so the copies that a fork or a pickle makes of a bot do not play alike."""

    def __reduce__(self) -> tuple[type[SystemRandom], tuple[()]]:
        return _Unseeded, ()


def generator(seed: int | None) -> Random:
    """A bot's own chance, unrelated to that of a game with the same seed."""
    return _Unseeded() if seed is None else Random(f"bot {checked_seed(seed):x}")


def check_question(view: View, actions: Sequence[Action]) -> int:
    """The seat that is asked, if this is a question that a bot can answer."""
    if type(view) is not View:
        message = f"a bot is given a View, not {brief(view)}; make one with view(state, seat)"
        raise SmithyError(message, "not-a-view")
    if view.to_act is None:
        raise SmithyError("there is nothing to choose: the game is over", "nothing-to-choose")
    if view.seat != view.to_act:
        message = f"there is nothing to choose in this view: seat {view.to_act} is to act"
        raise SmithyError(message, "nothing-to-choose")
    if not actions:
        raise SmithyError("there is nothing to choose: no action was given", "nothing-to-choose")
    return view.to_act
