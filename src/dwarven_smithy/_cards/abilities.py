"""Turns the words of a card's ``ability`` into abilities with their arguments."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product
from typing import Any

import attrs

from dwarven_smithy._base.words import brief, counted, nearest, suggest
from dwarven_smithy._cards.names import Index, Names, UnclearError
from dwarven_smithy._content.editions import printings
from dwarven_smithy._engine.extend.effects import Ability
from dwarven_smithy._records.cards import MAX_ABILITIES, MAX_ARGUMENT, Card, author_of, keyword
from dwarven_smithy._records.fields import Shape, shapes
from dwarven_smithy._sentences.bookkeeping import CHARGES, counter_name
from dwarven_smithy._sentences.forms import Limited
from dwarven_smithy._sentences.words import quoted

# No plugin may give these words another meaning.
FIXED_ABILITIES = ("discount", "limit", "bonus")
# Both are in words.
_LONGEST_NAME = 8
_SHORTEST_SENTENCE = 3
_FULL_STOP = re.compile(r"(?<!\S)\S*\.(?!\S)")
_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]00?)?")


def usage(word: str, ability: type[Ability]) -> str:
    """How an ability is written: ``limit WHAT EXTRA``."""
    return " ".join((word, *(name.upper() for name in shapes(ability))))


def read_abilities(card: Card, index: Index) -> tuple[list[Ability], str, list[UnclearError]]:
    """The abilities, their text again with ids in place of names, and what is wrong with it."""
    abilities: list[Ability] = []
    texts, errors = _split(card, index), []
    if len(texts) > MAX_ABILITIES:
        return [], card.ability, [UnclearError(f"a card has at most {MAX_ABILITIES} abilities")]
    for place, text in enumerate(texts):
        try:
            ability, texts[place] = _read(text, card, abilities, index)
            abilities.append(ability)
        except UnclearError as error:
            errors.append(error.with_traceback(None))
    return _with_own_counters(abilities), "; ".join(texts), errors


def _split(card: Card, index: Index) -> list[str]:
    """At semicolons, and at full stops but for those in a word's argument or a card's name."""
    texts: list[str] = []
    for part in card.ability.split("; ") if card.ability else ():
        try:
            is_whole = "." not in part or _has_free_text(_read_word(part, card, index)[0])
        except UnclearError:
            is_whole = False
        stops = [] if is_whole else list(_FULL_STOP.finditer(part))
        ends = [s.end() for s in stops if s[0] not in index.abbreviations or s.end() == len(part)]
        pieces = [part[start:end] for start, end in pairwise([0, *ends, len(part)])]
        texts += pieces if is_whole else filter(None, (piece.strip(". ") for piece in pieces))
    # "If you do" goes on with the sentence before it.
    for at in reversed(range(1, len(texts))):
        if re.match(r"if you do\b", texts[at]):
            texts[at - 1 : at + 1] = [f"{texts[at - 1]}. {texts[at]}"]
    return texts


def _has_free_text(ability: Ability) -> bool:
    return any(shape.sort == "text" for shape in shapes(type(ability)).values())


def _read(text: str, card: Card, earlier: list[Ability], index: Index) -> tuple[Ability, str]:
    try:
        return _read_word(text, card, index)
    except UnclearError as error:
        if len(text.split()) < _SHORTEST_SENTENCE:
            raise
        as_word = error
    from dwarven_smithy._cards.sentences import read_sentence  # Few tables need the parser.

    try:
        return read_sentence(text, card, earlier, index)
    except UnclearError as error:
        # It is neither a word nor a sentence. Tell the fault of the reading that came further.
        is_a_word = as_word.ability or nearest(text.split()[0], index.terms.abilities, 0.75)
        if not error.words_read:
            error.unknown = as_word.unknown
        raise (as_word if is_a_word and error.words_read < 2 else error) from None


def _with_own_counters(abilities: list[Ability]) -> list[Ability]:
    """Bundled words share the card's charges, and each sentence has counters of its own."""
    earlier = Counter([CHARGES] if any(hasattr(a, "charges") for a in abilities) else [])
    for at, field in product(range(len(abilities)), ("counter", "countdown")):
        sentence = abilities[at]
        if isinstance(sentence, Limited) and (sort := getattr(sentence, field, "")):
            names: dict[str, Any] = {field: counter_name(sort, earlier[sort])}
            abilities[at] = attrs.evolve(sentence, **names)
            earlier[sort] += 1
    return abilities


def _read_word(text: str, card: Card, index: Index) -> tuple[Ability, str]:
    name, (word, words) = "", first_word(text.split(), author_of(card), index)
    try:
        name = _ability_name(card, word, index)
        ability, arguments = _build(name, word, words, author_of(card), index)
    except UnclearError as error:
        error.ability = name
        raise
    return ability, " ".join((word, *arguments))


