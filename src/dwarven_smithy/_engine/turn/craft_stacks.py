"""Crafts, from their start to the decisions that follow their completion."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.interceptions import intercepted
from dwarven_smithy._engine.table.transfers import discard, gain, use_up
from dwarven_smithy._engine.table.working_copy import WorkingCopy, replaced, without
from dwarven_smithy._engine.turn.menus import ActionRule, DecisionRule
from dwarven_smithy._records import events, zones
from dwarven_smithy._records.actions import Action, Dismiss, Keep, Sell
from dwarven_smithy._records.fields import CardId, Seen
from dwarven_smithy._records.happenings import WouldComplete
from dwarven_smithy._records.pending import DecisionRecord, Pending
from dwarven_smithy._records.phrases import Refusal
from dwarven_smithy._records.state import Stack
from dwarven_smithy._records.zones import APPRENTICES, TOOLS, WORKSHOP


@attrs.frozen
class Completing(Pending):
    """Complete the seat's next craft."""

    seen_by = Seen.EVERYONE


@attrs.frozen
class Keeping(DecisionRecord):
    """Keep or sell a new tool. Meanwhile it lies among the crafts, with nothing under it."""

    seen_by = Seen.EVERYONE
    prompt = "Keep {tool}, or sell a tool?"
    tool: CardId


@attrs.frozen
class Dismissing(DecisionRecord):
    """Discard one apprentice too many."""

    seen_by = Seen.EVERYONE
    prompt = "Dismiss an apprentice"


def stack_craft(work: WorkingCopy, seat: int, stack: Stack, source: str) -> None:
    """Put a card that has left `source` on its payment."""
    workshop = work.cards(WORKSHOP, seat)
    for resource in stack.paid:
        workshop = without(workshop, resource)
    work.store(WORKSHOP, seat, workshop)
    work.store_crafts(seat, (*work.crafts[seat], stack))
    _tell(work, events.Crafted, seat, stack, source=source)


def _tell(
    work: WorkingCopy, event: type[events.Event], seat: int, stack: Stack, **more: object
) -> None:
    work.tell(event, seat, card=stack.card, paid=stack.paid, face_down=bool(stack.could_be), **more)


def unfinished(work: WorkingCopy, seat: int) -> list[Stack]:
    """The seat's crafts, without the tools that have completed and wait to be kept."""
    crafts = list(work.crafts[seat])
    for record in (*work.pending, *work.scheduled):
        if isinstance(record, Keeping) and record.seat == seat and _bare(record.tool) in crafts:
            crafts.remove(_bare(record.tool))
    return crafts


def _bare(tool: str) -> Stack:
    return Stack(card=tool, paid=())


def _lift(work: WorkingCopy, seat: int, stack: Stack) -> None:
    crafts = list(work.crafts[seat])
    crafts.remove(stack)
    work.store_crafts(seat, tuple(crafts))


def delay(work: WorkingCopy, seat: int, stack: Stack, turns: int) -> None:
    crafts, later = work.crafts[seat], attrs.evolve(stack, waits=stack.waits + turns)
    # Of equal stacks, the newest is the one that a trigger has just seen begun.
    at = len(crafts) - 1 - crafts[::-1].index(stack)
    work.store_crafts(seat, replaced(crafts, at, later))
    _tell(work, events.CraftDelayed, seat, stack, turns=turns)


def take_apart(work: WorkingCopy, seat: int, stack: Stack) -> None:
    _lift(work, seat, stack)
    work.put(zones.HAND, seat, stack.card or "", () if stack.could_be else (*work.seats, None))
    for resource in stack.paid:
        work.put(WORKSHOP, seat, work.book.refined[resource])
    _tell(work, events.CraftCancelled, seat, stack)


def begin_completing(work: WorkingCopy, seat: int) -> None:
    if work.crafts[seat]:
        work.push(Completing(seat))


_COMPLETION_ORDER = {zones.APPRENTICE: 0, zones.TOOL: 1, zones.ITEM: 2, zones.KINGS_ITEM: 4}
_PLUGINS_KINDS = 3


def complete_next(work: WorkingCopy, step: Completing) -> None:
    seat, kind_of, crafts = step.seat, work.book.kind_of, unfinished(work, step.seat)
    if not (due := [stack for stack in crafts if not stack.waits]):
        nearer = [attrs.evolve(s, waits=max(0, s.waits - 1)) for s in work.crafts[seat]]
        work.store_crafts(seat, tuple(nearer))
        return
    stack = min(
        due, key=lambda stack: _COMPLETION_ORDER.get(kind_of[stack.card or ""], _PLUGINS_KINDS)
    )
    if may_complete(work, seat, stack):
        if len(crafts) > 1:
            work.push(step)
        complete(work, seat, stack, work.push)
        return
    work.push(step)
    if stack in unfinished(work, seat):
        delay(work, seat, stack, 1)


