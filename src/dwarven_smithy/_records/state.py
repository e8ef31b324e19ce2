"""The small records that a state is made of."""

from __future__ import annotations

from typing import NamedTuple

import attrs

from dwarven_smithy._records.cards import Piece

Cards = tuple[str, ...]
Pieces = tuple[Piece, ...]


@attrs.frozen(kw_only=True)
class ScoreLine:
    """One part of a score."""

    label: str
    """``coins``, ``kings-item``, or the name that an ability or plugin gave."""
    coins: int
    """What it adds."""
    card: str | None = None
    """The card that it comes from."""


@attrs.frozen(kw_only=True)
class Result:
    """How a game ended."""

    scores: tuple[int, ...]
    """By seat."""
    winners: tuple[int, ...]
    """The seats that share the win."""
    breakdown: tuple[tuple[ScoreLine, ...], ...]
    """By seat, the lines that add up to its score."""
    reason: str
    """``guild-deck``, ``resource-deck``, ``kings-items``, ``stalled``, ``resigned``, or a plugin's
    qualified word."""


@attrs.frozen(kw_only=True, weakref_slot=False)
class Stack:
    """A guild card with the resources that were paid for it."""

    card: str | None
    """Its id; `None` in a view that does not see it."""
    paid: Cards
    """The resources under it, sorted."""
    could_be: Cards = ()
    """If it is face down, every King's item that the payment fitted; otherwise empty."""


@attrs.frozen(kw_only=True)
class Limits:
    """A seat's limits, with its abilities counted."""

    hand: int
    workshop: int
    market: int
    apprentices: int
    tools: int
    draws: int


class Turn(NamedTuple):
    """The public facts that change about once a turn."""

    number: int
    seat: int
    first_player: int
    idle_turns: int = 0
    drew: bool = False
    ending: str | None = None
    turns_left: int | None = None
    # One (owner, effect) for each use of a once-a-turn effect.
    used: tuple[tuple[int, str], ...] = ()
    plugin_decisions: int = 0
    result: Result | None = None


class Glimpse(NamedTuple):
    """Hidden cards that `viewer` knows: the top of a pile, or some of a hand."""

    viewer: int | None
    zone: str
    owner: int | None
    cards: Cards
