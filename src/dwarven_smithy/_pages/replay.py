"""One self-contained page that steps through a match."""

from __future__ import annotations

import json
from collections.abc import Sequence

import attrs

from dwarven_smithy._api import view as view_of
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine import BareView
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.wording import marked
from dwarven_smithy._match.match import Match
from dwarven_smithy._pages.coin_plot import coin_plot
from dwarven_smithy._records.events import Event, TurnBegan
from dwarven_smithy._render.html import Markup, TableArtist, joined
from dwarven_smithy._render.layout import open_view
from dwarven_smithy._render.page import asset, escape, page, seat_colour
from dwarven_smithy._render.story import opening_events, sentences, turn_heading
from dwarven_smithy.errors import SmithyError

_BUTTONS = (
    ("first", marked("The start (Home)"), "M5 5h2v14H5zM19 5v14L8 12z"),
    ("turn-back", marked("A turn back (Shift and Left)"), "M12 5v14l-9-7zM21 5v14l-9-7z"),
    ("back", marked("A step back (Left)"), "M15 4l2 2-6 6 6 6-2 2-8-8z"),
    ("run", marked("Play or pause (Space)"), "M7 4v16l13-8z"),
    ("on", marked("A step on (Right)"), "M9 4L7 6l6 6-6 6 2 2 8-8z"),
    ("turn-on", marked("A turn on (Shift and Right)"), "M12 5v14l9-7zM3 5v14l9-7z"),
    ("last", marked("The end (End)"), "M17 5h2v14h-2zM5 5v14l11-7z"),
)


@attrs.frozen
class Witness:
    """A match as a seat or a spectator knew it, or with every seat's secrets.

    Replays read a match through this alone, so it is all that has to keep secrets.
    """

    match: Match
    seat: int | None
    sees_all: bool = attrs.field(default=False, kw_only=True)

    def outlook(self, words: Narrator) -> str:
        if self.sees_all:
            return words.text("every hand")
        if self.seat is None:
            return words.text("only what was public")
        return words.text("only what {seat:seat} knew", seat=self.seat)

    def view(self, revision: int) -> BareView:
        state = self.match.state_at(revision)
        return open_view(state) if self.sees_all else view_of(state, self.seat)

    def events(self, revision: int) -> Sequence[Event]:
        """What led to `revision`."""
        if revision == 0:
            return opening_events(self.view(0))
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


def replay_page(
    match: Match, seat: int | None = None, *, sees_all: bool = False, language: Language = "en"
) -> str:
    """The page that ``dwarven-smithy replay --html`` writes. It needs no network or other file.

    It holds only what `seat` knew, where `None` is a spectator. `sees_all` adds every hand.
    """
    if not isinstance(match, Match):
        raise SmithyError(f"expected a Match, not {brief(match)}")
    return replay_html(Witness(match, seat, sees_all=sees_all), language)


def replay_html(witness: Witness, language: Language = "en") -> str:
    start = witness.view(0)
    words = Narrator(start, language)
    artist, pieces = TableArtist(words), _Pieces()
    steps, coins, view = [], [], start
    for revision in range(witness.match.revision + 1):
        view = witness.view(revision)
        table, log = artist.table(view), _log(witness.events(revision), words)
        steps.append((pieces.number(table), pieces.number(log), view.turn))
        coins.append([player.coins for player in view.players])

    counter = words.text("Step {step} of {last}", step="{step}", last=len(steps) - 1)
    data = {"pieces": list(pieces.numbers), "steps": steps, "counter": counter}
    # In a script element only "</" and "<!" mean anything, and JSON can spell both another way.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    packed = packed.replace("</", "<\\/").replace("<!", "\\u003c!")
    body = f"""{_header(len(steps) - 1, words)}
<main><div id="table">{joined(artist.table(view))}</div>
{_aside(coin_plot(coins, view, words), witness, words)}</main>
<div id="close-up" hidden></div>
<script id="game" type="application/json">{packed}</script>"""
    title = f"Dwarven Smithy: {words.listed(map(words.seat, range(len(start.players))))}"
    styles, script = asset("replay.css", __package__), asset("replay.js", __package__)
    return page(title, body, styles=styles, script=script, dark=True, language=words.tag)


def _header(last_step: int, words: Narrator) -> str:
    buttons = []
    for name, english, outline in _BUTTONS:
        label = escape(words.text(english))
        buttons.append(
            f'<button id="{name}" title="{label}" aria-label="{label}">'
            f'<svg viewBox="0 0 24 24"><path d="{outline}"/></svg></button>'
        )
    step = escape(words.text("Step"))
    still = words.text("Without JavaScript, this page shows only where the game stopped.")
    return f"""<header>
<h1>Dwarven Smithy</h1><nav>{"".join(buttons)}</nav>
<input id="slider" type="range" min="0" max="{last_step}" value="0" aria-label="{step}">
<output id="counter"></output>
</header>
<noscript>{escape(still)}</noscript>"""


def _aside(plot: str, witness: Witness, words: Narrator) -> str:
    coins, story = escape(words.text("Coins")), escape(words.text("What happened"))
    outlook = words.text("This replay shows {outlook}.", outlook=witness.outlook(words))
    keys = words.text("Step with ← and →, or by turns with Shift held. Point at a card to read it.")
    return f"""<aside>
<section><h2>{coins}</h2>{plot}</section>
<section id="story"><h2>{story}</h2><div id="log"></div></section>
<p class="ds-muted">{escape(outlook)} {escape(keys)}</p>
</aside>"""


def _log(events: Sequence[Event], words: Narrator) -> Markup:
    """A step's lines of the log."""
    lines = []
    for event in events:
        if isinstance(event, TurnBegan):
            colour, heading = seat_colour(event.seat), escape(turn_heading(event, words))
            lines.append(f'<h3 style="color:{colour}">{heading}</h3>')
        else:
            lines += [f"<p>{escape(sentence)}</p>" for sentence in sentences([event], words)]
    # Ending a phase may set off nothing but the next one.
    return tuple(lines or (f"<p>{escape(words.describe(event))}</p>" for event in events[-1:]))
