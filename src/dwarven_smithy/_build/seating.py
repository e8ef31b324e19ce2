"""How many may play, and which of them play together."""

from __future__ import annotations

from typing import Any

import attrs

from dwarven_smithy._engine.extend.effects import Team
from dwarven_smithy._records.options import MAX_PLAYERS, Options
from dwarven_smithy._base.words import brief
from dwarven_smithy._build.effect_checks import check_fields
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._build.vocabulary import checked_name
from dwarven_smithy._base.blame import blame, guarded, qualified


def player_counts(options: Options, hooks: HookManager) -> tuple[int, ...]:
    speakers = hooks.implementations("smithy_player_counts")
    said: dict[str, set[int]] = {plugin: set() for plugin, hook in speakers if not hook.is_wrapper}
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
        team = _checked(plugin, given, players)
        name = qualified(plugin, checked_name(plugin, team.name))
        for other, rival in found.items():
            if other == name or not set(rival.seats).isdisjoint(team.seats):
                fault = f"gives the team {team.name!r} the name or a seat of {other!r}"
                raise blame(plugin, fault, "name-clash")
        found[name] = team
    return found


def _checked(plugin: str, team: Team, players: int) -> Team:
    check_fields(plugin, team)
    seats = tuple(team.seats) if isinstance(team.seats, list | tuple | range) else (None,)
    if not all(type(seat) is int and 0 <= seat < players for seat in seats):
        fault = f"gives the team {team.name!r} the seats {brief(team.seats)}"
        raise blame(plugin, f"{fault}, but {players} players sit at 0 to {players - 1}")
    if bool(seats) == (team.score is not None):
        raise blame(plugin, f"must give the team {team.name!r} either seats or a `score`")
    return attrs.evolve(team, seats=tuple(sorted({seat or 0 for seat in seats})))
