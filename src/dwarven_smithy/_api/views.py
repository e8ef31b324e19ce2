"""What one seat knows, as users hold it."""

from __future__ import annotations

from collections.abc import Callable

from dwarven_smithy._api.state import State, frozen
from dwarven_smithy._base.words import brief
from dwarven_smithy._build.rules import Rules
from dwarven_smithy._engine import BareView, adviser_of, sampled, seen, tableau_of
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import quick_constructor
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy.errors import IllegalActionError, SmithyError


class View(BareView):
    """All that one seat knows, and nothing else. ``str(view)`` draws the table."""

    __slots__ = ()

    rules: Rules
    """The options, cards and plugins."""

    def quote(self, card: str) -> Quote:
        """What the card costs and fetches for the viewer now, and how near its recipe is."""
        return adviser_of(self).quote(card)

    def outcome(self, action: Action) -> Outcome:
        """What one of `actions` costs or pays, a plugin's too, or what that depends on.

        :raises IllegalActionError: for any other action.
        """
        if action not in self.actions:
            raise IllegalActionError(f"{brief(action)} is not one of this view's actions")
        return adviser_of(self).outcome(action)

    def unavailable(self) -> tuple[tuple[Action, IllegalActionError], ...]:
        """What the viewer might reach for but may not do now, each with the reason."""
        return adviser_of(self).unavailable()

    def limit(self, zone: str, seat: int | None = None) -> int | None:
        """How many cards make the zone of this name full; `None` if it has no limit.

        The modifiers that count are those of `seat`, or else of the viewer.
        """
        return adviser_of(self).limit(zone, seat)

    # A program that only plays should not wait for the catalogues and templates to load.

    def __str__(self) -> str:
        from dwarven_smithy._render.text import table_text

        return table_text(self)

    def _repr_html_(self) -> str:
        from dwarven_smithy._render.html import notebook_html

        return notebook_html(self)


new_view: Callable[..., View] = quick_constructor(BareView, becomes=View)


def view(state: State, seat: int | None) -> View:
    """What `seat` knows of the game. ``seat=None`` is a spectator."""
    return seen(tableau_of(state), seat, new_view)


def sample_state(view: View, seed: int | None = None) -> State:
    """A random state whose view for ``view.seat`` equals `view`.

    It fits all that the view shows: the backs of cards, cards that were revealed, and the payments
    under face-down King's items. It does not guess from how the others have played.
    """
    return frozen(sampled(checked_view(view), seed))


def checked_view(view: object) -> View:
    if type(view) is not View:
        raise SmithyError(f"expected a View, not {brief(view)}", "not-a-view")
    return view
