"""What a run found, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, isnan, nan

import attrs

from dwarven_smithy._api import Rules


@attrs.frozen
class Estimate:
    """A figure with its 95% interval. Shares and chances are fractions, not percentages."""

    # Compared as text, so that two equal runs are equal even where they have no data.
    value: float = attrs.field(eq=repr)
    """The best guess; NaN if no game had anything to say."""
    low: float
    """The interval's lower end, which is infinite if too few games leave it open."""
    high: float
    """Its upper end."""


def rank(estimate: Estimate) -> float:
    """A key that sorts the highest first and those with no data last, whatever floats round to."""
    return inf if isnan(estimate.value) else -round(estimate.value, 6)


@attrs.frozen(kw_only=True)
class CardFigures:
    """How one card fared."""

    drawn: Estimate
    """The share of games in which it was dealt or drawn."""
    crafted: Estimate | None
    """The share of those games in which a craft of it began; `None` if its kind is not crafted."""
    win_shift: Estimate
    """What drawing a copy, in place of another card of that deck, adds to the chance of winning."""


@attrs.frozen(kw_only=True)
class Use:
    """How much the bots made of an action, or of a card's ability."""

    available: Estimate
    """The share of games in which a player was offered the action, or had the card active."""
    used: Estimate | None
    """The share of those games in which it was used; `None` for an ability that only has to be
    active, such as a discount."""
    times: Estimate | None
    """How many times it was used in one of those games."""


@attrs.frozen(kw_only=True)
class Crash:
    """A game that an exception ended."""

    game: int
    """Its number in the run, from 0."""
    seed: int
    """The seed of its deal."""
    seat: int | None
    """The seat that was deciding; `None` if play had not begun."""
    bot: str | None
    """The name of that seat's bot."""
    action: str | None
    """The action that failed; `None` if none had been chosen."""
    error: str
    """The exception's type and message."""
    traceback: str
    """As Python prints it."""
    record: str | None
    """For `Match.from_record`: the game up to the failure. `None` if the deal itself failed."""


@attrs.frozen(kw_only=True)
class Figures:
    """The estimates of a simulation, or the differences between those of two."""

    wins_by_seat: tuple[Estimate, ...]
    """Each seat's chance of winning. Rivals who tie split one win, and partners do not."""
    wins_by_bot: Mapping[str, Estimate]
    """The chance that a seat played by this bot wins."""
    score_by_seat: tuple[Estimate, ...]
    """Mean final scores."""
    score_by_bot: Mapping[str, Estimate]
    """Mean final scores."""
    top_score: Estimate
    """The mean of a game's highest score."""
    turns: Estimate
    """Turns that a player takes in a game."""
    decisions: Estimate
    """Decisions in a game, by all players."""
    endings: Mapping[str, Estimate]
    """The share of games that each `Result.reason` ended. ``stalled`` is a guard."""
    action_limit_reached: Estimate
    """The share of games in which the other guard cut an action phase short."""
    cards: Mapping[str, CardFigures]
    """The cards in play, by id."""
    no_winner: Estimate = Estimate(nan, 0.0, 1.0)
    """The share of games that no seat won, which only a plugin can bring about."""


# It has no slots, so that a simulation can be a `Figures` too.
@attrs.frozen(kw_only=True, slots=False)
class RunFacts:
    """What was played, and what went wrong."""

    rules: Rules
    """The rules that were played."""
    players: int
    """How many played each game."""
    bots: tuple[str, ...]
    """The names of the bots, in the order in which they were given."""
    seed: int
    """The seed that plays the same games again."""
    games: int
    """How many games count. The figures come from these."""
    interrupted: bool
    """Whether the run stopped before all the games that were asked for."""
    crashed: int
    """How many other games crashed. In a tournament a bot's crash counts, as a forfeit."""
    crashes: tuple[Crash, ...]
    """The first ten crashes and forfeits."""
