"""The inside of an `Encoding`, which the adapters share: its parts, and its checks of input."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from dwarven_smithy._api import Rules, View, checked_view, rules_or_default
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief, counted, whole
from dwarven_smithy._engine.turn.deal import checked_names
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy.adapters._axes import Axes
from dwarven_smithy.adapters._layout import Layout
from dwarven_smithy.adapters._numbering import Numbering, Numbers
from dwarven_smithy.adapters._observation import Observation
from dwarven_smithy.errors import IllegalActionError, RulesError, SmithyError

if TYPE_CHECKING:
    from numpy import float32, int8
    from numpy.typing import NDArray


VERSION = 2


class Codec(Immutable):
    def __init__(self, players: int, rules: Rules | None, version: int, scaled: bool) -> None:
        if type(version) is not int or version != VERSION:
            raise RulesError(_no_such_version(version), option="version")
        if type(scaled) is not bool:
            raise RulesError(f"scaled must be True or False, not {brief(scaled)}", option="scaled")
        self.rules = rules_or_default(rules)
        self.players = len(checked_names(self.rules.player_counts, players))
        self.scaled = scaled
        axes = Axes(self.rules, self.players)
        self.numbering = Numbering(axes)
        self.layout = Layout(axes, self.numbering)

    def __reduce__(self) -> tuple[Any, ...]:
        return Codec, (self.players, self.rules, VERSION, self.scaled)

    def high(self) -> NDArray[float32]:
        return self._finished(self.layout.high[:])

    def observe(self, view: View, chosen: Numbers) -> NDArray[float32]:
        return self._finished(Observation(self.layout, view, chosen).cells)

    def mask(self, numbers: Iterable[int]) -> NDArray[int8]:
        allowed = bytearray(self.numbering.size)
        for number in numbers:
            allowed[number] = 1
        mask: NDArray[int8] = numpy().frombuffer(allowed, "int8")
        return mask

    def checked_view(self, view: View) -> View:
        if checked_view(view).rules != self.rules or len(view.players) != self.players:
            raise SmithyError(
                f"this encoding is for {counted(self.players, 'player')} and {self.rules!r}, "
                f"but the game has {len(view.players)} and {view.rules!r}",
                "other-rules",
            )
        return view

    def checked_number(self, number: Any) -> int:
        """NumPy's integers will do."""
        if (index := whole(number)) is None or not 0 <= index < self.numbering.size:
            cure = "; numbers(action, seat) converts it" if isinstance(number, Action) else ""
            raise IllegalActionError(
                f"an action's number is a whole number from 0 to {self.numbering.size - 1}, "
                f"not {brief(number)}{cure}",
                "bad-action-number",
            )
        return index

    def masked_out(self, number: int) -> IllegalActionError:
        name = self.numbering.name(number)
        message = f"number {number} ({name}) is not possible now; see the mask"
        return IllegalActionError(message, "bad-action-number", number=number)

    def _finished(self, cells: array[float]) -> NDArray[float32]:
        """The cells as a NumPy array, clipped in place, and perhaps scaled."""
        row: NDArray[float32] = numpy().frombuffer(cells, self._bounds.dtype)
        numpy().minimum(row, self._bounds, out=row)
        if self.scaled:
            # A bound is far above what games reach, so plain division would leave almost 0.
            row = numpy().log1p(row) / self._log_bounds
        return row

    @cached_property
    def _bounds(self) -> Any:
        return numpy().array(self.layout.high, "float32")

    @cached_property
    def _log_bounds(self) -> Any:
        return numpy().log1p(self._bounds)


def _no_such_version(version: object) -> str:
    message = f"there is no version {brief(version)} of the encoding; leave it out, or give 2"
    if type(version) is int and version == 1:
        return f"{message}. An agent that was trained on version 1 must be trained again"
    return message


@cache
def numpy() -> Any:
    return require("numpy", "pettingzoo", "an observation or a mask")
