"""Tells a game's events turn by turn, with a run of small steps in one sentence."""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from dwarven_smithy._base.words import printable
from dwarven_smithy._engine.knowledge.views import BareView
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._language.wording import capitalized, marked
from dwarven_smithy._records import events as happened
from dwarven_smithy._records.events import Event
from dwarven_smithy._render.cells import GLUE, WIDTH, wrap
from dwarven_smithy._render.text import score_lines

# A translated template, and its values.
_Fragment = tuple[str, Mapping[str, object]]

# These get no sentence, as the turns' headings and the score table tell them.
_UNTOLD = (happened.RoundBegan, happened.PhaseBegan, happened.TurnEnded, happened.GameEnded)
_CARD_HANDLING = (happened.Played, happened.Moved, happened.Sold, happened.Discarded)
# A line does not break between a count and what it counts.
_COUNT = re.compile(r"(\d×?) (?=\w)")
# These words take the second place in a sentence, so with no subject they follow the verb.
_CZECH_REFLEXIVE = re.compile(r"^(se|si) (\w+)")
_PLAYS = marked("{seat} plays {cards:card} to the {to}")
_MOVES = marked("{seat} moves {cards:card} to the {to}")
_SELLS = marked("{seat} sells {cards:card} for {coins:coin}")
_SELLS_THROUGH = marked("{seat} sells {cards:card} through the market for {coins:coin}")
_DISCARDS = marked("{seat} discards {cards:card} from the {source:zone}")
_OVERFLOWS = marked("The full warehouse discards {cards:card}")
_DRAWS = marked("{seat} draws {cards}")
_COMPLETES = marked("{seat} completes {card:card} and sells it for {coins:coin}")


def opening_lines(view: BareView, words: Narrator) -> list[str]:
    """Who plays what, and what the viewer sees of the deal."""
    rules, seats = view.rules, tuple(range(len(view.players)))
    game = f"Dwarven Smithy, {words.variant(rules.variant)}"
    if plugins := tuple(words.plugin(plugin.name) for plugin in rules.plugins):
        game = words.text("{game}, with {plugins}", game=game, plugins=plugins)
    lines = wrap(words.text("{game}. At the forges: {seats:seat}.", game=game, seats=seats))
    for seat, player in enumerate(view.players):
        workshop = tuple(piece.card for piece in player.workshop)
        holdings = [words.coins(player.coins)]
        holdings.append(words.text("{cards:card} in the workshop", cards=workshop))
        if player.hand:
            holdings.append(words.text("{cards:card} in hand", cards=player.hand))
        line = words.text("{seat:seat} has {holdings}.", seat=seat, holdings="; ".join(holdings))
        lines += wrap(line, lead="  ", indent="    ")
    return lines


def closing_lines(view: BareView, words: Narrator, cells: int = WIDTH) -> list[str]:
    """How the game ended, and the score table."""
    return [*wrap(f"{words.describe(view)}.", cells), "", *score_lines(view, words, cells)]


def story_lines(
    events: Iterable[Event],
    view: BareView,
    language: Language = "en",
    *,
    cells: int = WIDTH,
    turn_seat: int | None = None,
) -> Iterator[str]:
    """A heading for each turn, and its sentences. `view` only lends its names."""
    words = Narrator(view, language)
    for is_heading, run in groupby(events, lambda event: isinstance(event, happened.TurnBegan)):
        if not is_heading:
            for sentence in sentences(list(run), words, subject=turn_seat):
                yield from wrap(_COUNT.sub(rf"\1{GLUE}", sentence), cells, lead="  ", indent="    ")
            continue
        for event in run:
            turn_seat = event.seat
            yield ""
            yield from wrap(turn_heading(event, words), cells)


def opening_events(view: BareView) -> list[Event]:
    """The start of the turn at `view`, to head a story. The deal itself has no such event."""
    return [happened.TurnBegan(seat=view.turn_seat, turn=view.turn)] if view.turn else []


def turn_heading(event: Event, words: Narrator) -> str:
    assert isinstance(event, happened.TurnBegan)
    return printable(words.text("Turn {turn}: {seat:seat}", turn=event.turn, seat=event.seat))


