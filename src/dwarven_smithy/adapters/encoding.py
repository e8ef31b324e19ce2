"""Actions and views as numbers. All the adapters use it, and it makes a bot of a policy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import attrs

from dwarven_smithy._api import Rules, View
from dwarven_smithy._base.words import brief, counted
from dwarven_smithy._engine.table.board import checked_seat
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy.adapters._codec import Codec
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.bots import Bot
from dwarven_smithy.bots._bot import check_question
from dwarven_smithy.errors import IllegalActionError, RulesError

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = ["Encoding"]


class Encoding(Immutable):
    """The action numbers and the observation for some rules and a number of players.

    Most actions are one number. The rest are spelt by several, chosen one after another; `chosen`
    is always the numbers so far of such an action. Seats count clockwise from the agent's own.

    :param version: 2, which fixes the numbers and the observation for good.
    :param scaled: Makes each cell ``log(1 + x) / log(1 + bound)``, which is from 0 to 1.
    """

    def __init__(
        self,
        players: int = 2,
        rules: Rules | None = None,
        *,
        version: int = 2,
        scaled: bool = False,
    ) -> None:
        self._codec = Codec(players, rules, version, scaled)

    @property
    def rules(self) -> Rules:
        """The rules that it encodes."""
        return self._codec.rules

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._codec.players

    @property
    def action_names(self) -> tuple[str, ...]:
        """What each number means: an action's notation, or one step in spelling an action."""
        return self._codec.numbering.names

    @property
    def observation_names(self) -> tuple[str, ...]:
        """What each cell of an observation means, such as ``hand[+0, iron]``."""
        return self._codec.layout.names

    @property
    def observation_parts(self) -> Mapping[str, slice]:
        """Where each named part lies in an observation, in order."""
        return MappingProxyType(self._codec.layout.slices)

    @property
    def observation_high(self) -> NDArray[numpy.float32]:
        """The most that each cell can be. The least is 0."""
        return self._codec.high()

    def numbers(self, action: Action, seat: int) -> tuple[int, ...]:
        """The number, or the numbers in order, by which `seat` takes the action."""
        return self._codec.numbering.numbers(action, checked_seat(seat, self.players))

    def action(self, numbers: int | Iterable[int], seat: int) -> Action | None:
        """The action that `seat` takes by a number or numbers; `None` if more must follow.

        :raises IllegalActionError: if they are not the start of any action.
        """
        numbering = self._codec.numbering
        return numbering.action(self._numbers(numbers), checked_seat(seat, self.players))

    def mask(self, view: View, chosen: Iterable[int] = ()) -> NDArray[numpy.int8]:
        """1 for each number that the viewer may choose next, and 0 for the rest."""
        codec = self._codec
        seat = codec.checked_view(view).seat or 0
        return codec.mask(codec.numbering.following(view.actions, seat, self._begun(chosen)))

    def observe(self, view: View, chosen: Iterable[int] = ()) -> NDArray[numpy.float32]:
        """The view as a row of numbers. A spectator's is laid out as seat 0's."""
        return self._codec.observe(self._codec.checked_view(view), self._begun(chosen))

    def bot(self, policy: Callable[[Any, Any], Any]) -> Bot:
        """A bot that calls ``policy(observation, mask)`` for each number of its action.

        The mask is an array of `bool`. The bot can play any seat, in any number of games, and it
        pickles if the policy does.
        """
        if not callable(policy):
            message = f"a policy is a function of an observation and a mask, not {brief(policy)}"
            raise RulesError(message, option="policy")
        return PolicyBot(self._codec, policy)

    def __repr__(self) -> str:
        actions, cells = self._codec.numbering.size, len(self._codec.layout.high)
        return f"<Encoding for {counted(self.players, 'player')}: {actions} numbers, {cells} cells>"

    def _numbers(self, numbers: Any) -> Numbers:
        is_one = not isinstance(numbers, Iterable) or getattr(numbers, "ndim", 1) == 0
        return tuple(map(self._codec.checked_number, (numbers,) if is_one else numbers))

    def _begun(self, chosen: Iterable[int]) -> Numbers:
        numbers = self._numbers(chosen)
        if numbers and (action := self._codec.numbering.action(numbers, 0)):
            message = f"chosen is for an unfinished action, but {brief(str(action))} is complete"
            raise IllegalActionError(message, "bad-action-number")
        return numbers


@attrs.frozen
class PolicyBot:
    """It keeps nothing between choices, so one serves any number of seats and games."""

    _codec: Codec
    _policy: Callable[[Any, Any], Any]

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        codec, seat = self._codec, check_question(view, actions)
        codec.checked_view(view)
        chosen: Numbers = ()
        while True:
            following = codec.numbering.following(actions, seat, chosen)
            answer = self._policy(codec.observe(view, chosen), codec.mask(following).astype(bool))
            number = codec.checked_number(answer)
            if number not in following:
                raise codec.masked_out(number)
            if (action := following[number]) is not None:
                return action
            chosen = (*chosen, number)


def codec_of(encoding: Encoding) -> Codec:
    """The inside of an encoding, for the adapters."""
    return encoding._codec  # noqa: SLF001
