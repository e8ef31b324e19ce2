"""What a reaction can wait for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Literal

import attrs

from dwarven_smithy._engine.extend.position import Position, own_copy
from dwarven_smithy._records import events
from dwarven_smithy._sentences.conditions import ZONES, Whereabouts
from dwarven_smithy._sentences.phrases import Noun, When, Who

Handling = Literal[
    "play",
    "buy",
    "sell",
    "discard",
    "begin to craft",
    "complete",
    "play or buy",
    "buy or sell",
    "sell or discard",
]

_EVENTS: dict[str, tuple[type[events.Event], ...]] = {
    "play": (events.Played,),
    # A purchase from a rival's market is told only as a plugin's action.
    "buy": (events.Bought, events.Acted),
    "sell": (events.Sold, events.SoldToBank),
    "discard": (events.Discarded,),
    "begin to craft": (events.Crafted,),
    "complete": (events.Completed,),
}


@attrs.frozen
class TurnBegins(When):
    says = "as your turn begins,"
    also = ("at the start of your turn", "when your turn begins", "each turn")
    event = events.TurnBegan


@attrs.frozen
class TurnEnds(When):
    says = "as your turn ends,"
    also = ("at the end of your turn", "when your turn ends")
    event = events.TurnEnded


@attrs.frozen
class ThisCompletes(When):
    says = "when you complete this,"
    also = ("when you complete this card", "when you train this", "when this completes")
    event = events.Completed


@attrs.frozen
class Handles(When):
    says = "when {who} {verb} {card:a},"
    who: Who
    verb: Handling
    card: Noun

    @classmethod
    def template(cls, english: str, choices: Mapping[str, Any]) -> str:
        verb = choices["verb"]
        if choices["who"] != "you":
            verb = re.sub(r"(^|or )(\w+)", r"\1\2s", verb)
        return super().template(english, {**choices, "verb": verb})

    @property
    def verbs(self) -> list[str]:
        return self.verb.split(" or ")

    @property
    def event(self) -> tuple[type[events.Event], ...]:  # type: ignore[override]
        return tuple(event for verb in self.verbs for event in _EVENTS[verb])

    def matches(self, position: Position, event: Any) -> bool:
        if type(event) is events.Acted:
            action: Any = event.action
            return is_purchase(action) and self.card(position.card(action.piece))
        if getattr(event, "face_down", False):
            return self.card.fits_face_down
        if type(event) is events.Discarded and event.source != "market":
            return False
        if type(event) is events.Completed and _is_its_own(position, event):
            return False
        return self.card(position.card(event.card))


def is_purchase(action: object) -> bool:
    """Whether an action, or its class, buys a `piece` from another player."""
    return (
        hasattr(action, "piece")
        and hasattr(action, "to")
        and str(getattr(action, "notation", "")).startswith("buy ")
    )


def whereabouts(event: Any) -> Whereabouts | None:
    """Of the card that was played, bought, sold or discarded."""
    if type(event) is events.Acted:
        # A card that came refined must not be taken for a raw copy that lies beside it.
        action: Any = event.action
        piece = action.piece
        return Whereabouts(piece.card, ZONES[action.to], event.seat) if piece.raw else None
    if type(event) in (events.Played, events.Bought):
        return Whereabouts(event.card, ZONES[event.to], event.seat)
    return Whereabouts(event.card, ZONES["warehouse" if type(event) is events.Sold else "discards"])


def _is_its_own(position: Position, event: events.Completed) -> bool:
    """Whether the sentence is on the very copy that has just completed.

    A new apprentice is active by then. A new tool is not, as it is kept only later.
    """
    copy = own_copy(position)
    if copy is None or copy[:2] != (event.seat, event.card):
        return False
    is_newest = copy._replace(number=copy.number + 1) not in position.copies(copy.seat)
    return is_newest and position.card(copy.card).kind != "tool"


WHENS = (TurnBegins, TurnEnds, ThisCompletes, Handles)
