"""Each seat's final score and chance to win, foretold from a whole state by a small model.

It weighs the judge's `Prospects`, and takes a lead less seriously the longer the game has to run.
Its numbers are in odds.json, which `tests/benchmarks/fit_odds.py` fits to games between bots.
"""

from __future__ import annotations

import json
import pkgutil
from collections.abc import Sequence
from math import exp, fsum, sqrt
from operator import mul
from statistics import fmean
from typing import NamedTuple

from dwarven_smithy._api import State
from dwarven_smithy._engine.table.board import Board, board_of
from dwarven_smithy._records.state import Result
from dwarven_smithy.bots._judge import Judge, banked, lead
from dwarven_smithy.bots._planner.appraisal import appraisal_of
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.bots._styles import SOBER

# With more turns than these to come, each fact has its weight for the early game.
_LONG_GAME = 8
# With so many turns to come, an apprentice or a tool counts in full.
_HELPERS_TURNS = 6

_MODEL = json.loads(pkgutil.get_data(__package__ or "", "odds.json") or b"")
_WEIGHTS: Sequence[float] = [*_MODEL["late"].values(), *_MODEL["early"].values()]


class Odds(NamedTuple):
    # By seat. A shared win is split.
    chances: Sequence[float]
    # How far one seat's side should end ahead of the best other one, in coins.
    lead: float


def shares(result: Result) -> list[float]:
    winners = result.winners
    return [(seat in winners) / (len(winners) or 1) for seat in range(len(result.scores))]


def odds(state: State, seat: int, *, caution: float = 1.0) -> Odds:
    """It is fitted at the start of an action phase. `caution` draws the chances together."""
    board = board_of(state)
    if board.turn.result:
        return Odds(shares(board.turn.result), lead(board, seat))
    turns, facts = survey(state)
    scores = [
        banked(board, owner) + fsum(map(mul, _WEIGHTS, blended(turns, [*own.values()])))
        for owner, own in enumerate(facts)
    ]
    margin, (least, growth) = appraisal_of(board.rules, SOBER.rates).margin, _MODEL["spread"]
    spread = caution * margin * sqrt(least + growth * turns)
    return Odds(_chances(board, scores, spread), lead(board, seat, scores.__getitem__))


def blended(turns: float, facts: Sequence[float]) -> list[float]:
    """The facts as they count late in a game, and then as they count early."""
    early = min(turns / _LONG_GAME, 1)
    return [*(fact * (1 - early) for fact in facts), *(fact * early for fact in facts)]


def _chances(board: Board, scores: Sequence[float], spread: float) -> list[float]:
    # Partners who have left still count towards their team's score, but cannot win.
    in_game = [seat for seat in board.seats if seat not in board.turn.left]
    strengths = {}
    for side in sorted({tuple(sorted((seat, *board.partners(seat)))) for seat in in_game}):
        total, team = fsum(scores[seat] for seat in side), board.team_of(side[0])
        if team and team.shared_purse:
            total -= board.coins[side[0]] * (len(side) - 1)
        strengths[side] = total / sqrt(len(side)) / spread
    best = max(strengths.values())
    weights = {side: exp(strength - best) for side, strength in strengths.items()}
    chances, whole = [0.0] * len(board.names), fsum(weights.values())
    for side, weight in weights.items():
        winners = [seat for seat in side if seat in in_game]
        for seat in winners:
            chances[seat] = weight / whole / len(winners)
    return chances


def survey(state: State) -> tuple[float, list[dict[str, float]]]:
    """The turns that a seat has to come, on average, and the facts about each seat, in coins."""
    board = board_of(state)
    turn, judge = board.turn, Judge(SOBER, board.turn.number)
    outlooks = [Outlook(state, seat, SOBER) for seat in board.seats]
    facts = []
    for seat, outlook in enumerate(outlooks):
        player, book = outlook.player, board.book
        held = [book.id_of[piece] for piece in player.hand + player.workshop + player.market]
        counts = {
            "kings_items": len(player.kings_items) * outlook.chance_of(1),
            "helpers": len(board.active_cards(seat)) * min(outlook.turns / _HELPERS_TURNS, 1),
            "resources": sum(card in book.prices for card in held) * outlook.chance_of(2),
            "turn_to_play": int(turn.seat == seat),
            "turns_owed": turn.extra_turns.count(seat) + _has_played_less(board, seat),
            "regular_turns": outlook.turns - turn.extra_turns.count(seat),
        }
        # Counts are turned into coins by the card table's margin, so the weights fit any table.
        in_coins = {name: count * outlook.appraisal.margin for name, count in counts.items()}
        profits = [outlook.profit(card) for card in held if card in book.craftable]
        in_coins["recipes_held"] = fsum(profits) * outlook.chance_of(3)
        facts.append(judge.prospects(state, seat)._asdict() | in_coins)
    return fmean(outlook.turns for outlook in outlooks), facts


def _has_played_less(board: Board, seat: int) -> bool:
    """Whether its turn of this round is yet to come."""
    turn, seats = board.turn, len(board.names)
    last = turn.seat if turn.regular_seat is None else turn.regular_seat
    return (seat - turn.first_player) % seats > (last - turn.first_player) % seats
