"""Coins that are gained and paid."""

from __future__ import annotations

from dwarven_smithy._engine.table.interceptions import intercepted
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._records.events import CoinsChanged
from dwarven_smithy._records.happenings import WouldGain, WouldPay


def gain(work: WorkingCopy, seat: int, coins: int, *, tell: bool = True) -> int:
    """Returns what `seat` got. Without `tell`, the caller has an event of its own for that."""
    taker = seat
    if WouldGain in work.seat_rules[seat].interceptions and coins:
        if (would := intercepted(work, WouldGain(seat, coins))) is None:
            return 0
        taker, coins = would.seat, would.coins
    _change(work, taker, coins, tell or taker != seat)
    return coins if taker == seat else 0


def pay(
    work: WorkingCopy,
    seat: int,
    coins: int,
    to: int | None = None,
    *,
    tell: bool = True,
    **cause: str | None,
) -> int:
    """Returns what `seat` paid, as `gain` does."""
    payer = seat
    if WouldPay in work.seat_rules[seat].interceptions and coins:
        if (would := intercepted(work, WouldPay(seat, coins, to, **cause))) is None:
            return 0
        payer, coins, to = would.seat, min(would.coins, work.coins[would.seat]), would.to
    _change(work, payer, -coins, tell or payer != seat)
    if to is not None:
        gain(work, to, coins)
    return coins if payer == seat else 0


def _change(work: WorkingCopy, seat: int, coins: int, tell: bool) -> None:
    if coins:
        work.add_coins(seat, coins)
        if tell and work.hears(CoinsChanged, seat):
            work.emit(CoinsChanged(seat=seat, coins=coins))
