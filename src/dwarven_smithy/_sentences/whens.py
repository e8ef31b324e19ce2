"""What a reaction can wait for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from dwarven_smithy._engine.extend.position import Position, own_copy
from dwarven_smithy._records import events
from dwarven_smithy._sentences.phrases import Noun, When, Who

Verb = Literal["play", "buy", "sell", "discard", "begin to craft", "complete"]

_EVENTS: dict[Verb, tuple[type[events.Event], ...]] = {
    "play": (events.Played,),
    "buy": (events.Bought,),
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
    verb: Verb
    card: Noun

    @classmethod
    def template(cls, english: str, choices: Mapping[str, Any]) -> str:
        verb, space, rest = choices["verb"].partition(" ")
        ending = "" if choices["who"] == "you" else "s"
        return super().template(english, {**choices, "verb": verb + ending + space + rest})

    @property
    def event(self) -> tuple[type[events.Event], ...]:  # type: ignore[override]
        return _EVENTS[self.verb]

    def matches(self, position: Position, event: Any) -> bool:
        if getattr(event, "face_down", False):
            return self.card.fits_face_down
        if type(event) is events.Discarded and event.source != "market":
            return False
        if type(event) is events.Completed and _is_its_own(position, event):
            return False
        return self.card(position.card(event.card))


def _is_its_own(position: Position, event: events.Completed) -> bool:
    """A new apprentice is active as its completion is told. A new tool is not kept until later."""
    copy = own_copy(position)
    if copy is None or copy[:2] != (event.seat, event.card):
        return False
    is_newest = copy._replace(number=copy.number + 1) not in position.copies(copy.seat)
    return is_newest and position.card(copy.card).kind != "tool"


WHENS = (TurnBegins, TurnEnds, ThisCompletes, Handles)
