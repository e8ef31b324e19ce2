"""The numbers that steer the planner.

Worths are in *margins*, so that they fit any card table. A margin is what an average item sells for
beyond the worth of its resources.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.state import Cards

_TURNS_TO_CASH_IN = 2


class Earnings(NamedTuple):
    """What a card's abilities bring their owner, in coins."""

    each_turn: float = 0
    # In all, by the time that its charges are spent.
    lump: float = 0
    at_the_end: float = 0
    on_completion: float = 0

    def within(self, turns: float) -> float:
        """What an active card earns in so many turns, and at the end."""
        return self.each_turn * turns + self.lump_within(turns) + self.at_the_end

    def lump_within(self, turns: float) -> float:
        """It fades in the last turns, when there is no time left to make coins of it."""
        return self.lump * min(1, turns / _TURNS_TO_CASH_IN)


class Rates(NamedTuple):
    """What each kind of effect is taken to earn in a turn."""

    # Finds out what a card earns whose numbers do not tell. Without it, such a card earns nothing.
    audition: Callable[[BareRules, str], Earnings] | None = None
    # Factors on the coins that a discount is reckoned to save, and a bonus to add.
    discount: float = 1.0
    bonus: float = 1.0
    # One more place under each limit.
    draws: float = 0.25
    hand: float = 0.04
    workshop: float = 0.05
    market: float = 0.04
    apprentices: float = 0.05
    tools: float = 0.08
    # The most for a stand-in.
    stand_in: float = 0.15
    # Factors on the parts of `Earnings` that a hint or an audition gives.
    each_turn: float = 1.0
    lump: float = 1.0
    at_the_end: float = 1.0


class Appetite(NamedTuple):
    """The terms of a sum that says which deck to draw from: above 0, the guild deck."""

    base: float = 1.9
    # For each card held. A hopeless one is an apprentice who would not repay the recipe.
    resource: float = 0.25
    guild_card: float = -1.0
    hopeless: float = -1.0
    # For each discount at work, and for each turn to come.
    discount: float = 0.0
    turn: float = 0.0


class Placement(NamedTuple):
    """The pieces that a plan should leave in the hand, workshop or market, or take out of it."""

    place: str
    wanted: Cards = ()
    unwanted: Cards = ()


class Style(NamedTuple):
    """A search varies these to find plans worth comparing."""

    rates: Rates = Rates()
    appetite: Appetite = Appetite()
    # What is left of a gain that comes one turn later, and of one that waits for a lucky draw.
    patience: float = 0.85
    hope: float = 0.85
    # How many turns a recipe may wait for the resources that it lacks.
    wait: float = 2.5
    # Coins added to every price, to stand for the place that a bought card takes.
    thrift: float = 0.0
    # Factors on the worth of abilities, of spare resources, of a draw, and of a tool's second copy.
    abilities: float = 1.0
    hoarding: float = 1.0
    drawing: float = 1.0
    twin: float = 1.0
    # The share of its profit that a guild card is kept for, however much its recipe lacks.
    faith: float = 0.0
    # A King's item's worth beyond its value, since it helps to decide when the game ends.
    ambition: float = 0.0
    # The worth of keeping a resource out of the warehouse while a rival's recipe lacks it.
    spite: float = 0.0
    # A guild card whose worth, or a resource whose promise, is multiplied by `favour`.
    favourite: str = ""
    favour: float = 1.0
    # A card to leave for a later turn though it could be crafted now, and one to craft now
    # though it does not seem to pay.
    postponed: str = ""
    forced: str = ""
    layouts: tuple[Placement, ...] = ()
    # How many moves to try in search of the best line of a small last turn.
    last_turn_moves: int = 12_000
    # Actions that a plan must do without, and cards that are never to be crafted.
    barred: frozenset[Action] = frozenset()
    shunned: frozenset[str] = frozenset()

    def plain(self) -> Style:
        """The default tastes, with this style's way to find out what a card earns."""
        return Style(Rates(self.rates.audition))
