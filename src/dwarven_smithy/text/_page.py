"""All that a player needs to decide, as text."""

from __future__ import annotations

from collections.abc import Iterable

from dwarven_smithy._api import View, checked_view
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._records.events import Event
from dwarven_smithy._render import layout
from dwarven_smithy._render.cells import WIDTH, wrap
from dwarven_smithy._render.story import story_lines
from dwarven_smithy._render.text import common_lines, score_lines, seat_lines
from dwarven_smithy.text import _panels
from dwarven_smithy.text._menu import Menu


def page(view: View, *, language: Language = "en") -> str:
    """The table with its prices and abilities, the viewer's recipes, and the numbered moves.

    It is plain text of 80 columns, and holds only what the view does.
    """
    words = Narrator(checked_view(view), language)
    lines = [*wrap(words.describe(view)), *rival_lines(view, words), ""]
    return "\n".join(lines + own_lines(view, words, cuts_short=False))


def story(events: Iterable[Event], view: View, *, language: Language = "en") -> str:
    """Events in a few lines, such as those of `Match.log`, as the view's seat may know them.

    Each turn has a heading, and a run of small steps is one sentence.
    """
    told = filter(None, (event.for_seat(checked_view(view).seat) for event in events))
    return "\n".join(story_lines(told, view, language)).strip("\n")


def rival_lines(view: View, words: Narrator, cells: int = WIDTH) -> list[str]:
    """Each other seat, clockwise from the viewer."""
    seats, own = range(len(view.players)), -1 if view.seat is None else view.seat
    others = (*seats[own + 1 :], *seats[: max(own, 0)])
    return [
        line for s in others for line in ("", *seat_lines(view, s, words, cells, explains=True))
    ]


def own_lines(
    view: View,
    words: Narrator,
    cells: int = WIDTH,
    *,
    explains: bool = True,
    cuts_short: bool = True,
) -> list[str]:
    """The common places, the viewer's own side, and what is asked."""
    lines = []
    # Between two draws, only the hand changes.
    if explains or not (view.pending[0].name == "drawing" and view.taken):
        lines += common_lines(view, words, cells, explains=explains)
        if view.seat is not None:
            lines += seat_lines(view, view.seat, words, cells, explains=explains)
    if view.is_over:
        return [*lines, "", *score_lines(view, words, cells)]
    if view.seat is not None:
        lines += _panels.recipe_lines(view, words, cells, abilities=explains)
    if view.seat is not None and explains:
        lines += _panels.oddity_lines(view, words, cells) + _panels.worth_lines(view, words, cells)
    if view.seat is None or not view.actions:
        waiting = words.text("Waiting for {seats:seat}.", seats=view.waiting)
        told = (*layout.questions(view, words), waiting)
        return lines + [line for sentence in told for line in wrap(sentence, cells)]
    lines += _panels.question_lines(view, view.seat, words, cells)
    return lines + Menu(view, words).lines(cells, only=None if cuts_short else set(view.actions))
