"""Play many games between bots, to measure seats and cards, find fair numbers or rate bots."""

from dwarven_smithy.simulation._comparison import Comparison
from dwarven_smithy.simulation._findings import CardFigures, Crash, Estimate, Figures, Use
from dwarven_smithy.simulation._loops import Loop
from dwarven_smithy.simulation._play.games import PlayedGame, decisions
from dwarven_smithy.simulation._run import compare, simulate, tournament
from dwarven_smithy.simulation._simulation import Simulation
from dwarven_smithy.simulation._tournament import Tournament
from dwarven_smithy.simulation._tune.results import TunedCard, Tuning
from dwarven_smithy.simulation._tune.rounds import tune

__all__ = [
    "CardFigures",
    "Comparison",
    "Crash",
    "Estimate",
    "Figures",
    "Loop",
    "PlayedGame",
    "Simulation",
    "Tournament",
    "TunedCard",
    "Tuning",
    "Use",
    "compare",
    "decisions",
    "simulate",
    "tournament",
    "tune",
]
