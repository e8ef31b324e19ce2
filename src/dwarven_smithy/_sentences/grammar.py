"""The grammar of sentences: a fixed frame, and a rule for each wording of each phrase.

Each run of fixed words is one terminal.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import attrs
from lark import Lark, Tree
from lark.parsers.lalr_interactive_parser import InteractiveParser

from dwarven_smithy._records.phrases import PLACEHOLDER
from dwarven_smithy._sentences.conditions import CONDITIONS, Thing
from dwarven_smithy._sentences.deeds import DEEDS, Choice, Gain, GainForEach
from dwarven_smithy._sentences.forms import Instead, Once, OwnAction, Reaction, Sentence, UpToTimes
from dwarven_smithy._sentences.phrases import Condition, Noun, Phrase, When, slots_of, spellings
from dwarven_smithy._sentences.standing import STANDING, AtTheEnd
from dwarven_smithy._sentences.whens import WHENS
from dwarven_smithy._sentences.words import stems_of

_FRAME = """
?start: standing
      | [limit] instead                                      -> limited
      | [limit] when [if] [may] deeds [if]                   -> reaction
      | [limit] "as an action" [if] [may | price] deeds [if] -> action
      | [limit] [if] may deeds                               -> action
      | deeds when                                           -> reaction
      | "at the end" [if] score [if]                         -> at_the_end
