"""Carries a game from one decision to the next: triggers, steps, phases and turns."""

from __future__ import annotations

from typing import Any

from dwarven_smithy._api.pending import Decision, Step
from dwarven_smithy._engine import choices, ending
from dwarven_smithy._engine.blame import BASE, blame
from dwarven_smithy._engine.game import Game
from dwarven_smithy._engine.perks import Owned
from dwarven_smithy._engine.turn import Acting, Beginning, Drawing, alone, begin_phase
from dwarven_smithy._records.events import PhaseBegan, TurnBegan, TurnEnded
from dwarven_smithy._records.fields import hidden_fields
from dwarven_smithy._records.state import Turn
from dwarven_smithy._records.words import brief

MAX_TRIGGERS_IN_A_ROW = 1_000
MAX_STEPS_IN_A_ROW = 10_000


def advance(game: Game) -> None:
    """Run all that is automatic, until a seat must decide or the game is over."""
    author = BASE
    for _ in range(MAX_STEPS_IN_A_ROW):
        if game._triggered:
            _run_triggers(game)
        if game._turn.result is not None:
            game._pending = ()
            return
        if game._scheduled:
            game._pending += game._scheduled[::-1]
            game._scheduled = ()
        if not game._pending:
            _next_phase(game)
            continue
        top = game._pending[-1]
        if type(top) is Acting:
            if game._book.perks[game._players[top.seat]._holdings.influences].restricted:
                choices.check_way_out(game)
            return
        if type(top) is Drawing:
            if not top.is_moot(game):
                perks = game._book.perks[game._players[top.seat]._holdings.influences]
                if not perks.restricted or choices.can_draw(game):
                    return
            game._pending = game._pending[:-1]
            continue
        plugin = game._book.parts.authors[type(top)]
        author = author if plugin == BASE else plugin
        if isinstance(top, Decision) and not game._run(plugin, top.is_moot, game):
            choices.options(game)  # Raises if there is no answer, in the action that led here.
            return
        game._pending = game._pending[:-1]
        if game._journal and hidden_fields(top, game._journal.seat, top.seat):
            game._touch()
        if isinstance(top, Step):
            game._run(plugin, top.run, game, may_change=True)
    raise blame(
        author,
        f"keeps the {game.phase} phase going: {MAX_STEPS_IN_A_ROW:,} steps ran with no decision",
        "endless-phase",
    )


def _run_triggers(game: Game) -> None:
    fired = 0
    while game._triggered and game._turn.result is None:
        waiting, game._triggered = game._triggered, ()
        for owned, event in waiting:
            trigger, seat = owned.effect, event.seat
            if game._turn.result or game._is_spent(owned, seat) or not game._holds(owned, seat):
                continue
            # Even a trigger that does not fire tells something about a secret that it looked at.
            if game._journal and event.for_seat(game._journal.seat) is not event:
                game._touch()
            if not _counts(game, owned, event):
                continue
            if (fired := fired + 1) > MAX_TRIGGERS_IN_A_ROW:
                fault = f"is in an endless chain of triggers on {type(event).__name__}"
                raise blame(owned.plugin, fault, "endless-triggers")
            game._spend(owned, seat)
            game._run(
                owned.plugin,
                trigger.react,
                game,
                game._owner_of(owned, seat),
                event,
                may_change=True,
            )


def _counts(game: Game, owned: Owned, event: Any) -> bool:
    trigger, plugin = owned.effect, owned.plugin
    if trigger.cards:
        card = event.card and game._run(plugin, game.card, event.card)
        if not (card and game._run(plugin, trigger.cards, card)):
            return False
    return not trigger.only or bool(game._run(plugin, trigger.only, game, event))


def _next_phase(game: Game) -> None:
    phases, seat = game._book.phases, game._turn.seat
    if game._phase == len(phases) - 1:
        _next_turn(game)
        return
    game._phase += 1
    game._taken = 0
    if game._phase == len(phases) - 1:
        if game._hears(TurnEnded, seat):
            game._emit(TurnEnded(seat=seat))
        return
    if game._hears(PhaseBegan, seat):
        game._emit(PhaseBegan(seat=seat, phase=phases[game._phase].name))
    if game._triggered:
        game._pending = alone(Beginning, seat)
    else:
        begin_phase(game, seat)


def _next_turn(game: Game) -> None:
    turn = game._turn
    idle_turns, seat = 0, turn.seat
    # Turn 0 is the set-up, which ends like a turn but counts as none.
    if turn.number:
        idle_turns = 0 if turn.drew else turn.idle_turns + 1
        if turn.turns_left is None:
            ending.check_end_triggers(game, idle_turns)
            if game._triggered:
                return  # Reactions to the last round belong to this turn; we come back after them.
            turn = game._turn
        if turn.turns_left == 0:
            ending.end_game(game, turn.ending or "")
            return
        seat = _next_seat(game)
    turns_left = None if turn.turns_left is None else turn.turns_left - 1
    game._turn = Turn(
        turn.number + 1, seat, turn.first_player, idle_turns, False, turn.ending, turns_left
    )
    game._phase = game._taken = 0
    if game._hears(TurnBegan, seat):
        game._emit(TurnBegan(seat=seat, turn=turn.number + 1))


def _next_seat(game: Game) -> int:
    seat = (game._turn.seat + 1) % len(game._players)
    for plugin, hook in game._book.parts.hooks["smithy_next_seat"]:
        seat = game._run(plugin, hook, game, seat)
        if type(seat) is not int or seat not in game.seats:
            raise blame(plugin, f"gives the next turn to {brief(seat)}, which is no seat")
    return seat
