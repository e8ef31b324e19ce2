"""The addresses that the server answers at."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

import dwarven_smithy as ds
from dwarven_smithy import analysis, drawing
from online_table import messages
from online_table.hall import Hall, finished, link
from online_table.limits import (
    MAX_MESSAGE_BYTES,
    RefusedError,
    no_such_table,
    refusal,
    request_allowance,
    seated,
)
from online_table.lobby import Lobby
from online_table.refusal_page import refusal_page, wished_language
from online_table.reviews import Reviews
from online_table.table import Table
from online_table.visit import Visit, send

_Posted = TypeVar("_Posted", bound=messages.Posted)

_STATIC = Path(__file__).with_name("static")
# A seat's address is its secret, so it is not passed on.
_PRIVATE = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
_PAGE_HEADERS = {
    **_PRIVATE,
    # The library's cards carry their colours in `style` attributes.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; frame-ancestors 'none'",
}
# Starlette would take these from the Windows registry, where they can be wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TYPES |= {".html": "text/html", ".json": "application/json"}
# A browser must ask again, or after an upgrade it would mix old modules with new.
_FRESH = {"Cache-Control": "no-cache"}
# A page that waits for a review hears so often how far it has come.
_PROGRESS_SECONDS = 1


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *rest: Any, **more: Any) -> Response:
        response = super().file_response(full_path, *rest, **more)
        response.headers.update(_FRESH)
        if "Content-Type" in response.headers:
            response.headers["Content-Type"] = f"{_TYPES[Path(full_path).suffix]}; charset=utf-8"
        return response


def _page(name: str) -> Callable[[Request], Response]:
    return lambda _: FileResponse(_STATIC / name, headers=_PAGE_HEADERS, media_type="text/html")


def application(hall: Hall, lobby: Lobby, *, public_host: str | None) -> Starlette:
    """`public_host` is this machine's name, for links that are made on it but sent to others."""
    site = _Site(hall, lobby)
    styles = drawing.card_css()
    return Starlette(
        routes=[
            Route("/", _page("lobby.html")),
            Route("/form", site.form, methods=["POST"]),
            Route("/tables", site.open_table, methods=["POST"]),
            Route("/games", site.games, methods=["POST"]),
            Route("/host", lambda _: JSONResponse({"name": public_host}, headers=_FRESH)),
            WebSocketRoute("/table/{id}/{key}/socket", site.socket),
            Route("/table/{id}/{key}/replay", site.replay),
            Route("/table/{id}/{key}/review", site.review),
            Route("/table/{id}/{key}/review", site.review_progress, methods=["POST"]),
            Route("/table/{id}/{key}/branch", site.branch, methods=["POST"]),
            Route("/table/{id}/{key}/comparison", site.comparison, methods=["POST"]),
            # A link that was cut short gets the page too, which then says that it leads nowhere.
            Route("/table/{link:path}", _page("table.html")),
            WebSocketRoute("/table/{link:path}", site.socket),
            Route("/cards.css", lambda _: Response(styles, headers=_FRESH, media_type="text/css")),
            Mount("/static", _Static(directory=_STATIC)),
        ],
        exception_handlers={
            RefusedError: site.refuse,
            ds.SmithyError: site.refuse,
            404: site.not_found,
        },
        lifespan=lambda _: hall.running(),
        max_body_size=MAX_MESSAGE_BYTES,
    )


