"""All that a player needs to decide, as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from dwarven_smithy._api import View, checked_view
from dwarven_smithy._base.words import printable
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.knowledge.views import turn_of
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, has_a_turn_to_come
from dwarven_smithy._records.actions import Action, Craft
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.events import Event
from dwarven_smithy._records.quotes import Quote
from dwarven_smithy._render import layout
from dwarven_smithy._render.cells import WIDTH, glued, pad, width, wrap
from dwarven_smithy._render.story import story_lines
from dwarven_smithy._render.text import common_lines, score_lines, seat_lines
from dwarven_smithy.text._menu import NumberedActions
from dwarven_smithy.text._reader import cards_of, held_cards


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
        lines += _recipe_lines(view, words, cells, abilities=explains)
    if view.seat is not None and explains:
        lines += _special_lines(view, words, cells) + _worth_lines(view, words, cells)
    if view.seat is None or not view.actions:
        waiting = words.text("Waiting for {seats:seat}.", seats=view.waiting)
        told = (*layout.questions(view, words), waiting)
        return lines + [line for sentence in told for line in wrap(sentence, cells)]
    lines += _question_lines(view, view.seat, words, cells)
    return lines + NumberedActions(view, words).lines(
        cells, only=None if cuts_short else set(view.actions)
    )


def _held(view: View) -> list[Card]:
    return [view.rules.cards[id] for id in held_cards(view)]


def _recipe_lines(view: View, words: Narrator, cells: int, *, abilities: bool = True) -> list[str]:
    """Each card that the seat might craft: what it brings, what it takes, and what is missing."""
    quotes = [quote for card in _held(view) if (quote := view.quote(card.id)).status]
    if not quotes:
        return wrap(words.text("Recipes: none; draw from the guild deck to get some"), cells)
    titles = [printable(f"{words.card(q.card)} ({_reward(q, words)})") for q in quotes]
    column = min(max(map(width, titles)), cells * 2 // 5) + 4
    lines = [words.text("Recipes")]
    for title, quote in zip(titles, quotes, strict=True):
        card = view.rules.cards[quote.card]
        needs = f"{glued(words.recipe(quote.recipe))}: {glued(_progress(quote, view, words))}"
        if width(title) + 4 > column:
            lines += wrap(title, cells, lead="  ")
            title = ""
        lines += wrap(needs, cells, lead=pad(f"  {title}", column))
        if abilities and card.ability:
            lines += wrap(words.card_text(card), cells, lead="      ")
    return lines


def _progress(quote: Quote, view: View, words: Narrator) -> str:
    """The quote's own words, made to stand out or cut short beside its recipe."""
    if quote.status == "ready":
        return words.text("READY")
    progress = words.describe(quote)
    if quote.missing == quote.recipe:
        progress = words.text("all missing") if quote.missing[1:] else words.text("missing")
    if quote.missing and Counter(quote.missing) <= Counter(view.warehouse):
        progress += f" ({words.text('on sale')})"
    return progress


def _worth_lines(view: View, words: Narrator, cells: int) -> list[str]:
    """What the seat's resources and kept tools fetch. The menu has only those in the market."""
    assert view.seat is not None
    for_sale = [card.id for card in _held(view) if card.id in rulebook_of(view.rules).prices]
    worths = [
        glued(words.text("{card:card} for {price}", card=card, price=view.quote(card).value))
        for card in dict.fromkeys((*for_sale, *view.players[view.seat].tools))
    ]
    text = words.text("You would sell {cards}", cards=", ".join(worths))
    return wrap(text, cells, indent="  ") if worths else []


def _special_lines(view: View, words: Narrator, cells: int) -> list[str]:
    """What the seat's cards do, where they have no recipe and are not plain resources either."""
    lines = []
    for card in _held(view):
        if card.text and not view.quote(card.id).status and (card.ability or ":" in card.id):
            text = f"{words.card_name(card)}: {words.card_text(card)}"
            lines += wrap(text, cells, lead="  ", indent="      ")
    return lines


def _reward(quote: Quote, words: Narrator) -> str:
    card = words.rules.cards[quote.card]
    if card.kind == "item":
        return words.text("sells for {value}", value=quote.value)
    if card.kind == "kings-item":
        return words.text("King's, {value}", value=card.value)
    if quote.value:
        return f"{words.name(card.kind)}, {words.text('sells for {value}', value=quote.value)}"
    return words.name(card.kind)


def card_lines(cards: Iterable[Card], words: Narrator, cells: int) -> list[str]:
    """All that is printed on each card."""
    lines = []
    for card in cards:
        copies = rulebook_of(words.rules).copies.get(card.id)
        supply = words.text("{copies:none} in this game", copies=copies)
        lines += wrap(f"{words.card_facts(card)}, {supply}", cells, indent="    ")
        if text := words.card_text(card):
            lines += wrap(text, cells, lead="  ")
    return lines


def is_about(action: Action, card: str) -> bool:
    """Whether an action does something to the card, and does not merely pay with it."""
    return card in ([action.card] if type(action) is Craft else cards_of(action))


def obstacle_lines(view: View, card: str, words: Narrator, cells: int) -> list[str]:
    """What the viewer cannot do with a card now, and why."""
    lines = []
    for action, error in view.unavailable():
        if is_about(action, card):
            obstacle = f"{words.label(action)} - {words.describe(error)}"
            lines += wrap(obstacle, cells, lead="  ", indent="      ")
    return [words.text("Not possible now"), *lines] if lines else []


def _question_lines(view: View, seat: int, words: Narrator, cells: int) -> list[str]:
    """What the seat is asked, with the cards that the question is about."""
    lines = _last_round_lines(view, seat, words, cells)
    for sentence in layout.chosen(view, words):
        lines += wrap(sentence, cells)
    if view.pending[0].name not in ("acting", "drawing"):
        lines += card_lines(_cards_in_question(view), words, cells)
    return [*lines, *wrap(words.question(view), cells)]


def _last_round_lines(view: View, seat: int, words: Narrator, cells: int) -> list[str]:
    if view.turns_left is None:
        return [line for sign in _signs_of_the_end(view, words) for line in wrap(sign, cells)]
    if has_a_turn_to_come(view, seat):
        return wrap(words.text("Last round: you have a turn to come"), cells)
    if seat != view.turn_seat:
        return wrap(words.text("Last round: you have had your last turn"), cells)
    return wrap(words.text("This is your last turn: new crafts will not complete"), cells)


def _signs_of_the_end(view: View, words: Narrator) -> Iterator[str]:
    rules, player = view.rules, view.players[view.turn_seat]
    turn, seats = turn_of(view), len(view.players)
    if len(player.kings_items) >= rules.kings_items_to_end:
        yield words.text("The last round begins as this turn ends")
    elif not turn.drew and turn.idle_turns + 1 >= rules.stall_rounds * (seats - len(turn.left)):
        yield words.text("The last round begins unless a card is drawn in this turn")
    elif any(
        0 < deck.size <= player.limits.draws for deck in (view.guild_deck, view.resource_deck)
    ):
        yield words.text("Drawing the last card of a deck begins the last round")


def _cards_in_question(view: View) -> list[Card]:
    """Those that a decision or its answers name, and that have more to read than a name."""
    named: list[object] = [*layout.cards_named(view.pending[0], view.rules)]
    named += [getattr(action, "card", None) for action in view.actions]
    cards = (view.rules.cards.get(id) for id in dict.fromkeys(map(str, named)))
    return [card for card in cards if card and (card.ability or card.recipe)]
