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


@attrs.frozen
class TeamScore:
    """How a team did, or a rival that is no seat."""

    name: str
    """Its qualified name."""
    seats: tuple[int, ...]
    """Its members; none for a rival that is no seat."""
    score: int
    """The score that its members share."""
    won: bool
    """Whether it won, alone or not."""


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
    """``guild-deck``, ``resource-deck``, ``kings-items``, ``stalled``, ``resigned``,
    ``abandoned``, or a plugin's qualified word."""
    teams: tuple[TeamScore, ...] = ()
    """The teams, if a plugin has made any. Each partner's score is then the whole team's."""


@attrs.frozen(kw_only=True, weakref_slot=False)
class Stack:
    """A guild card with the resources that were paid for it."""

    card: str | None
    """Its id; `None` in a view that does not see it."""
    paid: Cards
    """The resources under it, sorted."""
    could_be: Cards = ()
    """If it is face down, every King's item that the payment fitted; otherwise empty."""
    waits: int = 0
    """How many of its owner's complete phases it sits out, if a plugin has delayed it."""


class Copy(NamedTuple):
    """One copy of an active card."""

    seat: int
    """Its owner."""
    card: str
    """Its id."""
    number: int
    """Which of the seat's active copies of the card it is, from 0 for the oldest."""


def copies_of(seat: int, active: Cards) -> list[Copy]:
    return [Copy(seat, card, active[:at].count(card)) for at, card in enumerate(active)]


@attrs.frozen
class CardCounters:
    """The counters of one name on one copy of an active card."""

    seat: int
    """The card's owner."""
    card: str
    """Its id."""
    copy: int
    """Which of the seat's active copies of the card it is, from 0 for the oldest."""
    name: str
    """What the counters are called, qualified by their plugin."""
    count: int
    """How many there are; never 0."""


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
    # The turns in a row in which no card was drawn, and whether one has been in this.
    idle_turns: int = 0
    drew: bool = False
    # Once the last round is triggered: why, and how many regular turns follow this one.
    ending: str | None = None
    turns_left: int | None = None
    # One (owner, effect) for each use of a once-a-turn effect.
    used: tuple[tuple[int, str], ...] = ()
    # How many of plugins' decisions this turn has had, so that an endless one is caught.
    plugin_decisions: int = 0
    result: Result | None = None
    # The seats that are owed a turn, and during one, the seat of the last regular turn.
    extra_turns: tuple[int, ...] = ()
    regular_seat: int | None = None
    # The extra turns so far, less those that were skipped. Neither is a part of a round.
    drift: int = 0
    # The seats that have left the game.
    left: tuple[int, ...] = ()
    # Those of `left` whose cards do nothing: all, except in a game that was stored in format 1.
    closed: tuple[int, ...] = ()
    # How far a plugin's order of play has put the round from what the number of turns says.
    round_shift: int = 0
    used_in_round: tuple[tuple[int, str], ...] = ()

    @property
    def last_regular_seat(self) -> int:
        return self.seat if self.regular_seat is None else self.regular_seat

    def round(self, seats: int) -> int:
        return (self.number - self.drift - 1) // seats + 1 + self.round_shift

    def turns_to_follow(self, seats: int) -> int | None:
        """As `turns_left`, but with the extra turns, and without those of seats that have left."""
        if self.turns_left is None or not (self.left or self.extra_turns):
            return self.turns_left
        last = self.last_regular_seat
        regular = [(last + step) % seats for step in range(1, self.turns_left + 1)]
        return sum(seat not in self.left for seat in (*self.extra_turns, *regular))


class Glimpse(NamedTuple):
    """Hidden cards that `viewer` knows: the top of a pile, or some of a hand."""

    viewer: int | None
    zone: str
    owner: int | None
    cards: Cards
