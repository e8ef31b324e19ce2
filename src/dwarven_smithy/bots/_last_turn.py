"""Searches every line of a seat's last turn. Only the score counts then, so nothing is guessed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from dwarven_smithy._api import State, apply, journaled, legal_actions
from dwarven_smithy._engine.table.board import Board, Journal, board_of
from dwarven_smithy._engine.turn.base_rules import Drawing
from dwarven_smithy._records import zones
from dwarven_smithy._records.actions import ACT_ACTIONS, Action
from dwarven_smithy.bots._judge import Judge, banked, lead
from dwarven_smithy.bots._planner.moves import PlannedAction, places_of
from dwarven_smithy.bots._planner.outlook import Outlook, turns_to_come
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.bots._playing_out import offhand
from dwarven_smithy.bots._touches import touches_of

# With more loose cards than this, a search would cover too few of the lines.
SMALL = 6
# This many actions of plugins add as many lines as one more card does.
_OFFERS_A_CARD = 2
_MOST_ANSWERS_OF_OTHERS = 40
# Lines that throw coins away are many and seldom pay, so they get only this share of the moves.
_SHARE_FOR_POORER_LINES = 0.3
# Of two lines with the same lead, the one with the higher score is better.
_WEIGHT_OF_OWN_SCORE = 0.001


class _Node(NamedTuple):
    """Nodes are taken in the order of their first four fields."""

    # Whether the same cards were reached with more coins. Only a condition on coins makes it pay.
    is_poorer: bool
    shortfall: float
    length: int
    number: int
    state: State
    line: tuple[Action, ...]


def is_worth_a_search(outlook: Outlook, actions: Sequence[Action], most_cards: int = SMALL) -> bool:
    """Whether it is the last turn, with few cards, and an ability or a plugin has a say in it."""
    if outlook.turns:
        return False
    player, touches = outlook.player, touches_of(outlook)
    offers = [action for action in actions if type(action) not in ACT_ACTIONS]
    cards = len(player.hand) + len(player.workshop) + len(player.market)
    return cards + len(offers) // _OFFERS_A_CARD <= most_cards and (any(touches) or bool(offers))


def best_line(
    state: State, seat: int, style: Style, usual: Callable[[State], Action] | None = None
) -> list[PlannedAction]:
    """The best line found, up to where a secret, a draw or another seat has a part in it.

    It is empty if the `usual` way to choose does as well, as that gives a more natural order.
    """
    search, steps = _Search(state, seat, style), []
    score, line = search.run()
    if usual is not None and search.score_by(usual, state) >= score:
        return []
    for action in line:
        steps.append(PlannedAction(action, places_of(board_of(state), seat)))
        state = journaled(state, action, journal := Journal(seat))
        if journal.used_secrets or not _is_to_choose(state, seat):
            break
    return steps


def _is_to_choose(state: State, seat: int) -> bool:
    """Which deck to draw from makes no difference in a last turn."""
    return state.to_act == seat and type(board_of(state).pending[-1]) is not Drawing


class _Search:
    """It goes on from the most promising position, so it does well even where it cannot finish."""

    def __init__(self, state: State, seat: int, style: Style) -> None:
        self._seat, self._style, self._turn = seat, style, board_of(state).turn.number
        self._judge = Judge(style.plain(), self._turn)
        self._queue = [_Node(False, 0, 0, 0, state, ())]
        self._numbers = count(1)
        # By the cards of a position, the purses with which it was reached, and in how few moves.
        self._seen: dict[object, dict[tuple[int, ...], int]] = {}

    def run(self) -> tuple[float, tuple[Action, ...]]:
        """The best score, and the shortest line that reaches it."""
        best = -inf, 0
        best_line: tuple[Action, ...] = ()
        moves, seat = 0, self._seat
        while self._queue and moves < self._style.last_turn_moves:
            node = heappop(self._queue)
            if node.is_poorer and moves > self._style.last_turn_moves * _SHARE_FOR_POORER_LINES:
                break
            # What ending the turn here adds to the lead. `end` is listed last, so is tried first.
            at_the_end = 0.0
            for action in reversed(legal_actions(node.state)):
                if action in self._style.barred:
                    continue
                moves += 1
                after, line = self._at_own_choice(apply(node.state, action)), (*node.line, action)
                if self._goes_on(after):
                    self._push(after, line, at_the_end)
                    continue
                score = self._final_score(after)
                at_the_end = score - _lead_in_coins(board_of(node.state), seat)
                if (score, -len(line)) > best:
                    best, best_line = (score, -len(line)), line
        return best[0], best_line

    def score_by(self, choose: Callable[[State], Action], state: State) -> float:
        while self._goes_on(state):
            state = self._at_own_choice(apply(state, choose(state)))
        return self._final_score(state)

    def _goes_on(self, state: State) -> bool:
        return state.to_act is not None and board_of(state).turn.number == self._turn

    def _at_own_choice(self, state: State) -> State:
        for _ in range(_MOST_ANSWERS_OF_OTHERS):
            if not self._goes_on(state) or _is_to_choose(state, self._seat):
                break
            state = apply(state, offhand(state))
        return state

    def _push(self, state: State, line: tuple[Action, ...], at_the_end: float) -> None:
        board, seat = board_of(state), self._seat
        purses = self._seen.setdefault(_cards_of(board), {})
        if purses.get(board.coins, inf) <= len(line) or state.to_act != seat:
            return
        is_poorer = any(coins[seat] > board.coins[seat] for coins in purses)
        purses[board.coins] = len(line)
        cards, book = places_of(board, seat), board.book
        held = [book.id_of[piece] for place in cards for piece in place]
        unsold = sum([book.card_of[card].value for card in held if card in book.prices])
        promise = _lead_in_coins(board, seat) + at_the_end + unsold
        node = _Node(is_poorer, -promise, len(line), next(self._numbers), state, line)
        heappush(self._queue, node)

    def _final_score(self, state: State) -> float:
        board, seat = board_of(state), self._seat
        own = banked(board, seat)
        score = lead(board, seat) + _WEIGHT_OF_OWN_SCORE * own
        if state.to_act is not None and (board.turn.seat == seat or turns_to_come(state, seat)):
            # The line has won another turn.
            score += self._judge.worth(state, seat, closely=True) - own
        return score


def _lead_in_coins(board: Board, seat: int) -> float:
    return lead(board, seat, board.coins.__getitem__)


def _cards_of(board: Board) -> object:
    """All of a position but its coins, and the order in which cards were sold or discarded."""
    contents = list(board.zones)
    for zone in (zones.WAREHOUSE, zones.DISCARDS):
        slot = board.book.slots[zone][None]
        contents[slot] = tuple(sorted(contents[slot]))
    turn = board.turn._replace(plugin_decisions=0)
    return *contents, board.crafts, board.memory, board.counters, board.pending, turn
