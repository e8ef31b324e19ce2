"""The reviews of finished games, and the turns that are tried again from them."""

import asyncio
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import dwarven_smithy as ds
from dwarven_smithy import analysis
from online_table.hall import Hall, finished, link
from online_table.limits import RefusedError
from online_table.table import Table

_KEPT_REVIEWS = 64
# A review takes only a few workers, each for a short while, so that it holds up no other game's.
_JOBS_AT_ONCE, _TURNS_IN_A_JOB = 2, 3


class Review:
    """All the turns of one game. Its players share it, whatever their languages."""

    def __init__(self, hall: Hall, table: Table) -> None:
        self.turns, self.done = range(1, table.progress.turn + 1), 0
        self._workers, self._rows = hall.workers, hall.store.rows(table.booking.id)
        self._stand_in_moves = table.stand_in_moves
        self._found: list[analysis.TurnReview] = []
        jobs = (
            self.turns[n : n + _TURNS_IN_A_JOB] for n in range(0, len(self.turns), _TURNS_IN_A_JOB)
        )
        self.work = asyncio.gather(*(self._judge(jobs) for _ in range(_JOBS_AT_ONCE)))

    async def result(self) -> list[analysis.TurnReview]:
        await asyncio.shield(self.work)
        return sorted(self._found, key=lambda turn: turn.revision)

    async def _judge(self, jobs: Iterator[range]) -> None:
        for turns in jobs:
            found = await self._workers.review(self._rows, turns, self._stand_in_moves)
            self._found += found
            self.done += len(turns)


class Retry(NamedTuple):
    """A turn of a finished game that its player takes again, at a table of its own."""

    # The finished game's table, and the revision at which the new one branched from it.
    origin: str
    revision: int
    turn: int

    @classmethod
    def at(cls, table: Table, seat: int | None) -> "Retry | None":
        """`None` unless the table began in a turn of this seat's, with something left to judge."""
        if table.booking.origin is None or seat is None:
            return None
        origin, revision = table.booking.origin
        view = ds.view(table.match.state_at(revision), seat)
        retry = cls(origin, revision, view.turn)
        return retry if view.turn and view.turn_seat == seat and not retry.is_done(view) else None

    def is_done(self, view: ds.View) -> bool:
        # A review does not judge the draws.
        return bool(view.result) or view.turn != self.turn or view.phase == "draw"

    def shown(self, view: ds.View) -> dict[str, Any] | None:
        """What a page shows of it. `None` once the player has gone on to later turns."""
        if view.turn > self.turn + len(view.players):
            return None
        return {"turn": self.turn, "is_done": self.is_done(view)}


class Reviews:
    """Keeps the latest reviews. One that is made anew, as after a restart, is the same."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._kept: dict[str, Review] = {}

    def of(self, table: Table) -> Review:
        """It is begun at the first call, and again only if it has failed."""
        finished(table)
        review = self._kept.get(table.booking.id)
        if review is None or (review.work.done() and review.work.exception()):
            review = self._kept[table.booking.id] = Review(self._hall, table)
            if len(self._kept) > _KEPT_REVIEWS:
                del self._kept[next(iter(self._kept))]
        return review

    async def comparison(self, table: Table, seat: int, language: str) -> dict[str, Any]:
        """The new turn, the old one and the best plan, all judged in the same samples."""
        retry, hall = Retry.at(table, seat), self._hall
        if retry is None or not retry.is_done(table.match.view(seat)):
            raise _nothing_to_compare()
        jobs = (
            hall.workers.review(hall.store.rows(id), [retry.turn], {})
            for id in (table.booking.id, retry.origin)
        )
        news, olds = await asyncio.gather(*jobs)
        # A player may have left the game before making a move in this turn.
        if not (news and olds):
            raise _nothing_to_compare()
        new, old = news[0], olds[0]
        view = ds.view(table.match.state_at(new.revision), seat)

        def way(actions: tuple[ds.Action, ...], coins: float) -> dict[str, Any]:
            orders = analysis.Plan(actions, 0).orders(view, language=language)
            return {"orders": [order.text for order in orders], "coins": round(coins)}

        _, why = new.better.explain(view, language=language)
        return {
            "verdict": verdict(new, old),
            "new": way(new.played, new.coins),
            "old": way(old.played, old.coins),
            "best": {**way(new.better.actions, 0), "why": why},
            "link": link((await hall.table(retry.origin)).booking, seat),
            "revision": retry.revision,
        }


def verdict(
    new: analysis.TurnReview, old: analysis.TurnReview
) -> Literal["best", "better", "same", "worse"]:
    """A difference counts only beyond the margins, in coins or else in chance."""
    if not new.is_mistake:
        return "best"
    for gain, margin in (
        (old.coins - new.coins, max(old.coins_margin, new.coins_margin)),
        (old.loss - new.loss, max(old.margin, new.margin)),
    ):
        if abs(gain) > margin:
            return "better" if gain > 0 else "worse"
    return "same"


def _nothing_to_compare() -> RefusedError:
    return RefusedError("nothing-to-compare", "there is no turn to compare", status=409)
