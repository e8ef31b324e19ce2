"""What a run found."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from dwarven_smithy._engine import Rules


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
    """Each seat's share of the wins. Those who tie split one win."""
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


class _Reported:
    __slots__ = ()

    def to_json(self) -> str:
        """All the results as JSON text."""
        from dwarven_smithy.simulation._json import to_json

        return to_json(self)

    def to_html(self) -> str:
        """A self-contained web page with plots. It needs the ``report`` extra."""
        from dwarven_smithy.simulation._report import to_html

        return to_html(self)

    def __str__(self) -> str:
        from dwarven_smithy.simulation._text import to_text

        return to_text(self)


@attrs.frozen(kw_only=True, repr=False)
class Simulation(Figures, _Reported):
    """The results of `simulate`. ``str()`` gives them as tables."""

    rules: Rules
    """The rules that were played."""
    players: int
    """How many played each game."""
    bots: tuple[str, ...]
    """The names of the bots, in the order in which they took turns at the seats."""
    seed: int
    """The seed that plays the same games again."""
    games: int
    """How many games were played to the end. The figures come from these."""
    interrupted: bool
    """Whether the run stopped before all the games that were asked for."""
    crashed: int
    """How many other games crashed."""
    crashes: tuple[Crash, ...]
    """The first ten of them."""
    score_counts: Mapping[int, int]
    """How many players ended on each score."""
    turn_counts: Mapping[int, int]
    """How many games lasted each number of turns, those of all players together."""

    def __repr__(self) -> str:
        return f"<Simulation of {self.games} games for {self.players} players, seed {self.seed}>"


@attrs.frozen(kw_only=True, repr=False)
class Comparison(_Reported):
    """The results of `compare`. ``str()`` gives them as tables."""

    first: Simulation
    """The games under the first rules."""
    second: Simulation
    """The same deals under the second."""
    difference: Figures
    """The second less the first, with paired intervals. It has the cards that both have."""
    same_decks: bool
    """Whether both rules' decks hold the same ids and copies, so that deals were identical."""

    def __repr__(self) -> str:
        return f"<Comparison on {self.first.games} deals, seed {self.first.seed}>"
