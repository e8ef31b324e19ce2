"""Puts the base game's and the plugins' phases in their order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from dwarven_smithy._engine.extend.compiler import phase_start
from dwarven_smithy._engine.extend.effects import Phase
from dwarven_smithy._engine.book.inventory import Inventory, TurnPhase, resolved
from dwarven_smithy._engine.turn.base_rules import BASE_PHASES
from dwarven_smithy._base.words import brief, listed, suggest
from dwarven_smithy._build.effect_checks import check_fields
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._build.vocabulary import checked_name
from dwarven_smithy._base.blame import blame, guarded, qualified
from functools import partial
from typing import Any

MAX_PHASES = 100

_REPLACEABLE = [name for name, begin in BASE_PHASES.items() if begin]


def add_phases(inventory: Inventory, hooks: HookManager) -> None:
    replaced: dict[str, tuple[str, Phase]] = {}
    added: dict[str, tuple[str, Phase]] = {}
    for plugin, phase in hooks.declared("smithy_phases", Phase):
        name = qualified(plugin, checked_name(plugin, phase.name))
        check_fields(plugin, phase)
        if phase.after is None and phase.name in _REPLACEABLE:
            if phase.name in replaced:
                rival = replaced[phase.name][0]
                fault = f"replaces the {phase.name} phase, which plugin {rival!r} replaces too"
                raise blame(plugin, fault, "replaced-twice")
            replaced[phase.name] = plugin, phase
        elif name in added:
            raise blame(plugin, f"has two phases called {phase.name!r}", "name-clash")
        else:
            added[name] = plugin, phase

    work = {name: begin for name, begin in BASE_PHASES.items() if begin}
    inventory.phase_work = work | {name: phase_start(*found) for name, found in added.items()}
    work = inventory.phase_work | {name: phase_start(*found) for name, found in replaced.items()}
    order = hooks.chain("smithy_turn", partial(_edited, work), {"phases": _in_order(added)})
    inventory.phases = [TurnPhase(name, work.get(name)) for name in ("start", *order, "end")]


def _in_order(added: Mapping[str, tuple[str, Phase]]) -> tuple[str, ...]:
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


def _edited(known: Mapping[str, object], plugin: str, given: Any, _: object) -> tuple[str, ...]:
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
