"""The `smithy-online` command."""

import argparse
import contextlib
import gc
import ipaddress
import multiprocessing
import signal
import socket
import sqlite3
import sys
from pathlib import Path

import uvicorn

import dwarven_smithy as ds
from online_table.hall import Hall
from online_table.limits import MAX_MESSAGE_BYTES, MAX_TABLES
from online_table.lobby import Lobby
from online_table.store import Store
from online_table.web import application


def main() -> None:
    options = _parser().parse_args()
    try:
        lobby = Lobby(options.cards, options.add, options.encoding)
    except (ds.SmithyError, OSError) as error:
        sys.exit(f"smithy-online: {error}")
    try:
        listener = _listener(options.host, options.port)
    except (OSError, OverflowError) as error:
        sys.exit(f"smithy-online: cannot listen on {options.host}, port {options.port}: {error}")
    try:
        store = Store(options.database)
    except (sqlite3.Error, OSError) as error:
        sys.exit(f"smithy-online: cannot use {options.database}: {error}")

    # "Every address" is none that a friend could open.
    is_everywhere = ipaddress.ip_address(listener.getsockname()[0]).is_unspecified
    host = socket.gethostname() if is_everywhere else options.host
    # A garbage collection stops every table. This keeps those of new objects small, and so short,
    # and makes the long, full ones rare. By default they come every few seconds under load.
    gc.set_threshold(700, 10, 300)
    hall = Hall(store, max_tables=options.max_tables, bot_pause=options.bot_pause)
    config = uvicorn.Config(
        application(hall, lobby, public_host=host if is_everywhere else None),
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        # Below this level uvicorn logs each address, and a seat's address is its secret.
        log_level="warning",
        timeout_graceful_shutdown=3,
    )
    # uvicorn raises the signal again once it has stopped, which would leave the database open.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with contextlib.closing(store), contextlib.suppress(KeyboardInterrupt):
        address = f"[{host}]" if ":" in host else host
        print(f"The table is set at http://{address}:{listener.getsockname()[1]}/", flush=True)
        try:
            uvicorn.Server(config).run([listener])
        finally:
            # Python would otherwise wait for a review to finish.
            for worker in multiprocessing.active_children():
                worker.kill()


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    plain = socket.create_server((host, port), family=family)
    # asyncio sets TCP_NODELAY only on the connections of a socket that names its protocol.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, plain.detach())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="smithy-online", description="Serve Dwarven Smithy to browsers."
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (%(default)s)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes a free one (%(default)s)")
    add(
        "--database",
        type=Path,
        default="smithy-online.sqlite",
        metavar="FILE",
        help="where the games are kept; it is made on first start (%(default)s)",
    )
    add("--cards", type=Path, metavar="FILE", help="a card table, in place of the bundled cards")
    add(
        "--add",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a sheet of new or changed cards only; may be repeated",
    )
    add("--encoding", help="the card tables' code page, such as cp1250")
    add(
        "--max-tables",
        type=int,
        default=MAX_TABLES,
        metavar="N",
        help="how many games may be in play (%(default)s)",
    )
    add(
        "--bot-pause",
        type=float,
        default=0.45,
        metavar="SECONDS",
        help="the least time between a bot's moves, so that people can follow (%(default)s)",
    )
    return parser
