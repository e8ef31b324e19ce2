"""Who sits where. A bot's name says which bot it is, so a plain saved match can be resumed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import dwarven_smithy as ds
from dwarven_smithy import bots
from dwarven_smithy._cli.dwarves import dwarves
from dwarven_smithy._engine import checked_names, rulebook_of
from dwarven_smithy._records.words import brief, counted, printable, suggest

_BOTS: dict[str, tuple[str, Callable[[int | None], bots.Bot]]] = {
    "greedy": (" (bot)", bots.GreedyBot),
    "random": (" (random bot)", bots.RandomBot),
    "search": (" (search bot)", bots.SearchBot),
}


def bot_kind(name: str) -> str | None:
    return next((kind for kind, (mark, _) in _BOTS.items() if name.endswith(mark)), None)


def seated_bots(state: ds.State, seed: int | None) -> dict[int, bots.Bot]:
    return {
        seat: _BOTS[kind][1](None if seed is None else seed + seat)
        for seat, player in enumerate(state.players)
        if (kind := bot_kind(player.name))
    }


def seat_names(
    rules: ds.Rules, people: Sequence[str] | None, kinds: Sequence[str] | None, seats: int | None
) -> list[str]:
    """People first, then the bots asked for, then more of the last kind to fill the seats."""
    people, kinds = people or ["Smith"], list(kinds or ())
    for name in people:
        if bot_kind(name):
            raise ds.RulesError(f"{brief(name)} would be taken for a bot; choose another name")
        if people.count(name) > 1:
            raise ds.RulesError(f"two players are called {brief(name)}; tell them apart")
    for kind in kinds:
        if kind not in _BOTS:
            raise ds.RulesError(f"there is no bot {brief(kind)}{suggest(kind, _BOTS)}")
    asked = len(people) + len(kinds)
    seats = max(asked, 2, min(rules.player_counts)) if seats is None else seats
    checked_names(rulebook_of(rules), seats)
    if asked > seats:
        who = f"{counted(len(people), 'name')} and {counted(len(kinds), 'bot')}"
        raise ds.RulesError(f"{who} need more seats than --players {seats}")
    kinds += (kinds[-1:] or ["greedy"]) * (seats - asked)
    robots = [name + _BOTS[kind][0] for name, kind in zip(dwarves(len(kinds)), kinds, strict=True)]
    return [*map(printable, people), *robots]
