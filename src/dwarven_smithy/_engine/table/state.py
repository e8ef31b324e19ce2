"""A tableau between two actions, when nothing can change it."""

from __future__ import annotations

import attrs

from dwarven_smithy._base.words import brief, whole
from dwarven_smithy._engine.table.tableau import Tableau
from dwarven_smithy._records.frozen import EngineMade, Immutable
from dwarven_smithy.errors import SmithyError


@attrs.frozen(init=False, repr=False, weakref_slot=False, getstate_setstate=False)
class FrozenTableau(Tableau):
    """A tableau that has become a state's, and is now equal by value."""


@attrs.frozen(init=False, repr=False, getstate_setstate=False)
class BareState(Immutable, EngineMade):
    """The data of a `State`."""

    to_act: int | None
    """The seat that decides now, which is not always the one whose turn it is."""
    _tableau: Tableau


def freeze(tableau: Tableau) -> Tableau:
    """It is frozen where it stands, which saves a copy an action."""
    tableau.zones, tableau.journal = tuple(tableau.zones), None
    tableau.__class__ = FrozenTableau
    return tableau


def tableau_of(state: BareState) -> Tableau:
    if not isinstance(state, BareState):
        cure = {"View": "; sample_state(view) makes one", "Match": "; use match.state"}
        message = f"expected a State, not {brief(state)}{cure.get(type(state).__name__, '')}"
        raise SmithyError(message, "not-a-state")
    return state._tableau


def checked_seat(seat: object, seats: int) -> int:
    if (number := whole(seat)) is None or not 0 <= number < seats:
        message = f"there is no seat {brief(seat)}; the seats are 0 to {seats - 1}"
        raise SmithyError(message, "no-such-seat", seat=seat)
    return number
