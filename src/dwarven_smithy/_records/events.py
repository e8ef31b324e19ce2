"""What happened, in full and as each seat is told it."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import attrs

from dwarven_smithy._records.actions import Action, Place
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import (
    ADDED_LATER,
    CardId,
    CounterName,
    PhaseName,
    Seat,
    Seen,
    ZoneName,
    admits,
    hidden_fields,
)


@attrs.frozen(kw_only=True)
class Event:
    """The base of all events. They are frozen and keyword-only."""

    seen_by: ClassVar[Seen] = Seen.OWNER
    """Who is told of the event. A field may be marked as seen by fewer."""
    says: ClassVar[str] = ""
    """How `describe` tells it, such as ``"{seat} wins {card}"``."""

    seat: Seat
    """The seat that it happened to, or whose turn it was."""

    def for_seat(self, seat: int | None) -> Self | None:
        """The event as `seat` is told it, with `None` in its secret fields.

        Returns `None` if the seat is not told of it at all. ``seat=None`` is a spectator.
        """
        if not admits(self.seen_by, seat, self.seat):
            return None
        secrets = self._secrets(seat)
        blanks: dict[str, Any] = dict.fromkeys(secrets)
        return attrs.evolve(self, **blanks) if secrets else self

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return hidden_fields(self, viewer, self.seat)


class _Public(Event):
    __slots__ = ()
    seen_by = Seen.EVERYONE

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ()


@attrs.frozen(kw_only=True)
class TurnBegan(_Public):
    """A turn began. `turn` counts all seats' turns, from 1."""

    says = "Turn {turn} is {seat}'s"
    turn: int


@attrs.frozen(kw_only=True)
class RoundBegan(_Public):
    """A round began, with this seat's turn. `round` counts from 1."""

    says = "Round {round} begins"
    round: int


@attrs.frozen(kw_only=True)
class PhaseBegan(_Public):
    """``refine``, ``complete``, ``act``, ``draw`` or a plugin's phase began."""

    says = "{seat} begins the {phase} phase"
    phase: PhaseName


@attrs.frozen(kw_only=True)
class TurnEnded(_Public):
    """The last phase of a turn is over."""

    says = "{seat} ends the turn"


@attrs.frozen(kw_only=True)
class Refined(_Public):
    """Raw cards became refined."""

    says = "{seat} refines {cards} in the {zone}"
    cards: tuple[CardId, ...]
    zone: Place


@attrs.frozen(kw_only=True)
class Played(_Public):
    """A card went from the hand to the market or workshop."""

    says = "{seat} plays {card} to the {to}"
    card: CardId
    to: Place


@attrs.frozen(kw_only=True)
class Moved(_Public):
    """A card went between the market and the workshop."""

    says = "{seat} moves {piece} to the {to}"
    piece: Piece
    to: Place


@attrs.frozen(kw_only=True)
class Swapped(_Public):
    """Two cards changed places. Each field is named for where its card was."""

    says = "{seat} swaps {market} from the market for {workshop}"
    market: Piece
    workshop: Piece


@attrs.frozen(kw_only=True)
class Discarded(_Public):
    """A card was discarded from a market, or pushed out of the warehouse."""

    says = "{card} is discarded from the {source}"
    card: CardId
    source: ZoneName


@attrs.frozen(kw_only=True)
class Sold(_Public):
    """A resource was sold to the warehouse."""

    says = "{seat} sells {card} for {coins:coin}"
    card: CardId
    coins: int


@attrs.frozen(kw_only=True)
class Bought(_Public):
    """A resource was bought from the warehouse."""

    says = "{seat} buys {card} for {coins:coin}, to the {to}"
    card: CardId
    to: Place
    coins: int


@attrs.frozen(kw_only=True)
class _Stacked(_Public):
    card: CardId | None
    paid: tuple[CardId, ...]
    face_down: bool = False

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ("card",) if self.face_down and viewer != self.seat else ()


@attrs.frozen(kw_only=True)
class Crafted(_Stacked):
    """A craft was begun. Other seats get ``card=None`` if it is `face_down`."""

    says = "{seat} starts crafting {card:a secret King's item} with {paid}"
    source: ZoneName


@attrs.frozen(kw_only=True)
class Completed(_Stacked):
    """A craft completed, and what was `paid` was discarded. Secret as `Crafted` is."""

    says = "{seat} completes {card:a secret King's item}"


@attrs.frozen(kw_only=True)
class SoldToBank(_Public):
    """An item or a tool was sold and discarded."""

    says = "{seat} sells {card} to the bank for {coins:coin}"
    card: CardId
    coins: int


@attrs.frozen(kw_only=True)
class Kept(_Public):
    """A tool was kept."""

    says = "{seat} keeps {card}"
    card: CardId


@attrs.frozen(kw_only=True)
class Dismissed(_Public):
    """An apprentice was dismissed and discarded."""

    says = "{seat} dismisses {card}"
    card: CardId