?if: "if" condition
may: "you may" [price]
price: "pay" NUMBER "coins to"
deeds: deed (("and" | "and you") deed)* | "you" deed (("and" | "and you") deed)*
?a_noun: NUMBER NOUN | "any" NOUN | NOUN
%declare NUMBER NOUN
"""
# What people write for the words on the left, wherever those stand.
_SYNONYMS = {
    "when": ("whenever", "each time"),
    "a rival": ("an opponent", "another player", "any rival"),
    "each rival": ("each opponent", "every rival", "each other player", "all rivals"),
    "your rivals": ("rivals", "your opponents", "other players"),
    "any player": ("a player", "anyone"),
    "that rival": ("they",),
    "them": ("that rival", "that player"),
    "gain": ("get", "earn", "receive"),
    "take": ("steal",),
    "begin to craft": ("craft", "start crafting", "begin crafting", "start to craft"),
    "complete": ("finish", "train"),
    "the discards": ("the discard pile",),
    "resources": ("resource cards",),
    "more": ("extra", "additional"),
    "fewer": ("less",),
    "fewest": ("least",),
    "for each": ("for every", "per"),
    "and": ("and then", "then"),
    "at the end": ("at the end of the game",),
    "at the start": ("at the beginning",),
    "score": ("gain",),
}
_BUNDLED = (Once, UpToTimes, Thing, Instead, *WHENS, *CONDITIONS, *DEEDS, *STANDING)
_RULES = {Thing: "thing", Instead: "instead", Once: "limit", UpToTimes: "limit"}

Stems = tuple[str, ...]


def all_phrases(added: Sequence[type[Phrase]]) -> tuple[type[Phrase], ...]:
    return (*_BUNDLED, *added)


class Grammar:
    def __init__(self, added: tuple[type[Phrase], ...]) -> None:
        # By terminal: its words, and the stems of each way to write them.
        self.terminals: dict[str, tuple[str, list[Stems]]] = {}
        self._made: dict[str, tuple[type[Phrase], dict[str, Any], list[str]]] = {}
        self._rules: dict[str, list[str]] = {}
        for phrase in all_phrases(added):
            for english in (phrase.says, *phrase.also):
                for template, choices in spellings(phrase, english):
                    self._add(_rule_of(phrase), phrase, template, choices)
                    if phrase in (Gain, GainForEach):
                        self._add("score", phrase, template.replace("gain", "score"), choices)
        frame = re.sub('"([^"]+)"', lambda found: self._terminal(found[1]), _FRAME)
        rules = [f"{name}: {' | '.join(ways)}" for name, ways in self._rules.items()]
        declared = f"%declare {' '.join(self.terminals)}"
        self._parser = Lark("\n".join((frame, *rules, declared)), parser="lalr", lexer="basic")

    def _add(self, rule: str, phrase: Any, template: str, choices: dict[str, Any]) -> None:
        symbols, fields = [], []
        pieces = PLACEHOLDER.split(re.sub(r"(\{\w+):coin\}", r"\1} coins", template))
        for text, field, form in zip(*([*pieces[n::3], ""] for n in range(3)), strict=False):
            symbols += [self._terminal(text)] if stems_of(text) else []
            if field:
                slot = slots_of(phrase)[field]
                noun = "a_noun" if form == "a" else "NOUN"
                symbols.append({int: "NUMBER", Noun: noun, Thing: "thing"}[slot])
                fields.append(field)
        alias = f"phrase_{len(self._made)}"
        self._made[alias] = phrase, choices, fields
        self._rules.setdefault(rule, []).append(f"{' '.join(symbols)} -> {alias}")

    def _terminal(self, text: str) -> str:
        ways = [stems_of(text)]
        name = "_WORDS_" + "_".join(ways[0]).encode().hex().upper()
        for usual, others in _SYNONYMS.items():
            for stems in tuple(ways):
                at = _position(stems, stems_of(usual))
                rest = stems[at + len(stems_of(usual)) :]
                ways += [(*stems[:at], *stems_of(other), *rest) for other in others if at >= 0]
        self.terminals.setdefault(name, (" ".join(text.replace(",", "").split()), ways))
        return name

    def start(self) -> InteractiveParser:
        return self._parser.parse_interactive("")

    def built(self, node: Any) -> Any:
        """The record for a node of the parse."""
        if not isinstance(node, Tree):
            return None if node is None else node.value
        parts = [self.built(child) for child in node.children]
        if node.data in self._made:
            phrase, choices, fields = self._made[node.data]
            return phrase(**choices, **dict(zip(fields, parts, strict=True)))
        match node.data:
            case "a_noun":
                return attrs.evolve(parts[1], count=parts[0])
            case "deeds":
                return tuple(deed for part in parts for deed in _one_card_each(part))
            case "may" | "price":
                return _Terms(node.data == "may", getattr(parts[0], "price", parts[0]) or 0)
            case "limited":
                return attrs.evolve(parts[1], limit=parts[0])
        return _sentence(node.data, parts)


class _Terms(NamedTuple):
    is_optional: bool = False
    price: int = 0


def _sentence(form: str, parts: list[Any]) -> Sentence:
    """The frame allows its parts in several orders, so they are told apart by their classes."""

    def part(sort: Any) -> Any:
        found = [part for part in parts if isinstance(part, sort) and type(part) is not _Terms]
        if len(found) > 1:
            raise ValueError("it has two conditions; keep one 'if'")
        return found[0] if found else None

    if form == "at_the_end":
        return AtTheEnd(part(Gain), part(Condition))
    terms = next((part for part in parts if type(part) is _Terms), _Terms())
    fields = dict(limit=part(Once | UpToTimes), condition=part(Condition), deeds=part(tuple))
    if form == "action":
        return OwnAction(**fields, price=terms.price)
    return Reaction(**fields, **terms._asdict(), when=part(When))


def _one_card_each(deed: Any) -> list[Any]:
    """Taking two gems is taking one twice, as each is a choice of its own."""
    if not isinstance(deed, Choice):
        return [deed]
    return [attrs.evolve(deed, card=attrs.evolve(deed.card, count=1))] * deed.card.count


def _rule_of(phrase: type[Phrase]) -> str:
    sorts = {When: "when", Condition: "condition", Sentence: "standing", Phrase: "deed"}
    return _RULES.get(phrase) or next(sorts[sort] for sort in sorts if issubclass(phrase, sort))


def _position(stems: Stems, part: Stems) -> int:
    starts = range(len(stems))
    return next((at for at in starts if stems[at : at + len(part)] == part), -1)


grammar_with: Callable[[Any], Grammar] = lru_cache(maxsize=8)(Grammar)
