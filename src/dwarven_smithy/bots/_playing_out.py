"""Plays out the rest of a turn in a sample, so that it can be judged after its triggers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from dwarven_smithy._api import State, apply, frozen, journaled, legal_actions
from dwarven_smithy._base.chance import below
from dwarven_smithy._engine.book.shared_actions import END
from dwarven_smithy._engine.table.board import Board, Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import BASE_PENDING, Drawing
from dwarven_smithy._engine.turn.craft_stacks import Dismissing, Keeping
from dwarven_smithy._engine.turn.play import advance
from dwarven_smithy._records.actions import Action, Decline, Done, End
from dwarven_smithy._records.events import TurnBegan
from dwarven_smithy.bots._judge import lead
from dwarven_smithy.bots._planner.moves import PlannedAction, places_of
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.planning import plan_turn
from dwarven_smithy.bots._planner.policy import pick_helper
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.errors import IllegalActionError

# After so many actions in a phase, a surprise no longer leads to a new plan.
_MOST_ACTIONS = 40
# These limits keep a plugin that never stops asking from holding a sample up.
_MOST_DECISIONS = 60
_MOST_ANSWERS_TRIED = 6
_MOST_FOLLOW_UPS = 12


def is_passive(action: Action) -> bool:
    return type(action) in (Decline, Done, End)


def passive_of(actions: Sequence[Action]) -> Action | None:
    return next(filter(is_passive, reversed(actions)), None)


def passive_or_any(actions: Sequence[Action], random: Random) -> Action:
    return passive_of(actions) or actions[below(len(actions), random)]


def first_of_each_class(actions: Sequence[Action]) -> list[Action]:
    """One action to stand for each class, such as the lowest bid. Passive ones are left out."""
    firsts = {type(action): action for action in reversed(actions) if not is_passive(action)}
    return list(firsts.values())[::-1]


def decision_of(state: State) -> type:
    return type(board_of(state).pending[-1])


def is_question(state: State) -> bool:
    """Whether an ability or a plugin is asking."""
    return state.to_act is not None and decision_of(state) not in BASE_PENDING


def follow(steps: Sequence[PlannedAction], state: State, journal: Journal | None = None) -> State:
    """Carry out a plan until the game surprises it. Steps that are not allowed are left out."""
    start, seat = state, state.to_act or 0
    on_course = board_of(state).taken < _MOST_ACTIONS
    for action, expects in steps:
        if state.to_act != seat or decision_of(state) is not Acting:
            break
        if on_course and state is not start and places_of(board_of(state), seat) != expects:
            break
        try:
            state = journaled(state, action, journal)
        except IllegalActionError:
            on_course = False
    return state


def play_plan(steps: Sequence[PlannedAction], state: State, journal: Journal | None) -> State:
    """As `follow`, but a card's action that pays is taken in place of ``end``."""
    seat = state.to_act or 0
    state = follow(steps[:-1], state, journal)
    is_acting = state.to_act == seat and decision_of(state) is Acting
    if is_acting and places_of(board_of(state), seat) == steps[-1].expects:
        return journaled(state, offhand(state, journal), journal)
    return state


def offhand(state: State, journal: Journal | None = None) -> Action:
    """The answer that at once pays best for whoever is asked; of equals, the passive one.

    In the action phase it is the action of one of the seat's cards, or else ``end``.
    """
    seat, decision = state.to_act or 0, decision_of(state)
    if decision is Drawing:
        return legal_actions(state)[-1]
    if decision is Acting:
        actions: Sequence[Action] = [END, *_card_actions(board_of(state), seat, journal)]
    else:
        actions = legal_actions(state)
        if passive := passive_of(actions):
            actions = [passive, *first_of_each_class(actions)]
    if len(actions) == 1:
        return actions[0]

    def score(action: Action) -> float:
        after = state if action is END else _answered(apply(state, action))
        return lead(board := board_of(after), seat, board.coins.__getitem__)

    return max(actions[:_MOST_ANSWERS_TRIED], key=score)


def _card_actions(board: Board, seat: int, journal: Journal | None) -> Iterator[Action]:
    if offers := [bound for bound in board.menu().offers if bound.card]:
        # On a copy, so that the journal notes what their conditions look at.
        work = WorkingCopy(board, journal)
        for bound in offers:
            if not work.is_spent(bound, seat) and work.applies(bound, seat):
                yield from work.collect(
                    bound.plugin, bound.effect.options, seat, this=(bound, seat)
                )


def _answered(state: State) -> State:
    for _ in range(_MOST_FOLLOW_UPS):
        if not is_question(state):
            break
        actions = legal_actions(state)
        state = apply(state, passive_of(actions) or actions[0])
    return state


def to_next_turn(
    state: State,
    seat: int,
    style: Style | None,
    journal: Journal | None = None,
    *,
    steps: Sequence[PlannedAction] = (),
    stop_at: type | None = None,
) -> State:
    """Finish the seat's turn, skip the others', and stop at its next action phase, if it has one.

    After the `steps`, what is left of this action phase is planned in `style`, or else just ended.
    It stops early at a decision of the class `stop_at`.
    """
    turn = board_of(state).turn.number
    if steps:
        state = play_plan(steps, state, journal)
    for _ in range(_MOST_DECISIONS):
        if state.to_act is None or decision_of(state) is stop_at:
            break
        board, decision = board_of(state), decision_of(state)
        has_ended = board.turn.number > turn
        if has_ended and board.turn.seat != seat:
            if turns_to_come(state, seat) < 1:
                break
            state = _with_turn_of(board, seat, journal)
        elif decision is Acting and has_ended:
            break
        elif style and decision is Acting:
            state = play_plan(plan_turn(Outlook(state, seat, style)), state, journal)
        elif style and decision in (Keeping, Dismissing) and state.to_act == seat:
            answer = pick_helper(Outlook(state, seat, style), legal_actions(state))
            state = journaled(state, answer, journal)
        else:
            state = journaled(state, offhand(state, journal), journal)
    return state


def _with_turn_of(board: Board, seat: int, journal: Journal | None) -> State:
    work, turn = WorkingCopy(board, journal), board.turn
    skipped = (seat - turn.seat) % len(board.names)
    work.turn = turn._replace(
        number=turn.number + skipped,
        seat=seat,
        turns_left=turn.turns_left and max(0, turn.turns_left - skipped),
        used=(),
        used_in_round=(),
        regular_seat=None,
    )
    work.pending, work.phase, work.taken = (), 0, 0
    work.tell(TurnBegan, seat, turn=work.turn.number)
    advance(work)
    return frozen(work)
