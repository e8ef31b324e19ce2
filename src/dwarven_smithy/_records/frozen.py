"""Building blocks for frozen records."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NoReturn, Self, TypeVar

import attrs

K = TypeVar("K")
V = TypeVar("V")


def quick_constructor(record: type[Any], becomes: type[Any] | None = None) -> Callable[..., Any]:
    """A constructor for a frozen record with slots, taking every field in order.

    A frozen ``__init__`` goes round its own ``__setattr__`` for each field, which doubles its
    cost. This fills a mutable class of the same layout and then gives the object its real class.
    Python allows that only if the record inherits its ``__weakref__`` slot, or has none. `becomes`
    is a subclass that adds no slots, to make in its place.
    """

    made = becomes or record

    def freeze(draft: Any) -> None:
        draft.__class__ = made

    return attrs.make_class(
        f"{record.__name__}WorkingCopy",
        [field.name for field in attrs.fields(record)],
        bases=record.__bases__,
        class_body={"__attrs_post_init__": freeze},
        slots=True,
        weakref_slot=False,
        eq=False,
        repr=False,
    )


class Immutable:
    """A base for frozen values that are their own copies."""

    __slots__ = ("__weakref__",)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class EngineMade:
    """An object that only the engine makes, so that its layout can change."""

    __slots__ = ()

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(
            f"{type(self).__name__} has no public constructor; start with new_game() or loads()"
        )


class FrozenMap(Immutable, Mapping[K, V]):
    """A mapping that cannot change, and so can be hashed."""

    __slots__ = ("_items",)
    _items: Mapping[K, V]

    def __init__(self, items: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        object.__setattr__(self, "_items", MappingProxyType(dict(items)))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise attrs.exceptions.FrozenInstanceError

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def items(self) -> ItemsView[K, V]:
        # The inherited one makes a call in Python for each key.
        return self._items.items()

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self._items),)

    def __repr__(self) -> str:
        return repr(dict(self._items))
