"""The state of a game, as users hold it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from dwarven_smithy._engine.rules import Rules
from dwarven_smithy._engine.tableau import Tableau
from dwarven_smithy._engine.waiting import waiting_seats
from dwarven_smithy._records.frozen import EngineMade, Immutable, quick_constructor
from dwarven_smithy._records.words import brief, whole
from dwarven_smithy.errors import SmithyError


@attrs.frozen(init=False, repr=False, weakref_slot=False)
class Player(EngineMade):
    """What a `State` tells about a seat. For its cards, take a `view`."""

    name: str
    """What people call the player."""
    coins: int
    """The coins in its purse."""

    def __repr__(self) -> str:
        return f"<Player {self.name!r} with {self.coins} coins>"


@attrs.frozen(init=False, repr=False, weakref_slot=False, getstate_setstate=False)
class _FrozenTableau(Tableau):
    """A tableau that has become a state's, and is now equal by value."""


@attrs.frozen(init=False, repr=False, getstate_setstate=False)
class State(Immutable, EngineMade):
    """A game at one decision, secrets included. Frozen, hashable and equal by value."""

    to_act: int | None
    """The seat that decides now, which is not always the one whose turn it is."""
    _tableau: Tableau

    @property
    def rules(self) -> Rules:
        """The rules that it is played by."""
        return self._tableau.rules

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
    """Make a state of `tableau`. It is frozen where it stands, which saves a copy an action."""
    tableau.zones, tableau.journal = tuple(tableau.zones), None
    tableau.__class__ = _FrozenTableau
    state: Any = _Unfinished()
    state.to_act = tableau.pending[-1].seat if tableau.pending else None
    state._tableau = tableau
    state.__class__ = State
    return state  # type: ignore[no-any-return]


def _unpickled(*fields: Any) -> State:
    return frozen(Tableau(*fields))


def tableau_of(state: State) -> Tableau:
    if type(state) is not State:
        cure = {"View": "; sample_state(view) makes one", "Match": "; use match.state"}
        message = f"expected a State, not {brief(state)}{cure.get(type(state).__name__, '')}"
        raise SmithyError(message, "not-a-state")
    return state._tableau


def checked_seat(seat: object, seats: int) -> int:
    if (number := whole(seat)) is None or not 0 <= number < seats:
        message = f"there is no seat {brief(seat)}; the seats are 0 to {seats - 1}"
        raise SmithyError(message, "no-such-seat", seat=seat)
    return number
