"""Plays one game between bots, and says what it adds to each figure."""

from __future__ import annotations

import contextlib
import math
import traceback
from collections.abc import Sequence
from typing import NamedTuple

import dwarven_smithy as ds
from dwarven_smithy._engine import Acting, Setup, deal, rulebook_of, tableau_of
from dwarven_smithy._records.events import Crafted
from dwarven_smithy._records.options import MAX_PLAYERS
from dwarven_smithy._records.words import brief
from dwarven_smithy.simulation._luck import Luck
from dwarven_smithy.simulation._plan import Plan
from dwarven_smithy.simulation._results import Crash
from dwarven_smithy.simulation._statistics import Observation

# Any number of winners can split this evenly.
WHOLE_WIN = math.lcm(*range(1, MAX_PLAYERS + 1))

# A figure's name, and the seat, bot or card that it is about.
Key = tuple[str, int | str | None]


class Outcome(NamedTuple):
    observations: dict[Key, Observation]
    scores: tuple[int, ...]
    turns: int
    reason: str


class Failure(NamedTuple):
    """A crash as it was caught. Only the few that are reported are worth a record."""

    game: int
    setup: Setup
    actions: Sequence[ds.Action]
    seat: int | None
    bot: str | None
    action: object
    error: BaseException

    def report(self) -> Crash:
        return Crash(
            game=self.game,
            seed=self.setup.seed,
            seat=self.seat,
            bot=self.bot,
            action=None if self.action is _UNCHOSEN else _notation(self.action),
            error="".join(traceback.format_exception_only(self.error)).strip(),
            traceback="".join(traceback.format_exception(self.error)),
            record=self._record(),
        )

    def _record(self) -> str | None:
        rules, names, seed, _, guild, resource = self.setup
        record = None
        # A faulty plugin may fail sooner this time; then the record goes as far as it can.
        with contextlib.suppress(Exception):
            match = ds.Match(
                names, seed=seed, rules=rules, guild_deck=guild, resource_deck=resource
            )
            try:
                for action in self.actions:
                    match = match.act(match.state.to_act or 0, action)
            finally:
                record = match.record()
        return record


_UNCHOSEN = object()


def _notation(action: object) -> str:
    with contextlib.suppress(Exception):
        if isinstance(action, ds.Action):
            return str(action)
    return brief(action)


def play(plan: Plan, game: int, setup: Setup) -> Outcome | Failure:
    seating = plan.seating(game)
    actions: list[ds.Action] = []
    crafted: set[str | None] = set()
    action_limit, limit_reached = setup.rules.action_limit, False
    seat, action = None, _UNCHOSEN
    try:
        state, bots = deal(setup), []
        luck = Luck(state)
        for seat, entrant in enumerate(seating):
            bots.append(entrant.factory(seed=plan.seed_for(game, f"bot {seat}")))
        while (seat := state.to_act) is not None:
            if (
                tableau_of(state).taken >= action_limit
                and type(tableau_of(state).pending[-1]) is Acting
            ):
                limit_reached = True
            view = ds.view(state, seat)
            action = chosen = bots[seat].choose(view, view.actions)
            after, events = ds.step(state, chosen)
            luck.follow(state, events)
            crafted.update([event.card for event in events if type(event) is Crafted])
            actions.append(chosen)
            state, action = after, _UNCHOSEN
    except (Exception, SystemExit) as error:
        bot = None if seat is None else seating[seat].name
        return Failure(game, setup, actions, seat, bot, action, error)

    result, turns = ds.result(state), tableau_of(state).turn.number
    wins = [0] * plan.players
    for winner in result.winners:
        wins[winner] = WHOLE_WIN // len(result.winners)
    seen: dict[Key, Observation] = {
        ("top_score", None): (max(result.scores), 1),
        ("turns", None): (turns, plan.players),
        ("decisions", None): (len(actions), 1),
        ("action_limit_reached", None): (int(limit_reached), 1),
    }
    for seat, (name, _) in enumerate(seating):
        seats = [other for other, entrant in enumerate(seating) if entrant.name == name]
        seen["wins_by_seat", seat] = wins[seat], WHOLE_WIN
        seen["score_by_seat", seat] = result.scores[seat], 1
        seen["wins_by_bot", name] = sum(wins[s] for s in seats), WHOLE_WIN * len(seats)
        seen["score_by_bot", name] = sum(result.scores[s] for s in seats), len(seats)
    for card in rulebook_of(setup.rules).copies:
        seen["drawn", card] = int(card in luck.drawn), 1
        if card in luck.drawn:
            seen["crafted", card] = int(card in crafted), 1
    for card, observation in luck.win_shifts(wins, WHOLE_WIN).items():
        seen["win_shift", card] = observation
    return Outcome(seen, result.scores, turns, result.reason)
