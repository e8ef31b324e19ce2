"""All that a plugin needs, beside `dwarven_smithy.actions` and `dwarven_smithy.events`."""

from dwarven_smithy._engine.effects import (
    Ability,
    Discount,
    Effect,
    EndCondition,
    Modifier,
    Offer,
    Phase,
    Prohibition,
    Replacement,
    Score,
    StandIn,
    Trigger,
)
from dwarven_smithy._engine.game import Game
from dwarven_smithy._engine.hooks import hookimpl, hookspec
from dwarven_smithy._engine.plugin_records import Decision, Memory, Step
from dwarven_smithy._engine.position import Position
from dwarven_smithy._engine.seat_rules import Query
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import Between, CardId, Resources, Seat, Seen, UpTo
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy._records.phrases import Refusal
from dwarven_smithy._records.zones import (
    APPRENTICES,
    DISCARDS,
    DRAWS,
    GUILD_DECK,
    HAND,
    KINGS_ITEMS,
    MARKET,
    PRICE,
    RESOURCE_DECK,
    TOOLS,
    VALUE,
    WAREHOUSE,
    WORKSHOP,
    Kind,
    Quantity,
    Zone,
)

__all__ = [
    "APPRENTICES",
    "DISCARDS",
    "DRAWS",
    "GUILD_DECK",
    "HAND",
    "KINGS_ITEMS",
    "MARKET",
    "MAX_PLAYERS",
    "PRICE",
    "RESOURCE_DECK",
    "TOOLS",
    "VALUE",
    "WAREHOUSE",
    "WORKSHOP",
    "Ability",
    "Action",
    "Between",
    "Card",
    "CardId",
    "Decision",
    "Discount",
    "Effect",
    "EndCondition",
    "Event",
    "Game",
    "Kind",
    "Memory",
    "Modifier",
    "Offer",
    "Phase",
    "Piece",
    "Position",
    "Prohibition",
    "Quantity",
    "Query",
    "Refusal",
    "Replacement",
    "Resources",
    "Score",
    "Seat",
    "Seen",
    "StandIn",
    "Step",
    "Trigger",
    "UpTo",
    "Zone",
    "hookimpl",
    "hookspec",
]
