"""Picks the subcommand, and turns errors into a message and an exit status."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import os
import sys
from collections.abc import Sequence

from dwarven_smithy import __version__
from dwarven_smithy._records.words import printable
from dwarven_smithy.errors import SmithyError

_COMMANDS = {
    "demo": "watch bots play a whole game",
    "play": "play against bots, or with friends at one keyboard",
    "replay": "tell a saved match, as text or as a web page",
    "simulate": "play many games between bots, and report on the balance",
    "cards": "check, list or export a card table",
    "template": "write the messages of a set of rules, for a translator",
}


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dwarven-smithy", description="An unofficial engine for the card game Dwarven Smithy."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in arguments[:1]:  # Import only the one that will run.
            module = importlib.import_module(f"{__package__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has every script.
    try:
        options = _parser(arguments).parse_args(arguments or ["--help"])
        status: int = options.run(options)
        sys.stdout.flush()
    except SmithyError as error:
        message = "\n".join(map(printable, str(error).split("\n")))
        print(f"dwarven-smithy: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes again as it exits, and would complain.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        print(printable(f"dwarven-smithy: {error}"), file=sys.stderr)
        return 1
    return status
