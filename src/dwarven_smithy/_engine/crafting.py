"""Crafts, from their start to the decisions that follow their completion."""

from __future__ import annotations

import attrs

from dwarven_smithy._engine.action_rules import ActionRule, DecisionRule
from dwarven_smithy._engine.handling import discard
from dwarven_smithy._engine.tableau import Tableau
from dwarven_smithy._engine.working_copy import WorkingCopy, inserted, without
from dwarven_smithy._records import events, zones
from dwarven_smithy._records.actions import Action, Dismiss, Keep, Sell
from dwarven_smithy._records.fields import CardId, Seen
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
    """Keep or sell a new tool. Meanwhile it lies first among the crafts, with nothing under it."""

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
    card, paid, face_down = stack.card, stack.paid, bool(stack.could_be)
    work.tell(events.Crafted, seat, card=card, paid=paid, face_down=face_down, source=source)


def begin_completing(work: WorkingCopy, seat: int) -> None:
    if work.crafts[seat]:
        work.push(Completing(seat))


# Plugins' kinds complete after items and before King's items.
_COMPLETION_ORDER = {zones.APPRENTICE: 0, zones.TOOL: 1, zones.ITEM: 2, zones.KINGS_ITEM: 4}


def complete_next(work: WorkingCopy, step: Completing) -> None:
    seat, kind_of = step.seat, work.book.kind_of
    ranks = [_COMPLETION_ORDER.get(kind_of[stack.card or ""], 3) for stack in work.crafts[seat]]
    if len(ranks) > 1:
        work.push(step)
    if ranks:
        complete(work, seat, ranks.index(min(ranks)))


def complete(work: WorkingCopy, seat: int, at: int) -> None:
    book, crafts = work.book, work.crafts[seat]
    stack, others = crafts[at], crafts[:at] + crafts[at + 1 :]
    card = stack.card or ""
    kind = book.kind_of[card]
    discard(work, stack.paid)
    work.store_crafts(seat, others)
    if kind is zones.TOOL:
        work.store_crafts(seat, (Stack(card=card, paid=()), *others))
        work.push(Keeping(seat, card))
    elif kind is zones.KINGS_ITEM:
        work.store_kings_items(seat, (*work.kings_items[seat], stack))
    elif kind is not zones.ITEM and (zone := kind.completes_to):
        placed = book.refined[card] if zone in zones.HOLD_PIECES else card
        work.put(zone, seat if zone.per_seat else None, placed, (*work.seats, None))
        if kind is zones.APPRENTICE:
            work.push(Dismissing(seat))

    work.tell(events.Completed, seat, card=card, paid=stack.paid, face_down=bool(stack.could_be))
    if kind is zones.ITEM:
        _sell_to_bank(work, seat, card)


def _sell_to_bank(work: WorkingCopy, seat: int, card: str) -> None:
    row = work.book.card_of[card]
    coins = work.modified(zones.VALUE, seat, row.value, row)
    work.add_coins(seat, coins)
    discard(work, (card,))
    work.tell(events.SoldToBank, seat, card=card, coins=coins)


def _new_tool(tableau: Tableau) -> str:
    decision = tableau.pending[-1]
    assert isinstance(decision, Keeping)
    return decision.tool


def _tool_options(tableau: Tableau, seat: int) -> list[Action]:
    tool, kept = _new_tool(tableau), tableau.cards(TOOLS, seat)
    if len(kept) < tableau.limits(seat).tools:
        return [Keep(tool), Sell(tool)]
    return [Sell(card) for card in dict.fromkeys((tool, *kept))]


def _why_not_keep(tableau: Tableau, seat: int, action: Action) -> str | None:
    if action == Keep(tool := _new_tool(tableau)):
        return Refusal(
            "tools-full",
            "you have no room for {tool:card}; sell it, or sell a kept tool to keep it",
            tool=tool,
        )
    return None


def _keep_or_sell(work: WorkingCopy, seat: int, action: Keep | Sell) -> None:
    tool, tools = work.pop().tool, work.cards(TOOLS, seat)
    sold = action.piece.card if isinstance(action, Sell) else None
    work.store_crafts(seat, work.crafts[seat][1:])
    if sold is not None:
        _sell_to_bank(work, seat, sold)
    if sold != tool:
        work.store(TOOLS, seat, inserted(tools if sold is None else without(tools, sold), tool))
        work.tell(events.Kept, seat, card=tool)


def _has_room_for_all(tableau: Tableau, seat: int) -> bool:
    return tableau.size(APPRENTICES, seat) <= tableau.limits(seat).apprentices


def _dismissals(tableau: Tableau, seat: int) -> list[Action]:
    return [Dismiss(card) for card in dict.fromkeys(tableau.cards(APPRENTICES, seat))]


def _dismiss(work: WorkingCopy, seat: int, action: Dismiss) -> None:
    work.pop()
    work.take(APPRENTICES, seat, action.card, None)
    discard(work, (action.card,))
    work.tell(events.Dismissed, seat, card=action.card)


KEEP = ActionRule(Keep, _tool_options, _why_not_keep, _keep_or_sell)
DISMISS = ActionRule(Dismiss, _dismissals, lambda *_: None, _dismiss)
KEEPING = DecisionRule((KEEP, KEEP._replace(action=Sell)), way_out=Sell, stray_code="not-offered")
DISMISSING = DecisionRule(
    (DISMISS,), is_moot=_has_room_for_all, way_out=Dismiss, stray_code="not-offered"
)
