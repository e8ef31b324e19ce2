"""The text that is printed on a card, which follows its abilities."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import attrs

from dwarven_smithy._base.blame import guarded
from dwarven_smithy._base.words import short_name
from dwarven_smithy._build.vocabulary import Vocabulary
from dwarven_smithy._content.editions import EDITIONS
from dwarven_smithy._engine.book.registry import Registry
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._records.cards import Card
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.phrases import PLACEHOLDER, AbilitySentence, GeneratedText
from dwarven_smithy._sentences.forms import Sentence


class CardTexts:
    def __init__(self, vocabulary: Vocabulary, plugins_cards: Iterable[Card]) -> None:
        self._vocabulary = vocabulary
        # For each text that an edition or a plugin wrote, the abilities that it is true of.
        self._written_for: dict[str, set[str]] = {}
        editions = (edition.cards.values() for edition in EDITIONS.values())
        for card in chain(plugins_cards, *editions):
            self._written_for.setdefault(card.text, set()).add(_words(card))

    def with_text(self, card: Card, abilities: Sequence[Ability]) -> Card:
        """A card's own text replaces the text of its ability words, but follows its sentences."""
        own = "" if self._is_stale(card) else card.text
        has_sentences = any(isinstance(ability, Sentence) for ability in abilities)
        if (own and not has_sentences) or not (abilities or card.text):
            return card
        text = said(abilities, self._vocabulary.registry)
        if own and own.lower().rstrip(".") not in text.lower():
            text = GeneratedText.joined(text.sentences, own)
        return attrs.evolve(card, text=text)

    def _is_stale(self, card: Card) -> bool:
        """Whether an edition, a plugin or an ability wrote its text for another ability."""
        if card.text in self._written_for:
            true_of = self._written_for[card.text]
            return "" not in true_of and _words(card) not in true_of
        return bool(card.ability and self._generated.fullmatch(f"{card.text} "))

    @cached_property
    def _generated(self) -> re.Pattern[str]:
        """Matches what abilities say, whatever their arguments."""
        templates = [
            ability.says for ability in self._vocabulary.abilities.values() if ability.says
        ]
        forms = [r"\S+".join(map(re.escape, PLACEHOLDER.split(says)[::3])) for says in templates]
        return re.compile(f"(?:(?:{'|'.join(forms)}) )++")


def said(abilities: Sequence[Ability], registry: Registry) -> GeneratedText:
    return GeneratedText.joined([_sentence(ability, registry) for ability in abilities])


def _sentence(ability: Ability, registry: Registry) -> AbilitySentence:
    if isinstance(ability, Sentence):
        return AbilitySentence(ability.text, "", "", {}, ability)
    arguments = {name: getattr(ability, name) for name in shapes(type(ability))}
    values = {name: short_name(str(value)) for name, value in arguments.items()}
    name, author = short_name(registry.names[type(ability)]), registry.authors[type(ability)]
    plain = " ".join((name.replace("-", " ").capitalize(), *values.values())) + "."
    english = guarded(author, ability.says.format_map, values) or plain
    return AbilitySentence(english, author, ability.says, arguments)


def _words(card: Card) -> str:
    return card.ability.replace("base:", "")
