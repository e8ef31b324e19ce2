"""The library draws the cards. Each page is sent a drawing once, when it first needs it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import dwarven_smithy as ds
from dwarven_smithy import drawing

_LOOSE_CARDS = ("hand", "workshop", "market", "apprentices", "tools")


class _Subject(NamedTuple):
    """The arguments of `card_html`."""

    card: str | ds.Stack | None
    back: str = ""
    crafting: bool = False
    counters: tuple[tuple[str, int], ...] = ()


class Faces:
    """The drawings that one page has."""

    def __init__(self, rules: ds.Rules, language: str) -> None:
        self._rules, self._language = rules, language
        self._sent: set[str] = set()

    def new_in(self, view: Any) -> dict[str, tuple[str, str]]:
        """The small and the large drawing of all that is new, by key.

        A plain card's key is its name in the view. Stacks and counters are given theirs, as `face`.
        """
        wanted = {card: _Subject(card) for card in _cards(view) - self._sent}
        wanted.update({f"back {deck}": _Subject(None, deck) for deck in _decks(view)})
        for entry, subject in (*_stacks(view), *_counted(view)):
            entry["face"] = repr(subject)
            wanted[entry["face"]] = subject
        new = wanted.keys() - self._sent
        self._sent |= new
        return {key: _drawn(wanted[key], self._rules, self._language) for key in new}


def _zones(view: dict[str, Any]) -> list[dict[str, Any]]:
    return [view["guild_deck"], view["resource_deck"], *view["zones"]]


def _cards(view: dict[str, Any]) -> set[str]:
    common = (zone["cards"] for zone in _zones(view))
    held = (player[name] for player in view["players"] for name in _LOOSE_CARDS)
    return set(view["warehouse"]).union(view["discards"], *common, *held)


def _decks(view: dict[str, Any]) -> set[str]:
    hands = (player["hand_counts"] for player in view["players"])
    return set[str]().union(*hands, *(zone["counts"] for zone in _zones(view)))


def _stacks(view: dict[str, Any]) -> Iterator[tuple[dict[str, Any], _Subject]]:
    for player in view["players"]:
        for zone in ("crafts", "kings_items"):
            for entry in player[zone]:
                is_revealed = view["result"] and zone == "kings_items" and entry["card"]
                stack = ds.Stack(
                    card=entry["card"],
                    paid=tuple(entry["paid"]),
                    could_be=() if is_revealed else tuple(entry["could_be"]),
                    waits=entry.get("waits", 0),
                )
                yield entry, _Subject(stack, crafting=zone == "crafts")


def _counted(view: dict[str, Any]) -> Iterator[tuple[dict[str, Any], _Subject]]:
    on_copy = defaultdict(list)
    for entry in view.get("counters", ()):
        on_copy[entry["seat"], entry["card"], entry["copy"]].append(entry)
    for (_, card, _), entries in on_copy.items():
        counters = tuple((entry["name"], entry["count"]) for entry in entries)
        yield entries[0], _Subject(card, counters=counters)


@lru_cache(maxsize=4_096)
def _drawn(subject: _Subject, rules: ds.Rules, language: str) -> tuple[str, str]:
    small, large = (
        drawing.card_html(
            subject.card,
            rules,
            language=language,
            full=full,
            back=subject.back,
            crafting=subject.crafting,
            counters=dict(subject.counters),
        )
        for full in (False, True)
    )
    return small, large
