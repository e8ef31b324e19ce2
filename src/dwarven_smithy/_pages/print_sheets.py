"""Sheets of cards to print and cut. All lengths are in millimetres."""

from __future__ import annotations

from collections.abc import Iterable
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from dwarven_smithy._base.words import brief
from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine.book.rulebook import BareRules, registry_of
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._records.cards import Card, card_error
from dwarven_smithy._render.cells import width
from dwarven_smithy._render.faces import back_colour, slot_html
from dwarven_smithy._render.layout import Slot
from dwarven_smithy._render.page import render
from dwarven_smithy._tables.images import data_url, image_file
from dwarven_smithy.errors import CardFault, SmithyError

_ROWS, _MAX_BLEED, _MAX_OFFSET = 3, 5, 10
# The usual size of the type, and the area that a card's words have at that size.
_TYPE_SIZE, _ROOM = 3.7, 1_300
_MAX_IMAGES_MIB = 200


class _Printed(NamedTuple):
    """One side of a card."""

    html: str
    # The colour of the deck, so that no card can be told by its edge.
    edge: str
    type_size: float = _TYPE_SIZE
    # A resource that needs refining is turned, and has a word at either end.
    ends: tuple[str, ...] = ()
    variant: str = ""
    image: int | None = None


def print_sheets(
    rules: BareRules,
    cards: Iterable[str] | None = None,
    *,
    backs: bool = False,
    language: Language = "en",
    bleed: float = 0,
    backs_offset: tuple[float, float] = (0, 0),
) -> str:
    """A page to print on A4 or Letter: cards of 63 x 88 mm, each as often as its copies.

    :param cards: The ids to print; by default, all of both variants.
    :param backs: Follow each sheet with its backs, for printing on both sides along the long edge.
    :param bleed: Give the cards a coloured edge that runs so many millimetres past the cut, up
        to 5. The gap between cards is twice that, and a page then holds six in place of nine.
    :param backs_offset: Move the backs so many millimetres right and down, up to 10 either way.
    :raises CardTableError: which lists each card whose ``image`` cannot be used.
    """
    _check_length("the bleed", bleed, 0, _MAX_BLEED)
    for length in backs_offset:
        _check_length("the backs' offset", length, -_MAX_OFFSET, _MAX_OFFSET)
    words = Wording(rules_or_default(rules), language)
    chosen = [words.rules.cards[id] for id in (words.rules.cards if cards is None else cards)]
    images, image_of = _images(card for card in chosen if card.copies)
    sides = []
    for card in chosen:
        sides += [_sides(card, words, image_of.get(card.id))] * card.copies
    # With gaps, three cards are too wide for the paper. Two lie on their sides instead.
    across, cut_size = (2, (88, 63)) if bleed else (3, (63, 88))
    sheets: list[list[_Printed | None]] = []
    for start in range(0, len(sides), across * _ROWS):
        faces, reverses = zip(*sides[start : start + across * _ROWS], strict=True)
        sheets.append([*faces])
        if backs:
            # The sheet is turned over, so each row runs the other way.
            full = [*reverses, *[None] * (-len(reverses) % across)]
            rows = (full[at : at + across] for at in range(0, len(full), across))
            sheets.append([back for row in rows for back in reversed(row)])
    page = {"styles": "_pages/print_sheets.css", "script": "_pages/print_sheets.js"}
    page |= {"title": "Dwarven Smithy", "language": words.tag}
    grid = {"across": across, "rows": _ROWS, "cut_size": cut_size, "bleed": bleed}
    content = {"sheets": sheets, "images": images, "backs": backs, "offset": backs_offset}
    return render("_pages/print_sheets.html", **page, **grid, **content)


def _check_length(what: str, length: object, least: int, most: int) -> None:
    if not (isinstance(length, int | float) and least <= length <= most):
        raise SmithyError(f"{what} must be from {least} to {most} mm, not {brief(length)}")


def _images(cards: Iterable[Card]) -> tuple[list[str], dict[str, int]]:
    """Each picture once, however many cards show it; and by a card's id, the index of its own."""
    urls: list[str] = []
    indexes: dict[Path, int] = {}
    image_of, faults = {}, []
    for card in cards:
        try:
            if file := image_file(card):
                if file not in indexes:
                    urls.append(data_url(file))
                image_of[card.id] = indexes.setdefault(file, len(indexes))
        except SmithyError as error:
            faults.append(CardFault(str(error), column="image", card=card.id))
        if sum(map(len, urls)) > _MAX_IMAGES_MIB * 2**20:
            fault = f"the page would be larger than {_MAX_IMAGES_MIB} MiB; use smaller pictures"
            raise card_error([CardFault(fault, column="image")], "the sheet")
    if faults:
        raise card_error(faults, "the sheet")
    return urls, image_of


def _sides(card: Card, words: Wording, image: int | None) -> tuple[_Printed, _Printed]:
    kind = registry_of(words.rules).kinds[card.kind]
    deck = registry_of(words.rules).names[kind.deck]
    ends = (words.word("word", "refined"), words.card(f"raw {card.id}")) if kind.arrives_raw else ()
    # A guess at what fits, for a browser that does not run the page's script.
    letters = width(words.card_text(card)) + 3 * width(words.card_name(card))
    size = min(_TYPE_SIZE, round(sqrt(_ROOM / max(letters, 1) / 0.62), 2))
    variant = "" if card.set == "core" else words.variant(card.set)
    face, back = (slot_html(slot, words, full=True) for slot in (Slot(card.id), Slot(None, deck)))
    edge = back_colour(deck)
    return _Printed(face, edge, size, ends, variant, image), _Printed(back, edge)
