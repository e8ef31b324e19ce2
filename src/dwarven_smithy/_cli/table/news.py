"""What each person at the table has yet to be told."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

import dwarven_smithy as ds
from dwarven_smithy.events import TurnBegan, TurnEnded, Undone


def recent(match: ds.Match, seat: int | None) -> list[ds.Event]:
    """The events since the seat's last turn; for a spectator, those of the last round."""
    log = list(match.log(seat))
    ends = [n for n, e in enumerate(log) if isinstance(e, TurnEnded) and seat in (e.seat, None)]
    back = 1 if seat is not None else len(match.state.players) + 1
    return log[ends[-back] + 1 :] if len(ends) >= back else log


class News:
    def __init__(self, match: ds.Match, people: Iterable[int]) -> None:
        self._unread = {seat: recent(match, seat) for seat in people}

    def follow(self, match: ds.Match) -> None:
        """Take in the match's latest revision."""
        for seat, unread in self._unread.items():
            events = match.log(seat, match.revision - 1)
            if events and isinstance(undoing := events[0], Undone):
                # Whoever has yet to hear of the action need not hear of it at all.
                undone = match.log(seat, undoing.revision - 1, undoing.revision)
                del unread[max(0, len(unread) - len(undone)) :]
            else:
                unread += events

    def take(self, seat: int, *, this_turn_only: bool = False) -> list[ds.Event]:
        unread = self._unread[seat]
        news = list(takewhile(lambda e: not (this_turn_only and isinstance(e, TurnBegan)), unread))
        del unread[: len(news)]
        return news
