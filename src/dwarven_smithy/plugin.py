"""All that a plugin needs, beside `dwarven_smithy.actions` and `dwarven_smithy.events`."""

from dwarven_smithy._api.effects import (
    Ability,
    Discount,
    Effect,
    EndCondition,
    Modifier,
    Offer,
    Phase,
    Prohibition,
    Query,
    Replacement,
    Score,
    StandIn,
    Trigger,
)
from dwarven_smithy._api.hooks import hookimpl
from dwarven_smithy._api.pending import Decision, Memory, Step
from dwarven_smithy._api.zones import (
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
from dwarven_smithy._engine.game import Game
from dwarven_smithy._engine.options import MAX_PLAYERS
from dwarven_smithy._engine.position import Position
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.fields import Between, CardId, Resources, Seat, Seen, UpTo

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
]
