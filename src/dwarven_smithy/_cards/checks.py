"""Gives cards' words their meaning (kinds, recipes, abilities), and finds every fault in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import attrs

from dwarven_smithy._base.words import brief, is_id, listed, short_name, slug, suggest
from dwarven_smithy._cards.abilities import read_abilities
from dwarven_smithy._cards.names import Index, Names, Terms, UnclearError
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._records import cards as limits
from dwarven_smithy._records.cards import SETS, Card, CardSet, author_of, keyword
from dwarven_smithy._records.recipes import WrittenRecipe, recipe_text
from dwarven_smithy._records.zones import BASE_KINDS
from dwarven_smithy.errors import CardFault

# The closed list of words that the notation or the abilities need for themselves.
RESERVED_IDS = (
    *("raw", "metal", "gem", "runestone", "to", "from", "with", "for", "none", "end"),
    *("hand", "market", "workshop", "guild", "resource"),
)

_Reason = str | UnclearError


class CheckedCards(NamedTuple):
    """The `cards` with their names qualified. A word that is not understood stays as it was."""

    cards: CardSet
    abilities: dict[str, list[Ability]]
    # Each fault, with the error that tells which word was not understood, if one was not.
    faults: dict[CardFault, _Reason]
    resource_words: Names


def check_cards(
    cards: Sequence[Card], rows: Sequence[int], terms: Terms, variants: Sequence[str]
) -> CheckedCards:
    """`rows` are those of the first `cards`, as far as they come from a table."""
    if len(cards) > limits.MAX_CARDS:
        raise limits.card_error([CardFault(f"there are over {limits.MAX_CARDS:,} cards")])
    index = Index(cards, terms)
    faults: dict[CardFault, _Reason] = {}
    if sum(c.copies for c in cards if 0 < c.copies <= limits.MAX_COPIES) > limits.MAX_COPIES_IN_ALL:
        too_many = f"there are over {limits.MAX_COPIES_IN_ALL:,} copies in all"
        faults[CardFault(too_many, column="copies")] = too_many
    read, abilities, first_rows = {}, {}, dict[str, int]()
    for card, row in zip_longest(map(index.with_kind, cards), rows):
        recipe, of_recipe = _read_recipe(card, index)
        its_abilities, ability, of_abilities = read_abilities(card, index)
        is_changed = (tuple(recipe), ability) != (card.recipe, card.ability)
        if is_changed or isinstance(card.recipe, WrittenRecipe):
            card = attrs.evolve(card, recipe=recipe, ability=ability)
        for column, reason in chain(
            (("id", reason) for reason in _faults_of_id(card, terms, first_rows)),
            _faults_of_cells(card, index),
            (("recipe", r) for r in chain(of_recipe, _shortages(card, index.by_id, variants))),
            (("ability", reason) for reason in of_abilities),
        ):
            faults[fault_at(card, row, column, str(reason))] = reason
        if card.id not in read:
            read[card.id], abilities[card.id], first_rows[card.id] = card, its_abilities, row
    return CheckedCards(CardSet(read), abilities, faults, index.resource_words)


def fault_at(card: Card, row: int | None, column: str, message: str) -> CardFault:
    return CardFault(message, row, column[:80], card.id[:80] or None)


def _faults_of_id(card: Card, terms: Terms, first_rows: Mapping[str, int]) -> Iterator[_Reason]:
    plugin, word = author_of(card), short_name(card.id)
    if card.id in first_rows:
        yield (
            f"duplicate id: row {first_rows[card.id]} has it too; change one of them or, "
            "if they are one card, keep one row and count its 'copies' there"
        )
    if len(word) > limits.MAX_NAME:
        yield f"is longer than {limits.MAX_NAME} characters"
    elif not is_id(word) or (":" in card.id and not is_id(plugin)):
        example = brief(slug(card.id) or "iron-axe")
        yield f"an id is lower-case words joined by hyphens, as {example} is"
    elif word in RESERVED_IDS or word.removesuffix("x").isdecimal():
        yield f"{word!r} clashes with the notation; give it another id"
    elif plugin and plugin not in terms.plugins:
        fault = f"it belongs to plugin {brief(plugin)}, which is not active; add that plugin"
        yield UnclearError(fault, unknown=card.id)


def _faults_of_cells(card: Card, index: Index) -> Iterator[tuple[str, _Reason]]:
    try:
        index.kinds.meaning(card.kind, author_of(card))
    except UnclearError as error:
        yield "kind", error
    if card.set not in SETS:
        yield "set", f"{brief(card.set)} is no set{suggest(card.set, SETS)}"
    coins = limits.MAX_COINS_ON_CARD
    for column, most in (("copies", limits.MAX_COPIES), ("value", coins), ("price", coins)):
        if not 0 <= getattr(card, column) <= most:
            yield column, f"must be from 0 to {most:,}, not {brief(getattr(card, column))}"
    texts = {"ability": card.ability, "text": card.text, **card.extra}
    for column, text in {"name": card.name, "type": card.type, **texts}.items():
        most = limits.MAX_TEXT if column in texts else limits.MAX_NAME
        if len(text) > most:
            yield column, f"is longer than {most:,} characters"
    if card.kind in index.resource_kinds and 0 <= card.price < card.value <= coins:
        fault = f"the price ({card.price}) is below the value ({card.value})"
        yield "price", f"{fault}, so buying and selling would make endless coins"


def _read_recipe(card: Card, index: Index) -> tuple[list[str], list[_Reason]]:
    words, author, kind = list(card.recipe), author_of(card), index.terms.kinds.get(card.kind)
    # An exported recipe has ids alone, and means them whatever the cards' names are.
    if not all(index.resources.by_name(word, author) for word in words):
        text = card.recipe.text if isinstance(card.recipe, WrittenRecipe) else recipe_text(words)
        try:
            words = index.recipe_words(text, author)
        except ValueError as error:
            return [], [str(error)]
    if len(words) > limits.MAX_RECIPE:
        return [], [f"a recipe has at most {limits.MAX_RECIPE} cards"]
    if kind in BASE_KINDS and kind.completes_to is None and words:
        return [], [f"a {kind.name} is not crafted, so it has no recipe"]
    if kind and kind.completes_to is not None and not words:
        return [], ["it needs a recipe of at least one resource"]
    reasons: list[_Reason] = []
    for place, word in enumerate(words):
        try:
            words[place] = index.resources.meaning(word, author)
        except UnclearError as error:
            if error.unknown and index.kinds.by_name(keyword(word), author):
                reasons.append(f"name a resource, not the kind {brief(word)}")
            elif error.unknown and index.cards.candidates(word, author):
                reasons.append(f"{brief(word)} is a card, but no resource")
            else:
                reasons.append(error.with_traceback(None))
    return words, reasons


def _supply(card: Card, variant: str) -> int:
    return card.copies if card.set in ("core", variant) else 0


def _shortages(card: Card, cards: Mapping[str, Card], variants: Sequence[str]) -> Iterator[str]:
    for id, needed in Counter(card.recipe if card.copies else ()).items():
        resource = cards.get(id)
        if not resource or resource.set not in SETS or resource.copies < 0:
            continue
        lacks = [
            f"the {variant} variant has {supply}"
            for variant in variants
            if card.set in ("core", variant) and (supply := _supply(resource, variant)) < needed
        ]
        if lacks:
            yield f"it can never be paid: it needs {needed} {id}, but {listed(lacks)}"
