"""Format 1. These classes are the JSON, key for key, so they never change.

A `Record` is an action, event, decision or memory: its ``type``, and then its own fields.
"""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

from attrs import frozen

FORMAT = 1

Record: TypeAlias = dict[str, Any]
Ids: TypeAlias = tuple[str, ...]


@frozen
class SavedCard:
    id: str
    name: str
    kind: str
    type: str
    set: str
    copies: int
    value: int
    price: int
    recipe: Ids
    ability: str
    text: str
    extra: dict[str, str]


@frozen
class SavedPlugin:
    name: str
    version: int
    options: dict[str, Any]


@frozen
class SavedRules:
    options: dict[str, Any]
    plugins: tuple[SavedPlugin, ...]
    cards: tuple[SavedCard, ...]


@frozen
class SavedStack:
    card: str | None
    paid: Ids
    could_be: Ids


@frozen
class SavedSeat:
    name: str
    coins: int
    hand: Ids
    workshop: Ids
    market: Ids
    crafts: tuple[SavedStack, ...]
    apprentices: Ids
    tools: Ids
    kings_items: tuple[SavedStack, ...]


@frozen
class SavedUse:
    seat: int
    effect: str


@frozen
class SavedTurn:
    number: int
    seat: int
    first_player: int
    phase: str
    taken: int
    drew: bool
    idle_turns: int
    ending: str | None
    turns_left: int | None
    used: tuple[SavedUse, ...]
    plugin_decisions: int


@frozen
class SavedScoreLine:
    label: str
    coins: int
    card: str | None


@frozen
class SavedResult:
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    breakdown: tuple[tuple[SavedScoreLine, ...], ...]
    reason: str


@frozen
class SavedZone:
    name: str
    seat: int | None
    cards: Ids


@frozen
class SavedGlimpse:
    viewer: int | None
    zone: str
    seat: int | None
    cards: Ids


@frozen
class SavedTable:
    """What a state and a view have in common."""

    turn: SavedTurn
    result: SavedResult | None
    warehouse: Ids
    discards: Ids
    pending: tuple[Record, ...]
    memory: tuple[Record, ...]


@frozen
class SavedState(SavedTable):
    players: tuple[SavedSeat, ...]
    guild_deck: Ids
    resource_deck: Ids
    zones: tuple[SavedZone, ...]
    glimpses: tuple[SavedGlimpse, ...]
    chance: str


@frozen
class SavedLimits:
    hand: int
    workshop: int
    market: int
    apprentices: int
    tools: int
    draws: int


@frozen
class SavedSeatView(SavedSeat):
    hand_counts: dict[str, int]
    limits: SavedLimits


@frozen
class SavedZoneView(SavedZone):
    counts: dict[str, int]


@frozen
class SavedView(SavedTable):
    seat: int | None
    to_act: int | None
    actions: tuple[Record, ...]
    players: tuple[SavedSeatView, ...]
    guild_deck: SavedZoneView
    resource_deck: SavedZoneView
    zones: tuple[SavedZoneView, ...]


@frozen
class SavedSetup:
    players: tuple[str, ...]
    # Text, because many JSON readers round large numbers.
    seed: str
    first_player: int
    guild_deck: Ids
    resource_deck: Ids


@frozen
class SavedMove:
    seat: int
    kind: Literal["act", "undo", "resign"]
    action: Record | None
    events: tuple[Record, ...]
    revealing: bool


@frozen
class SavedMatch:
    """It starts from `setup` or from `start`, never both."""

    setup: SavedSetup | None
    start: SavedState | None
    moves: tuple[SavedMove, ...]
    state: SavedState