def first_word(words: list[str], author: str, index: Index) -> tuple[str, list[str]]:
    """People write ``royal favour 2`` for ``royal-favour 2``."""
    bundled = None
    for length in range(1, min(len(words), _LONGEST_NAME) + 1):
        word = "-".join(words[:length])
        if names := index.abilities.by_name(word, author, plugins_first=True):
            if ":" in names[0] or "-" in words[0] or word in FIXED_ABILITIES:
                return word, words[length:]
            # A bundled word yields to a plugin's longer one that starts with it.
            bundled = bundled or (word, words[length:])
    return bundled or (words[0], words[1:])


def _ability_name(card: Card, word: str, index: Index) -> str:
    bundled = word.removeprefix("base:")
    # A plugin may take a bundled word, but not from `base:` or from a card as it is printed.
    is_printed = any(card.ability == printed.ability for printed in printings(card.id))
    if bundled in index.abilities and ":" not in bundled and (bundled != word or is_printed):
        return bundled
    return index.abilities.meaning(word, author_of(card), plugins_first=True)


def _build(
    name: str, word: str, words: list[str], author: str, index: Index
) -> tuple[Ability, list[str]]:
    cls = index.terms.abilities[name]
    fields = attrs.fields(cls)  # type: ignore[arg-type]
    by_sort = {"card": index.cards, "resources": index.resource_words}
    slots = [by_sort.get(shape.sort) for shape in shapes(cls).values()]
    if name == "bonus":
        slots[0] = index.types
    if len(words) > len(fields):
        ways = list(islice(_groupings(slots, words, author), 2))
        if len(ways) > 1:
            raise UnclearError(f"{quoted(' '.join(words))} can be read in two ways; write the ids")
        words = ways[0] if ways else words
    if not sum(field.default is attrs.NOTHING for field in fields) <= len(words) <= len(fields):
        raise UnclearError(
            f"cannot read {quoted(' '.join((word, *words)))}: {word} takes "
            f"{counted(len(fields), 'argument')}, as in {usage(word, cls)!r}"
            + (_hint(slots, words, index) if len(words) > len(slots) else "")
        )
    values: dict[str, object] = {}
    written = []
    for shape, names, argument in zip(shapes(cls).values(), slots, words, strict=False):
        if names is index.types:
            values[shape.name] = _type(argument, names)
        else:
            values[shape.name] = (
                names.meaning(argument, author) if names else _plain(argument, shape)
            )
        # A short name stays short, so that the text does not depend on the active plugins.
        is_short = names is not None and names.by_name(argument, author)
        written.append(argument if is_short else str(values[shape.name]))
    try:
        return cls(**values), written
    except (ValueError, TypeError) as error:  # The author's own validators.
        raise UnclearError(f"{word}: {error}") from error


def _groupings(slots: Sequence[Names | None], words: list[str], author: str) -> Iterator[list[str]]:
    """Each way to join the words of names, as in ``stand-in fire rune earth rune``."""
    if not words:
        yield []
    elif slots:
        names = slots[0]
        for length in range(1, min(len(words), _LONGEST_NAME if names else 1) + 1):
            text = " ".join(words[:length])
            if not names or names.candidates(text, author):
                for rest in _groupings(slots[1:], words[length:], author):
                    yield [text, *rest]


def _hint(slots: Sequence[Names | None], words: list[str], index: Index) -> str:
    """Too many words are a misspelt name of several words, or two abilities."""
    if any(word in index.abilities for word in words):
        return "; put ';' between two abilities"
    if slots and slots[0] and not any(slots[1:]):
        return slots[0].hint("-".join(words[: len(words) - len(slots) + 1]))
    return ""


def _type(word: str, types: Names) -> str:
    """A type that no card has breaks no game, so only a slip for another type is refused."""
    type = (types.candidates(keyword(word), "") or [keyword(word) or word])[0]
    if type not in types and (near := types.slip_for(type)):
        raise UnclearError(f"no card has the type {brief(type)}; did you mean {brief(near)}?")
    return type


def _plain(word: str, shape: Shape) -> object:
    if shape.sort == "choice":
        choices = {str(choice).lower(): choice for choice in shape.choices or ()}
        if word not in choices:
            raise UnclearError(f"{brief(word)} does not fit here{suggest(word, choices)}")
        return choices[word]
    if shape.sort != "int":
        return word
    allowed = shape.choices or range(MAX_ARGUMENT + 1)
    number = _NUMBER.fullmatch(word)
    if not number or int(number[1]) not in allowed:
        span = f"from {allowed[0]} to {allowed[-1]:,}"
        raise UnclearError(f"{shape.name} must be a whole number {span}, not {brief(word)}")
    return int(number[1])
