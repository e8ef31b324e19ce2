"""The words of one set of rules, in one language.

A message is its own English text. The template finds the game's messages in its source, so those
given to `text`, `plural`, `word` and `marked` must be literals.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._language import catalogues
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.translator import Translator, UntranslatedError
from dwarven_smithy._records.cards import Card, Piece, author_of
from dwarven_smithy._records.phrases import PLACEHOLDER, AbilitySentence, GeneratedText
from dwarven_smithy._sentences.bookkeeping import is_sentences_counter
from dwarven_smithy._sentences.deeds import Clause
from dwarven_smithy._sentences.forms import as_asked
from dwarven_smithy._sentences.phrases import Noun
from dwarven_smithy._sentences.speaker import Speaker
from dwarven_smithy._sentences.words import plural_of


def marked(message: str, context: str = "") -> str:
    """Put a message in the template, to be translated where it is used."""
    return message


# A language that declines a zone's name translates each whole, such as "to the market".
PLACES = {
    "to": marked("to the {zone}"),
    "from": marked("from the {zone}"),
    "in": marked("in the {zone}"),
}
_ENDINGS = {
    "guild-deck": marked("the guild deck is empty"),
    "resource-deck": marked("the resource deck is empty"),
    "kings-items": marked("a player has made enough King's items"),
    "stalled": marked("nobody has drawn a card for too long"),
    "resigned": marked("a player resigned"),
    "abandoned": marked("the other players have left"),
}
# With the space before it, which goes too if the value comes to nothing.
_SPACED_PLACEHOLDER = re.compile(f"( ?){PLACEHOLDER.pattern}")


def plain_words(name: str) -> str:
    """A zone's, phase's or record's name, in English."""
    return short_name(name).replace("-", " ").replace("_", " ").replace("kings", "King's")


def english_zone(name: str) -> str:
    return f"{name} deck" if name in ("guild", "resource") else plain_words(name)


def english_phase(name: str) -> str:
    return f"{'action' if name == 'act' else plain_words(name)} phase"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def plugin_of(name: str) -> str:
    """The plugin that qualifies `name`, or an empty string."""
    return name.rpartition(":")[0]


def plugin_title(name: str) -> str:
    return plain_words(name).title()


def counting_field(template: str, numbers: Iterable[str]) -> str | None:
    """Which of `numbers` chooses a template's plural: the first that it tells with no form."""
    bare = (name for name, form in PLACEHOLDER.findall(template) if not form)
    return next(filter(set(numbers).__contains__, bare), None)


