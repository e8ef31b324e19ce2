"""What is about to happen, as an `Intercept` is shown it."""

from __future__ import annotations

import enum
from typing import Final

import attrs

from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.zones import DISCARDS, HAND, Zone


class Verdict(enum.Enum):
    CANCEL = "cancel"
    WAIT = "wait"


CANCEL: Final = Verdict.CANCEL
WAIT: Final = Verdict.WAIT


@attrs.frozen
class Happening:
    """The base of all happenings. ``attrs.evolve`` makes a changed one."""

    seat: int
    """The seat that it would happen to."""


@attrs.frozen
class Caused(Happening):
    """A happening that says what brings it about. For a base rule, both fields are `None`."""

    by_plugin: str | None = attrs.field(default=None, kw_only=True, eq=False)
    """The name of the plugin whose code or card causes it."""
    by_card: str | None = attrs.field(default=None, kw_only=True, eq=False)
    """The id of the card whose ability causes it."""


@attrs.frozen
class WouldAct(Happening):
    """The seat has chosen a legal action. It may be changed to another legal one."""

    action: Action


@attrs.frozen
class WouldGain(Happening):
    """The seat would gain coins: by a sale, from another seat, or from a plugin."""

    coins: int


@attrs.frozen
class WouldPay(Caused):
    """The seat would pay coins to the seat `to`, or to the bank. It never pays more than it has."""

    coins: int
    to: int | None = None


@attrs.frozen
class WouldDraw(Happening):
    """The seat would draw the top card of `deck` into the zone `to`."""

    deck: Zone
    to: Zone = HAND


@attrs.frozen
class WouldDiscard(Caused):
    """A card would go from `source` to the discards, or to another zone `to` in their place.

    What a completed craft uses up, its item too, lies in the workshop meanwhile.
    """

    card: str
    source: Zone
    to: Zone = DISCARDS
    used_up: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """As a craft completes, all that goes with this card: its whole payment, and later the item or
    tool that is sold. For any other discard it is empty."""
    raw: bool = attrs.field(default=False, kw_only=True)
    """Whether the card lies raw."""
    by_action: bool = attrs.field(default=False, kw_only=True)
    """Whether the seat has taken the action `Discard`."""


@attrs.frozen
class WouldRefine(Happening):
    """These raw cards of the seat's workshop or market would be refined."""

    zone: Zone
    cards: tuple[str, ...]


@attrs.frozen
class WouldComplete(Happening):
    """A craft would complete, even a face-down one. If that is cancelled, it waits a turn."""

    card: str


@attrs.frozen
class WouldBeginPhase(Happening):
    """A phase of the seat's turn would begin. If that is cancelled, the phase is skipped."""

    phase: str


@attrs.frozen
class WouldBeginLastRound(Happening):
    """The last round would be triggered in the seat's turn. `reason` is as in `Result`."""

    reason: str


HAPPENINGS = (
    *(WouldGain, WouldPay, WouldDraw, WouldDiscard, WouldRefine, WouldComplete),
    *(WouldBeginPhase, WouldBeginLastRound),
)
