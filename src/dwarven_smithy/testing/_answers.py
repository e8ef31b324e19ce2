"""Holds what a view tells a client to what the real game says.

A view answers from a made-up state. If the real one answers otherwise, the answer depends on a
secret, which the seat would learn by trying.
"""

from __future__ import annotations

from collections.abc import Iterator

from dwarven_smithy._api import State, turned_to, view, why_not
from dwarven_smithy._engine import Adviser, tableau_of
from dwarven_smithy.errors import IllegalActionError
from dwarven_smithy.testing._faults import difference


def wrong_answers(state: State, viewer: int | None) -> Iterator[str]:
    """Each place where the two differ."""
    if viewer is not None:
        state = turned_to(state, viewer)
    shown = view(state, viewer)
    truth = Adviser(shown, lambda seed: tableau_of(state))
    for name, seat in (("warehouse", None), *((zone.name, zone.seat) for zone in shown.zones)):
        if (real := truth.limit(name, seat)) != (told := shown.limit(name, seat)):
            yield difference(real, told, f"view.limit({name!r})")
    if viewer is None:
        return
    own = shown.players[viewer]
    for card in dict.fromkeys((*own.hand, *own.market, *own.workshop, *shown.warehouse)):
        if (quote := truth.quote(card)) != shown.quote(card):
            yield difference(quote, shown.quote(card), f"view.quote({quote.card!r})")
    for action, error in shown.unavailable():
        if (reason := _told(why_not(state, action))) != _told(error):
            yield difference(reason, _told(error), f"the refusal of '{action}'")


def _told(error: IllegalActionError | None) -> object:
    return error and (error.code, str(error), error.facts)
