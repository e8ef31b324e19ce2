"""A rules engine for the card game Dwarven Smithy."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from dwarven_smithy.errors import (
    CardFault,
    CardTableError,
    IllegalActionError,
    MissingExtraError,
    NotationError,
    PluginError,
    RecordError,
    RulesError,
    SaveError,
    SmithyError,
    StaleRevisionError,
    UndoError,
    UnknownCardError,
    WrongSeatError,
)

__version__ = "0.4.0"

# Each name loads on first use. So a program that only plays never imports cattrs, and one that
# only catches errors imports nothing more.
_HOMES = {
    "_content.editions": "editions",
    "_api": "Player Rules State View apply legal_actions new_game result sample_state step view "
    "why_not",
    "_engine.knowledge.views": "PlayerView RecordView ZoneView",
    "_tables.card_tables": "load_cards save_cards",
    "_language.narration": "describe",
    "_language.notation": "parse_action",
    "_match.match": "Match",
    "_match.saving": "dumps loads",
    "_records.actions": "Action",
    "_records.cards": "Card CardSet Piece",
    "_records.events": "Event",
    "_records.quotes": "Outcome Quote",
    "_records.state": "CardCounters Limits Result ScoreLine Stack TeamScore",
    "_build.discovery": "installed_plugins",
    "_saves.schema": "json_schema",
    "_saves.text": "read_action",
    "_saves.update_layout": "BriefUpdate Update",
}
_MODULES = (
    *("actions", "adapters", "analysis", "bots", "drawing", "events"),
    *("plugin", "simulation", "testing", "text"),
)

if _TYPE_CHECKING:
    from dwarven_smithy import actions as actions
    from dwarven_smithy import adapters as adapters
    from dwarven_smithy import analysis as analysis
    from dwarven_smithy import bots as bots
    from dwarven_smithy import drawing as drawing
    from dwarven_smithy import events as events
    from dwarven_smithy import plugin as plugin
    from dwarven_smithy import simulation as simulation
    from dwarven_smithy import testing as testing
    from dwarven_smithy import text as text
    from dwarven_smithy._api import (
        Player,
        Rules,
        State,
        View,
        apply,
        legal_actions,
        new_game,
        result,
        sample_state,
        step,
        view,
        why_not,
    )
    from dwarven_smithy._build.discovery import installed_plugins
    from dwarven_smithy._content.editions import editions
    from dwarven_smithy._engine.knowledge.views import PlayerView, RecordView, ZoneView
    from dwarven_smithy._language.narration import describe
    from dwarven_smithy._language.notation import parse_action
    from dwarven_smithy._match.match import Match
    from dwarven_smithy._match.saving import dumps, loads
    from dwarven_smithy._records.actions import Action
    from dwarven_smithy._records.cards import Card, CardSet, Piece
    from dwarven_smithy._records.events import Event
    from dwarven_smithy._records.quotes import Outcome, Quote
    from dwarven_smithy._records.state import (
        CardCounters,
        Limits,
        Result,
        ScoreLine,
        Stack,
        TeamScore,
    )
    from dwarven_smithy._saves.schema import json_schema
    from dwarven_smithy._saves.text import read_action
    from dwarven_smithy._saves.update_layout import BriefUpdate, Update
    from dwarven_smithy._tables.card_tables import load_cards, save_cards
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                found = globals()[name] = getattr(_import_module(f"{__name__}.{home}"), name)
                return found
        if name in _MODULES:
            return _import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = [
    "Action",
    "BriefUpdate",
    "Card",
    "CardCounters",
    "CardFault",
    "CardSet",
    "CardTableError",
    "Event",
    "IllegalActionError",
    "Limits",
    "Match",
    "MissingExtraError",
    "NotationError",
    "Outcome",
    "Piece",
    "Player",
    "PlayerView",
    "PluginError",
    "Quote",
    "RecordError",
    "RecordView",
    "Result",
    "Rules",
    "RulesError",
    "SaveError",
    "ScoreLine",
    "SmithyError",
    "Stack",
    "StaleRevisionError",
    "State",
    "TeamScore",
    "UndoError",
    "UnknownCardError",
    "Update",
    "View",
    "WrongSeatError",
    "ZoneView",
    "apply",
    "describe",
    "dumps",
    "editions",
    "installed_plugins",
    "json_schema",
    "legal_actions",
    "load_cards",
    "loads",
    "new_game",
    "parse_action",
    "read_action",
    "result",
    "sample_state",
    "save_cards",
    "step",
    "view",
    "why_not",
]
