"""The `smithy-online` command."""

import argparse
import contextlib
import gc
import socket
import sqlite3
import sys
from pathlib import Path

import uvicorn

import dwarven_smithy as ds
from online_table.hall import Hall
from online_table.limits import MAX_MESSAGE_BYTES, MAX_TABLES
from online_table.offer import Offer
from online_table.store import Store
from online_table.web import application


def main() -> None:
    options = _parser().parse_args()
    try:
        offer = Offer(options.cards and ds.load_cards(options.cards))
    except (ds.SmithyError, OSError) as error:
        sys.exit(f"smithy-online: {error}")
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except (OSError, OverflowError) as error:
        sys.exit(f"smithy-online: cannot listen on {options.host}, port {options.port}: {error}")
    try:
        store = Store(options.database)
    except sqlite3.Error as error:
        sys.exit(f"smithy-online: cannot use {options.database}: {error}")

    # A full collection stops every table for a sixth of a second. By default one comes every few
    # seconds under load; this makes it rare.
    gc.set_threshold(20_000)
    hall = Hall(store, max_tables=options.max_tables, bot_pause=options.bot_pause)
    config = uvicorn.Config(
        application(hall, offer),
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        # Below this level uvicorn logs each address, and a seat's address is its secret.
        log_level="warning",
        timeout_graceful_shutdown=3,
    )
    host = f"[{options.host}]" if family == socket.AF_INET6 else options.host
    print(f"The table is set at http://{host}:{listener.getsockname()[1]}/", flush=True)
    with contextlib.closing(store), contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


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
    add("--cards", type=Path, metavar="FILE", help="a card table, in place of the edition's cards")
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
