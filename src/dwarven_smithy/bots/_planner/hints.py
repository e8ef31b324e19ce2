"""Asks plugins what their things are worth in a position."""

from __future__ import annotations

from math import fsum

from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.extend.effects import worth_of
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.game_end import score_lines
from dwarven_smithy._records.zones import KINGS_ITEMS


def varies(hint: BoundEffect) -> bool:
    """Whether a `Worth` needs a position. The others are a part of their cards' appraisal."""
    return hint.card is None or hint.effect.when is not None or callable(hint.effect.coins)


def hinted(board: Board, seat: int, turns: float) -> float:
    """What the seat's hints that vary come to, with so many turns ahead."""
    hints = board.seat_rules[seat].worths
    return fsum([worth_of(board, h, seat, turns) for h in hints if varies(h)]) if hints else 0


def gain_by(board: Board, seat: int, card: str, turns: float) -> float:
    """What one more completed copy would add to the hints, and a King's item in its end bonus."""
    zone = board.book.kind_of[card].completes_to
    if zone is None or not (zone.active or zone is KINGS_ITEMS):
        return 0
    work = WorkingCopy(board)
    work.put(zone, seat, card)
    gain = hinted(work, seat, turns) - hinted(board, seat, turns)
    if zone is KINGS_ITEMS:
        gain += _score(work, seat) - _score(board, seat) - board.book.card_of[card].value
    return gain


def loss_by(board: Board, seat: int, card: str, turns: float) -> float:
    """What the hints would lose with an active card; one that is not active yet counts as new."""
    for zone in board.book.active_zones:
        if card in board.cards(zone, seat):
            work = WorkingCopy(board)
            work.take(zone, seat, card, None)
            return hinted(board, seat, turns) - hinted(work, seat, turns)
    return gain_by(board, seat, card, turns)


def _score(board: Board, seat: int) -> int:
    return sum(line.coins for line in score_lines(board, seat))
