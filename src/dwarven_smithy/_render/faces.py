"""The faces and backs of cards, as HTML."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from dwarven_smithy._base.words import brief, short_name
from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.wording import Wording, capitalized
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.state import Stack
from dwarven_smithy._render.layout import Slot, candidates, guesses, remarks, stacked
from dwarven_smithy._render.page import asset, macro
from dwarven_smithy.errors import SmithyError

# SVG paths in a square of 24, by an item's type or another card's kind.
_EMBLEMS = {
    "metal": "M1 21l2-7h7l1.5 7zM12.5 21l1.5-7h7l2 7zM6.5 12.5l2-7h7l2 7z",
    "gem": "M6 3h3L7 8H2zM10.2 3h3.6l2 5H8.2zM15 3h3l4 5h-5zM2 9.2h5L11 21zM8.3 9.2h7.4L12"
    " 21zM17 9.2h5L13 21z",
    "runestone": "M9 1l8 2 4 9-2 11H5L3 9zM9 6v14h1.7v-5l3.6 5h2l-4.3-6 3.5-4zM10.7 9l2.2 1.3-2."
    "2 2.4z",
    "apprentice": "M5 9a7 7 0 0114 0zM4 8C1 7 1 4 2 1c1 3 2 4 3.5 4zM20 8c3-1 3-4 2-7-1 3-2 4-3.5"
    " 4zM5 10.2h2l1 3 4-1 4 1 1-3h2c1 6-3 9-7 13-4-4-8-7-7-13zM10 15v1h4v-1z",
    "tool": "M1 6h6V5h16v4c-4 0-6 2-6 4s1 3 3 4v3h-4l-1-1.5h-4L10 20H6v-3c3-1 4-3 3-5-4 0-7-2-8-6z",
    "kings-item": "M1 6l6 5 5-8 5 8 6-5-3 11H4zM4 18.5h16V21H4z",
    "weapon": "M11 1h2v22h-2zM10 6v4c-2 0-3 2-4 4C1 11 1 5 6 2c1 2 2 4 4 4zM14 6v4c2 0 3 2 4 "
    "4 5-3 5-9 0-12-1 2-2 4-4 4z",
    "armour": "M8 2c1 3 7 3 8 0l7 4-2 5-3-1v7H6v-7l-3 1-2-5zM6 18.2h12l1 3.8H5z",
    "shield": "M12 1l9 3v7c0 6-4 10-9 12-5-2-9-6-9-12V4zM12 3.5v8H5c0 4 3 7.5 7 9.3V11.5h7V5.7z",
    "mundane": "M4 3h12v2H4zM4 6h12v2h5v9h-5v3H4zM16 10v5h3v-5zM7 8v10h1V8zM12 8v10h1V8zM3 21h"
    "14v2H3z",
    "other": "M12 1l3 8 8 3-8 3-3 8-3-8-8-3 8-3zM12 9.5L9.5 12l2.5 2.5 2.5-2.5z",
}
_COLOURS = {
    "apprentice": "#3d7a58",
    "tool": "#4a6785",
    "item": "#a04a2c",
    "kings-item": "#6b3fa0",
    # Words that resources' ids tend to hold. Any other card gets a hue of its own.
    "copper": "#b5622f",
    "bronze": "#96692c",
    "iron": "#5b626b",
    "silver": "#8792a3",
    "gold": "#b88a00",
    "mithril": "#2c8f99",
    "amber": "#d1770a",
    "ruby": "#bb2040",
    "emerald": "#178550",
    "sapphire": "#2753b8",
    "diamond": "#4a9bd6",
    "earth": "#66752f",
    "fire": "#d2431a",
}
_BACKS = {
    "guild": ("tool", "#6e2a24"),
    "resource": ("gem", "#27475e"),
    "kings-item": ("kings-item", "#46296b"),
}
_OTHER_BACK = ("other", "#37523b")
# A secret King's item lists so many of the cards that it could be. Its tooltip has them all.
_MOST_CANDIDATES = 4
# A name with a longer word is set smaller, so that it need not be broken.
_LONG_WORD = 9


def card_html(
    card: str | Stack | None,
    rules: BareRules,
    *,
    language: Language = "en",
    full: bool = False,
    back: str = "guild",
    crafting: bool = False,
    counters: Mapping[str, int] | None = None,
) -> str:
    """One card, as an element in which all text is escaped. It needs `card_css`.

    :param card: An id, a `Piece` or a `Stack`. A stack that is face down shows what it could be.
        `None` is a card that the viewer does not see.
    :param full: Draw it large, with its rules text, which is otherwise its tooltip.
    :param back: For `None`, the name of the card's deck.
    :param crafting: For a stack, whether it is unfinished, and so shows what was paid.
    :param counters: The counters on this copy, by their names in ``view.counters``.
    """
    if isinstance(card, Stack):
        slot = stacked(card, is_unfinished=crafting)
    elif isinstance(card, str):
        slot = Slot(Piece(card).card, raw=Piece(card).raw)
    elif card is None:
        slot = Slot(None, back)
    else:
        raise SmithyError(f"expected a card's id, a Stack or None, not {brief(card)}")
    slot = slot._replace(counters=tuple((counters or {}).items()))
    return slot_html(slot, Wording(rules_or_default(rules), language), full=full)


def card_css() -> str:
    """The styles for `card_html`. They apply only within an element of the class ``ds``."""
    return asset("_render/shared.css")


def card_colour(card: Card) -> str:
    is_resource = card.kind in ("metal", "gem", "runestone")
    words = short_name(card.id).split("-") if is_resource else [card.kind]
    hue = zlib.crc32("-".join(words).encode(errors="replace")) % 360
    return next((_COLOURS[word] for word in words if word in _COLOURS), f"hsl({hue} 45% 38%)")


def back_colour(deck: str) -> str:
    return _BACKS.get(deck, _OTHER_BACK)[1]


def slot_html(slot: Slot, words: Wording, *, full: bool = False) -> str:
    """A card's face or back. An unfinished craft shows what was paid in place of its recipe."""
    side, values = (
        ("back", _back(slot, words)) if slot.card is None else ("face", _face(slot, words))
    )
    looks = {"raw": slot.raw, "full": full, "craft": slot.paid is not None, "secret": slot.could_be}
    values["looks"] = [look for look, applies in (values["looks"] | looks).items() if applies]
    values["text"] = values["tooltip"][-1] if full and slot.card else None
    values["remarks"] = remarks(slot, words)
    values["banner"] = ""
    if slot.paid is not None:
        values["needs"] = _needs(slot.paid, words)
        # A new tool waits to be kept with nothing under it.
        is_due = slot.paid and not slot.waits
        values["banner"] = (
            words.text("done next turn") if is_due else words.word("word", "crafting")
        )
    return str(macro("_render/cards.html", side)(values))


