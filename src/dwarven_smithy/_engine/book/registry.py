"""All that the base game and the plugins declare, before it is compiled."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._records.cards import CardSet
from dwarven_smithy._records.options import RULINGS
from dwarven_smithy._records.pending import MemoryRecord
from dwarven_smithy._records.zones import Kind, Zone


class BoundEffect(NamedTuple):
    """An effect, with the plugin and the card that it comes from."""

    effect: Any
    plugin: str
    # Its name in saves, such as `anvil/1`, by which its uses in a turn are counted.
    mark: str = ""
    card: str | None = None
    # How many seats clockwise its owner sits, and which of the owner's copies it is.
    offset: int = 0
    copy: int = 0
    # The id and number of the active copy that it works through. For a granted effect, that is the
    # card with the `Grant`. The number is -1 once the copy has left.
    host: tuple[str, int] | None = None
    # Which of the card's abilities it comes from.
    ability: int = 0
    # For a queued trigger: whether another sentence has dealt with the card that set it off.
    has_lost_track: bool = False

    @property
    def copys_mark(self) -> str:
        """Its name in saves, if its uses are counted for each copy apart."""
        return f"{self.mark} {self.host[0]}/{self.host[1]}" if self.host else self.mark


def resolved(word: object, plugin: str, names: Collection[str]) -> str | None:
    """The one of `names` that a plugin means by `word`.

    That is the word itself, or else the plugin's own, or else that of the only plugin that has it.
    """
    for name in (word, f"{plugin}:{word}"):
        if isinstance(name, str) and name in names:
            return name
    alike = [name for name in names if name.partition(":")[2] == word]
    return alike[0] if len(alike) == 1 else None


class TurnPhase(NamedTuple):
    """One phase of the turn. `begin` takes the working copy and the seat."""

    name: str
    begin: Callable[..., None] | None


@attrs.define(kw_only=True, eq=False, repr=False)
class Registry:
    """What is declared, by its qualified name, such as ``plugin:name``, and in a fixed order."""

    plugins: dict[str, object]
    hooks: HookManager
    # Whether all the plugins are bundled ones, which keep to the base game's flow and scoring.
    is_bundled: bool
    rulings: int = RULINGS
    # The cards as they were given, without the plugins' own.
    table: CardSet = attrs.Factory(CardSet)
    # The edition whose cards these are, if any, and the options that it sets.
    edition: int | None = None
    edition_options: Mapping[str, Any] = attrs.Factory(dict)
    kinds: dict[str, Kind] = attrs.Factory(dict)
    zones: dict[str, Zone] = attrs.Factory(dict)
    actions: dict[str, type[Any]] = attrs.Factory(dict)
    events: dict[str, type[Any]] = attrs.Factory(dict)
    pending: dict[str, type[Any]] = attrs.Factory(dict)
    memory: dict[str, type[MemoryRecord]] = attrs.Factory(dict)
    # The way back from each kind, zone and record class to its name and plugin.
    names: dict[object, str] = attrs.Factory(dict)
    authors: dict[object, str] = attrs.Factory(dict)
    standing_effects: list[BoundEffect] = attrs.Factory(list)
    card_abilities: Mapping[str, Sequence[Any]] = attrs.Factory(dict)
    card_effects: dict[str, tuple[BoundEffect, ...]] = attrs.Factory(dict)
    replacements: dict[type, BoundEffect] = attrs.Factory(dict)
    end_conditions: list[BoundEffect] = attrs.Factory(list)
    phases: list[TurnPhase] = attrs.Factory(list)
    # By name: the base rule of each base phase, and each phase that a plugin adds.
    phase_work: dict[str, Callable[..., None]] = attrs.Factory(dict)
    # By number of players, and then by name.
    teams: dict[int, dict[str, Any]] = attrs.Factory(dict)
    # The counters that each card becomes active with.
    starting_counters: dict[str, dict[str, int]] = attrs.Factory(dict)
    player_counts: tuple[int, ...] = ()

    @property
    def team_names(self) -> list[str]:
        """For any number of players."""
        return [name for teams in self.teams.values() for name in teams]
