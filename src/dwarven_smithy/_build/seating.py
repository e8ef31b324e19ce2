"""How many may play, and which of them play together."""

from __future__ import annotations

from typing import Any

import attrs

from dwarven_smithy._engine.extend.effects import Team
from dwarven_smithy._records.options import MAX_PLAYERS, Options
from dwarven_smithy._base.words import brief
from dwarven_smithy._build.effect_checks import check_fields
from dwarven_smithy._build.hook_calls import Hooks
from dwarven_smithy._build.vocabulary import checked_name
from dwarven_smithy._base.blame import blame, guarded, qualified


def player_counts(options: Options, hooks: Hooks) -> tuple[int, ...]:
    said: dict[str, set[int]] = {p: set() for p, _ in hooks.functions("smithy_player_counts")}
    for plugin, count in hooks.declared("smithy_player_counts", int):
        if not 1 <= count <= MAX_PLAYERS:
            raise blame(plugin, f"allows {count} players; the range is 1 to {MAX_PLAYERS}")
        said[plugin].add(count)
    printed = range(options.min_players, options.max_players + 1)
    counts = set.intersection(*said.values()) if said else set(printed)
    if not counts:
        raise blame(next(iter(said)), f"allows no player count that suits all of {list(said)}")
    return tuple(sorted(counts))


def teams(hooks: Hooks, players: int) -> dict[str, Team]:
    """The teams of a game of so many players, by their qualified names."""
    found: dict[str, Team] = {}
    for plugin, hook in hooks.functions("smithy_teams"):
        for team in guarded(plugin, _listed, hook, players):
            team = _checked(plugin, team, players)
            name = qualified(plugin, checked_name(plugin, team.name))
            for other, rival in found.items():
                if other == name or not set(rival.seats).isdisjoint(team.seats):
                    fault = f"gives the team {team.name!r} the name or a seat of {other!r}"
                    raise blame(plugin, fault, "name-clash")
            found[name] = team
    return found


def _listed(hook: Any, players: int) -> list[object]:
    return list(hook(players))


def _checked(plugin: str, team: object, players: int) -> Team:
    if not isinstance(team, Team):
        raise blame(plugin, f"gives {brief(team)} from smithy_teams, which takes Team")
    check_fields(plugin, team)
    seats = tuple(team.seats) if isinstance(team.seats, list | tuple | range) else (None,)
    if not all(type(seat) is int and 0 <= seat < players for seat in seats):
        fault = f"gives the team {team.name!r} the seats {brief(team.seats)}"
        raise blame(plugin, f"{fault}, but {players} players sit at 0 to {players - 1}")
    if bool(seats) == (team.score is not None):
        raise blame(plugin, f"must give the team {team.name!r} either seats or a `score`")
    return attrs.evolve(team, seats=tuple(sorted({seat or 0 for seat in seats})))
