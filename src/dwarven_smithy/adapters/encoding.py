"""Actions and views as numbers. Both adapters use it, and so can a bot that wraps a policy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from dwarven_smithy._engine import (
    Rules,
    View,
    checked_names,
    checked_seat,
    rulebook_of,
    rules_or_default,
)
from dwarven_smithy._formats.extras import require
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.words import brief, counted, whole
from dwarven_smithy.adapters._axes import Axes
from dwarven_smithy.adapters._layout import Layout
from dwarven_smithy.adapters._numbering import Numbering, Numbers
from dwarven_smithy.adapters._observation import Observation
from dwarven_smithy.errors import IllegalActionError, RulesError, SmithyError

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = ["Encoding"]


class Encoding(Immutable):
    """The action numbers and the observation for some rules and a number of players.

    Most actions are one number. The rest are spelt by several, chosen one after another; `chosen`
    is always the numbers so far of such an action. Seats count clockwise from the agent's own.

    :param version: Fixes the numbers and the observation for good. There is only 1 so far.
    """

    def __init__(self, players: int = 2, rules: Rules | None = None, *, version: int = 1) -> None:
        if type(version) is not int or version != 1:
            message = f"there is no version {brief(version)} of the encoding; the only one is 1"
            raise RulesError(message, option="version")
        self._rules = rules_or_default(rules)
        self._players = len(checked_names(rulebook_of(self._rules), players))
        axes = Axes(self._rules, self._players)
        self._numbering = Numbering(axes)
        self._layout = Layout(axes, self._numbering)

    @property
    def rules(self) -> Rules:
        """The rules that it encodes."""
        return self._rules

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._players

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each number means: an action's notation, or one step in spelling an action."""
        return self._numbering.names

    @property
    def observation_names(self) -> tuple[str, ...]:
        """What each cell of an observation means, such as ``hand[+0, iron]``."""
        return self._layout.names

    @property
    def observation_parts(self) -> Mapping[str, slice]:
        """Where each named part lies in an observation, in order."""
        return MappingProxyType(self._layout.slices)

    @property
    def observation_high(self) -> NDArray[numpy.float32]:
        """The most that each cell can be. The least is 0."""
        high: NDArray[numpy.float32] = _numpy().array(self._layout.high, "float32")
        return high

    def numbers(self, action: Action, seat: int) -> tuple[int, ...]:
        """The number, or the numbers in order, by which `seat` takes the action."""
        return self._numbering.numbers(action, self._seat(seat))

    def action(self, numbers: int | Iterable[int], seat: int) -> Action | None:
        """The action that `seat` takes by a number or numbers; `None` if more must follow.

        :raises IllegalActionError: if they are not the start of any action.
        """
        return self._numbering.action(self._numbers(numbers), self._seat(seat))

    def mask(self, view: View, chosen: Iterable[int] = ()) -> NDArray[numpy.int8]:
        """1 for each number that the viewer may choose next, and 0 for the rest."""
        seat, begun = self._view(view).seat or 0, self._begun(chosen)
        mask: NDArray[numpy.int8] = _numpy().zeros(self._numbering.size, "int8")
        mask[list(self._numbering.following(view.actions, seat, begun))] = 1
        return mask

    def observe(self, view: View, chosen: Iterable[int] = ()) -> NDArray[numpy.float32]:
        """The view as a row of whole numbers. A spectator's is laid out as seat 0's."""
        cells = Observation(self._layout, self._view(view), self._begun(chosen)).cells
        clipped: NDArray[numpy.float32] = _numpy().minimum(cells, self._layout.high)
        return clipped

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self._players, self._rules)

    def __repr__(self) -> str:
        actions, cells = self._numbering.size, len(self._layout.high)
        return (
            f"<Encoding for {counted(self._players, 'player')}: {actions} numbers, {cells} cells>"
        )

    def _seat(self, seat: object) -> int:
        return checked_seat(seat, self._players)

    def _view(self, view: View) -> View:
        if type(view) is not View:
            raise SmithyError(f"expected a View, not {brief(view)}", "not-a-view")
        if view.rules != self._rules or len(view.players) != self._players:
            raise SmithyError(
                f"this encoding is for {counted(self._players, 'player')} and {self._rules!r}, "
                f"but the game has {len(view.players)} and {view.rules!r}",
                "other-rules",
            )
        return view

    def _number(self, number: Any) -> int:
        """NumPy's integers will do."""
        if (index := whole(number)) is None or not 0 <= index < self._numbering.size:
            cure = "; numbers(action, seat) converts it" if isinstance(number, Action) else ""
            raise IllegalActionError(
                f"an action's number is a whole number from 0 to {self._numbering.size - 1}, "
                f"not {brief(number)}{cure}",
                "bad-action-number",
            )
        return index

    def _numbers(self, numbers: Any) -> Numbers:
        is_one = not isinstance(numbers, Iterable) or getattr(numbers, "ndim", 1) == 0
        return tuple(map(self._number, (numbers,) if is_one else numbers))

    def _begun(self, chosen: Iterable[int]) -> Numbers:
        numbers = self._numbers(chosen)
        if numbers and (action := self._numbering.action(numbers, 0)):
            message = f"chosen is for an unfinished action, but {brief(str(action))} is complete"
            raise IllegalActionError(message, "bad-action-number")
        return numbers


@cache
def _numpy() -> Any:
    return require("numpy", "pettingzoo", "an observation or a mask")
