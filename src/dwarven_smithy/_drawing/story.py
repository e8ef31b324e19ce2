"""Tells a game's events turn by turn, with a run of small steps in one sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from dwarven_smithy._drawing import layout
from dwarven_smithy._drawing.cells import WIDTH, wrap
from dwarven_smithy._drawing.text import score_lines
from dwarven_smithy._engine import View, rulebook_of
from dwarven_smithy._formats.narration import describe
from dwarven_smithy._language.wording import plain_words
from dwarven_smithy._records import events as happened
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.words import counted, listed, printable

# The turns' headings and the score table say as much.
_UNTOLD = (happened.PhaseBegan, happened.TurnEnded, happened.GameEnded)
_STALL_WORK = (happened.Played, happened.Moved, happened.Sold, happened.Discarded)


def opening_lines(view: View) -> list[str]:
    """Who plays what, and what the viewer sees of the deal."""
    rules = view.rules
    plugins = f", with {listed(rulebook_of(rules).inventory.plugins)}" if rules.plugins else ""
    names = listed(player.name for player in view.players)
    lines = wrap(f"Dwarven Smithy, {rules.variant} variant{plugins}. At the forges: {names}.")
    for player in view.players:
        workshop = _cards((piece.card for piece in player.workshop), view)
        holdings = [counted(player.coins, "coin"), f"{workshop} in the workshop"]
        if player.hand:
            holdings.append(f"{_cards(player.hand, view)} in hand")
        lines += wrap(f"{player.name} has {'; '.join(holdings)}.", lead="  ", indent="    ")
    return lines


def closing_lines(view: View, cells: int = WIDTH) -> list[str]:
    """How the game ended, and the score table."""
    return [*wrap(f"{layout.status(view)}.", cells), "", *score_lines(view, cells)]


def story_lines(
    events: Iterable[Event], view: View, *, cells: int = WIDTH, turn_seat: int | None = None
) -> Iterator[str]:
    """A heading for each turn, and its sentences. `view` only lends its names."""
    for is_heading, run in groupby(events, lambda event: isinstance(event, happened.TurnBegan)):
        if not is_heading:
            for sentence in sentences(list(run), view, subject=turn_seat):
                yield from wrap(sentence, cells, lead="  ", indent="    ")
            continue
        for event in run:
            turn_seat = event.seat
            yield ""
            yield from wrap(turn_heading(event, view), cells)


def current_turn(view: View) -> Event:
    """What heads a story that begins at `view`: a deal has no events."""
    return happened.TurnBegan(seat=view.turn_seat, turn=view.turn)


def turn_heading(event: Event, view: View) -> str:
    assert isinstance(event, happened.TurnBegan)
    return printable(f"Turn {event.turn}: {view.players[event.seat].name}")


def sentences(events: Sequence[Event], view: View, *, subject: int | None = None) -> Iterator[str]:
    """Tell events of one turn. The name of the seat `subject` goes without saying."""
    told = [event for event in events if not isinstance(event, _UNTOLD)]
    for (seat, _), run in groupby(told, _topic):
        name = printable(view.players[seat].name)
        for is_deed, words in _clauses(list(run), name, view):
            if not is_deed:
                yield words
            elif seat == subject:
                yield printable(f"{words[0].upper()}{words[1:]}.")
            else:
                yield printable(f"{name} {words}.")


def _topic(event: Event) -> tuple[int, type]:
    if isinstance(event, _STALL_WORK):
        return event.seat, happened.Played
    return event.seat, happened.Completed if type(event) is happened.SoldToBank else type(event)


def _clauses(run: list[Event], name: str, view: View) -> Iterator[tuple[bool, str]]:
    """Each is a deed of the run's seat, such as "sells Iron", or else a whole sentence."""
    if isinstance(run[0], _STALL_WORK):
        yield from _stall_work(run, view)
    elif draws := [event for event in run if isinstance(event, happened.Drew)]:
        known = Counter(view.rules.cards[draw.card].name for draw in draws if draw.card)
        backs = Counter(f"{plain_words(draw.deck)} card" for draw in draws if not draw.card)
        drawn = [*_numbered(known), *(counted(count, back) for back, count in backs.items())]
        yield True, f"draws {listed(drawn)}"
    else:
        while run:
            match run:
                case [happened.Completed(card=made), happened.SoldToBank() as sale, *rest] if (
                    made == sale.card
                ):
                    item, coins = _cards([sale.card], view), counted(sale.coins, "coin")
                    yield True, f"completes {item} and sells it for {coins}"
                case [event, *rest]:
                    yield _clause(event, name, view)
            run = rest


def _clause(event: Event, name: str, view: View) -> tuple[bool, str]:
    sentence = describe(event, view)
    source = event.action if isinstance(event, happened.Acted) and event.action else event
    if source.says.startswith("{seat} ") and sentence.endswith("."):
        return True, sentence[len(name) + 1 : -1]
    return False, sentence


def _stall_work(run: list[Event], view: View) -> Iterator[tuple[bool, str]]:
    """Placing, selling and discarding, which players interleave to make room in the market."""
    placed: list[tuple[str, str, str]] = []
    sales, discards, route = [], [], ""
    for event in run:
        if isinstance(event, happened.Played):
            placed.append(("plays", event.to, event.card))
        elif isinstance(event, happened.Moved):
            placed.append(("moves", event.to, event.piece.card))
        elif isinstance(event, happened.Discarded):
            discards.append(event)
        elif isinstance(event, happened.Sold):
            sales.append(event)
            if arrival := next(
                (step for step in placed if step[1:] == ("market", event.card)), None
            ):
                placed.remove(arrival)
                route = " through the market"

    for verb, to in dict.fromkeys(step[:2] for step in placed):
        cards = _cards((step[2] for step in placed if step[:2] == (verb, to)), view)
        yield True, f"{verb} {cards} to the {to}"
    if sales:
        takings = counted(sum(sale.coins for sale in sales), "coin")
        yield True, f"sells {_cards((sale.card for sale in sales), view)}{route} for {takings}"
    for source in dict.fromkeys(event.source for event in discards):
        cards = _cards((event.card for event in discards if event.source == source), view)
        if source == "warehouse":
            yield False, printable(f"The full warehouse discards {cards}.")
        else:
            yield True, f"discards {cards} from the {plain_words(source)}"


def _cards(cards: Iterable[str], view: View) -> str:
    return listed(_numbered(Counter(view.rules.cards[card].name for card in cards)))


def _numbered(counts: Counter[str]) -> list[str]:
    return [f"{count} {name}" if count > 1 else name for name, count in counts.items()]
