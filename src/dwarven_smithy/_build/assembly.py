"""Calls every plugin's hooks once, checks what they give, and builds the rulebook."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, count
from typing import Any

import attrs

from dwarven_smithy._base.blame import BASE, blame, guarded, qualified
from dwarven_smithy._base.words import brief, listed, short_name, whole
from dwarven_smithy._build.card_texts import CardTexts, said
from dwarven_smithy._build.discovery import activated, identity
from dwarven_smithy._build.effect_checks import check_effect, check_fields, is_lazy
from dwarven_smithy._build.game_shape import (
    add_phases,
    edited_cards,
    edited_options,
    player_counts,
    teams,
)
from dwarven_smithy._build.idle_sentences import warn_of_idle_sentences
from dwarven_smithy._build.payment_limit import check_payment_limit
from dwarven_smithy._build.phrase_checks import check_wordings
from dwarven_smithy._build.record_checks import notations_overlap
from dwarven_smithy._build.vocabulary import Vocabulary, checked_name, warn_of_twin
from dwarven_smithy._cards.checks import check_cards
from dwarven_smithy._cards.names import UnclearError
from dwarven_smithy._content.editions import EDITIONS, printings
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import GivenRules, Rulebook
from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.compiler import compiled
from dwarven_smithy._engine.table.counters import MAX_COUNTERS
from dwarven_smithy._engine.turn.base_rules import BASE_RULES
from dwarven_smithy._records.cards import (
    Card,
    CardSet,
    CardTable,
    Expanded,
    author_of,
    card_error,
    whole_plugins,
)
from dwarven_smithy._records.options import DEFAULT_EDITION, Options
from dwarven_smithy._records.phrases import GeneratedText
from dwarven_smithy.errors import RulesError

_STANDING_EFFECTS = {
    "smithy_actions": fx.Offer,
    "smithy_prohibitions": fx.Prohibition,
    "smithy_modifiers": fx.Modifier | fx.Discount | fx.StandIn,
    "smithy_triggers": fx.Trigger,
    "smithy_scoring": fx.Score,
    "smithy_effects": object,
}


class Inherited(CardSet):
    """The cards of other rules. Those of a plugin that is no longer active are left out."""

    __slots__ = ()


class SavedCards(CardSet):
    """All the cards of a saved game. Cards that its plugins have gained since do not join it."""

    __slots__ = ("rulings",)
    rulings: int

    def __init__(self, cards: Iterable[Card], rulings: int) -> None:
        super().__init__(cards)
        object.__setattr__(self, "rulings", rulings)

    def __reduce__(self) -> tuple[Any, ...]:
        return SavedCards, (tuple(self.values()), self.rulings)


def assembled(options: Options, cards: Any, plugins: Any) -> Rulebook:
    active = activated(plugins)
    if isinstance(cards, Inherited):
        cards = [card for card in cards.values() if author_of(card) in ("", *active)]
    table = EDITIONS[DEFAULT_EDITION].cards if cards is None else cards
    return _Assembly(options, table if isinstance(table, CardSet) else CardSet(table), active).book


def edition_keywords(number: object, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `Rules` for an edition: its own, but for those that are `given`."""
    if (edition := EDITIONS.get(whole(number) or 0)) is None:
        message = f"there is no edition {brief(number)}; choose {listed(map(str, EDITIONS), 'or')}"
        raise RulesError(message, option="edition")
    cards = given.get("cards")
    return {**edition.options, **given, "cards": edition.cards if cards is None else cards}


