"""The parts of the table that a player is shown, as lines of text."""

from __future__ import annotations

from collections.abc import Iterable

import dwarven_smithy as ds
from dwarven_smithy._cli.table.recipes import projects
from dwarven_smithy._drawing import layout
from dwarven_smithy._drawing.cells import glued, pad, width, wrap
from dwarven_smithy._drawing.layout import Row
from dwarven_smithy._drawing.text import (
    LABEL,
    is_worth_drawing,
    resources_text,
    row_label,
    row_lines,
    seat_title,
)
from dwarven_smithy._engine import rulebook_of
from dwarven_smithy._language.wording import plain_words
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.words import printable
from dwarven_smithy.plugin import Position

_BASE_PILES = ("guild", "resource", "discards")


def seat_lines(view: ds.View, seat: int, cells: int, *, abilities: bool = True) -> list[str]:
    lines = wrap(seat_title(view, seat), cells)
    for row in filter(is_worth_drawing, layout.seat_rows(view, seat)):
        explained = abilities and row.is_active
        lines += (
            _explained(row, view.rules, cells) if explained else row_lines(row, view.rules, cells)
        )
    for sentence in layout.notes(view, seat, blank=False):
        lines += wrap(sentence, cells, lead="  ")
    return lines


def _explained(row: Row, rules: ds.Rules, cells: int) -> list[str]:
    """A row with a line for each card, to say what it does."""
    lines: list[str] = []
    for card in (rules.cards[slot.card] for slot, _ in row.slots if slot.card):
        lead = " " * LABEL if lines else row_label(row)
        lines += wrap(f"{card.name}: {card.text}", cells, lead=lead, indent=" " * (LABEL + 2))
    return lines


def common_lines(state: ds.State, seat: int, cells: int, *, abilities: bool = True) -> list[str]:
    view, position = ds.view(state, seat), Position(state)
    rules = view.rules
    lines = wrap(
        f"Decks: {view.guild_deck.size} guild cards, {view.resource_deck.size} resources", cells
    )
    for row in layout.common_rows(view):
        cards = [slot.card for slot, _ in row.slots if slot.card]
        if row.zone == "warehouse":
            offers = (f"{rules.cards[c].name} for {position.price(seat, c)}" for c in cards)
            lines += wrap(", ".join(map(glued, offers)) or "-", cells, lead=row_label(row))
        elif row.zone in _BASE_PILES:
            if cards and row.zone != "discards":
                lines += row_lines(row, rules, cells)
        elif abilities and cards and len(cards) == row.size:
            lines += _explained(row, rules, cells)
        elif row.size and (abilities or not row.is_pile):
            lines += row_lines(row, rules, cells)
    for sentence in layout.notes(view, None, blank=False):
        lines += wrap(sentence, cells, lead="  ")
    return lines


def recipe_lines(state: ds.State, seat: int, cells: int, *, abilities: bool = True) -> list[str]:
    """Each card that the seat might craft: what it brings, what it takes, and what is missing."""
    found, position = projects(state, seat), Position(state)
    if not found:
        return ["Recipes: none; draw from the guild deck to get some"]
    titles = [printable(f"{p.card.name} ({_reward(p.card, position, seat)})") for p in found]
    column = min(max(map(width, titles)), cells * 2 // 5) + 4
    lines = ["Recipes"]
    for title, (card, recipe, progress) in zip(titles, found, strict=True):
        needs = f"{glued(resources_text(recipe, state.rules))}: {glued(progress)}"
        if width(title) + 4 > column:
            lines += wrap(title, cells, lead="  ")
            title = ""
        lines += wrap(needs, cells, lead=pad(f"  {title}", column))
        if abilities and card.ability:
            lines += wrap(card.text, cells, lead="      ")
    return lines


def oddity_lines(view: ds.View, seat: int, cells: int) -> list[str]:
    """What the seat's cards do, where they have no recipe and are not plain resources either."""
    player = view.players[seat]
    held = (*player.hand, *(piece.card for piece in (*player.workshop, *player.market)))
    lines = []
    for card in (view.rules.cards[id] for id in dict.fromkeys(held)):
        if card.text and not card.recipe and (card.ability or ":" in card.id):
            lines += wrap(f"{card.name}: {card.text}", cells, lead="  ", indent="      ")
    return lines


def _reward(card: ds.Card, position: Position, seat: int) -> str:
    if card.kind == "item":
        return f"sells for {position.value(seat, card.id)}"
    return f"King's, {card.value}" if card.kind == "kings-item" else plain_words(card.kind)


def card_lines(cards: Iterable[ds.Card], rules: ds.Rules, cells: int) -> list[str]:
    """All that is printed on each card."""
    lines = []
    for card in cards:
        facts = [plain_words(card.kind), card.type]
        facts += [f"value {card.value}"] * bool(card.value)
        facts += [f"price {card.price}"] * bool(card.price)
        facts += [f"recipe {resources_text(card.recipe, rules)}"] * bool(card.recipe)
        facts += [f"{rulebook_of(rules).copies.get(card.id, 'none')} in this game"]
        lines += wrap(f"{card.name}: {', '.join(filter(None, facts))}", cells, indent="    ")
        lines += wrap(card.text, cells, lead="  ") if card.text else []
    return lines


def question_lines(view: ds.View, seat: int, cells: int) -> list[str]:
    """What the seat is asked, with the cards that the question is about."""
    decision, player = view.pending[0], view.players[seat]
    if decision.name == "acting":
        question = "Take any number of actions, then end"
    elif decision.name == "drawing":
        left = min(player.limits.draws - view.taken, player.limits.hand - len(player.hand))
        question = f"Draw a card ({left} to go)"
    else:
        question = ds.describe(decision, view)
    if view.turn_seat != seat:
        question = f"In {view.players[view.turn_seat].name}'s turn: {question}"
    lines = []
    if view.turns_left is not None:
        more = view.turns_left >= ((seat - view.turn_seat) % len(view.players) or len(view.players))
        warning = "This is your last turn: new crafts will not complete"
        lines += wrap("Last round: you have a turn to come" if more else warning, cells)
    if decision.name not in ("acting", "drawing"):
        record = rulebook_of(view.rules).inventory.pending[decision.name]
        named = [
            decision.fields.get(n) for n, shape in shapes(record).items() if shape.sort == "card"
        ]
        named += [getattr(action, "card", None) for action in view.actions]
        cards = [
            view.rules.cards[id] for id in dict.fromkeys(map(str, named)) if id in view.rules.cards
        ]
        lines += card_lines(
            [card for card in cards if card.ability or card.recipe], view.rules, cells
        )
    return [*lines, *wrap(question, cells)]
