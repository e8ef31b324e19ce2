"""What OpenSpiel's observations and information states hold."""

from __future__ import annotations

from hashlib import sha256
from typing import Any, Protocol

from dwarven_smithy.adapters._codec import Codec, numpy
from dwarven_smithy.adapters._episode import Episode

_HISTORY_BYTES = 8


class _Observed(Protocol):
    episode: Episode | None

    def recollection(self, seat: int) -> str: ...


class Observer:
    """One that `recalls` gives the information state: the observation, and a digest of the past."""

    def __init__(self, codec: Codec, *, recalls: bool) -> None:
        self._codec, self._recalls = codec, recalls
        self._cells = cells = len(codec.layout.high)
        self.tensor = numpy().zeros(cells + 8 * _HISTORY_BYTES * recalls, "float32")
        parts = {**codec.layout.slices, "history": slice(cells, len(self.tensor))}
        self.dict = {name: self.tensor[at] for name, at in parts.items() if at.stop > at.start}

    def set_from(self, state: _Observed, player: int) -> None:
        self.tensor[: self._cells] = 0 if state.episode is None else state.episode.observe(player)
        if self._recalls:
            digest = sha256(f"{player} {state.recollection(player)}".encode()).digest()
            self.dict["history"][:] = numpy().unpackbits(bytearray(digest[:_HISTORY_BYTES]))

    def string_from(self, state: _Observed, player: int) -> str:
        if state.episode is None:
            return f"seat {player}, {state.recollection(player)}"
        cells: Any = state.episode.observe(player)
        (places,), names = cells.nonzero(), self._codec.layout.names
        numbers = zip(places.tolist(), cells[places].tolist(), strict=True)
        lines = [f"seat {player}", *(f"{names[at]} {number:.0f}" for at, number in numbers)]
        if self._recalls:
            lines.append(state.recollection(player))
        return "\n".join(lines)
