"""Actions, events, decisions and memory as JSON: a ``type``, and the fields that it declares."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn_from_attrs, make_dict_unstructure_fn_from_attrs

from dwarven_smithy._base.words import brief, is_id, suggest
from dwarven_smithy._build.vocabulary import Origin, origin
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of, rulebook_of
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import ADDED_LATER, Shape, shapes
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy._saves.layout import Record
from dwarven_smithy._saves.strict import fault, within
from dwarven_smithy.errors import SaveError

# cattrs compiles a hook for each class, so converters are kept for as long as their rules.
# They are kept under the index of the cards, which is quick to hash and lives as long as the rules.
_writers: WeakKeyDictionary[CardIndex, cattrs.Converter] = WeakKeyDictionary()
_readers: WeakKeyDictionary[CardIndex, dict[int | None, RecordReader]] = WeakKeyDictionary()


def origin_of(record: type) -> Origin:
    if found := origin(record):
        return found
    message = (
        f"no Rules has declared {record.__name__}, so it has no name to be saved under; "
        "build the Rules with its plugin first"
    )
    raise SaveError(message, "cannot-save")


def to_json(value: object, rules: BareRules | None = None) -> Any:
    """A record, or anything that holds records, as plain data."""
    if rules is None:
        return _WRITER_WITHOUT_RULES.unstructure(value)
    if (book := rulebook_of(rules)) not in _writers:
        _writers[book] = _writer(registry_of(rules).names)
    return _writers[book].unstructure(value)


def _required_fields(record: type) -> list[Any]:
    """The fields for cattrs: untyped, as shapes check them, and required unless added later."""
    return [
        field.evolve(
            type=Any, default=field.default if field.metadata == ADDED_LATER else attrs.NOTHING
        )
        for field in attrs.fields(record)
    ]


def _writer(names: Mapping[object, str]) -> cattrs.Converter:
    converter = cattrs.Converter()
    converter.register_unstructure_hook(Piece, str.__str__)
    converter.register_unstructure_hook(tuple, lambda items: [*map(converter.unstructure, items)])

    @converter.register_unstructure_hook_factory(attrs.has)
    def record_hook(record: type) -> Callable[[object], Record]:
        name = names.get(record) or origin_of(record).name
        fields = _required_fields(record)
        write: Any = make_dict_unstructure_fn_from_attrs(
            fields, record, converter, _cattrs_omit_if_default=True
        )
        return lambda value: {"type": name, **write(value)}

    return converter


_WRITER_WITHOUT_RULES = _writer({})


@attrs.frozen
class _AnyCard(Container[str]):
    """For a record of no one game: any of the `known` cards, or else whatever looks like an id."""

    known: Container[str] | None
    may_be_raw: bool

    def __contains__(self, name: object) -> bool:
        card = Piece(str(name)).card if self.may_be_raw else str(name)
        return all(map(is_id, card.split(":", 1))) if self.known is None else card in self.known


class RecordReader:
    """Reads records. Without `seats` they belong to no one game, so less can be checked."""

    def __init__(self, rules: BareRules, seats: int | None, *, any_card: bool = False) -> None:
        self.actions, self.events = registry_of(rules).actions, registry_of(rules).events
        self.pending, self.memory = registry_of(rules).pending, registry_of(rules).memory
        self.plugins, book = registry_of(rules).plugins, rulebook_of(rules)
        self._seats = seats or MAX_PLAYERS
        self._card_names = book.copies if seats else book.all_cards
        known = None if any_card else book.all_cards
        self._cards: Any = book.copies if seats else _AnyCard(known, may_be_raw=False)
        self._pieces: Any = book.pieces if seats else _AnyCard(known, may_be_raw=True)
        self._converter = cattrs.Converter(forbid_extra_keys=True)
        self._converter.register_structure_hook_factory(attrs.has, self._record_hook)

    def action(self, data: object, path: str) -> Any:
        return self.record(self.actions, data, path)

    def event(self, data: object, path: str) -> Any:
        return self.record(self.events, data, path)

    def record(self, classes: Mapping[str, type], data: Any, path: str) -> Any:
        record = self.class_of(classes, data, path)
        fields = {key: value for key, value in data.items() if key != "type"}
        return within(path, self._converter.structure, fields, record)

    def class_of(self, classes: Mapping[str, type], data: object, path: str) -> type:
        if not isinstance(data, dict):
            raise fault(path, f"expected an object, not {brief(data)}")
        name = data.get("type")
        if isinstance(name, str) and (record := self.named(classes, name)):
            return record
        plugin = name.rpartition(":")[0] if isinstance(name, str) else ""
        if plugin and plugin not in self.plugins:
            message = f"it belongs to plugin {brief(plugin)}, which these rules lack"
            raise fault(f"{path}.type", message, "missing-plugin", plugin=plugin)
        raise fault(f"{path}.type", f"{brief(name)} is not known here{suggest(name, classes)}")

    def named(self, classes: Mapping[str, type], name: str) -> type | None:
        """A class that several plugins share also goes by the name that its first one gave it."""
        shared = (record for record in classes.values() if origin_of(record).name == name)
        return classes.get(name) or next(shared, None)

    def fields(self, wanted: Mapping[str, Shape], data: Record, path: str) -> dict[str, Any]:
        """Some of a record's fields, as a view shows them."""
        return {n: within(f"{path}.{n}", self._field, wanted[n], data[n]) for n in wanted}

    def _record_hook(self, record: type) -> Callable[..., Any]:
        hooks: dict[str, Any] = {
            name: cattrs.override(struct_hook=partial(self._field, shape))
            for name, shape in shapes(record).items()
        }
        fields = _required_fields(record)
        return make_dict_structure_fn_from_attrs(fields, record, self._converter, **hooks)

    def _field(self, shape: Shape, data: Any, _hint: object = None) -> Any:
        value = data
        if shape.is_tuple and type(data) is list:
            value = tuple(self._element(item, shape, f"[{n}]") for n, item in enumerate(data))
        elif data is not None:
            value = self._element(data, shape, "")
        if not shape.admits(value, self._seats, self._cards, self._pieces):
            near = suggest(data, self._card_names) if shape.sort in ("card", "piece") else ""
            raise TypeError(f"expected {shape}, not {brief(data)}{near}")
        return value

    def _element(self, data: object, shape: Shape, path: str) -> object:
        if shape.sort == "action":
            return self.action(data, path)
        return Piece(data) if shape.sort == "piece" and isinstance(data, str) else data


def record_reader(rules: BareRules, seats: int | None) -> RecordReader:
    readers = _readers.setdefault(rulebook_of(rules), {})
    if seats not in readers:
        readers[seats] = RecordReader(rules, seats)
    return readers[seats]
