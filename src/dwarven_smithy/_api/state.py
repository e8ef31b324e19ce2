"""A state and a view, as users hold them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from dwarven_smithy._base.words import brief
from dwarven_smithy._build.rules import Rules
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._engine.knowledge.samples import sampled
from dwarven_smithy._engine.knowledge.views import BareView, seen
from dwarven_smithy._engine.table.board import BareState, Board, board_of
from dwarven_smithy._engine.table.waiting_actions import waiting_seats
from dwarven_smithy._engine.table.working_copy import new_board
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import EngineMade, Immutable, quick_constructor
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy.errors import IllegalActionError, SmithyError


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
        return self._board.rules  # type: ignore[return-value]

    @property
    def players(self) -> tuple[Player, ...]:
        """By seat."""
        return tuple(map(_new_player, self._board.names, self._board.coins))

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.to_act is None

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that may answer now: `to_act`, and any that decide at the same time."""
        return waiting_seats(self._board)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, attrs.astuple(self._board, recurse=False)

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"seat {self.to_act} to act"
        board = self._board
        return f"<State at turn {board.turn.number}, {status}, coins {list(board.coins)}>"


_new_player: Callable[..., Player] = quick_constructor(Player)


class _Unfinished(Immutable, EngineMade):
    """A `State` before it is frozen. It is `quick_constructor`'s trick, without the Python call."""

    __slots__ = ("_board", "to_act")
    __init__ = object.__init__


def frozen(board: Board) -> State:
    """Make a state of `board`. A working copy is frozen in place, which saves copying it."""
    if type(board) is not Board:
        board.zones, board.journal = tuple(board.zones), None
        board.__class__ = Board
    state: Any = _Unfinished()
    state.to_act = board.pending[-1].seat if board.pending else None
    state._board = board
    state.__class__ = State
    return state  # type: ignore[no-any-return]


def _unpickled(*fields: Any) -> State:
    return frozen(new_board(*fields))


class View(BareView):
    """All that one seat knows, and nothing else. ``str(view)`` draws the table."""

    __slots__ = ()

    rules: Rules
    """The options, cards and plugins."""

    def quote(self, card: str) -> Quote:
        """What the card costs and fetches for the viewer now, and how near its recipe is."""
        return adviser_of(self).quote(card)

    def outcome(self, action: Action) -> Outcome:
        """What one of `actions` costs or pays, a plugin's too, or what that depends on.

        :raises IllegalActionError: for any other action.
        """
        if action not in self.actions:
            raise IllegalActionError(f"{brief(action)} is not one of this view's actions")
        return adviser_of(self).outcome(action)

    def unavailable(self) -> tuple[tuple[Action, IllegalActionError], ...]:
        """What the viewer might reach for but may not do now, each with the reason."""
        return adviser_of(self).unavailable()

    def limit(self, zone: str, seat: int | None = None) -> int | None:
        """How many cards make the zone of this name full; `None` if it has no limit.

        The modifiers that count are those of `seat`, or else of the viewer.
        """
        return adviser_of(self).limit(zone, seat)

    # A program that only plays should not wait for the catalogues and templates to load.

    def __str__(self) -> str:
        from dwarven_smithy._render.text import table_text

        return table_text(self)

    def _repr_html_(self) -> str:
        from dwarven_smithy._render.html import notebook_html

        return notebook_html(self)


new_view: Callable[..., View] = quick_constructor(BareView, becomes=View)


def view(state: State, seat: int | None) -> View:
    """What `seat` knows of the game. ``seat=None`` is a spectator."""
    return seen(board_of(state), seat, new_view)


def sample_state(view: View, seed: int | None = None) -> State:
    """A random state whose view for ``view.seat`` equals `view`.

    It fits all that the view shows: the backs of cards, cards that were revealed, and the payments
    under face-down King's items. It does not guess from how the others have played.
    """
    return frozen(sampled(checked_view(view), seed))


def checked_view(view: object) -> View:
    if type(view) is not View:
        raise SmithyError(f"expected a View, not {brief(view)}", "not-a-view")
    return view
