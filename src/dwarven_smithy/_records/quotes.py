"""What a card is to one viewer."""

from __future__ import annotations

from typing import Literal

import attrs

from dwarven_smithy._records.events import CardMoved
from dwarven_smithy._records.state import Cards

Status = Literal["ready", "refining", "to-place", "missing"]


@attrs.frozen(kw_only=True)
class Quote:
    """What a card costs a viewer, what it fetches, and how near the viewer is to crafting it."""

    card: str
    """The card's id."""
    price: int
    """What the warehouse asks of the viewer for it."""
    value: int
    """What the viewer gets for selling it."""
    recipe: Cards = ()
    """What the viewer's discounts leave of its recipe; of several choices, the nearest to paid."""
    status: Status | None = None
    """``ready`` if the workshop can pay, ``refining`` if it can once refined, ``to-place`` if the
    rest is in the hand or market, and otherwise ``missing``. `None` if it is not crafted."""
    missing: Cards = ()
    """The fewest resources that the viewer lacks altogether. If the status is ``missing`` and
    there are none, a plugin allows no payment."""
    to_place: Cards = ()
    """The resources that must still come to the workshop from the hand or the market."""


@attrs.frozen
class Outcome:
    """What one of a viewer's actions does to its purse, as far as the view can tell."""

    coins: int = 0
    """What it pays at once, less what it costs."""
    depends_on: Literal["chance", "rival"] | None = None
    """What makes the figures unsure. Each is then only the least that was seen in a few tries."""
    # The cards that a plugin's action moves, so that a client can be told from where and to where.
    moved: tuple[CardMoved, ...] = attrs.field(default=(), repr=False)
    costs: int = attrs.Factory(lambda self: max(-self.coins, 0), takes_self=True)
    """All the coins that leave the purse."""
    pays: int = attrs.Factory(lambda self: max(self.coins, 0), takes_self=True)
    """All the coins that come into it."""
