"""Checks a table's cards as `Rules` will, though perhaps without knowing the plugins."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._cards.abilities import FIXED_ABILITIES
from dwarven_smithy._cards.checks import CheckedCards, check_cards, fault_at
from dwarven_smithy._cards.names import Names, Terms, UnclearError, slip_for
from dwarven_smithy._content.ability_words import Assortment, Discount
from dwarven_smithy._content.shorthands import Bonus, Limit, Tribute
from dwarven_smithy._records.cards import (
    COLUMNS,
    SETS,
    Card,
    CardSet,
    CardTable,
    Expanded,
    author_of,
    whole_plugins,
)
from dwarven_smithy._records.options import Options
from dwarven_smithy._records.zones import BASE_KINDS
from dwarven_smithy._sentences.forms import Sentence
from dwarven_smithy._sentences.standing import Holds, MayHave, Needs
from dwarven_smithy._tables.images import with_folder
from dwarven_smithy._tables.rows import read_cards
from dwarven_smithy._tables.sheet import Row
from dwarven_smithy.errors import CardFault

_ACTIVE = ("apprentice", "tool")
_WELL_KNOWN = {"kind": [kind.name for kind in BASE_KINDS], "ability": FIXED_ABILITIES}

# Keys of `_best_gains`. No resource or kind can have these names.
_PLACES, _ANY_DISCOUNT = "more places", "any discount"


def variants_of(cards: Iterable[Card]) -> list[str]:
    """The variants that have cards of their own; with none, the two are the same."""
    sets = {card.set for card in cards if card.copies and not author_of(card)}
    return [variant for variant in ("starter", "full") if variant in sets] or ["full"]


def read_table(
    rows: Iterator[Row],
    terms: Terms,
    workshop_size: int,
    add_to: CardSet | None,
    folder: Path | None,
) -> tuple[CardSet, list[CardFault], list[CardFault]]:
    """The cards, their faults, and notes on those that do nothing as yet."""
    known = {card.id: card for card in (*terms.cards, *(add_to or {}).values())}
    is_add_on, terms = add_to is not None, terms._replace(cards=list(known.values()))
    cards, of_cells, is_export = read_cards(rows, terms, is_add_on=is_add_on)
    if add_to is None:
        # A table that holds a plugin's cards replaces that plugin's own.
        authors = set(map(author_of, cards.values()))
        others = [card for card in terms.cards if author_of(card) not in authors]
    else:
        cards = _with_known_ids(cards, known)
        others = _not_replaced(known, cards.values(), add_to)
    variants = variants_of([*cards.values(), *others])
    checked = check_cards([*cards.values(), *others], list(cards), terms, variants)
    row_of = {card.id: row for row, card in reversed(cards.items())}
    faults, doubts = _faults_and_doubts(checked, terms)
    faults += _missed_bonuses(checked, row_of)
    if is_add_on:
        faults += _taken_names({r: c for r, c in cards.items() if c.id not in known}, others)
    for card, message in _overlong_recipes(checked, terms, variants, workshop_size):
        (doubts or faults).append(fault_at(card, row_of.get(card.id), "recipe", message))
    notes = [*_idle_cards(checked, row_of), *_shared_names(cards, others)]
    (notes if is_export else faults).extend(_misplaced_words(checked, terms, row_of))
    if not (of_cells or faults):
        read = {card.id: with_folder(checked.cards[card.id], folder) for card in cards.values()}
        return (
            CardTable(read.values(), cards) if add_to is None else _joined(add_to, read),
            [],
            notes,
        )
    # What follows from a cell that could not be read is no fault of its own.
    unread = {(fault.row, fault.column) for fault in of_cells}
    unread.update((row, "id") for row, card in cards.items() if not card.id)
    faults = of_cells + [f for f in faults + doubts if (f.row, f.column) not in unread]
    places = {column: place for place, column in enumerate(COLUMNS)}
    return CardSet(), sorted(faults, key=lambda f: (f.row or 0, places.get(f.column or "", -1))), []


def _with_known_ids(cards: Mapping[int, Card], known: Mapping[str, Card]) -> dict[int, Card]:
    """A row may name a plugin's card without the plugin, where that is clear."""
    ids = Names("card", known)
    return {
        row: attrs.evolve(card, id=found[0]) if len(found) == 1 else card
        for row, card in cards.items()
        for found in [ids.by_name(card.id, "")]
    }


