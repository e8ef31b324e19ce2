"""Each seat's chance to win, as far as one view can tell."""

from __future__ import annotations

from random import Random
from statistics import fmean

from dwarven_smithy._api import View, checked_view
from dwarven_smithy.bots._bot import generator
from dwarven_smithy.bots._odds import odds, shares
from dwarven_smithy.bots._planner.moves import Line
from dwarven_smithy.bots._styles import PLAIN
from dwarven_smithy.bots._trials import Budget, Trial, has_own_victory

# The budget costs less than two whole games.
_BUDGET, _LEAST_SAMPLES = Budget(72), 6
# A whole game says only who won, so it takes more of them.
_LEAST_GAMES = 16


def chances(view: View, *, seed: int | None = None) -> tuple[float, ...]:
    """Each seat's chance to win, if all play on as `GreedyBot` would. It is exact at the end.

    A shared win is split, also between partners. So the chances add up to 1, less the chance that
    no seat wins.
    """
    random = steady_generator(seed)
    if result := checked_view(view).result:
        return tuple(shares(result))
    return chances_after(view, (), random)


def chances_after(view: View, line: Line, random: Random) -> tuple[float, ...]:
    least = _LEAST_GAMES if has_own_victory(view) else _LEAST_SAMPLES
    outcomes = Trial(view, PLAIN, 1, random).outcomes([line], odds, _BUDGET, least)
    if not (samples := [found.chances for (found,) in outcomes]):
        # A plugin can play none of them on, so nothing is known.
        playing = [seat not in view.left for seat in range(len(view.players))]
        return tuple(is_in / sum(playing) for is_in in playing)
    return tuple(map(fmean, zip(*samples, strict=True)))


def steady_generator(seed: int | None) -> Random:
    """An analysis has nothing to hide, and should not change when it is asked for again."""
    return generator(0 if seed is None else seed)
