"""The last round and the final score."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from dwarven_smithy._engine.inventory import BoundEffect
from dwarven_smithy._engine.position import Position
from dwarven_smithy._engine.tableau import Tableau
from dwarven_smithy._engine.working_copy import WorkingCopy
from dwarven_smithy._records.events import GameEnded
from dwarven_smithy._records.state import Result, ScoreLine
from dwarven_smithy._records.words import brief
from dwarven_smithy._records.zones import KINGS_ITEMS
from dwarven_smithy._support.blame import blame, guarded, qualified


def check_end_triggers(work: WorkingCopy, idle_turns: int) -> None:
    """The triggers that wait for the end of a turn. An emptied deck triggers at once."""
    options, seat = work.book.options, work.turn.seat
    if len(work.kings_items[seat]) >= options.kings_items_to_end:
        work.begin_last_round("kings-items")
    for condition, plugin, *_ in work.book.inventory.end_conditions:
        if work.turn.turns_left is None and work.ask(plugin, condition.is_met, seat):
            work.begin_last_round(qualified(plugin, condition.name))
    if idle_turns >= options.stall_rounds * len(work.names):
        work.begin_last_round("stalled")


def end_game(work: WorkingCopy, reason: str, resigned: int | None = None) -> None:
    if work.turn.result is not None:
        return
    breakdown = tuple(tuple(score_lines(work, seat)) for seat in work.seats)
    scores = tuple(sum(line.coins for line in lines) for lines in breakdown)
    winners = _winners(work, scores, resigned)
    result = Result(scores=scores, winners=winners, breakdown=breakdown, reason=reason)
    work.turn = work.turn._replace(result=result)
    work.disclose()
    if work.journal is not None:
        # Not emitted, as nothing may react once the game is over.
        work.journal.events.append(GameEnded(seat=work.turn.seat, scores=scores, winners=winners))


def score_lines(tableau: Tableau, seat: int) -> Iterator[ScoreLine]:
    """What the seat would score if the game ended now."""
    yield ScoreLine(label="coins", coins=tableau.coins[seat])
    for card in tableau.cards(KINGS_ITEMS, seat):
        yield ScoreLine(label="kings-item", coins=tableau.book.card_of[card].value, card=card)
    for bound in tableau.seat_rules[seat].scores:
        if tableau.applies(bound, seat):
            label = qualified(bound.plugin, bound.effect.label)
            for card, coins in tableau.collect(bound.plugin, _scored, seat, bound):
                if type(coins) is not int:
                    raise blame(bound.plugin, f"scores {brief(coins)}, which is not a whole number")
                yield ScoreLine(label=label, coins=coins, card=card)


def _scored(position: Position, seat: int, bound: BoundEffect) -> list[tuple[str | None, object]]:
    scored = guarded(bound.plugin, bound.effect.coins, position, seat)
    if isinstance(scored, Iterable) and not isinstance(scored, str):
        return [(position.card(card).id, coins) for card, coins in scored]
    return [] if type(scored) is int and not scored else [(bound.card, scored)]


def richest(scores: tuple[int, ...], resigned: int | None) -> tuple[int, ...]:
    eligible = {seat: score for seat, score in enumerate(scores) if seat != resigned}
    return tuple(seat for seat in eligible if eligible[seat] == max(eligible.values()))


def _winners(work: WorkingCopy, scores: tuple[int, ...], resigned: int | None) -> tuple[int, ...]:
    eligible = [seat for seat in work.seats if seat != resigned]
    winners = richest(scores, resigned)
    for plugin, hook in work.book.inventory.hooks["smithy_winners"]:
        named = work.collect(plugin, hook, scores, winners)
        if not all(type(seat) is int and seat in work.seats for seat in named):
            raise blame(plugin, f"names the winners {brief(named)}, which are not all seats")
        winners = tuple(seat for seat in eligible if seat in named)
    return winners or (richest(scores, resigned) if resigned is not None else ())
