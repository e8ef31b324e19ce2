"""One self-contained page that steps through a match."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import attrs

from dwarven_smithy._api import view as view_of
from dwarven_smithy._engine.knowledge.views import BareView
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._language.wording import marked
from dwarven_smithy._match.match import Match, checked_match
from dwarven_smithy._pages.verdicts import cost, summary, verdict
from dwarven_smithy._records.events import Event, GameEnded, TurnBegan
from dwarven_smithy._render.html import Markup, TableArtist, joined
from dwarven_smithy._render.layout import open_view
from dwarven_smithy._render.page import macro, render
from dwarven_smithy._render.story import opening_events, sentences, turn_heading
from dwarven_smithy.analysis import TurnReview, chances
from dwarven_smithy.analysis._review import turning_points

# The edges of a graph within its picture, which is 300 by 120.
_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 292, 8, 112
_MOST_TICKS = 5
# Each has its id, its English title and the SVG path of its icon.
_BUTTONS = (
    ("first", marked("The start (Home)"), "M5 5h2v14H5zM19 5v14L8 12z"),
    ("turn-back", marked("A turn back (Shift and Left)"), "M12 5v14l-9-7zM21 5v14l-9-7z"),
    ("back", marked("A step back (Left)"), "M15 4l2 2-6 6 6 6-2 2-8-8z"),
    ("run", marked("Play or pause (Space)"), "M7 4v16l13-8z"),
    ("on", marked("A step on (Right)"), "M9 4L7 6l6 6-6 6 2 2 8-8z"),
    ("turn-on", marked("A turn on (Shift and Right)"), "M12 5v14l9-7zM3 5v14l9-7z"),
    ("last", marked("The end (End)"), "M17 5h2v14h-2zM5 5v14l11-7z"),
)
_LABELS = {
    "back": marked("Back to the table"),
    "step": marked("Step"),
    "still": marked("Without JavaScript, this page shows only where the game stopped."),
    "coins": marked("Coins"),
    "coin_plot": marked("Each player's coins, step by step"),
    "score": marked("final score"),
    "story": marked("What happened"),
    "keys": marked("Step with ← and →, or by turns with Shift held. Point at a card to read it."),
    "touch": marked("Step with the buttons or the slider. Tap a card to read it."),
    "chances": marked("Chances to win"),
    "worst": marked("Turning points"),
    "faultless": marked("No turn lost more than its margin."),
    "played": marked("Played"),
    "better": marked("Better"),
    "why": marked("Why"),
    "play_on": marked("Try it again"),
}


class _Plot(NamedTuple):
    """A graph with a line for each seat, from revision 0 to the `last`."""

    last: int
    least: float
    most: float
    ticks: Sequence[float]
    # By seat, the corners of its line.
    lines: Sequence[Sequence[tuple[int, float]]]

    def x(self, revision: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * revision / max(1, self.last), 1)

    def y(self, amount: float) -> float:
        share = (amount - self.least) / (self.most - self.least)
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)


def _coin_plot(coins: Sequence[Sequence[int]], scores: Sequence[int]) -> _Plot:
    """`coins` is by revision and then by seat. It has room for the final `scores`."""
    least, most = min([0, *scores]), max(1, *scores, *map(max, coins))
    round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap = next(gap for gap in round_numbers if gap * _MOST_TICKS >= most - least)
    last, lines = len(coins) - 1, []
    for purse in zip(*coins, strict=True):
        changes = (n for n in range(1, len(purse)) if purse[n] != purse[n - 1])
        steps = [corner for n in changes for corner in ((n, purse[n - 1]), (n, purse[n]))]
        lines.append([(0, purse[0]), *steps, (last, purse[-1])])
    return _Plot(last, least, most, range(0, most + 1, gap), lines)


def _chance_plot(reviews: Sequence[TurnReview], last: int, final: Sequence[float]) -> _Plot:
    """In percent. `final` has the chances at the `last` revision."""
    points = [*((turn.revision, turn.chances) for turn in reviews), (last, final)]
    lines = [[(at, 100 * chances[seat]) for at, chances in points] for seat in range(len(final))]
    return _Plot(last, 0, 100, (0, 25, 50, 75, 100), lines)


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


class _Snippets:
    """Numbers each distinct piece of markup. A step then costs only what it changed."""

    def __init__(self) -> None:
        self.numbers: dict[str | tuple[int, ...], int] = {}

    def number(self, markup: Markup) -> int:
        piece = markup if isinstance(markup, str) else tuple(map(self.number, markup))
        return self.numbers.setdefault(piece, len(self.numbers))


def replay_page(
    match: Match,
    seat: int | None = None,
    *,
    sees_all: bool = False,
    language: Language = "en",
    review: Sequence[TurnReview] | None = None,
    back: str | None = None,
    play_on: str | None = None,
) -> str:
    """The page that ``dwarven-smithy replay --html`` writes. It needs no network or other file.

    It holds only what `seat` knew, where `None` is a spectator. `sees_all` adds every hand.

    :param review: From `analysis.review`. It adds the graph of chances and the better plans, of the
        turns whose player's hand the page shows, and the page opens on the worst of them. Once the
        game is over, a line sums up all the turns given.
    :param back: The address of a link that leaves the page.
    :param play_on: The address of each reviewed turn's link, to which its revision is added.
    """
    witness = Witness(checked_match(match), seat, sees_all=sees_all)
    words = Narrator(view := witness.view(0), language)
    artist, pieces = TableArtist(words), _Snippets()
    steps, coins = [], []
    for revision in range(match.revision + 1):
        view = witness.view(revision)
        table, log = artist.table(view), _log(witness.events(revision), words)
        if view.result:
            log += (macro("_render/table.html", "log_line")(as_sentence(words.describe(view))),)
        steps.append((pieces.number(table), pieces.number(log), view.turn))
        coins.append([player.coins for player in view.players])

    counter = words.text("Step {step} of {last}", step="{step}", last=match.revision)
    data = {"pieces": list(pieces.numbers), "steps": steps, "counter": counter}
    # In a script element only "</" and "<!" mean anything, and JSON can spell both another way.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    names, scores = map(words.seat, range(len(coins[0]))), view.result and view.result.scores
    return render(
        "_pages/replay.html",
        title=f"Dwarven Smithy: {words.listed(names)}",
        language=words.tag,
        styles="_pages/replay.css",
        script="_pages/replay.js",
        words=words,
        labels={name: words.text(english) for name, english in _LABELS.items()},
        buttons=_BUTTONS,
        game=packed.replace("</", "<\\/").replace("<!", "\\u003c!"),
        table=joined(artist.table(view)),
        outlook=words.text("This replay shows {outlook}.", outlook=witness.outlook(words)),
        edges=(_LEFT, _RIGHT),
        coins=_coin_plot(coins, scores or ()),
        scores=scores or (),
        back=back,
        play_on=play_on,
        **_reviewed(witness, review or (), words),
    )


def _reviewed(witness: Witness, review: Sequence[TurnReview], words: Narrator) -> dict[str, object]:
    """The template's values for a review."""
    match = witness.match
    shown = [turn for turn in review if witness.sees_all or turn.seat == witness.seat]
    final = shown and chances(match.view(witness.seat))
    worst = max(shown, key=lambda turn: (turn.is_mistake, turn.coins), default=None)
    # While the game goes on, even what a rival has lost could tell of its hand.
    summed = review if match.state.is_over else shown
    return {
        "opening": worst and worst.revision,
        "summary": summary(summed, words),
        "chances": final and _chance_plot(shown, match.revision, final),
        "verdicts": [verdict(match, turn, words) for turn in shown],
        "worst": [(turn, cost(turn, words)) for turn in turning_points(shown)],
    }


def _log(events: Sequence[Event], words: Narrator) -> tuple[Markup, ...]:
    """A step's lines of the log."""
    heading, line = (macro("_render/table.html", name) for name in ("turn_heading", "log_line"))
    lines = []
    for event in events:
        if isinstance(event, TurnBegan):
            lines.append(heading(event.seat, turn_heading(event, words)))
        else:
            lines += map(line, sentences([event], words))
    # Ending a phase may set off nothing but the next one.
    last = [event for event in events if not isinstance(event, GameEnded)][-1:]
    return tuple(lines or (line(words.describe(event)) for event in last))
