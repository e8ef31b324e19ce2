"""What code outside the engine may ask of a set of rules. Names are qualified, in a fixed order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.book.rulebook import Makeup
from dwarven_smithy._engine.book.ruleset import Ruleset, rulebook_of
from dwarven_smithy._records.pending import MemoryRecord
from dwarven_smithy._records.zones import Kind, Spot, Zone


def makeup_of(rules: Ruleset) -> Makeup:
    """The options, cards and plugins as they were given, before any plugin edited them."""
    return rulebook_of(rules).makeup


def cards_in_play(rules: Ruleset) -> CardIndex:
    """The cards of the variant's decks, with their copies, kinds, decks and pieces."""
    return rulebook_of(rules)


def plugins_by_name(rules: Ruleset) -> Mapping[str, object]:
    return rulebook_of(rules).inventory.plugins


def kinds_by_name(rules: Ruleset) -> Mapping[str, Kind]:
    return rulebook_of(rules).inventory.kinds


def zones_by_name(rules: Ruleset) -> Mapping[str, Zone]:
    return rulebook_of(rules).inventory.zones


def plugin_zones(rules: Ruleset) -> Sequence[Zone]:
    return rulebook_of(rules).extra_zones


def spots_of(rules: Ruleset, seats: int) -> Sequence[Spot]:
    """Every zone of a game with its owner, in the order of `Tableau.zones`."""
    return rulebook_of(rules).spots(seats)


def action_classes(rules: Ruleset) -> Mapping[str, type[Any]]:
    return rulebook_of(rules).inventory.actions


def event_classes(rules: Ruleset) -> Mapping[str, type[Any]]:
    return rulebook_of(rules).inventory.events


def pending_classes(rules: Ruleset) -> Mapping[str, type[Any]]:
    return rulebook_of(rules).inventory.pending


def memory_classes(rules: Ruleset) -> Mapping[str, type[MemoryRecord]]:
    return rulebook_of(rules).inventory.memory


def names_in(rules: Ruleset) -> Mapping[object, str]:
    """The name of each kind, zone, ability and record class."""
    return rulebook_of(rules).inventory.names


def authors_in(rules: Ruleset) -> Mapping[object, str]:
    """The plugin that declared each kind, zone, ability and record class."""
    return rulebook_of(rules).inventory.authors


def turn_phases(rules: Ruleset) -> tuple[str, ...]:
    """The phases of a turn in order, repeats included. `Tableau.phase` is an index into them."""
    return tuple(phase.name for phase in rulebook_of(rules).phases)


def runnable_phases(rules: Ruleset) -> Sequence[str]:
    """The phases that `Game.run_phase` takes."""
    return tuple(rulebook_of(rules).inventory.phase_work)


def teams_of(rules: Ruleset, seats: int) -> Mapping[str, Any]:
    return rulebook_of(rules).inventory.teams.get(seats, {})


def team_names(rules: Ruleset) -> list[str]:
    """For any number of players."""
    return [name for teams in rulebook_of(rules).inventory.teams.values() for name in teams]


def card_effects(rules: Ruleset) -> Mapping[str, Sequence[BoundEffect]]:
    """The effects of each card that has any."""
    return rulebook_of(rules).inventory.card_effects


def card_abilities(rules: Ruleset) -> Mapping[str, Sequence[Any]]:
    """Each card's abilities, with their arguments."""
    return rulebook_of(rules).inventory.card_abilities


def is_bundled(rules: Ruleset) -> bool:
    """Whether no plugin but the bundled ones is active, so that the base rules hold for certain."""
    return rulebook_of(rules).inventory.is_bundled


def standing_effects(rules: Ruleset) -> Sequence[BoundEffect]:
    """The effects that plugins give every seat."""
    return rulebook_of(rules).inventory.standing_effects


def end_conditions(rules: Ruleset) -> Sequence[BoundEffect]:
    return rulebook_of(rules).inventory.end_conditions


def kings_item_scores(rules: Ruleset) -> Mapping[str, Sequence[BoundEffect]]:
    """The effects that count from each completed King's item."""
    return rulebook_of(rules).kings_item_scores


def starting_counters(rules: Ruleset) -> Mapping[str, Mapping[str, int]]:
    """The counters that each card becomes active with."""
    return rulebook_of(rules).inventory.starting_counters


def implements(rules: Ruleset, hook: str) -> bool:
    """Whether any plugin has a hook that runs in play, such as ``smithy_payments``."""
    return rulebook_of(rules).inventory.hooks.has(hook)


def misfit_of(rules: Ruleset, record: object, seats: int) -> str | None:
    """Which field of `record` is outside what it declares, if one is."""
    return rulebook_of(rules).misfit(record, seats)
