"""Play many games between bots, and measure the balance of seats, bots and cards."""

from dwarven_smithy.simulation._results import (
    CardFigures,
    Comparison,
    Crash,
    Estimate,
    Figures,
    Simulation,
)
from dwarven_smithy.simulation._run import compare, simulate

__all__ = [
    "CardFigures",
    "Comparison",
    "Crash",
    "Estimate",
    "Figures",
    "Simulation",
    "compare",
    "simulate",
]
