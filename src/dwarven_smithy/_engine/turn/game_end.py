"""The end of the game, and the final score."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import attrs

from dwarven_smithy._base.blame import BASE, blame, guarded, qualified
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.transfers import begin_last_round
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records.events import GameEnded
from dwarven_smithy._records.state import Result, ScoreLine, TeamScore
from dwarven_smithy._records.zones import KINGS_ITEMS

# The reason of a game in which only one side is left.
ABANDONED = "abandoned"


def check_end_triggers(work: WorkingCopy, idle_turns: int) -> None:
    """The triggers that wait for the end of a turn. An emptied deck triggers at once."""
    options, seat = work.book.options, work.turn.seat
    if len(work.kings_items[seat]) >= options.kings_items_to_end:
        begin_last_round(work, "kings-items")
    for condition, plugin, *_ in work.book.registry.end_conditions:
        if work.turn.turns_left is None and work.ask(plugin, condition.is_met, seat):
            begin_last_round(work, qualified(plugin, condition.name))
    if idle_turns >= options.stall_rounds * len(work.playing):
        begin_last_round(work, "stalled")


def end_game(work: WorkingCopy, reason: str, resigned: Collection[int] = ()) -> None:
    if work.turn.result is not None:
        return
    breakdown = _breakdown(work)
    scores = tuple(sum(line.coins for line in lines) for lines in breakdown)
    teams = work.book.registry.teams.get(len(work.names), {})
    team_scores = {name: _team_score(work, name, scores) for name in teams}
    eligible = [seat for seat in work.seats if seat not in (*resigned, *work.turn.left)]
    to_beat = max((team_scores[name] for name in teams if not teams[name].seats), default=None)
    if reason == ABANDONED:
        winners = tuple(eligible)
    else:
        winners = _winners(work, scores, eligible, to_beat, has_resigned=bool(resigned))

    def has_won(name: str) -> bool:
        if seats := teams[name].seats:
            return any(seat in winners for seat in seats)
        return team_scores[name] == to_beat and all(scores[s] <= team_scores[name] for s in winners)

    sides = tuple(TeamScore(n, teams[n].seats, team_scores[n], has_won(n)) for n in teams)
    result = Result(scores=scores, winners=winners, breakdown=breakdown, reason=reason, teams=sides)
    work.turn = work.turn._replace(result=result)
    work.disclose()
    if work.journal is not None:
        # Not emitted, as nothing may react once the game is over.
        work.journal.events.append(GameEnded(seat=work.turn.seat, scores=scores, winners=winners))


def _breakdown(board: Board) -> tuple[tuple[ScoreLine, ...], ...]:
    """Partners score together, and a purse that they share counts once."""
    own = [score_lines(board, seat) for seat in board.seats]
    breakdown = []
    for seat in board.seats:
        team = board.team_of(seat)
        first = 1 if team and team.shared_purse else 0  # Line 0 is the coins.
        theirs = [line for partner in board.partners(seat) for line in own[partner][first:]]
        breakdown.append((*own[seat], *theirs))
    return tuple(breakdown)


def _team_score(board: Board, name: str, scores: tuple[int, ...]) -> int:
    team, plugin = board.book.registry.teams[len(scores)][name], name.partition(":")[0]
    score = scores[team.seats[0]] if team.seats else board.ask(plugin, team.score)
    if type(score) is not int:
        raise blame(plugin, f"scores {brief(score)}, which is not a whole number")
    return score


def score_lines(board: Board, seat: int) -> list[ScoreLine]:
    """What the seat itself would score if the game ended now, its coins first."""
    book, effects = board.book, [*board.seat_rules[seat].scores]
    lines = [ScoreLine(label="coins", coins=board.coins[seat])]
    for card in board.cards(KINGS_ITEMS, seat):
        lines.append(ScoreLine(label="kings-item", coins=book.card_of[card].value, card=card))
        effects += () if seat in board.turn.closed else book.kings_item_scores.get(card, ())
    losses: list[ScoreLine] = []
    for bound in effects:
        for line in _scored(board, seat, bound) if board.applies(bound, seat) else ():
            (losses if line.coins < 0 and bound.plugin == BASE else lines).append(line)
    # A loss that a sentence scores takes no more than the seat has.
    for loss in losses:
        owned = max(0, sum(line.coins for line in lines))
        lines.append(attrs.evolve(loss, coins=max(loss.coins, -owned)))
    return lines


def _scored(board: Board, seat: int, bound: BoundEffect) -> Iterator[ScoreLine]:
    plugin, scored = bound.plugin, board.ask_effect(bound, seat, bound.effect.coins)
    parts: list[tuple[str | None, object]]
    if type(scored) is not int and isinstance(scored, Iterable) and not isinstance(scored, str):
        find = board.book.find_card
        parts = guarded(plugin, lambda: [(find(card, plugin).id, n) for card, n in scored])
    else:
        parts = [] if type(scored) is int and not scored else [(bound.card, scored)]
    for card, coins in parts:
        if type(coins) is not int:
            raise blame(plugin, f"scores {brief(coins)}, which is not a whole number")
        yield ScoreLine(label=qualified(plugin, bound.effect.label), coins=coins, card=card)


def richest(scores: tuple[int, ...], eligible: Collection[int]) -> tuple[int, ...]:
    best = max((scores[seat] for seat in eligible), default=0)
    return tuple(seat for seat in eligible if scores[seat] == best)


def _winners(
    work: WorkingCopy,
    scores: tuple[int, ...],
    eligible: list[int],
    to_beat: int | None,
    *,
    has_resigned: bool,
) -> tuple[int, ...]:
    best = tuple(s for s in richest(scores, eligible) if to_beat is None or scores[s] >= to_beat)

    def checked(plugin: str, given: Any, _: object) -> tuple[int, ...]:
        named = list(given)
        if not all(type(seat) is int and seat in work.seats for seat in named):
            raise blame(plugin, f"names the winners {brief(named)}, which are not all seats")
        return tuple(seat for seat in eligible if seat in named)

    winners = work.ask_chain("smithy_winners", checked, scores=scores, winners=best)
    return winners or (best if has_resigned else ())
