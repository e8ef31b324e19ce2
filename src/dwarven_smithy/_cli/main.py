"""Picks the subcommand, and turns errors into a message and an exit status."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import TextIO

from dwarven_smithy import __version__
from dwarven_smithy._base.words import printable
from dwarven_smithy.errors import SmithyError

_COMMANDS = {
    "demo": "watch bots play a whole game",
    "play": "play against bots, or with friends at one keyboard",
    "replay": "tell a saved match, as text or as a web page",
    "review": "find the turns that won and lost a saved match, and what was better",
    "simulate": "play many games between bots, and report on the balance",
    "tune": "find what new cards are worth, and the numbers that make them fair",
    "tournament": "rate bots against each other",
    "cards": "check, list, export or print a card table",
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
    _open_closed_streams()
    _set_encodings()
    try:
        with warnings.catch_warnings():
            # A designer has no use for the line of Python that warns.
            warnings.showwarning = lambda message, *_, **__: _complain(f"warning: {message}")
            return _run(arguments)
    except SmithyError as error:
        message = str(error)
        if error.code == "missing-plugin":
            message += "\nIf the plugin is a file, give it as --plugin FILE.py."
        _complain(message)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError):
            _silence(sys.stderr)
            return 141
        _complain(printable(str(error)))
        return 1


def _run(arguments: Sequence[str]) -> int:
    try:
        options = _parser(arguments).parse_args(arguments or ["--help"])
        if "plugins_as_typed" in options:
            from dwarven_smithy._cli.plugins import plugins_from  # --version needs no engine.

            options.plugins = plugins_from(options.plugins_as_typed)
        status: int = options.run(options)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # rich exits if the pipe is closed.
            raise stop.__context__ from None
        raise
    finally:
        sys.stdout.flush()
    return status


def _open_closed_streams() -> None:
    """After ``>&-`` Python has no `sys.stdout`, and the next file to open would take its place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def _set_encodings() -> None:
    """On Windows a file or pipe gets the locale's code page, which may have no Czech letters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            # A stream that was read from keeps its encoding.
            with contextlib.suppress(io.UnsupportedOperation):
                stream.reconfigure(encoding=encoding, errors="replace")


def _complain(message: str) -> None:
    message = "\n".join(map(printable, message.split("\n")))
    try:
        print(f"dwarven-smithy: {message}", file=sys.stderr)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Python flushes again as it exits, and would fail on a stream that takes nothing."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
