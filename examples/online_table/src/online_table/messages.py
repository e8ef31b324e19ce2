"""All that a client can send. Anything else is refused."""

from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, overload

import msgspec
from msgspec import Meta

from online_table.limits import (
    MAX_ACTIONS,
    MAX_LISTED_GAMES,
    MAX_NAME,
    MAX_TURN_SECONDS,
    MIN_TURN_SECONDS,
    RefusedError,
)

T = TypeVar("T")
BotKind = Literal["easy", "greedy", "search", "random"]
# The lobby leaves out the random bot, which only a program would want to play.
OFFERED_BOTS = ("easy", "greedy", "search")
Language = Annotated[str, Meta(pattern=r"\A[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}\Z")]
Revision = Annotated[int, Meta(ge=0)]


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Posted(_Strict, frozen=True, kw_only=True):
    """The body of a POST, which may name the language of its answer."""

    language: Language = "en"


class Choice(Posted, frozen=True):
    """Which rules to play by. What is left out is as the newest edition has it."""

    edition: int | None = None
    variant: str | None = None
    plugins: tuple[str, ...] | None = None


class Guest(_Strict, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    bot: BotKind | None = None


class NewTable(Choice, frozen=True, kw_only=True):
    seats: tuple[Guest, ...]
    turn_seconds: Annotated[int, Meta(ge=MIN_TURN_SECONDS, le=MAX_TURN_SECONDS)] | None = None


class Branch(Posted, frozen=True):
    """A new table that goes on against bots, from one point of a finished game."""

    revision: Revision


class Games(Posted, frozen=True):
    """The links of the games that a lobby lists."""

    links: Annotated[tuple[str, ...], Meta(max_length=MAX_LISTED_GAMES)]


class Greeting(_Strict, frozen=True):
    """The query of a page's address: its language, and the last revision that it has."""

    language: Language = "en"
    since: Revision | None = None


class Act(_Strict, frozen=True, tag="act"):
    revision: Revision
    action: dict[str, Any]
    # More actions, which follow for as long as they are legal.
    then: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MAX_ACTIONS)] = ()


class Undo(_Strict, frozen=True, tag="undo"):
    revision: Revision


class Leave(_Strict, frozen=True, tag="leave"):
    pass


class AskHint(_Strict, frozen=True, tag="hint"):
    pass


class Back(_Strict, frozen=True, tag="back"):
    """The seat's owner takes it back from the bot."""


class Why(_Strict, frozen=True, tag="why"):
    """What a brief update leaves out: the moves that are not possible, and the reasons."""


class HandOver(_Strict, frozen=True, tag="hand-over"):
    """A bot is to play for another seat, until its owner is back."""

    seat: Annotated[int, Meta(ge=0)]


class Rematch(_Strict, frozen=True, tag="rematch"):
    pass


class Ping(_Strict, frozen=True, tag="ping"):
    """A page cannot see the socket's own pings, so it asks whether the line is alive."""


Request = Act | Undo | Leave | AskHint | Back | Why | HandOver | Rematch | Ping
# A decoder is slow to build for a union, so each is kept.
_decoder = cache(msgspec.json.Decoder)


@overload
def read(kind: type[T], text: str | bytes) -> T: ...
@overload
def read(kind: UnionType, text: str | bytes) -> Request: ...
def read(kind: Any, text: str | bytes) -> Any:
    try:
        return _decoder(kind).decode(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _unreadable(error) from None
    except RecursionError:
        raise _unreadable("it is nested too deeply") from None


def read_greeting(query: dict[str, str]) -> Greeting:
    """Other keys are passed over, as chat programs add their own to links."""
    known = {key: query[key] for key in Greeting.__struct_fields__ if key in query}
    try:
        return msgspec.convert(known, Greeting, strict=False)
    except msgspec.ValidationError as error:
        raise _unreadable(error) from None


def _unreadable(cause: object) -> RefusedError:
    return RefusedError("bad-message", f"the message cannot be read: {cause}", cause=str(cause))