class Wording:
    """Whatever has no translation is said in English."""

    def __init__(self, rules: BareRules, language: Language = "en") -> None:
        self.rules = rules
        self._tags, self._catalogues = catalogues.find(language, rules.plugins)
        self._card_names: dict[str, str] = {}

    @property
    def tag(self) -> str:
        return self._tags[0]

    @property
    def is_english(self) -> bool:
        return self._tags[-1] == "en"

    @property
    def plurals(self) -> str:
        """The language's rule for plurals, if any of its catalogues gives one."""
        return next(filter(None, (catalogue.plurals for catalogue in self._catalogues)), "")

    @property
    def has_translations(self) -> bool:
        cards = self.rules.cards.values()
        return bool(self._catalogues) or any(self.column(card, "name") for card in cards)

    def find(
        self, message: str, context: str = "", *, author: str = "", count: int | None = None
    ) -> str:
        """The translation, or an empty text. Its `author` is asked before the other catalogues."""
        in_order = self._catalogues
        if not (in_order and message):
            return ""
        if author:
            in_order = sorted(in_order, key=lambda catalogue: catalogue.author != author)
        for _, _, _, texts in in_order:
            found = "" if count is None else texts.ngettext(message, message, abs(count))
            found = found or (
                texts.pgettext(context, message) if context else texts.gettext(message)
            )
            if found:
                return found
        return ""

    # Messages.

    def text(self, template: str, /, **values: object) -> str:
        return self.filled(self.find(template) or template, values)

    def plural(self, one: str, several: str, count: int, /, **values: object) -> str:
        """The form that suits `count`, which the templates may tell as ``{count}``."""
        template = self.find(one, count=count) or (one if count == 1 else several)
        return self.filled(template, {"count": count, **values})

    def word(self, context: str, english: str, author: str = "") -> str:
        return self.find(english, context, author=author) or english

    def template(self, english: str, values: Mapping[str, object], author: str = "") -> str:
        """The translation of an author's template, in the plural that suits its values."""
        field = counting_field(english, (n for n, value in values.items() if type(value) is int))
        count: Any = values[field] if field else None
        return self.find(english, author=author, count=count) or english

    def filled(self, template: str, values: Mapping[str, object]) -> str:
        """In ``{name:words}``, words that are no form stand for a hidden value, or for `None`."""

        def fill(found: re.Match[str]) -> str:
            space, name, form = found.groups()
            if name in values:
                value = self.value(values[name], form)
            else:
                value = form if form and form not in PLACES else self.word("word", "hidden")
            return space + value if value.strip() else ""

        return _SPACED_PLACEHOLDER.sub(fill, template)

    def value(self, value: Any, form: str | None) -> str:
        """A template's value, in the form that its placeholder asks for."""
        if value is None:
            return form if form and form not in PLACES else self.word("word", "none")
        if isinstance(value, bool):
            return self.word("word", "yes") if value else self.word("word", "no")
        if isinstance(value, tuple | list):
            if form == "card":
                return self.cards(map(str, value))
            return self.listed(self.value(element, form) for element in value)
        if isinstance(value, int) and form == "coin":
            return self.coins(value)
        if isinstance(value, int) and form == "change":
            if value > 0:
                return self.text("gains {coins:coin}", coins=value)
            return self.text("pays {coins:coin}", coins=-value)
        if isinstance(value, str) and form in PLACES:
            return self.place(form, value)
        if isinstance(value, str) and form in _NAMING:
            return _NAMING[form](self, value)
        return str(value)

    def listed(self, words: Iterable[str]) -> str:
        *others, last = list(words) or [self.word("word", "nothing")]
        if not others:
            return last
        return self.text("{others} and {last}", others=", ".join(others), last=last)

    def either(self, words: Iterable[str]) -> str:
        *others, last = list(words) or [self.word("word", "nothing")]
        if not others:
            return last
        return self.text("{others} or {last}", others=", ".join(others), last=last)

    def coins(self, count: int) -> str:
        """An amount that is paid, gained or held: the object of its sentence."""
        return self.plural("{count} coin", "{count} coins", count)

    # The names of the rules.

    def name(self, name: str) -> str:
        """A kind, a type, a score's label, a choice, or a record's or field's name."""
        if "-" in name and is_sentences_counter(name):
            sort, _, number = name.partition("-")
            return f"{self.name(sort)} ({number})"
        return self.word("word", plain_words(name), plugin_of(name))

    def typed(self, word: str) -> list[str]:
        """What a player may type for a command or a word of notation. The first is the usual."""
        return [way.strip() for way in self.word("typed", word).split(",")]

    def zone(self, name: str) -> str:
        return self.word("zone", english_zone(name), plugin_of(name))

    def place(self, form: str, zone: str) -> str:
        """A zone with its preposition, such as "to the market"."""
        whole = PLACES[form].format(zone=english_zone(zone))
        found = self.find(whole, "zone", author=plugin_of(zone))
        return found or self.text(PLACES[form], zone=self.zone(zone))

    def phase(self, name: str) -> str:
        return self.word("phase", english_phase(name), plugin_of(name))

    def team(self, name: str) -> str:
        """Also a rival that is no seat."""
        return capitalized(self.name(name))

    def plugin(self, name: str) -> str:
        return self.word("plugin", plugin_title(name), name)

    def variant(self, name: str) -> str:
        return self.text("starter variant") if name == "starter" else self.text("full variant")

    def ending(self, reason: str) -> str:
        """Why a game ended, as a clause."""
        return self.text(_ENDINGS[reason]) if reason in _ENDINGS else self.name(reason)

    # Cards.

    def column(self, card: Card, name: str) -> str:
        """The card's own translation, from a column such as ``name:cs``."""
        columns = (column for column in card.extra if column.startswith(f"{name}:"))
        cells = {catalogues.language_tag(c.partition(":")[2]): card.extra[c] for c in columns}
        return next(filter(None, map(cells.get, self._tags)), "")

    def card(self, id: str) -> str:
        """The name of a card or a piece. An id that no card has stands for itself."""
        if id not in self._card_names:
            self._card_names[id] = self._piece_name(Piece(id))
        return self._card_names[id]

    def _piece_name(self, piece: Piece) -> str:
        card = self.rules.cards.get(piece.card)
        name = self.card_name(card) if card else piece.card
        return self.text("raw {card}", card=name) if piece.raw else name

    def card_name(self, card: Card) -> str:
        return self.column(card, "name") or self.word("card", card.name, author_of(card))

    def card_type(self, card: Card) -> str:
        return self.column(card, "type") or self.word("word", card.type, author_of(card))

    def card_text(self, card: Card) -> str:
        text, author = card.text, author_of(card)
        found = self.column(card, "text") or self.find(text, author=author)
        if not isinstance(text, GeneratedText):
            return found or text
        # A sentence is the rule itself, so no other text takes its place.
        if found and not any(sentence.parsed for sentence in text.sentences):
            return found
        own = found or self.find(text.own, author=author) or text.own
        return " ".join([*map(self._ability_sentence, text.sentences), own]).strip()

    def _ability_sentence(self, sentence: AbilitySentence) -> str:
        if sentence.parsed:
            try:
                return Translator(self).sentence(sentence.parsed)
            except UntranslatedError:
                return sentence.english
        arguments = sentence.arguments
        words = {f"{{{name}}}": word for name, word in arguments.items() if type(word) is str}
        # With its words written out, a translation need not fit them into one pattern.
        whole = PLACEHOLDER.sub(lambda found: words.get(found[0], found[0]), sentence.template)
        for english in (whole, sentence.template):
            if (template := self.template(english, arguments, sentence.author)) != english:
                return self.filled(template, {n: self._argument(v) for n, v in arguments.items()})
        return sentence.english

    def options(self, clauses: Sequence[Clause]) -> str:
        """What a sentence asks a player to do, such as "lose 1 coin or draw 1 card"."""
        asked = [*map(as_asked, clauses)]
        if len({clause.subject for clause in asked}) > 1:
            asked = [*clauses]
        try:
            return Translator(self).effects(asked, is_choice=True)
        except UntranslatedError:
            return Speaker(self._english_noun).effects(asked, is_choice=True)

    def _english_noun(self, noun: Noun, is_plural: bool) -> str:
        name = self.card(noun.word) if noun.sort == "id" else plain_words(noun.word)
        return plural_of(name) if is_plural else name

    def _argument(self, value: object) -> object:
        if not isinstance(value, str):
            return value
        return self.card(value) if value in self.rules.cards else self.name(value)

    def copies(self, name: str, count: int) -> str:
        return self.text("{count} {card}", count=count, card=name) if count > 1 else name

    def counted_cards(self, ids: Iterable[str]) -> list[str]:
        return [self.copies(name, count) for name, count in Counter(map(self.card, ids)).items()]

    def cards(self, ids: Iterable[str]) -> str:
        """Such as "2 Iron and Ruby"."""
        return self.listed(self.counted_cards(ids))

    def recipe(self, ids: Iterable[str]) -> str:
        """Such as "2 Iron + Ruby"."""
        return " + ".join(self.counted_cards(ids))

    def counters(self, name: str, count: int) -> str:
        """Such as "charges: 3", which needs no plural of a plugin's word."""
        return f"{self.name(name)}: {count}"

    def backs(self, deck: str, count: int) -> str:
        """Hidden cards of a deck."""
        if deck == "guild":
            return self.plural("{count} guild card", "{count} guild cards", count)
        if deck == "resource":
            return self.plural("{count} resource card", "{count} resource cards", count)
        name = self.zone(deck)
        return self.plural("{count} {deck} card", "{count} {deck} cards", count, deck=name)


# The forms that say what a text is the name of.
_NAMING: dict[str, Callable[[Wording, str], str]] = {
    "card": Wording.card,
    "zone": Wording.zone,
    "phase": Wording.phase,
    "reason": Wording.ending,
    "word": Wording.name,
}
