"""One page's connection to one table."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, assert_never

import msgspec
from starlette.status import WS_1011_INTERNAL_ERROR
from starlette.websockets import WebSocket, WebSocketDisconnect

import dwarven_smithy as ds
from dwarven_smithy.events import Undone
from online_table import messages
from online_table.faces import Faces
from online_table.hall import Hall, link
from online_table.hints import Hint
from online_table.limits import RefusedError, refusal, seated
from online_table.reviews import Retry
from online_table.table import Table

_REASONS = ("revision", "unavailable", "unavailable_shortcuts", "reasons", "why_no_undo")
# A page takes a longer silence for a lost line. A hint that is not ready by then comes as news.
_LONGEST_WAIT_SECONDS = 5
_log = logging.getLogger(__name__)


async def send(socket: WebSocket, message: dict[str, Any]) -> None:
    # Starlette raises RuntimeError once it has seen the socket close.
    with suppress(WebSocketDisconnect, RuntimeError):
        await socket.send_text(msgspec.json.encode(message).decode())


def _last_undone(match: ds.Match) -> int:
    events = match.events(match.revision - 1)
    return next(event.revision for event in events if isinstance(event, Undone))


class Visit:
    """Answers a page's requests in order, each after the news of what it did."""

    def __init__(
        self,
        socket: WebSocket,
        hall: Hall,
        table: Table,
        seat: int | None,
        greeting: messages.Greeting,
    ) -> None:
        self._socket, self._hall, self._table, self._seat = socket, hall, table, seat
        self._language = greeting.language
        self._faces = Faces(table.match.state.rules, greeting.language)
        # A page is ahead of the table only if the database was put back from a copy.
        self._since = greeting.since if (greeting.since or 0) <= table.match.revision else None
        self._retry = Retry.at(table, seat)
        self._is_new = True
        self._notes_told = 0
        self._sending = asyncio.Lock()

    async def run(self) -> None:
        """Until the page leaves, or is sent away with a `RefusedError`."""
        allowance = self._table.allowances[self._seat]
        allowance.spend()
        if self._seat is not None:
            await self._table.greet(self._seat)
        with self._table.listening(self._seat) as self._changed:
            await self._tell_news()
            teller = asyncio.create_task(self._keep_telling())
            try:
                while (frame := await self._socket.receive())["type"] == "websocket.receive":
                    allowance.spend()
                    answer = await self._answer(frame.get("text") or frame.get("bytes") or "")
                    await self._tell_news()
                    await send(self._socket, answer)
                    # A queue of requests must not keep the other tables waiting.
                    await asyncio.sleep(0)
            finally:
                teller.cancel()

    async def _keep_telling(self) -> None:
        try:
            while await self._changed.wait():
                await self._hall.give_way()
                await self._tell_news()
        except Exception:
            # Otherwise the page would go on showing a table that has moved on.
            _log.exception("Table %s cannot be sent", self._table.booking.id)
            await self._socket.close(WS_1011_INTERNAL_ERROR)

    async def _tell_news(self) -> None:
        """Nothing is queued for a slow page: when it can take more, one update has it all."""
        async with self._sending:
            if self._changed.is_set():
                self._changed.clear()
                await send(self._socket, self._news())

    def _news(self) -> dict[str, Any]:
        booking, match = self._table.booking, self._table.match
        notes = self._table.notes[self._notes_told :]
        self._notes_told += len(notes)
        news: dict[str, Any] = {
            "type": "news",
            "seats": self._table.seats_news(),
            "turn_seconds": booking.turn_seconds,
            "spectators_link": link(booking, None),
            "rematch": self._hall.rematch_link(booking, self._seat),
            "hint": self._shown_hint(),
            "retry": self._retry and self._retry.shown(match.view(self._seat)),
            "notes": [note._asdict() for note in notes if note.kind != "came"],
        }
        if self._is_new or self._since != match.revision:
            update = match.update(self._seat, self._since, language=self._language, brief=True)
            since, moves = self._since or 0, self._table.stand_in_moves
            news["stand_in_moves"] = {n: seat for n, seat in moves.items() if n > since}
            self._since, self._is_new = match.revision, False
            return {**news, "update": update, "faces": self._faces.new_in(update["view"])}
        return news

    async def _answer(self, text: str | bytes) -> dict[str, Any]:
        try:
            request = messages.read(messages.Request, text)
            return {"type": "done", **(await self._carry_out(request) or {})}
        except (RefusedError, ds.SmithyError) as error:
            return refusal(error, self._table.match.view(self._seat), self._language)

    async def _carry_out(self, request: messages.Request) -> dict[str, Any] | None:
        if isinstance(request, messages.Ping):
            return None
        table, seat = self._table, seated(self._seat)
        match request:
            case messages.Act(revision, first, then):
                rules = table.match.state.rules
                await self._act(seat, revision, [ds.read_action(a, rules) for a in (first, *then)])
            case messages.Undo(revision):
                await table.move(seat, partial(self._undo, seat, revision), is_undo=True)
            case messages.Leave():
                await table.leave(seat)
            case messages.Back():
                await table.come_back(seat)
            case messages.HandOver(absent):
                await table.hand_over(absent, seat)
            case messages.Rematch():
                await self._hall.rematch(table, seat)
            case messages.AskHint():
                await self._hint(seat)
            case messages.Why():
                update = table.match.update(seat, table.match.revision, language=self._language)
                return {key: update.get(key) for key in _REASONS}
            case _:
                assert_never(request)
        return None

    async def _act(self, seat: int, revision: int, actions: Sequence[ds.Action]) -> None:
        def act(match: ds.Match, action: ds.Action, revision: int | None = None) -> ds.Match:
            later = match.act(seat, action, revision)
            if hint := self._table.hints.get(seat):
                hint.follow(match.state, action, later.state)
            return later

        def step(match: ds.Match) -> ds.Match:
            turn = match.view(None).turn if actions[1:] else None
            match = act(match, actions[0], revision)
            for action in actions[1:]:
                view = match.view(seat)
                if view.turn != turn or action not in view.actions:
                    break
                match = act(match, action)
            return match

        await self._table.move(seat, step)

    def _undo(self, seat: int, revision: int, match: ds.Match) -> ds.Match:
        """Take back all the actions that came in one request, as far back as the game allows."""
        match = match.undo(seat, revision)
        while match.can_undo(seat) and _last_undone(match) in self._table.continued:
            match = match.undo(seat)
        return match

    async def _hint(self, seat: int) -> None:
        """One who follows a hint gets the rest of the same plan, and is not led in circles."""
        table, match = self._table, self._table.match
        view, hint = match.view(seat), self._table.hints.get(seat)
        if not view.actions:
            raise RefusedError("no-hint", "there is nothing to decide")
        if not (hint and hint.is_followed(match.state)):
            if hint:
                hint.planning.cancel()
            planning = asyncio.create_task(self._hall.workers.plan(view))
            planning.add_done_callback(lambda _: table.after_change())
            hint = self._table.hints[seat] = Hint(match, seat, planning)
        await asyncio.wait([hint.planning], timeout=_LONGEST_WAIT_SECONDS)
        self._changed.set()
        if hint.has_failed:
            _log.error("Table %s has no hint: %r", table.booking.id, hint.planning.exception())
            raise RefusedError("hint-failed", "no hint could be worked out", status=500)

    def _shown_hint(self) -> dict[str, Any] | None:
        hints, match = self._table.hints, self._table.match
        if self._seat not in hints:
            return None
        shown = hints[self._seat].shown(match, self._language)
        if shown is None and hints[self._seat].view.turn != self._table.progress.turn:
            del hints[self._seat]
        return shown
