"""Actions, events, decisions and memory as JSON: a ``type``, and the fields that it declares."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from dwarven_smithy._engine.options import MAX_PLAYERS
from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Acted
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._records.words import brief, is_id, suggest
from dwarven_smithy._rules.rules import Rules
from dwarven_smithy._rules.vocabulary import saved_names
from dwarven_smithy._saves.layout import Record
from dwarven_smithy._saves.strict import fault, require_keys
from dwarven_smithy.errors import SaveError

# `Acted` is the one record that holds another.
ACTED_FIELDS = {"seat": Shape("seat", "seat"), "secret": Shape("secret", "bool")}


def name_of(record: object, book: Rulebook | None = None) -> str:
    cls = type(record)
    if book is not None and cls in book.parts.names:
        return book.parts.names[cls]
    if cls not in saved_names and cls.__module__.startswith("dwarven_smithy._content"):
        Rules(plugins=["open-market"])  # Declares all that is bundled.
    if cls not in saved_names:
        message = (
            f"no Rules has declared {cls.__name__}, so it has no name to be saved under; "
            "build the Rules with its plugin first"
        )
        raise SaveError(message, "cannot-save")
    return saved_names[cls][0]


def to_json(record: Any, book: Rulebook | None = None) -> Record:
    if type(record) is Acted:
        action = record.action and to_json(record.action, book)
        return {"type": "acted", "seat": record.seat, "action": action, "secret": record.secret}
    kind = name_of(record, book)
    return {"type": kind, **{name: getattr(record, name) for name in shapes(type(record))}}


class _AnyCard(Collection[str]):
    """For when the cards are not known: whatever looks like an id, or like a piece."""

    def __init__(self, known: Collection[str] | None, *, pieces: bool) -> None:
        self._known, self._pieces = known, pieces

    def __contains__(self, name: object) -> bool:
        card = Piece(str(name)).card if self._pieces else str(name)
        if self._known is not None:
            return card in self._known
        return all(map(is_id, card.split(":", 1)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._known or ())

    def __len__(self) -> int:
        return len(self._known or ())


class RecordReader:
    """Reads records. Without `seats` they belong to no one game, so less can be checked."""

    def __init__(self, book: Rulebook, seats: int | None = None, *, any_card: bool = False) -> None:
        self._parts = book.parts
        self._seats = seats or MAX_PLAYERS
        self._cards: Collection[str] = book.copies
        self._pieces: Collection[str] = book.pieces
        self._is_lenient = any_card
        if seats is None:
            known = None if any_card else book.all_cards
            self._cards, self._pieces = _AnyCard(known, pieces=False), _AnyCard(known, pieces=True)

    def action(self, data: object, path: str) -> Any:
        return self.record(self._parts.actions, data, path)

    def event(self, data: object, path: str) -> Any:
        if not (isinstance(data, dict) and data.get("type") == "acted"):
            return self.record(self._parts.events, data, path)
        require_keys(data, ("type", "action", *ACTED_FIELDS), path)
        action = None if data["action"] is None else self.action(data["action"], f"{path}.action")
        return Acted(action=action, **self.fields(ACTED_FIELDS, data, path))

    def record(self, classes: Mapping[str, type], data: Any, path: str) -> Any:
        cls = self.class_of(classes, data, path)
        require_keys(data, ("type", *shapes(cls)), path)
        return built(cls, self.fields(shapes(cls), data, path), path)

    def class_of(self, classes: Mapping[str, type], data: object, path: str) -> type:
        if not isinstance(data, dict):
            raise fault(path, f"expected an object, not {brief(data)}")
        name = data.get("type")
        if isinstance(name, str) and name in classes:
            return classes[name]
        if self._is_lenient and (cls := self._from_a_table(name, classes)):
            return cls
        plugin = name.rpartition(":")[0] if isinstance(name, str) else ""
        if plugin and plugin not in self._parts.plugins:
            message = f"it belongs to plugin {brief(plugin)}, which these rules lack"
            raise fault(f"{path}.type", message, "missing-plugin", plugin=plugin)
        raise fault(f"{path}.type", f"{brief(name)} is not known here{suggest(name, classes)}")

    def _from_a_table(self, name: object, classes: Mapping[str, type]) -> type | None:
        """An ability's action is declared only by rules with a card that has the ability."""
        base = next(iter(classes.values())).__mro__[-2]
        for cls, (saved, _) in reversed(list(saved_names.items())):
            if saved == name and issubclass(cls, base):
                return cls if saved.rpartition(":")[0] in self._parts.plugins else None
        return None

    def fields(self, wanted: Mapping[str, Shape], data: Record, path: str) -> dict[str, Any]:
        values = {}
        for name, shape in wanted.items():
            value = tuple(data[name]) if type(data[name]) is list else data[name]
            if not shape.admits(value, self._seats, self._cards, self._pieces):
                near = suggest(value, self._cards) if shape.sort in ("card", "piece") else ""
                raise fault(f"{path}.{name}", f"expected {shape}, not {brief(data[name])}{near}")
            if shape.sort == "piece" and value is not None:
                value = tuple(map(Piece, value)) if shape.is_tuple else Piece(value)
            values[name] = value
        return values


def built(cls: type, fields: dict[str, Any], path: str) -> Any:
    try:
        return cls(**fields)
    except Exception as error:  # The author's own validators.
        raise fault(path, f"{cls.__name__} refuses it: {error}") from error