@attrs.frozen(kw_only=True)
class Drew(_Public):
    """A card was drawn into a hand. Other seats get ``card=None``, but for its `partners`."""

    says = "{seat} draws {card:a card} from the {deck} deck"
    deck: ZoneName
    card: CardId | None
    partners: tuple[Seat, ...] = attrs.field(default=(), metadata=ADDED_LATER)

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ("card",) if viewer != self.seat and viewer not in self.partners else ()


@attrs.frozen(kw_only=True)
class CoinsChanged(_Public):
    """An ability or plugin gave `coins`, or took them if the number is negative."""

    says = "{seat} {coins:change}"
    coins: int


@attrs.frozen(kw_only=True)
class _Witnessed(_Public):
    witnesses: tuple[Seat, ...] | None = None

    def _is_secret(self, viewer: int | None) -> bool:
        return self.witnesses is not None and viewer not in self.witnesses


@attrs.frozen(kw_only=True)
class CardMoved(_Witnessed):
    """An ability or plugin moved a card. Only `witnesses` are told which (`None` is everyone)."""

    says = "{card:A card} goes from {source_seat:whose} {source} to {target_seat:whose} {target}"
    card: CardId | None
    source: ZoneName
    source_seat: Seat | None
    target: ZoneName
    target_seat: Seat | None

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ("card",) if self._is_secret(viewer) else ()


@attrs.frozen(kw_only=True)
class Revealed(_Witnessed):
    """Hidden cards were shown to `witnesses` (`None` is everyone). Others get ``cards=None``."""

    says = "{witnesses:Everyone} gets to see {cards:cards} in {owner:whose} {zone}"
    zone: ZoneName
    owner: Seat | None
    cards: tuple[CardId, ...] | None

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ("cards",) if self._is_secret(viewer) else ()


@attrs.frozen(kw_only=True)
class Shuffled(_Public):
    """An ability or plugin shuffled a pile."""

    says = "{seat} shuffles {owner:whose} {zone}"
    zone: ZoneName
    owner: Seat | None


@attrs.frozen(kw_only=True)
class _OfAction(_Public):
    action: Action | None
    secret: bool = False

    def _secrets(self, viewer: int | None) -> tuple[str, ...]:
        return ("action",) if self.secret and viewer != self.seat else ()


@attrs.frozen(kw_only=True)
class Acted(_OfAction):
    """A seat took an ability's or plugin's action. Others get ``action=None`` if it is `secret`."""

    says = "{seat} decides in secret"


@attrs.frozen(kw_only=True)
class Announced(_OfAction):
    """A seat chose an action that waits for responses or other answers. Secret as `Acted` is."""

    says = "{seat} has chosen: {action:something secret}"


@attrs.frozen(kw_only=True)
class Cancelled(_OfAction):
    """An action that a seat chose did not happen. Secret as `Acted` is."""

    says = "{seat}'s action is cancelled: {action:something secret}"


@attrs.frozen(kw_only=True)
class CraftDelayed(_Stacked):
    """A craft will complete later by so many `turns`. Secret as `Crafted` is."""

    says = "{seat}'s work on {card:a secret King's item} takes longer; turns added: {turns}"
    turns: int


@attrs.frozen(kw_only=True)
class CraftCancelled(_Stacked):
    """A craft was taken apart, to the hand and the workshop. Secret as `Crafted` is."""

    says = "{seat} stops crafting {card:a secret King's item}"


@attrs.frozen(kw_only=True)
class CountersChanged(_Public):
    """A copy of an active card now has `count` counters of this `name`."""

    says = "{seat}'s {card} now has {name:word}: {count}"
    card: CardId
    name: CounterName
    count: int


@attrs.frozen(kw_only=True)
class ExtraTurnGranted(_Public):
    """A seat will take a turn out of order."""

    says = "{seat} gets an extra turn"


@attrs.frozen(kw_only=True)
class LastRoundBegan(_Public):
    """The last round was triggered. `reason` is as in `Result`."""

    says = "The last round begins: {reason:reason}"
    reason: str


@attrs.frozen(kw_only=True)
class GameEnded(_Public):
    """The game is over."""

    says = "The game ends, won by {winners}"
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]


@attrs.frozen(kw_only=True)
class Resigned(_Public):
    """A seat resigned from a match."""

    says = "{seat} resigns"


@attrs.frozen(kw_only=True)
class Left(_Public):
    """A seat left a match, which the others play on."""

    says = "{seat} leaves the game"


@attrs.frozen(kw_only=True)
class Undone(_Public):
    """A seat took back the action that made `revision` of a match."""

    says = "{seat} takes back an action"
    revision: int


BASE_EVENTS = (
    *(TurnBegan, PhaseBegan, TurnEnded, Refined, Played, Moved, Swapped, Discarded, Sold, Bought),
    *(Crafted, Completed, SoldToBank, Kept, Dismissed, Drew, CoinsChanged, CardMoved, Revealed),
    *(Shuffled, Acted, LastRoundBegan, GameEnded, Resigned, Undone),
    *(Announced, Cancelled, CraftDelayed, CraftCancelled, CountersChanged, ExtraTurnGranted, Left),
    RoundBegan,
)
