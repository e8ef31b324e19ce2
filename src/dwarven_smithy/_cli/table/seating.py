"""Who sits where. A bot's name says which bot it is, so a plain saved match can be resumed."""

from __future__ import annotations

import contextlib
import re
import secrets
import traceback
from collections.abc import Iterator, Sequence

import dwarven_smithy as ds
from dwarven_smithy._base.words import brief, counted, printable
from dwarven_smithy._cli.bots import bot_factory, dwarves, is_imported
from dwarven_smithy._engine.book.rulebook import usual_players
from dwarven_smithy._engine.turn.deal import checked_names
from dwarven_smithy.bots import Bot
from dwarven_smithy.bots._factories import BotFactory

_MARK = re.compile(r" \((?:(easy|random|search|[\w.]+:\S.*) )?bot\)\Z")


def bot_kind(name: str) -> str | None:
    mark = _MARK.search(name)
    return (mark[1] or "greedy") if mark else None


def bot_flags(state: ds.State) -> list[str]:
    """What a later command needs to seat these bots again."""
    kinds = [kind for player in state.players if (kind := bot_kind(player.name))]
    return ["--bots", ",".join(kinds)] if any(map(is_imported, kinds)) else []


def seated_bots(state: ds.State, seed: int | None, asked: Sequence[str]) -> dict[int, Bot]:
    """A save may come from anyone, so only a bot that was `asked` for now is ever imported."""
    bots = {}
    for seat, player in enumerate(state.players):
        if (kind := bot_kind(player.name)) is None:
            continue
        if is_imported(kind) and kind not in asked:
            flags = " ".join(bot_flags(state))
            message = f"this game is against the bot {brief(kind)}; if you trust it, give {flags}"
            raise ds.RulesError(message, option="bots")
        factory, own_seed = bot_factory(kind), None if seed is None else seed + seat
        bots[seat] = _OwnBot(kind, factory, own_seed) if is_imported(kind) else factory(own_seed)
    return bots


class _OwnBot:
    """The user's own bot, whose faults are told in a line. The game stays saved."""

    def __init__(self, kind: str, factory: BotFactory, seed: int | None) -> None:
        self._kind = kind
        with self._blamed():
            self._bot: Bot = factory(seed=secrets.randbits(32) if seed is None else seed)

    def choose(self, view: ds.View, actions: Sequence[ds.Action], /) -> ds.Action:
        with self._blamed():
            action = self._bot.choose(view, actions)
            if action not in actions:
                raise ValueError(f"{brief(action)} is not one of its legal actions")
        return action

    @contextlib.contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = "" if place.filename == __file__ else f" ({place.filename}:{place.lineno})"
            message = f"the bot {brief(self._kind)} failed: {type(error).__name__}: {error}{where}"
            raise ds.SmithyError(message, "bot-failed") from error


def seat_names(
    rules: ds.Rules, people: Sequence[str], kinds: Sequence[str] | None, seats: int | None
) -> list[str]:
    """People first, then the bots asked for, then more of the last kind to fill the seats."""
    kinds = list(kinds or ())
    for name in people:
        if bot_kind(name):
            raise ds.RulesError(f"{brief(name)} would be taken for a bot; choose another name")
        if people.count(name) > 1:
            raise ds.RulesError(f"two players are called {brief(name)}; tell them apart")
    for kind in kinds:
        bot_factory(kind)  # Refuses an unknown one before any file is written.
    asked = len(people) + len(kinds)
    seats = max(asked, usual_players(rules, asked)) if seats is None else seats
    checked_names(rules.player_counts, seats)
    if asked > seats:
        who = f"{counted(len(people), 'name')} and {counted(len(kinds), 'bot')}"
        raise ds.RulesError(f"{who} need more seats than --players {seats}")
    kinds += (kinds[-1:] or ["greedy"]) * (seats - asked)
    marks = [" (bot)" if kind == "greedy" else f" ({kind} bot)" for kind in kinds]
    robots = [name + mark for name, mark in zip(dwarves(len(kinds)), marks, strict=True)]
    return [*map(printable, people), *robots]
