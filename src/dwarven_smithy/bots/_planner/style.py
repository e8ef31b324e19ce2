"""The planner's tastes. Worths are in margins: what an average item earns over its parts."""

from __future__ import annotations

from typing import NamedTuple

from dwarven_smithy._records.actions import Action


class Rates(NamedTuple):
    """What each kind of effect is taken to earn in a turn."""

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
    # The most for a stand-in, and a guess for a trigger, whose code cannot be read.
    stand_in: float = 0.15
    trigger: float = 0.1
    # This one earns once, at the end.
    score: float = 0.8
    # Factors on what a sentence earns each turn and at the end, and on what a hint says likewise.
    sentence: float = 1.0
    end_bonus: float = 1.0
    hint: float = 1.0
    lump: float = 1.0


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


class Style(NamedTuple):
    """`SearchBot` varies these to find plans worth comparing."""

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
    # A King's item's worth beyond its value, for the say that it gives in when the game ends.
    ambition: float = 0.0
    # The worth of keeping a resource out of the warehouse while a rival's recipe lacks it.
    spite: float = 0.0
    # A guild card whose worth, or a resource whose promise, is multiplied by `favour`.
    favourite: str = ""
    favour: float = 1.0
    # A card to leave for a later turn, though it could be crafted now.
    postponed: str = ""
    # Actions that a plan must do without, and cards that are never to be crafted.
    barred: frozenset[Action] = frozenset()
    shunned: frozenset[str] = frozenset()


# GreedyBot's, by which the bundled cards are balanced.
PLAIN = Style()

# SearchBot's, fitted to beat PLAIN in two-player games. Its rates are not earnings but weights
# that lead to good choices, so the odds go by SOBER.
SHREWD = Style(
    Rates(
        discount=1.55,
        bonus=2.3,
        draws=0.23,
        workshop=0.11,
        market=0,
        stand_in=0.22,
        trigger=0,
        score=3.2,
        sentence=0.6,
        end_bonus=1.25,
        lump=0.87,
    ),
    Appetite(base=-3.35, resource=0.64, guild_card=-1.55, hopeless=0.25, discount=1.7, turn=0.36),
    patience=0.79,
    hope=0.25,
    wait=5,
    thrift=0.7,
    hoarding=0.87,
    drawing=2.2,
    twin=0,
    faith=0.37,
    ambition=0.5,
    spite=0.17,
)
# The odds are fitted to this one, so they must be fitted again if it changes.
SOBER = Style(Rates(market=0, trigger=0.02), hope=0.37, wait=5.5, twin=0)


def searching_style(players: int) -> Style:
    """The one that a search starts from. In the short game of four, SHREWD is behind PLAIN."""
    return SHREWD if players < 4 else PLAIN