class _Site:
    def __init__(self, hall: Hall, lobby: Lobby) -> None:
        self._hall, self._lobby = hall, lobby
        self._allowance_of = lru_cache(maxsize=10_000)(lambda _address: request_allowance())
        self._working: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._reviews = Reviews(hall)
        # `describe` takes its names from a game, and the lobby's refusals come before there is one.
        self._any_game = ds.new_game(2)

    async def form(self, request: Request) -> Response:
        choice = await self._read(request, messages.Choice)
        return JSONResponse(self._lobby.form(choice))

    async def open_table(self, request: Request) -> Response:
        order = await self._read(request, messages.NewTable)
        booking = await self._hall.open(order, self._lobby.rules(order))
        seats = [link(booking, seat) for seat in range(len(booking.seats))]
        return JSONResponse({"seats": seats, "spectators": link(booking, None)}, 201, _PRIVATE)

    async def games(self, request: Request) -> Response:
        links = (await self._read(request, messages.Games)).links
        return JSONResponse([await self._standing(link) for link in links], headers=_PRIVATE)

    async def _standing(self, link: str) -> dict[str, Any] | None:
        id, _, key = link.removeprefix("/table/").rstrip("/").partition("/")
        try:
            table, seat = await self._hall.admit(id, key)
        except RefusedError:
            return None
        progress, is_over = table.progress, table.match.state.is_over
        return {
            "seat": seat,
            "turn": progress.turn,
            "waiting": progress.waiting,
            "is_over": is_over,
        }

    async def replay(self, request: Request) -> Response:
        table, seat, language = await self._finished(request)
        return HTMLResponse(await self._drawn(table, seat, language, None), headers=_PRIVATE)

    async def review(self, request: Request) -> Response:
        table, seat, language = await self._finished(request)
        seat = seated(seat)
        turns = await self._reviews.of(table).result()
        return HTMLResponse(await self._drawn(table, seat, language, turns), headers=_PRIVATE)

    async def review_progress(self, request: Request) -> Response:
        table, _, _ = await self._reader(request)
        review = self._reviews.of(table)
        with suppress(TimeoutError):
            await asyncio.wait_for(review.result(), _PROGRESS_SECONDS)
        return JSONResponse({"done": review.done, "of": len(review.turns)}, headers=_PRIVATE)

    async def comparison(self, request: Request) -> Response:
        table, seat, language = await self._reader(request)
        async with self._one_at_a_time(table, seat):
            comparison = await self._reviews.comparison(table, seat, language)
        return JSONResponse(comparison, headers=_PRIVATE)

    async def branch(self, request: Request) -> Response:
        order = await self._read(request, messages.Branch)
        table, seat = await self._hall.admit(**request.path_params)
        booking = await self._hall.branch(table, seated(seat), order.revision)
        return JSONResponse({"link": link(booking, seat)}, 201, _PRIVATE)

    async def _finished(self, request: Request) -> tuple[Table, int | None, str]:
        self._count(request)
        language = messages.read_greeting(dict(request.query_params)).language
        table, seat = await self._hall.admit(**request.path_params)
        finished(table)
        return table, seat, language

    async def _reader(self, request: Request) -> tuple[Table, int, str]:
        language = (await self._read(request, messages.Posted)).language
        table, seat = await self._hall.admit(**request.path_params)
        return table, seated(seat), language

    async def _drawn(
        self,
        table: Table,
        seat: int | None,
        language: str,
        review: Sequence[analysis.TurnReview] | None,
    ) -> str:
        async with self._one_at_a_time(table, seat):
            rows, own = self._hall.store.rows(table.booking.id), link(table.booking, seat) or ""
            return await self._hall.workers.page(rows, seat, language, own, review)

    def _one_at_a_time(self, table: Table, seat: int | None) -> asyncio.Lock:
        """For each link, so that one player cannot take up all the workers."""
        return self._working.setdefault(link(table.booking, seat) or "", asyncio.Lock())

    async def socket(self, socket: WebSocket) -> None:
        await socket.accept()
        try:
            greeting = messages.read_greeting(dict(socket.query_params))
            id, key = (socket.path_params.get(part, "") for part in ("id", "key"))
            table, seat = await self._hall.admit(id, key)
            await Visit(socket, self._hall, table, seat, greeting).run()
        except RefusedError as error:
            await send(socket, {**refusal(error, self._any_game, "en"), "type": "turned-away"})
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.close(WS_1008_POLICY_VIOLATION, error.code)

    async def refuse(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, RefusedError | ds.SmithyError)
        language = getattr(request.state, "language", None) or wished_language(request)
        data = refusal(error, self._any_game, language)
        status = error.status if isinstance(error, RefusedError) else 400
        if "text/html" in request.headers.get("Accept", ""):
            return HTMLResponse(refusal_page(request, data), status, _PAGE_HEADERS)
        return JSONResponse(data, status)

    async def not_found(self, request: Request, _: Exception) -> Response:
        return await self.refuse(request, no_such_table())

    async def _read(self, request: Request, kind: type[_Posted]) -> _Posted:
        """The request's body. Any later refusal is in the language that it names."""
        self._count(request)
        # A browser lets no other site send this type, so no other site can open tables.
        if request.headers.get("Content-Type", "").split(";")[0] != "application/json":
            raise RefusedError("not-json", "send the type application/json", status=415)
        posted = messages.read(kind, await request.body())
        request.state.language = posted.language
        return posted

    def _count(self, request: Request) -> None:
        self._allowance_of(request.client and request.client.host).spend()