def _needs(resources: Iterable[str], words: Wording) -> list[tuple[str, int, str]]:
    """A recipe or a payment, one resource to a line."""
    counts, cards = Counter(resources), words.rules.cards
    return [(words.card(id), count, card_colour(cards[id])) for id, count in counts.items()]


def _face(slot: Slot, words: Wording) -> dict[str, Any]:
    card = words.rules.cards[slot.card or ""]
    kind = ", ".join(filter(None, (words.name(card.kind), words.card_type(card))))
    price = words.text("price {price}", price=card.price) if card.price else ""
    recipe = f": {words.recipe(card.recipe)}" if card.recipe else ""
    title = words.card(f"raw {card.id}" if slot.raw else card.id) + recipe
    facts = " ".join(f"{capitalized(fact)}." for fact in (kind, price) if fact)
    caption = words.word("word", "raw") if slot.raw else kind
    is_long = max(map(len, words.card(card.id).split()), default=0) > _LONG_WORD
    return {
        "looks": {"plain": not card.recipe, "long": is_long},
        "colour": card_colour(card),
        "emblem": _EMBLEMS.get(card.type if card.kind == "item" else card.kind, _EMBLEMS["other"]),
        # The replay page's close-up shows all but the first line.
        "tooltip": [title, facts, words.card_text(card)],
        "name": words.card(card.id),
        "caption": words.word("word", "face down") if slot.could_be else caption,
        "value": card.value,
        "price": price,
        "needs": _needs(card.recipe, words),
    }


def _back(slot: Slot, words: Wording) -> dict[str, Any]:
    """The back of a card of some deck, or of a secret King's item with what it could be."""
    emblem, colour = _BACKS.get(slot.back, _OTHER_BACK)
    caption = words.name(slot.back) if slot.back in _BACKS else words.zone(slot.back)
    lines: list[tuple[object, str]] = [*candidates(slot, words)]
    if len(lines) > _MOST_CANDIDATES:
        lines[_MOST_CANDIDATES - 2 : -1] = [("…", "")]
    guess = words.text("It could be: {cards}.", cards=guesses(slot, words))
    return {
        "looks": {"back": True},
        "colour": colour,
        "emblem": _EMBLEMS[emblem],
        "tooltip": [capitalized(caption), guess] if lines else [],
        "caption": words.text("secret; one of:") if lines else caption,
        "guesses": lines,
        "needs": [],
    }
