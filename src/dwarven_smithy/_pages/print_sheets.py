"""Sheets of cards to print and cut."""

from __future__ import annotations

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine import Ruleset, kinds_by_name, names_in
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._records.cards import Card
from dwarven_smithy._render.cells import width
from dwarven_smithy._render.faces import slot_html
from dwarven_smithy._render.layout import Slot
from dwarven_smithy._render.page import render

_ACROSS, _ON_A_PAGE = 3, 9
# In millimetres: the usual size of the type, and the area that a card's words have at that size.
_TYPE_SIZE, _ROOM = 3.7, 1_300


class _Printed(NamedTuple):
    """One place on a sheet."""

    html: str
    type_size: float = _TYPE_SIZE
    # A resource that needs refining is turned, and has a word at either end.
    ends: tuple[str, ...] = ()
    variant: str = ""


def print_sheets(
    rules: Ruleset,
    cards: Iterable[str] | None = None,
    *,
    backs: bool = False,
    language: Language = "en",
) -> str:
    """A page to print on A4 or Letter: cards of 63 x 88 mm, each as often as its copies.

    :param cards: The ids to print; by default, all of both variants.
    :param backs: Follow each sheet with its backs, for printing on both sides along the long edge.
    """
    words = Wording(rules_or_default(rules), language)
    chosen = [words.rules.cards[id] for id in (words.rules.cards if cards is None else cards)]
    sides = [pair for card in chosen for pair in [_sides(card, words)] * card.copies]
    sheets: list[list[_Printed | None]] = []
    for start in range(0, len(sides), _ON_A_PAGE):
        faces, reverses = zip(*sides[start : start + _ON_A_PAGE], strict=True)
        sheets.append([*faces])
        if backs:
            # The sheet is turned over, so each row runs the other way.
            full = [*reverses, *[None] * (-len(reverses) % _ACROSS)]
            rows = (full[at : at + _ACROSS] for at in range(0, len(full), _ACROSS))
            sheets.append([back for row in rows for back in reversed(row)])
    files = {"styles": "_pages/print_sheets.css", "script": "_pages/print_sheets.js"}
    title = "Dwarven Smithy"
    return render(
        "_pages/print_sheets.html", sheets=sheets, title=title, language=words.tag, **files
    )


def _sides(card: Card, words: Wording) -> tuple[_Printed, _Printed]:
    kind = kinds_by_name(words.rules)[card.kind]
    ends = (words.word("word", "refined"), words.card(f"raw {card.id}")) if kind.arrives_raw else ()
    # A first guess at what fits, which the page's script makes exact.
    letters = width(words.card_text(card)) + 3 * width(words.card_name(card))
    size = min(_TYPE_SIZE, round(sqrt(_ROOM / max(letters, 1) / 0.62), 2))
    variant = "" if card.set == "core" else words.variant(card.set)
    face = _Printed(slot_html(Slot(card.id), words, full=True), size, ends, variant)
    return face, _Printed(slot_html(Slot(None, names_in(words.rules)[kind.deck]), words, full=True))