def may_complete(work: WorkingCopy, seat: int, stack: Stack) -> bool:
    if WouldComplete not in work.seat_rules[seat].interceptions:
        return True
    if stack.could_be:
        work.note_secret(zones.KINGS_ITEMS, seat)
    would = intercepted(work, WouldComplete(seat, stack.card or ""))
    return would is not None and stack in unfinished(work, seat)


def complete(work: WorkingCopy, seat: int, stack: Stack, ask: Callable[[Pending], None]) -> None:
    book, card = work.book, stack.card or ""
    kind, is_secret = book.kind_of[card], bool(stack.could_be)
    _lift(work, seat, stack)
    use_up(work, seat, stack.paid)
    if kind is zones.TOOL:
        work.store_crafts(seat, (_bare(card), *work.crafts[seat]))
        ask(Keeping(seat, card))
    elif kind is zones.KINGS_ITEM:
        work.store_kings_items(seat, (*work.kings_items[seat], attrs.evolve(stack, waits=0)))
    elif kind is not zones.ITEM and (zone := kind.completes_to):
        placed = book.refined[card] if zone in zones.HOLD_PIECES else card
        work.put(zone, seat if zone.per_seat else None, placed, (*work.seats, None))
        if kind is zones.APPRENTICE:
            ask(Dismissing(seat))

    _tell(work, events.Completed, seat, stack)
    for bound in book.completion_triggers.get(card, ()):
        # An apprentice is its owner's newest copy by now. Any other card is not active.
        is_active = kind is not zones.TOOL and kind.completes_to in book.active_zones
        host = (card, work.active_cards(seat).count(card) - 1) if is_active else None
        event = events.Completed(seat=seat, card=card, paid=stack.paid, face_down=is_secret)
        work.triggered += ((bound._replace(host=host), event),)
    if kind is zones.ITEM:
        coins = _sale(work, seat, card)
        use_up(work, seat, (card,))
        work.tell(events.SoldToBank, seat, card=card, coins=coins)


def _sale(work: WorkingCopy, seat: int, card: str) -> int:
    row = work.book.card_of[card]
    return gain(work, seat, work.modified(zones.VALUE, seat, row.value, row), tell=False)


def _new_tool(board: Board) -> str:
    decision = board.pending[-1]
    assert isinstance(decision, Keeping)
    return decision.tool


def _tool_options(board: Board, seat: int) -> list[Action]:
    tool, kept = _new_tool(board), board.cards(TOOLS, seat)
    if len(kept) < board.limits(seat).tools:
        return [Keep(tool), Sell(tool)]
    return [Sell(card) for card in dict.fromkeys((tool, *kept))]


def _why_not_keep(board: Board, seat: int, action: Action) -> str | None:
    if action == Keep(tool := _new_tool(board)):
        return Refusal(
            "tools-full",
            "you have no room for {tool:card}; sell it, or sell a kept tool to keep it",
            tool=tool,
        )
    return None


def _keep_or_sell(work: WorkingCopy, seat: int, action: Keep | Sell) -> None:
    tool, kept = work.pop().tool, work.cards(TOOLS, seat)
    sold = action.piece.card if isinstance(action, Sell) else None
    _lift(work, seat, _bare(tool))
    # Of two copies, a player sells the one whose counters are spent.
    is_spare = sold == tool and not (tool in kept and tool in work.book.registry.starting_counters)
    if sold is not None:
        work.tell(events.SoldToBank, seat, card=sold, coins=_sale(work, seat, sold))
    if is_spare:
        use_up(work, seat, (tool,))
        return
    work.put(TOOLS, seat, tool)
    if sold is not None and sold in work.cards(TOOLS, seat):
        discard(work, seat, sold, TOOLS)
    work.tell(events.Kept, seat, card=tool)


def _has_no_new_tool(board: Board, seat: int) -> bool:
    return _bare(_new_tool(board)) not in board.crafts[seat]


def _has_room_for_all(board: Board, seat: int) -> bool:
    return board.size(APPRENTICES, seat) <= board.limits(seat).apprentices


def _dismissals(board: Board, seat: int) -> list[Action]:
    return [Dismiss(card) for card in dict.fromkeys(board.cards(APPRENTICES, seat))]


def _dismiss(work: WorkingCopy, seat: int, action: Dismiss) -> None:
    work.pop()
    if discard(work, seat, action.card, APPRENTICES):
        work.tell(events.Dismissed, seat, card=action.card)


KEEP = ActionRule(Keep, _tool_options, _why_not_keep, _keep_or_sell)
DISMISS = ActionRule(Dismiss, _dismissals, lambda *_: None, _dismiss)
KEEPING = DecisionRule(
    (KEEP, KEEP._replace(action=Sell)),
    is_moot=_has_no_new_tool,
    way_out=Sell,
    stray_code="not-offered",
)
DISMISSING = DecisionRule(
    (DISMISS,), is_moot=_has_room_for_all, way_out=Dismiss, stray_code="not-offered"
)
