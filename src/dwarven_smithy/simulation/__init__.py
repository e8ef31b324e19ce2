"""Play many games between bots, to measure the balance of seats and cards or to rate the bots."""

from dwarven_smithy.simulation._data import PlayedGame, decisions
from dwarven_smithy.simulation._findings import CardFigures, Crash, Estimate, Figures, Use
from dwarven_smithy.simulation._results import Comparison, Simulation, Tournament
from dwarven_smithy.simulation._run import compare, simulate, tournament

__all__ = [
    "CardFigures",
    "Comparison",
    "Crash",
    "Estimate",
    "Figures",
    "PlayedGame",
    "Simulation",
    "Tournament",
    "Use",
    "compare",
    "decisions",
    "simulate",
    "tournament",
]
