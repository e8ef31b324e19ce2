"""Gives cards' words their meaning (kinds, recipes, abilities), and finds every fault in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import attrs

from dwarven_smithy._api.effects import Ability
from dwarven_smithy._api.zones import RESOURCE_DECK, Kind
from dwarven_smithy._content.trade_abilities import Bonus
from dwarven_smithy._records import cards as limits
from dwarven_smithy._records.cards import SETS, Card, CardSet, keyword
from dwarven_smithy._records.words import brief, is_id, listed, short_name, slug, suggest
from dwarven_smithy._rules.card_abilities import AbilityReader, author_of
from dwarven_smithy._rules.names import Names, UnclearError
from dwarven_smithy.errors import CardFault

__all__ = ["FIXED_ABILITIES", "RESERVED_IDS", "CardReader", "UnclearError", "author_of"]

# The closed list of words that the notation or the abilities need for themselves.
RESERVED_IDS = (
    *("raw", "metal", "gem", "runestone", "to", "from", "with", "for", "none", "end"),
    *("hand", "market", "workshop", "guild", "resource"),
)
FIXED_ABILITIES = ("discount", "limit", "bonus")


class CardReader:
    """After construction, holds the `cards` with their names qualified, and their `abilities`.

    A word that cannot be understood stays as it was written, and causes no further faults.
    """

    def __init__(
        self,
        cards: CardSet,
        kinds: Mapping[str, Kind],
        abilities: Mapping[str, type[Ability]],
        plugins: Collection[str],
        variants: Iterable[str],
    ) -> None:
        self.faults: list[CardFault] = []
        self.abilities: dict[str, list[Ability]] = {}
        self._rows, self._kinds, self._plugins = cards._rows, kinds, plugins
        self._kind_names = Names("kind", kinds)
        self._check_totals(cards)

        with_kinds = [self._with_kind(card) for card in cards.values()]
        self._index(with_kinds, abilities)
        read = []
        for card in with_kinds:
            card, self.abilities[card.id] = self._read(card)
            read.append(card)
        self.cards = CardSet(read)
        self._check_supply(list(variants))
        self.faults.sort(key=lambda fault: fault.row or 0)

    def _index(self, cards: Sequence[Card], abilities: Mapping[str, type[Ability]]) -> None:
        titles = {card.id: card.name[: limits.MAX_NAME] for card in cards}
        resources = [card for card in cards if card.kind not in self._kinds or self._sells(card)]
        self._resource_titles = {card.id: titles[card.id] for card in resources}
        resource_kinds = [name for name, kind in self._kinds.items() if kind.deck is RESOURCE_DECK]
        self._resources = Names("resource", self._resource_titles, self._resource_titles)
        self.resource_words = Names(
            "resource or kind of resource",
            [*self._resource_titles, *resource_kinds, *(card.kind for card in resources)],
            self._resource_titles,
        )
        self._card_names = Names("card", titles, titles)
        types = {card.type: card.type.replace("-", "") for card in cards if card.type}
        self._types = Names("type", types, types)
        self._abilities = AbilityReader(
            abilities, self._card_names, self.resource_words, self._types
        )

    def _fault(self, card: Card, column: str, message: str) -> None:
        self.faults.append(self._at(card, column, message))

    def _at(self, card: Card, column: str, message: str) -> CardFault:
        return CardFault(message, self._rows.get(card.id), column, card.id[:80])

    def _unclear(self, card: Card, column: str, error: UnclearError) -> None:
        self._fault(card, column, str(error))

    def _sells(self, card: Card) -> bool:
        """Whether it is a resource, which the warehouse buys and sells."""
        return card.kind in self._kinds and self._kinds[card.kind].deck is RESOURCE_DECK

    def _check_totals(self, cards: CardSet) -> None:
        if len(cards) > limits.MAX_CARDS:
            raise limits.card_error([CardFault(f"there are over {limits.MAX_CARDS:,} cards")])
        copies = [card.copies for card in cards.values() if 0 <= card.copies <= limits.MAX_COPIES]
        if sum(copies) > limits.MAX_COPIES_IN_ALL:
            fault = f"there are over {limits.MAX_COPIES_IN_ALL:,} copies in all"
            self.faults.append(CardFault(fault, column="copies"))

    def _with_kind(self, card: Card) -> Card:
        try:
            kind = self._kind_names.meaning(card.kind, author_of(card))
        except UnclearError as error:
            self._unclear(card, "kind", error)
            return card
        return card if kind == card.kind else attrs.evolve(card, kind=kind)

    def _read(self, card: Card) -> tuple[Card, list[Ability]]:
        self._check_id(card)
        self._check_cells(card)
        recipe = self._recipe(card)
        abilities, ability = self._read_abilities(card)
        if (recipe, ability) != (card.recipe, card.ability):
            card = attrs.evolve(card, recipe=recipe, ability=ability)
        return card, abilities

    def _check_id(self, card: Card) -> None:
        plugin, word = author_of(card), short_name(card.id)
        if len(word) > limits.MAX_NAME:
            self._fault(card, "id", f"is longer than {limits.MAX_NAME} characters")
        elif not is_id(word) or (":" in card.id and not is_id(plugin)):
            example = brief(slug(card.id) or "iron-axe")
            self._fault(card, "id", f"an id is lower-case words joined by hyphens, as {example} is")
        elif word in RESERVED_IDS or word.removesuffix("x").isdecimal():
            self._fault(card, "id", f"{word!r} clashes with the notation; give it another id")
        elif plugin and plugin not in self._plugins:
            fault = f"it belongs to plugin {brief(plugin)}, which is not active; add that plugin"
            self._unclear(card, "id", UnclearError(fault, unknown=card.id))

    def _check_cells(self, card: Card) -> None:
        if card.set not in SETS:
            self._fault(card, "set", f"{brief(card.set)} is no set{suggest(card.set, SETS)}")
        coins = limits.MAX_COINS_ON_CARD
        for column, most in (("copies", limits.MAX_COPIES), ("value", coins), ("price", coins)):
            if not 0 <= getattr(card, column) <= most:
                number = brief(getattr(card, column))
                self._fault(card, column, f"must be from 0 to {most:,}, not {number}")
        texts = {"ability": card.ability, "text": card.text, **card.extra}
        for column, text in {"name": card.name, "type": card.type, **texts}.items():
            most = limits.MAX_TEXT if column in texts else limits.MAX_NAME
            if len(text) > most:
                self._fault(card, column[:80], f"is longer than {most:,} characters")
        if self._sells(card) and 0 <= card.price < card.value <= coins:
            self._fault(
                card,
                "price",
                f"the price ({card.price}) is below the value ({card.value}), "
                "so buying and selling would make endless coins",
            )

    def _recipe_words(self, card: Card) -> Sequence[str]:
        return card.recipe

    def _recipe(self, card: Card) -> tuple[str, ...]:
        kind = self._kinds.get(card.kind)
        try:
            words = self._recipe_words(card)
        except UnclearError as error:
            self._fault(card, "recipe", str(error))
            return ()
        if len(words) > limits.MAX_RECIPE:
            self._fault(card, "recipe", f"a recipe has at most {limits.MAX_RECIPE} cards")
            return ()
        if kind and kind.completes_to is None and words:
            self._fault(card, "recipe", f"a {kind.name} is not crafted, so it has no recipe")
            return ()
        if kind and kind.completes_to is not None and not words:
            self._fault(card, "recipe", "it needs a recipe of at least one resource")
        meanings = {word: self._resource(card, word) for word in dict.fromkeys(words)}
        return tuple(sorted(meanings[word] for word in words))

    def _resource(self, card: Card, word: str) -> str:
        try:
            return self._resources.meaning(word, author_of(card))
        except UnclearError as error:
            if error.unknown and self._kind_names.by_name(keyword(word), author_of(card)):
                self._fault(card, "recipe", f"name a resource, not the kind {brief(word)}")
            elif error.unknown and self._card_names.candidates(word, author_of(card)):
                self._fault(card, "recipe", f"{brief(word)} is a card, but no resource")
            else:
                self._unclear(card, "recipe", error)
            return word

    def _read_abilities(self, card: Card) -> tuple[list[Ability], str]:
        texts = card.ability.split("; ") if card.ability else []
        if len(texts) > limits.MAX_ABILITIES:
            self._fault(card, "ability", f"a card has at most {limits.MAX_ABILITIES} abilities")
            return [], card.ability
        abilities = []
        for index, text in enumerate(texts):
            try:
                ability, texts[index] = self._abilities.read(card, text)
            except UnclearError as error:
                self._unclear(card, "ability", error)
                continue
            abilities.append(ability)
            if type(ability) is Bonus and ability.type not in self._types:
                self._check_bonus(card, ability.type)
        return abilities, "; ".join(texts)

    def _check_bonus(self, card: Card, type: str) -> None:
        if near := self._types.slip_for(type):
            fault = f"no card has the type {brief(type)}; did you mean {brief(near)}?"
            self._fault(card, "ability", fault)

    def _check_supply(self, variants: Sequence[str]) -> None:
        for card in self.cards.values():
            for id, needed in Counter(card.recipe if card.copies else ()).items():
                resource = self.cards.get(id)
                if not resource or resource.set not in SETS or resource.copies < 0:
                    continue
                lacks = [
                    f"the {variant} variant has {supply}"
                    for variant in variants
                    if card.set in ("core", variant)
                    and (supply := resource.copies * (resource.set in ("core", variant))) < needed
                ]
                if lacks:
                    fault = f"it can never be paid: it needs {needed} {id}, but {listed(lacks)}"
                    self._fault(card, "recipe", fault)
