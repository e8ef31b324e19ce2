"""The state of a game, as users hold it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from dwarven_smithy._build.rules import Rules
from dwarven_smithy._engine import BareState, Tableau, freeze, waiting_seats
from dwarven_smithy._records.frozen import EngineMade, Immutable, quick_constructor


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Player(EngineMade):
    """What a `State` tells about a seat. For its cards, take a `view`."""

    name: str
    """What people call the player."""
    coins: int
    """The coins in its purse."""

    def __repr__(self) -> str:
        return f"<Player {self.name!r} with {self.coins} coins>"


class State(BareState):
    """A game at one decision, secrets included. Frozen, hashable and equal by value."""

    __slots__ = ()

    @property
    def rules(self) -> Rules:
        """The rules that it is played by."""
        return self._tableau.rules  # type: ignore[return-value]

    @property
    def players(self) -> tuple[Player, ...]:
        """By seat."""
        return tuple(map(_new_player, self._tableau.names, self._tableau.coins))

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.to_act is None

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may answer now: `to_act`, and any that decide at the same time."""
        return waiting_seats(self._tableau)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, attrs.astuple(self._tableau, recurse=False)

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.to_act} to act"
        tableau = self._tableau
        return f"<State at turn {tableau.turn.number}, {status}, coins {list(tableau.coins)}>"


_new_player: Callable[..., Player] = quick_constructor(Player)


class _Unfinished(Immutable, EngineMade):
    """As `quick_constructor` makes a record, but with no Python call: there is one an action."""

    __slots__ = ("_tableau", "to_act")
    __init__ = object.__init__


def frozen(tableau: Tableau) -> State:
    """Make a state of `tableau`."""
    state: Any = _Unfinished()
    state.to_act = tableau.pending[-1].seat if tableau.pending else None
    state._tableau = freeze(tableau)
    state.__class__ = State
    return state  # type: ignore[no-any-return]


def _unpickled(*fields: Any) -> State:
    return frozen(Tableau(*fields))
