"""Applies what plugins declare about the shape of a game: options, cards, teams and phases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, qualified
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._base.words import brief, listed, suggest
from dwarven_smithy._build.effect_checks import check_fields
from dwarven_smithy._build.vocabulary import checked_name
from dwarven_smithy._engine.book.registry import Registry, TurnPhase, resolved
from dwarven_smithy._engine.extend.compiler import phase_start
from dwarven_smithy._engine.extend.effects import Phase, Team
from dwarven_smithy._engine.turn.base_rules import BASE_PHASES
from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.options import MAX_PLAYERS, OPTION_NAMES, Options
from dwarven_smithy.errors import RulesError

MAX_PHASES = 100

# The other base phases only mark the start and the end of a turn.
_BASE_WORK = {name: begin for name, begin in BASE_PHASES.items() if begin}


def edited_options(options: Options, hooks: HookManager) -> Options:
    def edited(plugin: str, changes: object, before: Mapping[str, Any]) -> Mapping[str, Any]:
        if not isinstance(changes, Mapping):
            fault = f"must return a dict from smithy_edit_options, not {brief(changes)}"
            raise blame(plugin, fault)
        for name in changes:
            if name not in OPTION_NAMES:
                near = suggest(name, OPTION_NAMES)
                raise blame(plugin, f"sets {brief(name)}, which is no option{near}")
        try:
            return FrozenMap(attrs.asdict(Options(**{**before, **changes})))
        except RulesError as error:
            raise blame(plugin, f"sets a bad option: {error}") from error

    given = {"options": FrozenMap(attrs.asdict(options))}
    return Options(**hooks.chain("smithy_edit_options", edited, given))


def edited_cards(plugin: str, given: Iterable[object], cards: CardSet) -> list[Card]:
    edited = dict(cards)
    for card in given:
        if not isinstance(card, Card):
            raise blame(plugin, f"gives {brief(card)} from smithy_edit_cards, which takes Card")
        if card.id not in cards:
            cure = suggest(card.id, cards) or "; smithy_cards adds new ones"
            raise blame(plugin, f"edits {brief(card.id)}, which is no card{cure}")
        old = cards[card.id]
        # The old text would no longer be true.
        is_stale = card.ability != old.ability and card.text == old.text
        edited[card.id] = attrs.evolve(card, text="") if is_stale else card
    return list(edited.values())


def player_counts(options: Options, hooks: HookManager) -> tuple[int, ...]:
    """Those that every plugin with an opinion allows, or else those of the options."""
    callers = hooks.implementations("smithy_player_counts")
    said = {plugin: set[int]() for plugin, hook in callers if not hook.is_wrapper}
    for plugin, count in hooks.declared("smithy_player_counts", int):
        if not 1 <= count <= MAX_PLAYERS:
            raise blame(plugin, f"allows {count} players; the range is 1 to {MAX_PLAYERS}")
        said.setdefault(plugin, set()).add(count)
    printed = range(options.min_players, options.max_players + 1)
    counts = set.intersection(*said.values()) if said else set(printed)
    if not counts:
        raise blame(next(iter(said)), f"allows no player count that suits all of {list(said)}")
    return tuple(sorted(counts))


def teams(hooks: HookManager, players: int) -> dict[str, Team]:
    """The teams of a game of so many players, by their qualified names."""
    found: dict[str, Team] = {}
    for plugin, given in hooks.declared("smithy_teams", Team, players=players):
        team = _checked_team(plugin, given, players)
        name = qualified(plugin, checked_name(plugin, team.name))
        for other, rival in found.items():
            if other == name or not set(rival.seats).isdisjoint(team.seats):
                fault = f"gives the team {team.name!r} the name or a seat of {other!r}"
                raise blame(plugin, fault, "name-clash")
        found[name] = team
    return found


def _checked_team(plugin: str, team: Team, players: int) -> Team:
    check_fields(plugin, team)
    seats = tuple(team.seats) if isinstance(team.seats, list | tuple | range) else (None,)
    if not all(type(seat) is int and 0 <= seat < players for seat in seats):
        fault = f"gives the team {team.name!r} the seats {brief(team.seats)}"
        raise blame(plugin, f"{fault}, but {players} players sit at 0 to {players - 1}")
    if bool(seats) == (team.score is not None):
        raise blame(plugin, f"must give the team {team.name!r} either seats or a `score`")
    return attrs.evolve(team, seats=tuple(sorted({seat or 0 for seat in seats})))


def add_phases(registry: Registry, hooks: HookManager) -> None:
    replaced: dict[str, tuple[str, Phase]] = {}
    added: dict[str, tuple[str, Phase]] = {}
    for plugin, phase in hooks.declared("smithy_phases", Phase):
        name = qualified(plugin, checked_name(plugin, phase.name))
        check_fields(plugin, phase)
        if phase.after is None and phase.name in _BASE_WORK:
            if phase.name in replaced:
                rival = replaced[phase.name][0]
                fault = f"replaces the {phase.name} phase, which plugin {rival!r} replaces too"
                raise blame(plugin, fault, "replaced-twice")
            replaced[phase.name] = plugin, phase
        elif name in added:
            raise blame(plugin, f"has two phases called {phase.name!r}", "name-clash")
        else:
            added[name] = plugin, phase

    registry.phase_work = _BASE_WORK | {name: phase_start(*found) for name, found in added.items()}
    work = registry.phase_work | {name: phase_start(*found) for name, found in replaced.items()}
    order = hooks.chain("smithy_turn", partial(_edited_turn, work), {"phases": _in_order(added)})
    registry.phases = [TurnPhase(name, work.get(name)) for name in ("start", *order, "end")]


def _in_order(added: Mapping[str, tuple[str, Phase]]) -> tuple[str, ...]:
    """The phases between the start and the end, each added one after the phase that it names."""
    known, follows = [*list(BASE_PHASES)[:-1], *added], {}
    for name, (plugin, phase) in added.items():
        if phase.after is None and phase.name in BASE_PHASES:
            fault = f"cannot replace {phase.name!r}, which only marks the {phase.name} of a turn"
            raise blame(plugin, f"{fault}; give its phase a name of its own, and `after`")
        if (after := resolved(phase.after, plugin, known)) is None:
            near = suggest(phase.after, [other for other in known if other != name])
            fault = f"must say which plugin's phase or which base phase {phase.name!r} comes after"
            raise blame(plugin, fault + near)
        follows[name] = after

    def with_followers(name: str) -> Iterator[str]:
        yield name
        for later in sorted(added, key=lambda other: (-added[other][1].priority, other)):
            if follows[later] == name:
                yield from with_followers(later)

    order = [name for base in BASE_PHASES for name in with_followers(base)]
    if circle := [name for name in added if name not in order]:
        fault = f"has phases that come after each other in a circle: {listed(circle)}"
        raise blame(added[circle[0]][0], fault)
    return tuple(order[1:-1])


def _edited_turn(
    known: Mapping[str, object], plugin: str, given: Any, _: object
) -> tuple[str, ...]:
    names: list[str] = []
    if given is None or isinstance(given, str):
        raise blame(plugin, f"must return or yield a list from smithy_turn, not {brief(given)}")
    for word in given:
        if (name := resolved(word, plugin, known)) is None:
            raise blame(
                plugin, f"puts {brief(word)} in the turn, which is no phase{suggest(word, known)}"
            )
        if len(names) == MAX_PHASES:
            raise blame(plugin, f"gives a turn more than {MAX_PHASES} phases")
        names.append(name)
    return tuple(names)
