"""Replays games under other hash seeds, which is the only way to see that a set's order matters.

The other Python runs `serve`. It is sent the games through a pipe, and answers with fingerprints.
"""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import io
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

import attrs

from dwarven_smithy._api import State, apply, legal_actions, new_game
from dwarven_smithy._engine.table.board import board_of
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.testing._games import Playthrough

# Set in the other Python, in case importing a plugin runs `check_plugin` again.
_INSIDE = "DWARVEN_SMITHY_REPLAYING"
_HASH_SEEDS = ("1", "2")
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class UnavailableError(Exception):
    """The games cannot be replayed in another process."""


def first_divergence(games: Sequence[Playthrough]) -> tuple[Playthrough, int] | None:
    """A game that goes differently under another hash seed, and after how many moves."""
    request = _request(games)
    expected = [[_fingerprint(state) for state in game.states] for game in games]
    for answer in _answers(request):
        for game, mine, theirs in zip(games, expected, answer, strict=True):
            for moves, fingerprint in enumerate(mine):
                if theirs[moves : moves + 1] != [fingerprint]:
                    return game, moves
    return None


def _request(games: Sequence[Playthrough]) -> bytes:
    files = {}
    for plugin in games[0].rules.plugins:
        name = plugin.__name__ if isinstance(plugin, ModuleType) else type(plugin).__module__
        files[name] = getattr(sys.modules.get(name), "__file__", None)
    if _INSIDE in os.environ or "__main__" in files or not all(files.values()):
        raise UnavailableError("a plugin is not in a module that can be imported")
    try:
        replays = pickle.dumps([(g.rules, g.setup, list(map(str, g.moves))) for g in games])
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UnavailableError(f"the rules do not pickle: {error}") from error
    return pickle.dumps((files, replays))


def _answers(request: bytes) -> list[Any]:
    """Starting up is most of the work, so the other Pythons all start at once."""
    if not sys.executable or getattr(sys, "frozen", False):
        raise UnavailableError("this program has no Python to start")
    with contextlib.ExitStack() as stack:
        pythons = [stack.enter_context(_started(hash_seed)) for hash_seed in _HASH_SEEDS]
        outputs = [python.communicate(request) for python in pythons]
    for python, (_, errors) in zip(pythons, outputs, strict=True):
        if python.returncode:
            last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise UnavailableError(f"another Python cannot load the rules: {last_line}")
    return [json.loads(output.splitlines()[-1]) for output, _ in outputs]


def _started(hash_seed: str) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": hash_seed, _INSIDE: "1"},
        )
    except OSError as error:
        raise UnavailableError(f"Python cannot be started: {error}") from error


def serve() -> None:
    files, replays = pickle.load(sys.stdin.buffer)
    with contextlib.redirect_stdout(io.StringIO()):
        for name, path in files.items():
            _import(name, path)
        answer = [list(_replayed(*replay)) for replay in pickle.loads(replays)]
    print(f"\n{json.dumps(answer)}")


def _import(name: str, path: str) -> None:
    """A test runner may have loaded the module from a file that is not on the path."""
    try:
        importlib.import_module(name)
    except ModuleNotFoundError:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise
        package = name
        while package := package.rpartition(".")[0]:
            sys.modules.setdefault(package, ModuleType(package))
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _replayed(rules: Any, setup: dict[str, Any], moves: list[str]) -> Iterator[str]:
    with contextlib.suppress(SmithyError):
        yield _fingerprint(state := new_game(rules=rules, **setup))
        for move in moves:
            yield _fingerprint(state := apply(state, parse_action(move, rules)))


def _fingerprint(state: State) -> str:
    fields = attrs.astuple(board_of(state), recurse=False)[1:]
    return hashlib.sha256(repr((fields, legal_actions(state))).encode()).hexdigest()[:16]