def _taken_names(new: Mapping[int, Card], others: Iterable[Card]) -> Iterator[CardFault]:
    """A row with a known name and a new id was most likely meant to change the known card."""
    by_name = {slug(card.name): card for card in others if card.copies and slug(card.name)}
    for row, card in new.items():
        known = by_name.get(slug(card.name))
        if known and not author_of(card) and _can_meet(card, known):
            fault = (
                f"the game already has a card {brief(known.name)}; to change that card, "
                f"give this row the id {known.id!r}, or to add one, give it another name"
            )
            yield fault_at(card, row, "id", fault)


def _shared_names(rows: Mapping[int, Card], others: Iterable[Card]) -> Iterator[CardFault]:
    """Warnings for cards that load and play, but that a player cannot tell apart by name."""
    earlier = {(card.name.casefold(), card.set): card for card in others if card.copies}
    for row, card in rows.items():
        if not card.copies:
            continue
        name = card.name.casefold()
        namesakes = filter(None, (earlier.get((name, card_set)) for card_set in SETS))
        if twin := next((other for other in namesakes if _can_meet(card, other)), None):
            note = f"players cannot tell it by name from the card {twin.id!r}; rename one of them"
            yield fault_at(card, row, "name", note)
        earlier[name, card.set] = card


def _can_meet(card: Card, other: Card) -> bool:
    return {card.set, other.set} != {"starter", "full"}


def _not_replaced(known: Mapping[str, Card], rows: Iterable[Card], add_to: CardSet) -> list[Card]:
    replaced, whole = {card.id for card in rows}, whole_plugins(add_to)
    kept = (card for id, card in known.items() if id in add_to or author_of(card) not in whole)
    return [card for card in kept if card.id not in replaced]


def _joined(add_to: CardSet, read: Mapping[str, Card]) -> CardSet:
    cards = {**add_to, **read}
    return Expanded(cards, set(map(author_of, cards.values())) - whole_plugins(add_to))


def _faults_and_doubts(
    checked: CheckedCards, terms: Terms
) -> tuple[list[CardFault], list[CardFault]]:
    """If the plugins were not named, an unknown word may be a plugin's, and is only a doubt.

    An error lists the doubts with its faults. With no fault, they are left for `Rules` to check.
    """
    faults, doubts = [], []
    for fault, error in checked.faults.items():
        if terms.is_complete or not isinstance(error, UnclearError):
            faults.append(fault)
            continue
        names = _WELL_KNOWN.get(fault.column or "") if error.unknown and not error.ability else None
        if ":" in error.unknown or (names and ":" in (fault.card or "")):
            pass  # It says that it is a plugin's.
        elif names and slip_for(error.unknown, names):
            faults.append(fault._replace(message=f"{error} If it is a plugin's, name the plugin"))
        elif names or error.ability not in ("", *FIXED_ABILITIES):
            doubts.append(fault)
        else:
            faults.append(fault)
    return faults, doubts


def _rewarded_types(checked: CheckedCards, id: str) -> list[str]:
    return [ability.type for ability in checked.abilities[id] if type(ability) is Bonus]


def _missed_bonuses(checked: CheckedCards, row_of: Mapping[str, int]) -> Iterator[CardFault]:
    items = {card.type: card for card in reversed([*checked.cards.values()]) if card.kind == "item"}
    rewarded = {type for id in row_of for type in _rewarded_types(checked, id)}
    by_stem = {_stem(type): type for type in sorted(rewarded) if type in items}
    for type, item in items.items():
        if type not in rewarded and item.id in row_of and (wanted := by_stem.get(_stem(type))):
            fault = f"{brief(type)} misses the bonus for {brief(wanted)}; spell both alike"
            yield fault_at(item, row_of[item.id], "type", fault)


def _stem(type: str) -> str:
    """The same for ``armour``, ``armor`` and ``armours``."""
    return slug(type).replace("-", "").replace("our", "or").removesuffix("s")


def _idle_cards(checked: CheckedCards, row_of: Mapping[str, int]) -> Iterator[CardFault]:
    """Warnings for cards that load, but do nothing yet."""
    types = {card.type for card in checked.cards.values() if card.kind == "item"}
    for id, row in reversed([*row_of.items()]):
        card = checked.cards[id]
        for wanted in _rewarded_types(checked, id):
            if wanted not in types:
                note = f"no item has the type {brief(wanted)}, so this bonus does nothing"
                yield fault_at(card, row, "ability", note)
        if card.kind in _ACTIVE and card.text and not (card.ability or author_of(card)):
            note = "it has a text but no ability, so it does nothing; write the rule in this column"
            yield fault_at(card, row, "ability", note)


