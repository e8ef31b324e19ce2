"""Tells events, actions and questions in plain English."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dwarven_smithy._engine import RecordView, State, View, rulebook_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Acted, Event
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.words import brief, counted, hyphenated, listed, printable, short_name
from dwarven_smithy.errors import SmithyError

_REASONS = {
    "guild-deck": "the guild deck is empty",
    "resource-deck": "the resource deck is empty",
    "kings-items": "a player has made enough King's items",
    "stalled": "nobody has drawn a card for too long",
    "resigned": "a player resigned",
}
_SEAT = Shape("seat", "seat")


def describe(thing: Event | RecordView, game: State | View) -> str:
    """A sentence for an event, or for one of ``view.pending`` or ``view.memory``.

    `game` is any state or view of the same game, for the names of cards and players. The sentence
    tells all that `thing` holds, so pass an event through `Event.for_seat` first. It has no
    control characters, and its wording may improve.
    """
    if not isinstance(game, State | View):
        raise SmithyError(f"expected a State or a View, not {brief(game)}", "not-a-state")
    narrator = Narrator(game)
    if isinstance(thing, RecordView):
        sentence = narrator.record(thing)
    elif isinstance(thing, Acted) and thing.action is not None:
        sentence = narrator.action(thing.seat, thing.action)
    elif isinstance(thing, Event):
        sentence = narrator.tell(type(thing), thing.says, _values(thing))
    else:
        raise SmithyError(f"expected an Event or a RecordView, not {brief(thing)}", "not-an-event")
    return printable(sentence if sentence.endswith((".", "?", "!")) else f"{sentence}.")


def reason_text(reason: str) -> str:
    """Why a game ended, as a clause."""
    return _REASONS.get(reason) or plain_words(reason)


def plain_words(name: str) -> str:
    """A zone's, phase's or record's name, for people."""
    return short_name(name).replace("-", " ").replace("_", " ").replace("kings", "King's")


def _values(record: object) -> dict[str, Any]:
    if isinstance(record, Acted):
        return {"seat": record.seat}
    return {name: getattr(record, name) for name in shapes(type(record))}


class Narrator:
    """Fills templates. In ``{field:words}`` the words stand for a hidden value, or `None`."""

    def __init__(self, game: State | View) -> None:
        self._rules = game.rules
        self._names = [player.name for player in game.players]

    def action(self, seat: int, action: Action) -> str:
        if not action.says:
            return f"{self._element(_SEAT, seat)}: {action}"
        return self.tell(type(action), action.says, {"seat": seat, **_values(action)})

    def record(self, shown: RecordView) -> str:
        parts = rulebook_of(self._rules).inventory
        record = parts.pending.get(shown.name) or parts.memory.get(shown.name)
        if record is None:
            raise SmithyError(f"these rules have no record {brief(shown.name)}", "not-an-event")
        values = {"seat": shown.seat, **shown.fields}
        return self.tell(record, getattr(record, "prompt", ""), values)

    def tell(self, record: type, template: str, values: Mapping[str, Any]) -> str:
        fields = {"seat": _SEAT} if record is Acted else {"seat": _SEAT, **shapes(record)}

        def fill(name: str, form: str | None = None) -> str:
            if name not in values:
                return form or "hidden"
            return self._value(fields[name], values[name], form)

        if template:
            return re.sub(r"\{(\w+)(?::([^}]*))?\}", lambda found: fill(*found.groups()), template)
        title = plain_words(hyphenated(record.__name__)).capitalize()
        if values.get("seat") is not None:
            title += f" ({fill('seat')})"
        facts = [f"{plain_words(name)} {fill(name)}" for name in fields if name != "seat"]
        return f"{title}: {'; '.join(facts)}" if facts else title

    def _value(self, shape: Shape, value: Any, form: str | None) -> str:
        if form == "whose":
            return "the" if value is None else f"{self._element(shape, value)}'s"
        if value is None:
            return form or "none"
        if form == "coin":
            return counted(value, "coin")
        if form == "change":
            return f"{'gains' if value > 0 else 'pays'} {counted(abs(value), 'coin')}"
        if form == "reason":
            return reason_text(value)
        return self._several(shape, value) if shape.is_tuple else self._element(shape, value)

    def _several(self, shape: Shape, values: Sequence[Any]) -> str:
        if shape.sort not in ("card", "piece"):
            return listed(self._element(shape, value) for value in values)
        counts = Counter(self._element(shape, value) for value in values)
        return listed(f"{count} {name}" if count > 1 else name for name, count in counts.items())

    def _element(self, shape: Shape, value: Any) -> str:
        if shape.sort == "seat":
            return self._names[value] if 0 <= value < len(self._names) else f"seat {value}"
        if shape.sort in ("card", "piece"):
            piece, cards = Piece(value), self._rules.cards
            name = cards[piece.card].name if piece.card in cards else piece.card
            return f"raw {name}" if piece.raw else name
        if shape.sort == "bool":
            return "yes" if value else "no"
        if shape.name in ("zone", "source", "target", "deck", "phase") and isinstance(value, str):
            is_deck = value in ("guild", "resource") and shape.name != "deck"
            return f"{value} deck" if is_deck else plain_words(value)
        return str(value)
