"""Prospectors: resource cards that count as either of two resources."""

from collections.abc import Iterable

from dwarven_smithy.plugin import RESOURCE_DECK, Card, Kind, StandIn

KIND = Kind("prospector", deck=RESOURCE_DECK, arrives_raw=True)

_FINDS = {
    "hill-prospector": ("copper", "iron"),
    "river-prospector": ("silver", "gold"),
    "cave-prospector": ("amber", "ruby"),
}

CARDS = tuple(
    Card(id=id, kind="prospector", copies=3, value=2, price=5, text=f"Counts as {one} or {other}.")
    for id, (one, other) in _FINDS.items()
)


def stand_ins() -> Iterable[StandIn]:
    for prospector, resources in _FINDS.items():
        for resource in resources:
            yield StandIn(prospector, resource, per_craft=None)
