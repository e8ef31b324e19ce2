"""What one client may ask of the server, and how it is told no."""

import time
from typing import Any

import dwarven_smithy as ds

MAX_MESSAGE_BYTES = 8_192
MAX_ACTIONS = 40
MAX_LISTED_GAMES = 30
MAX_NAME = 30
MAX_TABLES = 1_000
MAX_TABS = 8
MAX_SPECTATORS = 50
MIN_TURN_SECONDS, MAX_TURN_SECONDS = 1, 86_400
# An unfinished game in which nobody has moved for so long is kept, but no longer counts as in play.
IDLE_SECONDS = 7 * 86_400


class RefusedError(Exception):
    """The app's own refusal. The page words it from its code and facts."""

    def __init__(self, code: str, message: str, *, status: int = 400, **facts: object) -> None:
        super().__init__(message)
        self.code, self.status, self.facts = code, status, facts


def no_such_table() -> RefusedError:
    return RefusedError("no-such-table", "this link leads to no table", status=404)


def seated(seat: int | None) -> int:
    """The seat of a link, for a request that a spectator may not make."""
    if seat is None:
        raise RefusedError("spectator", "a spectator can only watch", status=403)
    return seat


def refusal(
    error: RefusedError | ds.SmithyError, game: ds.State | ds.View, language: str
) -> dict[str, Any]:
    if isinstance(error, RefusedError):
        data = {"code": error.code, "message": str(error), "facts": error.facts}
    else:
        data = {**error.to_data(), "message": ds.describe(error, game, language=language)}
    return {"type": "refused", **data}


class Allowance:
    """A token bucket: `burst` at once, and after that `rate` each second."""

    def __init__(self, *, burst: int, rate: int) -> None:
        self._burst, self._rate = burst, rate
        self._left, self._counted_at = float(burst), time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._rate)
        self._counted_at = now
        if self._left < 1:
            message = f"too fast: the limit is {self._burst} at once, then {self._rate} a second"
            raise RefusedError("too-fast", message, status=429, burst=self._burst, rate=self._rate)
        self._left -= 1


def message_allowance() -> Allowance:
    """For one link, however many pages have it open. Opening it counts as a message."""
    return Allowance(burst=100, rate=20)


def request_allowance() -> Allowance:
    """For what one address asks of the lobby."""
    return Allowance(burst=300, rate=2)
