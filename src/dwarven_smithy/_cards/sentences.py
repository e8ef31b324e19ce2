"""Reads a card's sentences, and refuses one that the rulings do not allow on that card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from dwarven_smithy._base.words import brief
from dwarven_smithy._cards.names import Index, UnclearError
from dwarven_smithy._records.cards import Card, author_of
from dwarven_smithy._records.zones import KINGS_ITEM
from dwarven_smithy._sentences.charges import CHARGES
from dwarven_smithy._sentences.conditions import KEPT, Thing
from dwarven_smithy._sentences.decisions import MAX_DEEDS
from dwarven_smithy._sentences.forms import Doing, Limited, OwnAction, Reaction, Sentence, UpToTimes
from dwarven_smithy._sentences.grammar import grammar_with
from dwarven_smithy._sentences.parser import SECRET, Reading, SentenceError
from dwarven_smithy._sentences.phrases import ANY_CARD, Noun, Phrase
from dwarven_smithy._sentences.standing import AtTheEnd, Needs
from dwarven_smithy._sentences.whens import ThisCompletes


def read_sentence(text: str, card: Card, earlier: Sequence[Any], index: Index) -> Sentence:
    """`earlier` are the card's abilities before this one."""
    grammar = grammar_with(index.terms.phrases)
    try:
        sentence = Reading(text, grammar, index.nouns, author_of(card)).sentence(index.by_id)
    except SentenceError as error:
        raise UnclearError(str(error), unknown=error.unknown, words_read=error.at) from None
    for fault in (*_faults(sentence, card, earlier, index), *_faults_within(sentence, index)):
        raise UnclearError(f"{brief(text)}: {fault}", words_read=len(text))
    sentence = attrs.evolve(sentence, number=len(earlier))
    if isinstance(sentence, AtTheEnd):
        return attrs.evolve(sentence, on_kings_item=card.kind == KINGS_ITEM.name)
    if isinstance(sentence, Limited) and isinstance(sentence.limit, UpToTimes):
        # Only an active card can hold charges, and no other is active as it completes.
        if _completes_itself(sentence) and card.kind in ("item", "tool"):
            return sentence
        return attrs.evolve(sentence, counter=CHARGES)
    return sentence


def _completes_itself(sentence: Sentence) -> bool:
    return isinstance(sentence, Reaction) and isinstance(sentence.when, ThisCompletes)


def _faults(sentence: Sentence, card: Card, earlier: Sequence[Any], index: Index) -> Iterator[str]:
    kind = index.terms.kinds.get(card.kind)
    if kind is KINGS_ITEM and _completes_itself(sentence):
        yield f"{SECRET}, as a King's item completes face down; use 'At the end, ...'"
    elif kind is KINGS_ITEM and not isinstance(sentence, AtTheEnd):
        yield "a King's item is never active, so only 'At the end, ...' works on it"
    elif _completes_itself(sentence) and kind and not kind.completes_to:
        yield f"a {kind.name} is not crafted, so it never completes"
    elif kind and kind is not KINGS_ITEM and not _completes_itself(sentence):
        # A plugin may make any card active, as it may have ways of its own to do so.
        can_be_active = kind.completes_to and kind.completes_to.active
        if not (can_be_active or ":" in card.kind or index.terms.adds_active_zones):
            cure = "only 'When you complete this, ...' works on it" if kind.completes_to else ""
            yield f"this {kind.name} is never active, so {cure or 'no sentence works on it'}"
    if isinstance(sentence, OwnAction) and any(isinstance(e, OwnAction) for e in earlier):
        yield "a card has at most one action"
    if isinstance(sentence, Doing):
        has_them = isinstance(sentence, Reaction) and sentence.when.who == "a rival"
        if not has_them and any(deed.needs_them for deed in sentence.deeds):
            yield "'them' needs a sentence that begins 'when a rival ...'; or write 'each rival'"
        if len(sentence.deeds) > MAX_DEEDS:
            yield f"a sentence does at most {MAX_DEEDS} things, and each card taken is one"


def _faults_within(part: object, index: Index) -> Iterator[str]:
    match part:
        case Noun() if part.count != 1:
            yield "it happens to one card at a time, so write 'a' for the number"
        case Thing(card=noun, where="in your hand") if noun != ANY_CARD:
            yield f"{SECRET}, as it would show what is in your hand; count 'cards in your hand'"
        case Thing(card=noun, where="you have") if _is_one_kings_item(noun, index):
            yield f"{SECRET}, as a King's item lies face down; count \"King's items you have\""
        case Thing(card=noun, where="you have") if not _is_kept(noun, index):
            yield f"say where each {noun.word} is counted: 'in your workshop' or 'in your market'"
        case Needs(cards=noun) if _is_one_kings_item(noun, index):
            yield f'{SECRET}, as the payment would name a face-down card; write "King\'s items"'
        case Needs(resource=noun) if not _is_resource(noun, index):
            yield f"a recipe needs only resources, and {brief(noun.word)} is none"
        case tuple():
            for element in part:
                yield from _faults_within(element, index)
        case Phrase() if attrs.has(type(part)):
            yield from _faults_within(attrs.astuple(part, recurse=False), index)  # type: ignore[arg-type]


def _kind_of(noun: Noun, index: Index) -> str:
    return index.by_id[noun.word].kind if noun.sort == "id" else noun.word * (noun.sort == "kind")


def _is_one_kings_item(noun: Noun, index: Index) -> bool:
    return noun.sort == "id" and _kind_of(noun, index) == KINGS_ITEM.name


def _is_kept(noun: Noun, index: Index) -> bool:
    kind = _kind_of(noun, index)
    return kind in KEPT or (":" in kind and kind not in index.resource_kinds)


def _is_resource(noun: Noun, index: Index) -> bool:
    is_general = noun.sort == "general" and noun.word != "guild card"
    return is_general or _kind_of(noun, index) in index.resource_kinds
