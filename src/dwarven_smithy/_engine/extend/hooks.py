"""The hooks. The declaring ones are called once, when `Rules` is built."""

# mypy: disable-error-code="empty-body"
from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import pluggy

from dwarven_smithy._base.hook_checks import PROJECT
from dwarven_smithy._engine.extend import effects
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision, Memory, Step
from dwarven_smithy._engine.extend.position import Position
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.zones import Kind, Zone

hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


@hookspec
def smithy_cards() -> Iterable[Card]:
    """Add cards. Their ids become ``plugin-name:id``."""


@hookspec
def smithy_edit_cards(cards: Mapping[str, Card]) -> Iterable[Card]:
    """Change cards before the deal, by giving them anew. One with ``copies=0`` leaves the game."""


@hookspec
def smithy_edit_options(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """Set options of `Rules`, by giving those that change."""


@hookspec
def smithy_effects() -> Iterable[effects.Effect]:
    """Give every seat effects of any sort, for the whole game."""


@hookspec
def smithy_kinds() -> Iterable[Kind]:
    """Add kinds of card."""


@hookspec
def smithy_abilities() -> Iterable[type[effects.Ability]]:
    """Add abilities, for the plugin's own cards and for anybody's card table."""


@hookspec
def smithy_phrases() -> Iterable[type]:
    """Add to the language of sentences: subclasses of `When`, `Condition` and `Deed`."""


@hookspec
def smithy_zones() -> Iterable[Zone]:
    """Add places for cards."""


@hookspec
def smithy_actions() -> Iterable[effects.Offer[Any]]:
    """Add actions to every seat's action phase."""


@hookspec
def smithy_prohibitions() -> Iterable[effects.Prohibition[Any]]:
    """Forbid actions."""


@hookspec
def smithy_replacements() -> Iterable[effects.Replacement[Any]]:
    """Replace base actions."""


@hookspec
def smithy_phases() -> Iterable[effects.Phase]:
    """Add phases to the turn."""


@hookspec
def smithy_turn(phases: tuple[str, ...]) -> Iterable[str]:
    """Say which phases a turn has, in order. `phases` is what it would have."""


@hookspec
def smithy_decisions() -> Iterable[type[Decision | Step]]:
    """Declare the decisions and steps that the plugin puts on the stack."""


@hookspec
def smithy_events() -> Iterable[type[Event]]:
    """Declare the events that the plugin emits."""


@hookspec
def smithy_memory() -> Iterable[type[Memory]]:
    """Declare the plugin's own state."""


@hookspec
def smithy_modifiers() -> Iterable[effects.Modifier | effects.Discount | effects.StandIn]:
    """Change limits, prices and recipes for every seat."""


@hookspec
def smithy_triggers() -> Iterable[effects.Trigger[Any]]:
    """React to every seat's events."""


@hookspec
def smithy_end_conditions() -> Iterable[effects.EndCondition]:
    """Add ways to trigger the last round."""


@hookspec
def smithy_scoring() -> Iterable[effects.Score]:
    """Add lines to every seat's final score."""


@hookspec
def smithy_hooks() -> Iterable[Callable[..., Any]]:
    """Declare the plugin's own hooks, each marked `hookspec`, for other plugins to implement."""


@hookspec
def smithy_player_counts() -> Iterable[int]:
    """Say how many may play, in place of ``min_players`` and ``max_players``.

    Where several plugins say, a count must suit them all.
    """


@hookspec
def smithy_teams(players: int) -> Iterable[effects.Team]:
    """Make teams for a game of so many `players`. A seat that is in none plays alone."""


@hookspec
def smithy_setup(game: Game) -> None:
    """Change the table after the deal, before the first turn."""


@hookspec
def smithy_next_seat(position: Position, seat: int) -> int:
    """Say whose turn is next. `seat` is whose it would be.

    The last round keeps its number of turns, whoever takes them.
    """


@hookspec
def smithy_payments(
    position: Position, seat: int, card: Card, payments: tuple[tuple[str, ...], ...]
) -> Iterable[Iterable[str]]:
    """Say what `seat` may pay to craft `card`. `payments` is what it could pay otherwise.

    Each payment is one or more refined resources of the seat's workshop.
    """


@hookspec
def smithy_winners(
    position: Position, scores: tuple[int, ...], winners: tuple[int, ...]
) -> Iterable[int]:
    """Say which seats win. `winners` is who would."""


@hookspec
def smithy_migrate(
    version: int,
    part: Literal["options", "card", "zone", "phase", "counter", "record"],
    saved: dict[str, Any],
) -> dict[str, Any]:
    """Bring one part of a save from the plugin's `version` to ``version + 1``.

    It is called for each version in between, with the JSON of the plugin's options and of each of
    its cards, zones, phases, counters and records. Returning ``{}`` drops a card, zone or record.
    """
