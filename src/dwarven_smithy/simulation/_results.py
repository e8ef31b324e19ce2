"""The results that users hold: what a run found, with the ways to write it out."""

from __future__ import annotations

import attrs

from dwarven_smithy.simulation._findings import (
    ComparisonFindings,
    SimulationFindings,
    TournamentFindings,
)
from dwarven_smithy.simulation._json import to_json
from dwarven_smithy.simulation._report import to_html
from dwarven_smithy.simulation._text import to_text


class _Reported:
    __slots__ = ()

    def to_json(self) -> str:
        """All the results as JSON text."""
        return to_json(self)

    def to_html(self) -> str:
        """A self-contained web page with plots. It needs the ``report`` extra."""
        return to_html(self)

    def __str__(self) -> str:
        return to_text(self)


@attrs.frozen(kw_only=True, repr=False)
class Simulation(SimulationFindings, _Reported):
    """The results of `simulate`. ``str()`` gives them as tables."""


@attrs.frozen(kw_only=True, repr=False)
class Comparison(ComparisonFindings, _Reported):
    """The results of `compare`. ``str()`` gives them as tables."""

    first: Simulation
    """The games under the first rules."""
    second: Simulation
    """The same deals under the second."""


@attrs.frozen(kw_only=True, repr=False)
class Tournament(TournamentFindings, _Reported):
    """The results of `tournament`, by the bots' names and with the strongest first.

    ``str()`` gives them as tables.
    """


Results = Simulation | Comparison | Tournament