def sentences(
    events: Sequence[Event], words: Narrator, *, subject: int | None = None
) -> Iterator[str]:
    """Tell events of one turn. The name of the seat `subject` goes without saying."""
    told = [event for event in events if not isinstance(event, _UNTOLD)]
    for (seat, _), run in groupby(told, _topic):
        for template, values in _clauses(list(run), words):
            if seat == subject and template.startswith("{seat} "):
                rest = template.removeprefix("{seat} ")
                if words.tag.partition("-")[0] == "cs":
                    rest = _CZECH_REFLEXIVE.sub(r"\2 \1", rest)
                yield as_sentence(capitalized(words.filled(rest, values)))
            else:
                yield as_sentence(words.filled(template, values))


def _topic(event: Event) -> tuple[int, type]:
    """Events in a row that have the same seat and topic are told together."""
    if isinstance(event, _CARD_HANDLING):
        return event.seat, happened.Played
    return event.seat, happened.Completed if type(event) is happened.SoldToBank else type(event)


def _clause(english: str, event: Event, words: Narrator, **values: object) -> _Fragment:
    return words.find(english) or english, {"seat": words.seat(event.seat), **values}


def _clauses(run: list[Event], words: Narrator) -> Iterator[_Fragment]:
    if isinstance(run[0], _CARD_HANDLING):
        yield from _card_handling(run, words)
    elif draws := [event for event in run if isinstance(event, happened.Drew)]:
        known = words.counted_cards(draw.card for draw in draws if draw.card)
        backs = Counter(draw.deck for draw in draws if not draw.card)
        drawn = (*known, *(words.backs(deck, count) for deck, count in backs.items()))
        yield _clause(_DRAWS, run[0], words, cards=drawn)
    else:
        yield from _one_by_one(run, words)


def _one_by_one(run: list[Event], words: Narrator) -> Iterator[_Fragment]:
    """Each event by itself, but for an item's sale, which is told with its completion."""
    at = 0
    while at < len(run):
        match run[at : at + 2]:
            case [happened.Completed(card=made), happened.SoldToBank() as sale] if (
                made == sale.card
            ):
                yield _clause(_COMPLETES, sale, words, card=sale.card, coins=sale.coins)
                at += 2
            case _:
                yield words.telling(run[at])
                at += 1


def _card_handling(run: list[Event], words: Narrator) -> Iterator[_Fragment]:
    """Placing, selling and discarding, which players interleave to make room in the market."""
    # By the event's index: the sentence's template and the zone, and the card that went there.
    placed: dict[int, tuple[tuple[str, str], str]] = {}
    # By card, when it came to the market. One that is sold from there is told as sold alone.
    arrivals: defaultdict[str, deque[int]] = defaultdict(deque)
    discards: defaultdict[str, list[str]] = defaultdict(list)
    sales, selling = [], _SELLS
    for at, event in enumerate(run):
        if isinstance(event, happened.Played | happened.Moved):
            card = event.card if isinstance(event, happened.Played) else event.piece.card
            placed[at] = (_PLAYS if isinstance(event, happened.Played) else _MOVES, event.to), card
            if event.to == "market":
                arrivals[card].append(at)
        elif isinstance(event, happened.Discarded):
            discards[event.source].append(event.card)
        elif isinstance(event, happened.Sold):
            sales.append(event)
            if arrivals[event.card]:
                del placed[arrivals[event.card].popleft()]
                selling = _SELLS_THROUGH

    for english, to in dict.fromkeys(way for way, _ in placed.values()):
        cards = tuple(card for way, card in placed.values() if way == (english, to))
        yield _clause(english, run[0], words, cards=cards, to=to)
    if sales:
        sold, takings = tuple(sale.card for sale in sales), sum(sale.coins for sale in sales)
        yield _clause(selling, run[0], words, cards=sold, coins=takings)
    for source, discarded in discards.items():
        english = _OVERFLOWS if source == "warehouse" else _DISCARDS
        yield _clause(english, run[0], words, cards=tuple(discarded), source=source)
