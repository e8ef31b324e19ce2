"""The addresses that the server answers at."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

import dwarven_smithy as ds
from dwarven_smithy import drawing
from online_table import messages
from online_table.hall import Hall, link
from online_table.limits import MAX_MESSAGE_BYTES, RefusedError, refusal, request_allowance
from online_table.offer import Offer
from online_table.visit import Visit, send

_STATIC = Path(__file__).with_name("static")
# A seat's address is its secret, so it is not passed on.
_PRIVATE = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
_PAGE_HEADERS = {
    **_PRIVATE,
    # The library's cards carry their colours in `style` attributes.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; frame-ancestors 'none'",
}


def application(hall: Hall, offer: Offer) -> Starlette:
    site = _Site(hall, offer)
    return Starlette(
        routes=[
            Route("/", lambda _: FileResponse(_STATIC / "lobby.html", headers=_PAGE_HEADERS)),
            Route("/form", site.form, methods=["POST"]),
            Route("/tables", site.open_table, methods=["POST"]),
            Route(
                "/table/{id}/{key}",
                lambda _: FileResponse(_STATIC / "table.html", headers=_PAGE_HEADERS),
            ),
            WebSocketRoute("/table/{id}/{key}/socket", site.socket),
            Route("/table/{id}/{key}/replay", site.replay),
            Route("/cards.css", lambda _: Response(drawing.card_css(), media_type="text/css")),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        exception_handlers={RefusedError: site.refuse, ds.SmithyError: site.refuse},
        lifespan=lambda _: hall.running(),
        max_body_size=MAX_MESSAGE_BYTES,
    )


class _Site:
    def __init__(self, hall: Hall, offer: Offer) -> None:
        self._hall, self._offer = hall, offer
        self._allowance_of = lru_cache(maxsize=10_000)(lambda _address: request_allowance())
        self._drawing: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # `describe` takes its names from a game, and the lobby's refusals come before there is one.
        self._any_game = ds.new_game(2)

    async def form(self, request: Request) -> Response:
        choice = messages.read(messages.CHOICE, await self._body(request))
        request.state.language = choice.language
        return JSONResponse(self._offer.form(choice))

    async def open_table(self, request: Request) -> Response:
        order = messages.read(messages.ORDER, await self._body(request))
        request.state.language = order.language
        booking = await self._hall.open(order, self._offer.rules(order))
        seats = [link(booking, seat) for seat in range(len(booking.seats))]
        return JSONResponse({"seats": seats, "spectators": link(booking, None)}, 201, _PRIVATE)

    async def replay(self, request: Request) -> Response:
        self._count(request)
        language = messages.read_greeting(dict(request.query_params)).language
        table, seat = await self._hall.admit(**request.path_params)
        if not table.match.state.is_over:
            raise RefusedError("not-over", "the game is not over yet", status=409)
        # One at a time for each table, so that one table cannot take up all the workers.
        async with self._drawing.setdefault(table.booking.id, asyncio.Lock()):
            rows = self._hall.store.rows(table.booking.id)
            page = await self._hall.workers.replay(rows, seat, language)
        return HTMLResponse(page, headers=_PRIVATE)

    async def socket(self, socket: WebSocket) -> None:
        await socket.accept()
        try:
            greeting = messages.read_greeting(dict(socket.query_params))
            table, seat = await self._hall.admit(**socket.path_params)
            await Visit(socket, self._hall, table, seat, greeting).run()
        except RefusedError as error:
            await send(socket, {**refusal(error, self._any_game, "en"), "type": "turned-away"})
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.close(WS_1008_POLICY_VIOLATION, error.code)

    async def refuse(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, RefusedError | ds.SmithyError)
        data = refusal(error, self._any_game, getattr(request.state, "language", "en"))
        return JSONResponse(data, error.status if isinstance(error, RefusedError) else 400)

    async def _body(self, request: Request) -> bytes:
        self._count(request)
        # A browser lets no other site send this type, so no other site can open tables.
        if request.headers.get("Content-Type", "").split(";")[0] != "application/json":
            raise RefusedError("not-json", "send the type application/json", status=415)
        return await request.body()

    def _count(self, request: Request) -> None:
        self._allowance_of(request.client and request.client.host).spend()
