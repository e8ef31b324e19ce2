"""The base game's entries in the table of rules: its phases, decisions, steps and actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import attrs

from dwarven_smithy._engine.book.shared_actions import DRAW_GUILD, DRAW_RESOURCE
from dwarven_smithy._engine.table import waiting_actions
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.refusals import refusal
from dwarven_smithy._engine.table.transfers import draw, refine
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn import craft_stacks, turn_order
from dwarven_smithy._engine.turn.action_phase import ACTING, Acting
from dwarven_smithy._engine.turn.craft_stacks import Completing, Dismissing, Keeping
from dwarven_smithy._engine.turn.menus import ActionRule, DecisionRule
from dwarven_smithy._records.actions import Action, Draw
from dwarven_smithy._records.fields import PhaseName, Seen
from dwarven_smithy._records.pending import DecisionRecord, Pending
from dwarven_smithy._records.zones import DRAWS, GUILD_DECK, HAND, RESOURCE_DECK


@attrs.frozen
class Drawing(DecisionRecord):
    """The draw phase. It stays on the stack until it is moot."""

    seen_by = Seen.EVERYONE
    prompt = "Draw a card"


@attrs.frozen
class Beginning(Pending):
    """The start of a phase, which had to wait for the triggers on it."""

    seen_by = Seen.EVERYONE


@attrs.frozen
class NestedPhase(Pending):
    """The work of a phase, which a plugin has begun outside its place in the turn."""

    seen_by = Seen.EVERYONE
    phase: PhaseName


@attrs.frozen
class OuterPhase(Pending):
    """The way back from a nested phase, to one in which so many actions were `taken`."""

    seen_by = Seen.EVERYONE
    taken: int


def _begin_nested(work: WorkingCopy, step: NestedPhase) -> None:
    work.push(OuterPhase(step.seat, work.taken))
    work.taken = 0
    work.book.registry.phase_work[step.phase](work, step.seat)


def _end_nested(work: WorkingCopy, step: OuterPhase) -> None:
    work.taken = step.taken


def _has_drawn_enough(board: Board, seat: int) -> bool:
    if limits := board.seat_rules[seat].limits:
        return board.taken >= limits.draws or len(board.cards(HAND, seat)) >= limits.hand
    is_full = board.size(HAND, seat) >= board.limit(HAND, seat)
    return is_full or board.taken >= board.limit(DRAWS, seat)


def _decks_are_empty(board: Board) -> bool:
    return not (board.cards(RESOURCE_DECK) or board.cards(GUILD_DECK))


def _draws(board: Board, seat: int) -> tuple[Action, ...]:
    if board.cards(GUILD_DECK):
        return (DRAW_GUILD, DRAW_RESOURCE) if board.cards(RESOURCE_DECK) else (DRAW_GUILD,)
    return (DRAW_RESOURCE,) if board.cards(RESOURCE_DECK) else ()


def _draw(work: WorkingCopy, seat: int, action: Draw) -> None:
    deck = GUILD_DECK if action.deck == "guild" else RESOURCE_DECK
    if not work.cards(deck):
        raise refusal(action, "deck-empty", f"the {action.deck} deck is empty", deck=action.deck)
    draw(work, seat, deck)


def _begin_phase(work: WorkingCopy, step: Beginning) -> None:
    if begin := work.book.phases[work.phase].begin:
        begin(work, step.seat)


def _asking(decision: type[Pending]) -> Callable[[WorkingCopy, int], None]:
    shared = cache(decision)
    return lambda work, seat: work.push(shared(seat))


_DRAW = ActionRule(Draw, _draws, _draw, _draw)

BASE_PHASES: dict[str, Callable[[WorkingCopy, int], None] | None] = {
    "start": None,
    "refine": refine,
    "complete": craft_stacks.begin_completing,
    "act": _asking(Acting),
    "draw": _asking(Drawing),
    "end": None,
}
BASE_DECISIONS: dict[type, DecisionRule] = {
    Acting: ACTING,
    Drawing: DecisionRule(
        (_DRAW,),
        is_moot=_has_drawn_enough,
        way_out=Draw,
        stays=True,
        lapses=True,
        has_run_dry=_decks_are_empty,
    ),
    Keeping: craft_stacks.KEEPING,
    Dismissing: craft_stacks.DISMISSING,
}
BASE_STEPS: dict[type, Callable[[WorkingCopy, Any], None]] = {
    Beginning: _begin_phase,
    Completing: craft_stacks.complete_next,
    NestedPhase: _begin_nested,
    OuterPhase: _end_nested,
    turn_order.PassingTurn: turn_order.pass_turn,
    waiting_actions.WaitingAction: waiting_actions.resume,
    waiting_actions.WaitingSecret: waiting_actions.resume,
    waiting_actions.SealedAnswer: waiting_actions.open_answers,
}
# The adapters' version 1 numbers them in this order.
BASE_PENDING = (Acting, Drawing, Beginning, Completing, Keeping, Dismissing)
# These are pending only where a plugin has changed the course of a turn.
PLUGIN_STEPS = tuple(step for step in BASE_STEPS if step not in BASE_PENDING)
# The rule that a `Replacement` of each class takes over, and that `Game.perform` offers.
BASE_RULES = {
    rule.action: rule for rule in (*ACTING.answers, _DRAW, craft_stacks.KEEP, craft_stacks.DISMISS)
}