def _misplaced_words(
    checked: CheckedCards, terms: Terms, row_of: Mapping[str, int]
) -> Iterator[CardFault]:
    for id, row in reversed([*row_of.items()]):
        card = checked.cards[id]
        words = [a for a in checked.abilities[id] if not isinstance(a, Sentence)]
        bonuses = [isinstance(ability, Tribute | Assortment) for ability in words]
        is_idle = card.kind in _WELL_KNOWN["kind"] and card.kind not in _ACTIVE
        # A plugin's ability, or any in a plugin's zone, may work where a bundled one would not.
        is_bundled = all(
            type(ability).__module__.startswith("dwarven_smithy.") for ability in words
        )
        may_work = author_of(card) or terms.adds_active_zones or not is_bundled
        if any(bonuses) and card.kind != "kings-item":
            why = "it is a King's item's bonus"
        elif is_idle and not (all(bonuses) or may_work):
            why = "only apprentices' and tools' abilities are ever active"
        else:
            continue
        yield fault_at(card, row, "ability", f"this does nothing, as {why}; empty this cell")


def _overlong_recipes(
    checked: CheckedCards, terms: Terms, variants: Sequence[str], size: int
) -> Iterator[tuple[Card, str]]:
    """Recipes that no workshop can hold, even with the table's best limits and discounts.

    It finds none where a plugin might help, since the plugin's code cannot be worked out here.
    """
    cards = checked.cards.values()
    abilities = {type(ability) for found in checked.abilities.values() for ability in found}
    added = {ability for name, ability in terms.abilities.items() if ":" in name}
    if not terms.is_complete:
        added = abilities - {Discount, Limit, Bonus}  # Any other word may be a plugin's.
    if (
        terms.may_ease_recipes
        or (not terms.is_complete and any(":" in c.id + c.kind + c.ability for c in cards))
        or abilities & {*added, Holds, Needs, MayHave}
    ):
        return
    gains = {variant: _best_gains(checked, variant) for variant in variants}
    for card in cards:
        if card.kind in terms.kinds and terms.kinds[card.kind].completes_to is None:
            continue  # Its plugin says how it is paid for.
        is_discounted = card.kind not in terms.kinds or terms.kinds[card.kind].discounted
        for variant, best in gains.items():
            room = size + best[_PLACES]
            if is_discounted:
                room += _saved(card, checked.cards, best)
            if card.copies and card.set in ("core", variant) and len(card.recipe) > room:
                fault = (
                    f"it can never be paid: it needs {len(card.recipe)} cards, but a workshop "
                    f"holds {size}, and the {variant} variant's limits and discounts "
                    "do not make up the difference"
                )
                yield card, fault
                break


def _best_gains(checked: CheckedCards, variant: str) -> Counter[str]:
    """The most workshop places, and discounts on each resource or kind, that a player can have."""
    usual = Options()
    places = {"apprentice": usual.apprentice_limit, "tool": usual.tool_limit}
    offers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for card in checked.cards.values():
        if card.kind in places and card.set in ("core", variant):
            gains: Counter[str] = Counter()
            for ability in checked.abilities[card.id]:
                if isinstance(ability, Limit) and ability.what == "workshop":
                    gains[_PLACES] += ability.extra
                elif isinstance(ability, Discount):
                    gains.update((ability.resources, _ANY_DISCOUNT))
            for gain, amount in gains.items():
                offers[gain, card.kind] += [amount] * min(max(card.copies, 0), places[card.kind])
    best: Counter[str] = Counter()
    for (gain, kind), amounts in offers.items():
        best[gain] += sum(sorted(amounts, reverse=True)[: places[kind]])
    return best


def _saved(card: Card, cards: CardSet, best: Counter[str]) -> int:
    """The most cards that those discounts take off its recipe."""
    by_name = Counter(card.recipe) & best
    left = Counter(
        cards[id].kind for id in (Counter(card.recipe) - by_name).elements() if id in cards
    )
    return min(by_name.total() + (left & best).total(), best[_ANY_DISCOUNT])
