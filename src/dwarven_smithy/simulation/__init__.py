"""Play many games between bots, to measure the balance of seats and cards or to rate the bots."""

from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._findings import CardFigures, Crash, Estimate, Figures, Use
from dwarven_smithy.simulation._play.data import PlayedGame, decisions
from dwarven_smithy.simulation._run import compare, simulate, tournament
from dwarven_smithy.simulation._simulation import Simulation
from dwarven_smithy.simulation._tournament import Tournament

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
