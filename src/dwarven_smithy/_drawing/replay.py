"""One self-contained page that steps through a match."""

from __future__ import annotations

import json
from collections.abc import Sequence

import attrs

from dwarven_smithy._drawing.coin_plot import coin_plot
from dwarven_smithy._drawing.html import Markup, TableArtist, joined
from dwarven_smithy._drawing.layout import open_view
from dwarven_smithy._drawing.page import asset, escape, page, seat_colour
from dwarven_smithy._drawing.story import current_turn, sentences, turn_heading
from dwarven_smithy._engine import View
from dwarven_smithy._engine import view as view_of
from dwarven_smithy._formats.narration import describe
from dwarven_smithy._match.match import Match
from dwarven_smithy._records.events import Event, TurnBegan
from dwarven_smithy._records.words import listed

_BUTTONS = (
    ("first", "The start (Home)", "M5 5h2v14H5zM19 5v14L8 12z"),
    ("turn-back", "A turn back (Shift and Left)", "M12 5v14l-9-7zM21 5v14l-9-7z"),
    ("back", "A step back (Left)", "M15 4l2 2-6 6 6 6-2 2-8-8z"),
    ("run", "Play or pause (Space)", "M7 4v16l13-8z"),
    ("on", "A step on (Right)", "M9 4L7 6l6 6-6 6 2 2 8-8z"),
    ("turn-on", "A turn on (Shift and Right)", "M12 5v14l9-7zM3 5v14l9-7z"),
    ("last", "The end (End)", "M17 5h2v14h-2zM5 5v14l11-7z"),
)


@attrs.frozen
class Witness:
    """A match as a seat or a spectator knew it, or with every seat's secrets.

    Replays read a match through this alone, so it is all that has to keep secrets.
    """

    match: Match
    seat: int | None
    sees_all: bool = attrs.field(default=False, kw_only=True)

    @property
    def outlook(self) -> str:
        if self.sees_all:
            return "every hand"
        if self.seat is None:
            return "only what was public"
        return f"only what {self.match.view(self.seat).players[self.seat].name} knew"

    def view(self, revision: int) -> View:
        state = self.match.state_at(revision)
        return open_view(state) if self.sees_all else view_of(state, self.seat)

    def events(self, revision: int) -> Sequence[Event]:
        """What led to `revision`."""
        if revision == 0:
            return (current_turn(self.view(0)),)
        if self.sees_all:
            return self.match.events(revision - 1, revision)
        return self.match.log(self.seat, revision - 1, revision)


class _Pieces:
    """Numbers each distinct piece of markup. A step then costs only what it changed."""

    def __init__(self) -> None:
        self.numbers: dict[str | tuple[int, ...], int] = {}

    def number(self, markup: Markup) -> int:
        piece = markup if isinstance(markup, str) else tuple(map(self.number, markup))
        return self.numbers.setdefault(piece, len(self.numbers))


def replay_html(witness: Witness) -> str:
    start = witness.view(0)
    artist, pieces = TableArtist(start.rules), _Pieces()
    steps, coins, view = [], [], start
    for revision in range(witness.match.revision + 1):
        view = witness.view(revision)
        table, log = artist.table(view), _log(witness.events(revision), view)
        steps.append((pieces.number(table), pieces.number(log), view.turn))
        coins.append([player.coins for player in view.players])

    data = {"pieces": list(pieces.numbers), "steps": steps}
    # In a script element only "</" and "<!" mean anything, and JSON can spell both another way.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    packed = packed.replace("</", "<\\/").replace("<!", "\\u003c!")
    title = f"Dwarven Smithy: {listed(player.name for player in start.players)}"
    buttons = "".join(
        f'<button id="{name}" title="{label}" aria-label="{label}">'
        f'<svg viewBox="0 0 24 24"><path d="{outline}"/></svg></button>'
        for name, label, outline in _BUTTONS
    )
    body = f"""<header>
<h1>Dwarven Smithy</h1><nav>{buttons}</nav>
<input id="slider" type="range" min="0" max="{len(steps) - 1}" value="0" aria-label="Step">
<output id="counter"></output>
</header>
<noscript>Without JavaScript, this page shows only where the game stopped.</noscript>
<main><div id="table">{joined(artist.table(view))}</div>
<aside>
<section><h2>Coins</h2>{coin_plot(coins, view)}</section>
<section id="story"><h2>What happened</h2><div id="log"></div></section>
<p class="ds-muted">This replay shows {escape(witness.outlook)}. Step with ← and →, or by turns
with Shift held. Point at a card to read it.</p>
</aside></main>
<div id="close-up" hidden></div>
<script id="game" type="application/json">{packed}</script>"""
    return page(title, body, styles=asset("replay.css"), script=asset("replay.js"), dark=True)


def _log(events: Sequence[Event], view: View) -> Markup:
    """A step's lines of the log."""
    lines = []
    for event in events:
        if isinstance(event, TurnBegan):
            colour, heading = seat_colour(event.seat), escape(turn_heading(event, view))
            lines.append(f'<h3 style="color:{colour}">{heading}</h3>')
        else:
            lines += [f"<p>{escape(sentence)}</p>" for sentence in sentences([event], view)]
    # Ending a phase may set off nothing but the next one.
    return tuple(lines or (f"<p>{escape(describe(event, view))}</p>" for event in events[-1:]))