class _Assembly:
    """Builds its `book` as it is made. Each step fills in a part of the registry."""

    def __init__(self, options: Options, table: CardSet, plugins: Mapping[str, object]) -> None:
        self._vocabulary = Vocabulary(plugins)
        self._hooks, self._registry = self._vocabulary.hooks, self._vocabulary.registry
        if isinstance(table, SavedCards):
            self._registry.rulings = table.rulings
        elif phrases := self._vocabulary.terms.phrases:
            check_wordings(phrases, self._registry)
        self._options = edited_options(options, self._hooks)
        self._read_cards(table)
        by_id = tuple(self._cards[id] for id in sorted(self._cards))
        self._edit_cards()
        self._add_effects()
        self._add_replacements()
        self._add_turn()
        self._add_seating()
        self._check_notations()
        given = GivenRules(options, by_id, tuple(map(identity, plugins.values())))
        abilities = self._read.abilities
        cards = CardSet(self._texts.with_text(c, abilities[c.id]) for c in self._cards.values())
        self.book = compiled(given, self._options, cards, self._registry)
        check_payment_limit(self.book, table)
        if not isinstance(table, SavedCards):
            warn_of_idle_sentences(self.book)
        for record in self._registry.memory.values():
            if misfit := self.book.misfit(record(), min(self._registry.player_counts)):
                raise blame(self._registry.authors[record], f"has a default out of range: {misfit}")

    def _read_cards(self, table: CardSet) -> None:
        # A table that holds some of a plugin's cards replaces that plugin's own.
        in_table = whole_plugins(table)
        if isinstance(table, SavedCards):
            in_table.update(self._registry.plugins)
        declared = self._vocabulary.cards()
        self._texts = CardTexts(self._vocabulary, declared)
        own = [
            card for card in declared if author_of(card) not in in_table and card.id not in table
        ]
        for card in own:
            if (word := short_name(card.id)) in table and printings(word):
                cure = "to change or remove the base one, use smithy_edit_cards"
                warn_of_twin(author_of(card), "card", word, cure)
        rows = table.rows if isinstance(table, CardTable) else ()
        self._terms = terms = self._vocabulary.terms
        self._read = read = check_cards(
            [*table.values(), *own], rows, terms, [self._options.variant]
        )
        own_ids = {card.id[:80]: author_of(card) for card in own}
        if faults := [fault for fault in read.faults if fault.card not in own_ids]:
            raise card_error(faults)
        if read.faults:
            error = card_error(read.faults, "its card table")
            raise blame(own_ids[error.faults[0].card or ""], f"cannot be used: {error}") from error
        self._cards = CardSet(map(self._without_generated_text, read.cards.values()))
        # If a sheet changes some of a plugin's cards, the table keeps the rest of them too.
        authors = set(map(author_of, table.values()))
        kept = [card for card in self._cards.values() if author_of(card) in authors]
        if isinstance(table, SavedCards):
            self._registry.table = SavedCards(kept, table.rulings)
        else:
            self._registry.table = (CardSet if isinstance(table, Expanded) else type(table))(kept)
        base_cards = {id: self._cards[id] for id in table if ":" not in id}
        for number, edition in EDITIONS.items():
            if edition.cards == base_cards:
                self._registry.edition, self._registry.edition_options = number, edition.options

    def _edit_cards(self) -> None:
        """Saves keep the cards as they were given, so that loading does not edit them twice."""

        def edited(plugin: str, given: Any, before: CardSet) -> CardSet:
            cards = edited_cards(plugin, given, before)
            self._read = check_cards(cards, (), self._terms, [self._options.variant])
            if faults := self._read.faults:
                error = card_error(faults, "its edited card table")
                raise blame(plugin, f"cannot be used: {error}") from error
            return CardSet(self._read.cards)

        self._cards = self._hooks.chain(
            "smithy_edit_cards", edited, {"cards": self._cards}, shown=lambda c: [*c.values()]
        )

    def _without_generated_text(self, card: Card) -> Card:
        """Wording may improve, so text that the abilities wrote is not part of the rules."""
        if isinstance(card.text, GeneratedText):
            return attrs.evolve(card, text=card.text.own)
        is_generated = card.text and card.text == said(
            self._read.abilities[card.id], self._registry
        )
        if is_generated and card not in printings(card.id):
            return attrs.evolve(card, text="")
        return card

    def _add_effects(self) -> None:
        for hook, expected in _STANDING_EFFECTS.items():
            counts = Counter[str]()
            for plugin, effect in self._hooks.declared(hook, expected):
                if getattr(effect, "whose", "own") != "own":
                    raise blame(plugin, f"sets `whose` in {hook}, whose effects are for every seat")
                if isinstance(effect, fx.Counters):
                    raise blame(
                        plugin, f"gives Counters from {hook}, but only a card can hold them"
                    )
                counts[plugin] += 1
                # Saves name a spent effect by its mark, so marks must never change.
                mark = f"{plugin}/{hook.removeprefix('smithy_')}/{counts[plugin]}"
                bound = BoundEffect(self._checked(plugin, effect), plugin, mark)
                self._registry.standing_effects.append(bound)
        self._registry.card_abilities = self._read.abilities
        for id, abilities in sorted(self._read.abilities.items()):
            if found := list(self._card_effects(id, abilities)):
                self._registry.card_effects[id] = tuple(found)

    def _card_effects(self, id: str, abilities: list[fx.Ability]) -> Iterator[BoundEffect]:
        registry, numbers = self._registry, count(1)
        for place, ability in enumerate(abilities):
            plugin = registry.authors.get(type(ability), BASE)
            for pending in guarded(plugin, ability.decisions):
                if pending not in registry.names:
                    self._vocabulary.add_pending(plugin, pending)
            for effect in _effects_of(plugin, ability, self._read.cards[id]):
                mark = f"{id}/{next(numbers)}"
                yield BoundEffect(self._checked(plugin, effect), plugin, mark, id, ability=place)
                if isinstance(effect, fx.Counters):
                    counts = registry.starting_counters.setdefault(id, {})
                    name = qualified(plugin, effect.name)
                    counts[name] = min(counts.get(name, 0) + effect.count, MAX_COUNTERS)

    def _checked(self, plugin: str, effect: Any) -> Any:
        """The effect with its words qualified."""
        check_effect(plugin, effect, self._registry)
        match effect:
            case fx.Offer(action):
                self._vocabulary.add_action(plugin, action)
            case fx.Discount(resources) if resources != "resource":
                return attrs.evolve(effect, resources=self._resources(plugin, resources))
            case fx.StandIn(pay, instead_of):
                pay, instead_of = self._resources(plugin, pay), self._resources(plugin, instead_of)
                return attrs.evolve(effect, pay=pay, instead_of=instead_of)
        return effect

    def _resources(self, plugin: str, word: str) -> str:
        try:
            return self._read.resource_words.meaning(word, plugin)
        except UnclearError as error:
            raise blame(plugin, f"changes what can be paid, but {error}") from None

    def _add_replacements(self) -> None:
        for plugin, replacement in self._hooks.declared("smithy_replacements", fx.Replacement):
            action = replacement.action
            check_fields(plugin, replacement)
            if not isinstance(action, type) or action not in BASE_RULES:
                raise blame(plugin, f"replaces {brief(action)}, which cannot be replaced")
            if rival := self._registry.replacements.get(action):
                fault = f"replaces {action.__name__}, which plugin {rival.plugin!r} replaces too"
                raise blame(plugin, fault, "replaced-twice")
            self._registry.replacements[action] = BoundEffect(replacement, plugin)

    def _add_turn(self) -> None:
        registry = self._registry
        add_phases(registry, self._hooks)
        for plugin, condition in self._hooks.declared("smithy_end_conditions", fx.EndCondition):
            checked_name(plugin, condition.name)
            check_fields(plugin, condition)
            registry.end_conditions.append(BoundEffect(condition, plugin))
        for plugin, setup in self._hooks.implementations("smithy_setup"):
            if is_lazy(inspect.unwrap(setup.function)) and not setup.is_wrapper:
                raise blame(plugin, "has a smithy_setup that would never run; remove its yield")

    def _add_seating(self) -> None:
        counts = self._registry.player_counts = player_counts(self._options, self._hooks)
        if self._hooks.has("smithy_teams"):
            self._registry.teams = {seats: teams(self._hooks, seats) for seats in counts}

    def _check_notations(self) -> None:
        authors = self._registry.authors
        for one, other in combinations(self._registry.actions.values(), 2):
            if notations_overlap(one, other, self._cards):
                culprit, rival = sorted((one, other), key=lambda action: authors[action] == BASE)
                whose = "the base game" if authors[rival] == BASE else f"plugin {authors[rival]!r}"
                fault = (
                    f"writes {culprit.notation!r}, which reads like {rival.notation!r} of {whose}"
                )
                raise blame(authors[culprit], fault, "name-clash")


def _effects_of(plugin: str, ability: fx.Ability, card: Card) -> list[object]:
    def listed() -> list[object]:
        return list(ability.effects_on(card))

    # An error in the plugin's code is reported under this name.
    listed.__qualname__ = f"{type(ability).__name__}.effects"
    return guarded(plugin, listed)
