"""Checks a table's cards as `Rules` will, though perhaps without knowing the plugins."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from dwarven_smithy._base.words import brief, slug
from dwarven_smithy._cards.abilities import FIXED_ABILITIES
from dwarven_smithy._cards.checks import CheckedCards, check_cards, fault_at
from dwarven_smithy._cards.names import Terms, UnclearError, slip_for
from dwarven_smithy._content.scoring_abilities import Assortment, Tribute
from dwarven_smithy._content.trade_abilities import Bonus
from dwarven_smithy._records.cards import COLUMNS, Card, CardSet, CardTable, author_of
from dwarven_smithy._records.zones import BASE_KINDS
from dwarven_smithy._tables.rows import read_cards
from dwarven_smithy._tables.sheet import Row
from dwarven_smithy._tables.workshop import overlong_recipes
from dwarven_smithy.errors import CardFault

_WELL_KNOWN = {"kind": [kind.name for kind in BASE_KINDS], "ability": FIXED_ABILITIES}


def variants_of(cards: Iterable[Card]) -> list[str]:
    """The variants that have cards of their own; with none, the two are the same."""
    sets = {card.set for card in cards if card.copies and not author_of(card)}
    return [variant for variant in ("starter", "full") if variant in sets] or ["full"]


def read_table(
    rows: Iterator[Row], terms: Terms, workshop_size: int
) -> tuple[CardSet, list[CardFault], list[CardFault]]:
    """The cards, their faults, and notes on what is odd but playable."""
    cards, of_cells, notes = read_cards(rows, terms)
    # A table that holds a plugin's cards replaces that plugin's own.
    authors, variants = set(map(author_of, cards.values())), variants_of(cards.values())
    added = [card for card in terms.cards if author_of(card) not in authors]
    checked = check_cards([*cards.values(), *added], list(cards), terms, variants)
    row_of = {card.id: row for row, card in reversed(cards.items())}
    faults, doubts = _faults_and_doubts(checked, terms)
    faults += _missed_bonuses(checked, row_of)
    for card, message in overlong_recipes(checked, terms, variants, workshop_size):
        (doubts or faults).append(fault_at(card, row_of.get(card.id), "recipe", message))
    if not (of_cells or faults):
        table = CardTable((checked.cards[card.id] for card in cards.values()), cards)
        return table, [], [*notes, *_idle_abilities(checked, terms, row_of)]
    # What follows from a cell that could not be read is no fault of its own.
    unread = {(fault.row, fault.column) for fault in of_cells}
    unread.update((row, "id") for row, card in cards.items() if not card.id)
    faults = of_cells + [f for f in faults + doubts if (f.row, f.column) not in unread]
    at_fault = {place for fault in faults for place in (fault.row, fault.column)}
    faults += [note for note, explained in notes.items() if not at_fault.isdisjoint(explained)]
    places = {column: place for place, column in enumerate(COLUMNS)}
    return CardSet(), sorted(faults, key=lambda f: (f.row or 0, places.get(f.column or "", -1))), []


def _faults_and_doubts(
    checked: CheckedCards, terms: Terms
) -> tuple[list[CardFault], list[CardFault]]:
    """A doubt is a word that a plugin may explain, where the plugins were not named.

    Doubts are listed beside faults, so that one error tells all, but alone they wait for `Rules`.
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


def _idle_abilities(
    checked: CheckedCards, terms: Terms, row_of: Mapping[str, int]
) -> Iterator[CardFault]:
    types = {card.type for card in checked.cards.values() if card.kind == "item"}
    for id, row in reversed([*row_of.items()]):
        card = checked.cards[id]
        for wanted in _rewarded_types(checked, id):
            if wanted not in types:
                note = f"no item has the type {brief(wanted)}, so this bonus does nothing"
                yield fault_at(card, row, "ability", note)
        is_idle = card.kind in _WELL_KNOWN["kind"] and card.kind not in ("apprentice", "tool")
        bonuses = [isinstance(ability, Tribute | Assortment) for ability in checked.abilities[id]]
        if any(bonuses) and card.kind != "kings-item":
            yield fault_at(card, row, "ability", "this does nothing: it is a King's item's bonus")
        elif is_idle and not (all(bonuses) or author_of(card) or terms.adds_active_zones):
            note = "this does nothing: only apprentices' and tools' abilities are ever active"
            yield fault_at(card, row, "ability", note)
