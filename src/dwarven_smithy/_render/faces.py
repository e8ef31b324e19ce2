"""The faces and backs of cards, as HTML."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping

from dwarven_smithy._base.words import brief, short_name
from dwarven_smithy._build.rules import rules_or_default
from dwarven_smithy._engine import Ruleset
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.wording import Wording, capitalized
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.state import Cards, Stack
from dwarven_smithy._render.layout import Slot, candidates, guesses, remarks, stacked
from dwarven_smithy._render.page import asset, escape
from dwarven_smithy.errors import SmithyError

# Outlines on a square of 24, by type or else by kind.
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
# The rest are in the tooltip.
_MOST_CANDIDATES = 4


def card_html(
    card: str | Stack | None,
    rules: Ruleset,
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
    return asset("shared.css")


def card_colour(card: Card) -> str:
    is_resource = card.kind in ("metal", "gem", "runestone")
    words = short_name(card.id).split("-") if is_resource else [card.kind]
    hue = zlib.crc32("-".join(words).encode(errors="replace")) % 360
    return next((_COLOURS[word] for word in words if word in _COLOURS), f"hsl({hue} 45% 38%)")


def _emblem(name: str) -> str:
    outline = _EMBLEMS.get(name, _EMBLEMS["other"])
    return (
        f'<svg class="ds-emblem" viewBox="0 0 24 24" aria-hidden="true"><path d="{outline}"/></svg>'
    )


def _pips(resources: Iterable[str], words: Wording) -> str:
    """A recipe or a payment, one resource to a line."""
    lines = []
    for id, count in Counter(resources).items():
        colour = card_colour(words.rules.cards[id])
        dots = f'<i class="ds-pip" style="--ds-card:{colour}"></i>' * min(count, 3)
        number = f"{count} " * (count > 3)
        name = escape(words.card(id))
        lines.append(f'<span class="ds-need">{dots} {number}{name}</span>')
    return f'<span class="ds-recipe">{"".join(lines)}</span>'


def _craft(paid: Cards, words: Wording) -> str:
    banner = escape(words.word("word", "crafting"))
    return f'<span class="ds-banner">{banner}</span>{_pips(paid, words)}'


def _remarks(slot: Slot, words: Wording) -> str:
    return "".join(f'<b class="ds-remark">{escape(text)}</b>' for text in remarks(slot, words))


def _tooltip(*lines: str) -> str:
    """The replay page's close-up shows all but the first line."""
    return f'title="{"&#10;".join(map(escape, lines))}"'


def slot_html(slot: Slot, words: Wording, *, full: bool = False) -> str:
    """A card's face or back. An unfinished craft shows what was paid in place of its recipe."""
    return _back(slot, words, full) if slot.card is None else _face(slot.card, slot, words, full)


def _face(id: str, slot: Slot, words: Wording, full: bool) -> str:
    card = words.rules.cards[id]
    kind = ", ".join(filter(None, (words.name(card.kind), words.card_type(card))))
    price = f" {capitalized(words.text('price {price}', price=card.price))}." if card.price else ""
    recipe = f": {words.recipe(card.recipe)}" if card.recipe else ""
    title, text = words.card(f"raw {id}" if slot.raw else id), words.card_text(card)
    if slot.paid is not None:
        foot = _craft(slot.paid, words)
    elif card.recipe:
        foot = _pips(card.recipe, words)
    else:
        caption = words.word("word", "raw") if slot.raw else words.name(card.kind)
        foot = f'<span class="ds-kind">{escape(caption)}</span>'
    foot += _remarks(slot, words)
    if full:
        foot += f'<span class="ds-text">{escape(text)}</span>'
    value = f'<b class="ds-coin">{card.value}</b>' if card.value else ""
    emblem = _emblem(card.type if card.kind == "item" else card.kind)
    classes = _classes(raw=slot.raw, full=full, craft=slot.paid is not None, plain=not card.recipe)
    return (
        f'<span class="ds-card{classes}" style="--ds-card:{card_colour(card)}" '
        f"{_tooltip(title + recipe, f'{capitalized(kind)}.{price}', text)}>"
        f'<span class="ds-art">{emblem}{value}</span>'
        f'<span class="ds-name">{escape(words.card(id))}</span>{foot}</span>'
    )


def _back(slot: Slot, words: Wording, full: bool) -> str:
    """The back of a card of some deck, or of a secret King's item with what it could be."""
    emblem, colour = {
        "guild": ("tool", "#6e2a24"),
        "resource": ("gem", "#27475e"),
        "kings-item": ("kings-item", "#46296b"),
    }.get(slot.back, ("other", "#37523b"))
    is_base = slot.back in ("guild", "resource", "kings-item")
    caption = words.name(slot.back) if is_base else words.zone(slot.back)
    foot = tooltip = ""
    if slot.could_be:
        guess = words.text("It could be: {cards}.", cards=guesses(slot, words))
        foot, tooltip = _candidates(slot, words), f" {_tooltip(capitalized(caption), guess)}"
    if slot.paid is not None:
        foot += _craft(slot.paid, words)
    foot = foot or f'<span class="ds-kind">{escape(caption)}</span>'
    classes = _classes(full=full, craft=slot.paid is not None, secret=bool(slot.could_be))
    return (
        f'<span class="ds-card ds-back{classes}" style="--ds-card:{colour}"{tooltip}>'
        f"{_emblem(emblem)}{foot}{_remarks(slot, words)}</span>"
    )


def _candidates(slot: Slot, words: Wording) -> str:
    """The value comes first, as a small card may cut the name short."""
    lines = [f"<b>{value}?</b> {escape(name)}" for value, name in candidates(slot, words)]
    if len(lines) > _MOST_CANDIDATES:
        lines[_MOST_CANDIDATES - 2 : -1] = ["…"]
    needs = "".join(f'<span class="ds-need">{line}</span>' for line in lines)
    return f'<span class="ds-recipe">{needs}</span>'


def _classes(**looks: bool) -> str:
    return "".join(f" ds-{look}" for look, applies in looks.items() if applies)
