"""Every error that bad input causes.

Each has a stable ``code`` and carries its facts as attributes, so a client can word it anew.
"""

from __future__ import annotations

import math
import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

__all__ = [
    "CardFault",
    "CardTableError",
    "IllegalActionError",
    "MissingExtraError",
    "NotationError",
    "PluginError",
    "RecordError",
    "RulesError",
    "SaveError",
    "SmithyError",
    "StaleRevisionError",
    "UndoError",
    "UnknownCardError",
    "WrongSeatError",
]


class SmithyError(Exception):
    """The base of every error that bad input causes."""

    code: str = "bad-input"
    """A stable word for the cause. Messages may be reworded; codes stay."""

    # Only the message is required, because pickle calls the class with it and then restores
    # the attributes.
    def __init__(self, message: str, code: str | None = None, /, **facts: object) -> None:
        super().__init__(message)
        self.code = code or self.code
        vars(self).update(facts)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, {key: _picklable(fact) for key, fact in vars(self).items()}

    if TYPE_CHECKING:
        # Each code has facts of its own.
        def __getattr__(self, fact: str) -> Any: ...

    @property
    def facts(self) -> dict[str, Any]:
        """The attributes that the message was made from, by name."""
        return {key: fact for key, fact in vars(self).items() if key != "code" and key[0] != "_"}

    def to_data(self) -> dict[str, Any]:
        """The ``code``, the ``message`` and the ``facts``, ready for `json.dumps`.

        An action among the facts becomes its notation. For the message in another language, or
        with the names of cards in place of their ids, use `describe`.
        """
        facts = {name: _plain(fact) for name, fact in self.facts.items()}
        return {"code": self.code, "message": _plain(str(self)), "facts": facts}


def _plain(fact: Any, depth: int = 4) -> Any:
    """A fact may be whatever a caller passed by mistake. One that JSON cannot hold goes as text."""
    if fact is None or isinstance(fact, bool):
        return fact
    if isinstance(fact, str):
        return fact.encode(errors="replace").decode()
    if isinstance(fact, int):
        return int(fact) if fact.bit_length() <= 1024 else "a huge number"
    if isinstance(fact, float) and math.isfinite(fact):
        return float(fact)
    if isinstance(fact, CardFault):
        fact = fact._asdict()
    if depth and isinstance(fact, Mapping):
        return {str(_plain(key, 0)): _plain(value, depth - 1) for key, value in fact.items()}
    if depth and isinstance(fact, tuple | list):
        return [_plain(element, depth - 1) for element in fact]
    try:
        return _plain(str(fact) if hasattr(type(fact), "notation") else reprlib.repr(fact))
    except ValueError:  # It holds a number that Python refuses to write.
        return type(fact).__name__


def _picklable(fact: object) -> object:
    """A fact may be whatever a caller passed by mistake. One that cannot travel goes as text."""
    import pickle

    try:
        pickle.dumps(fact)
    except Exception:
        return repr(fact)
    return fact


class RulesError(SmithyError):
    """An option, a player count or another part of the set-up is not valid."""

    code = "bad-option"
    option: str | None = None
    """The argument at fault."""


class UnknownCardError(SmithyError, KeyError):
    """No card has this id. Also a `KeyError`, as ``rules.cards`` is a mapping."""

    code = "unknown-card"
    card: str
    """The id that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])


class NotationError(SmithyError):
    """Text that is no action under these rules."""

    code = "bad-notation"
    text: str
    """The text that was read."""


class IllegalActionError(SmithyError):
    """Something that is not in `legal_actions`."""

    code = "illegal-action"
    action: Any = None
    """The refused `Action`, or `None` if the object was no action."""


class WrongSeatError(SmithyError):
    """A seat acted in a match while another was to decide."""

    code = "wrong-seat"
    seat: int
    """The seat that tried."""
    to_act: int
    """The seat that is to decide."""


class StaleRevisionError(SmithyError):
    """An action was meant for a revision of the match that is not the current one."""

    code = "stale-revision"
    revision: int
    """The revision that was given."""
    current: int
    """The revision of the match."""


class UndoError(SmithyError):
    """The last action cannot be taken back."""

    code = "cannot-undo"


class PluginError(SmithyError):
    """A plugin is missing or made a mistake. Its own exception, if any, is the ``__cause__``."""

    code = "bad-plugin"
    plugin: str
    """The plugin's name."""


class SaveError(SmithyError):
    """A save is damaged, impossible, or not what was expected."""

    code = "bad-save"
    path: str = "$"
    """Where the fault is, such as ``$.state.players[1].coins``."""


class RecordError(SmithyError):
    """A match's text record cannot be replayed."""

    code = "bad-record"
    line: int | None = None
    """The number of the bad line, from 1."""


class CardFault(NamedTuple):
    """One thing that is wrong with a set of cards."""

    message: str
    """What is wrong, and the cure where one is known."""
    row: int | None = None
    """The row as a spreadsheet numbers it, if the card came from a table."""
    column: str | None = None
    """The column's name."""
    card: str | None = None
    """The card's id."""

    def __str__(self) -> str:
        places = (
            self.row and f"row {self.row}",
            self.card and f"card {self.card!r}",
            self.column and f"column {self.column!r}",
        )
        place = ", ".join(place for place in places if place)
        return f"{place}: {self.message}" if place else self.message


class CardTableError(SmithyError):
    """A card table cannot be read, or its cards have faults."""

    code = "bad-cards"
    faults: tuple[CardFault, ...] = ()
    """Every fault that was found."""


class MissingExtraError(SmithyError, ImportError):
    """A feature needs an extra that is not installed."""

    code = "missing-extra"
    extra: str
    """The name of the extra."""
