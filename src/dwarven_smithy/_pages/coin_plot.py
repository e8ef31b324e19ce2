"""A plot of each seat's coins through a game, as inline SVG."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from dwarven_smithy._engine import BareView
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._render.page import escape, seat_colour

_WIDTH, _HEIGHT = 300, 150
_LEFT, _RIGHT, _TOP, _BOTTOM = 30, 292, 8, 142


def coin_plot(coins: Sequence[Sequence[int]], last: BareView, words: Narrator) -> str:
    """`coins` is by step and then by seat. A finished game's lines lead on to the scores."""
    scores = last.result.scores if last.result else coins[-1]
    least, most = min(0, *scores), max(1, *scores, *map(max, coins))
    gap = next(n * 10**p for p in count() for n in (1, 2, 5) if n * 10**p * 5 >= most - least)

    def x(step: int) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * step / max(1, len(coins) - 1):.1f}"

    def y(amount: int) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (amount - least) / (most - least):.1f}"

    marks = [
        f'<path class="grid" d="M{_LEFT} {y(tick)}H{_RIGHT}"/>'
        f'<text x="{_LEFT - 4}" y="{y(tick)}">{tick}</text>'
        for tick in range(0, most + 1, gap)
    ]
    legend = []
    for seat, purse in enumerate(zip(*coins, strict=True)):
        colour = seat_colour(seat)
        changes = (
            f"H{x(n)}V{y(purse[n])}" for n in range(1, len(purse)) if purse[n] != purse[n - 1]
        )
        outline = f"M{_LEFT} {y(purse[0])}{''.join(changes)}H{_RIGHT}"
        marks.append(f'<path class="purse" stroke="{colour}" d="{outline}"/>')
        if last.is_over:
            title = words.text("Final score: {score}", score=scores[seat])
            marks.append(
                f'<path class="reveal" stroke="{colour}" '
                f'd="M{_RIGHT} {y(purse[-1])}V{y(scores[seat])}"/>'
                f'<circle fill="{colour}" cx="{_RIGHT}" cy="{y(scores[seat])}" r="3.5">'
                f"<title>{escape(title)}</title></circle>"
            )
        legend.append(f'<bdi style="color:{colour}">━ {escape(words.seat(seat))}</bdi>')
    if last.is_over:
        legend.append(f'<span class="ds-muted">● {escape(words.text("final score"))}</span>')
    label = escape(words.text("Each player's coins, step by step"))
    return (
        f'<svg id="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'data-left="{_LEFT}" data-right="{_RIGHT}" '
        f'role="img" aria-label="{label}">{"".join(marks)}'
        f'<path id="cursor" d="M0 0V{_HEIGHT}"/></svg><p id="legend">{"".join(legend)}</p>'
    )
