"""The parts of the table that a player is shown, as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import dwarven_smithy as ds
from dwarven_smithy._base.words import printable
from dwarven_smithy._engine import rulebook_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._render import layout
from dwarven_smithy._render.cells import glued, pad, width, wrap
from dwarven_smithy._render.layout import Row
from dwarven_smithy._render.text import (
    is_worth_drawing,
    label_width,
    row_label,
    row_lines,
    seat_title,
    slot_text,
)

_BASE_PILES = ("guild", "resource", "discards")


def seat_lines(
    view: ds.View, seat: int, words: Narrator, cells: int, *, abilities: bool = True
) -> list[str]:
    lines = wrap(seat_title(view, seat, words), cells)
    for row in filter(is_worth_drawing, layout.seat_rows(view, seat)):
        draw = _explained if abilities and row.is_active else row_lines
        lines += draw(row, words, cells)
    for sentence in layout.notes(view, seat, words, blank=False):
        lines += wrap(sentence, cells, lead="  ")
    return lines


def _explained(row: Row, words: Narrator, cells: int) -> list[str]:
    """A row with a line for each card, to say what it does."""
    lines: list[str] = []
    margin = " " * label_width(words)
    for slot, _ in row.slots:
        if slot.card:
            text = f"{slot_text(slot, words)}: {words.card_text(words.rules.cards[slot.card])}"
            lead = margin if lines else row_label(row, words)
            lines += wrap(text, cells, lead=lead, indent=f"{margin}  ")
    return lines


def common_lines(
    view: ds.View, words: Narrator, cells: int, *, abilities: bool = True
) -> list[str]:
    guild = words.backs("guild", view.guild_deck.size)
    resources = words.plural("{count} resource", "{count} resources", view.resource_deck.size)
    lines = wrap(words.text("Decks: {guild}, {resources}", guild=guild, resources=resources), cells)
    for row in layout.common_rows(view):
        cards = [slot.card for slot, _ in row.slots if slot.card]
        if row.zone == "warehouse":
            offers = (
                words.text("{card:card} for {price}", card=card, price=view.quote(card).price)
                for card in cards
            )
            lines += wrap(", ".join(map(glued, offers)) or "-", cells, lead=row_label(row, words))
        elif row.zone in _BASE_PILES:
            if cards and row.zone != "discards":
                lines += row_lines(row, words, cells)
        elif abilities and cards and len(cards) == row.size:
            lines += _explained(row, words, cells)
        elif row.size and (abilities or not row.is_pile):
            lines += row_lines(row, words, cells)
    for sentence in layout.notes(view, None, words, blank=False):
        lines += wrap(sentence, cells, lead="  ")
    return lines


def _held(view: ds.View) -> list[ds.Card]:
    """Each different card of the viewer's hand, workshop and market."""
    assert view.seat is not None
    player = view.players[view.seat]
    ids = (*player.hand, *(piece.card for piece in (*player.workshop, *player.market)))
    return [view.rules.cards[id] for id in dict.fromkeys(ids)]


def recipe_quotes(view: ds.View) -> list[ds.Quote]:
    """Of each card that the viewer holds and might craft."""
    return [quote for quote in (view.quote(card.id) for card in _held(view)) if quote.status]


def recipe_lines(
    view: ds.View, words: Narrator, cells: int, *, abilities: bool = True
) -> list[str]:
    """Each card that the seat might craft: what it brings, what it takes, and what is missing."""
    quotes = recipe_quotes(view)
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


def _progress(quote: ds.Quote, view: ds.View, words: Narrator) -> str:
    """The quote's own words, made to stand out or cut short beside its recipe."""
    if quote.status == "ready":
        return words.text("READY")
    progress = words.describe(quote)
    if quote.missing == quote.recipe:
        progress = words.text("all missing") if quote.missing[1:] else words.text("missing")
    if quote.missing and Counter(quote.missing) <= Counter(view.warehouse):
        progress += f" ({words.text('on sale')})"
    return progress


def oddity_lines(view: ds.View, words: Narrator, cells: int) -> list[str]:
    """What the seat's cards do, where they have no recipe and are not plain resources either."""
    lines = []
    for card in _held(view):
        if card.text and not card.recipe and (card.ability or ":" in card.id):
            text = f"{words.card_name(card)}: {words.card_text(card)}"
            lines += wrap(text, cells, lead="  ", indent="      ")
    return lines


def _reward(quote: ds.Quote, words: Narrator) -> str:
    card = words.rules.cards[quote.card]
    if card.kind == "item":
        return words.text("sells for {value}", value=quote.value)
    if card.kind == "kings-item":
        return words.text("King's, {value}", value=card.value)
    return words.name(card.kind)


def card_lines(cards: Iterable[ds.Card], words: Narrator, cells: int) -> list[str]:
    """All that is printed on each card."""
    lines = []
    for card in cards:
        copies = rulebook_of(words.rules).copies.get(card.id)
        supply = words.text("{copies:none} in this game", copies=copies)
        lines += wrap(f"{words.card_facts(card)}, {supply}", cells, indent="    ")
        if text := words.card_text(card):
            lines += wrap(text, cells, lead="  ")
    return lines


def is_about(action: ds.Action, card: str) -> bool:
    """Whether an action does something to the card, and does not merely pay with it."""
    return card in str(action).split()[:3]


def obstacle_lines(view: ds.View, card: str, words: Narrator, cells: int) -> list[str]:
    """What the viewer cannot do with a card now, and why."""
    lines = []
    for action, error in view.unavailable():
        if is_about(action, card):
            obstacle = f"{words.label(action)} - {words.describe(error)}"
            lines += wrap(obstacle, cells, lead="  ", indent="      ")
    return [words.text("Not possible now"), *lines] if lines else []


def question_lines(view: ds.View, seat: int, words: Narrator, cells: int) -> list[str]:
    """What the seat is asked, with the cards that the question is about."""
    decision, player = view.pending[0], view.players[seat]
    lines = _last_round_lines(view, seat, words, cells)
    for sentence in layout.chosen(view, words):
        lines += wrap(sentence, cells)
    if decision.name == "acting":
        question = words.text("Take any number of actions, then end")
    elif decision.name == "drawing":
        left = min(player.limits.draws - view.taken, player.limits.hand - len(player.hand))
        question = words.text("Draw a card ({left} to go)", left=left)
    else:
        question = words.describe(decision)
        lines += card_lines(_cards_in_question(view, decision), words, cells)
    if view.turn and view.turn_seat != seat:
        question = words.text("In {seat:seat}'s turn: {what}", seat=view.turn_seat, what=question)
    return [*lines, *wrap(question, cells)]


def _last_round_lines(view: ds.View, seat: int, words: Narrator, cells: int) -> list[str]:
    if view.turns_left is None:
        return []
    if layout.has_a_turn_to_come(view, seat):
        return wrap(words.text("Last round: you have a turn to come"), cells)
    if seat != view.turn_seat:
        return wrap(words.text("Last round: you have had your last turn"), cells)
    return wrap(words.text("This is your last turn: new crafts will not complete"), cells)


def _cards_in_question(view: ds.View, decision: ds.RecordView) -> list[ds.Card]:
    """Those that a decision or its answers name, and that have more to read than a name."""
    fields = shapes(rulebook_of(view.rules).inventory.pending[decision.name]).values()
    named = [decision.fields.get(shape.name) for shape in fields if shape.sort == "card"]
    named += [getattr(action, "card", None) for action in view.actions]
    cards = (view.rules.cards.get(id) for id in dict.fromkeys(map(str, named)))
    return [card for card in cards if card and (card.ability or card.recipe)]
