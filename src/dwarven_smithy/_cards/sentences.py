"""Reads a card's sentences, and refuses one that the rulings do not allow on that card."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import attrs

from dwarven_smithy._base.words import brief
from dwarven_smithy._cards.names import Index, UnclearError
from dwarven_smithy._records.cards import MAX_DEEDS, Card, author_of
from dwarven_smithy._records.zones import KINGS_ITEM
from dwarven_smithy._sentences import deeds
from dwarven_smithy._sentences.bookkeeping import CHARGES, COUNTDOWN, USES
from dwarven_smithy._sentences.conditions import KEPT, Thing
from dwarven_smithy._sentences.deeds import Clause
from dwarven_smithy._sentences.forms import (
    Doing,
    Limited,
    OwnAction,
    Reaction,
    Sentence,
    UpToTimes,
    parts_of,
    says_they,
)
from dwarven_smithy._sentences.grammar import Unsure, grammar_with
from dwarven_smithy._sentences.parser import Parse, Parser, SentenceError
from dwarven_smithy._sentences.phrases import COINS, Deed, Noun
from dwarven_smithy._sentences.speaker import Speaker
from dwarven_smithy._sentences.standing import AtTheEnd, Needs, StandsIn
from dwarven_smithy._sentences.whens import Handles, ThisCompletes
from dwarven_smithy._sentences.words import quoted

_SECRET = "it would read a secret"
_NO_RIVAL = "'that rival', 'they' and 'their' mean nobody here, without 'when a rival'"
# The ways to mend that, of which an error offers the first two that are accepted.
_FOR_THEM = (
    {"any player|a player|anyone": "a rival"},
    {"and they": "and", "or they": "or"},
    {
        "they|them|that rival": "the next player",
        "their": "the next player's",
        "player have": "player has",
    },
    {"they|them|that rival": "you", "their": "your"},
)
# The verbs that speak of "it", and what the sentence must wait for.
_NAMING_IT = {deeds.RefineIt: ("play", "buy"), deeds.TakeIt: ("sell", "discard")}


def read_sentence(
    text: str, card: Card, earlier: Sequence[Any], index: Index
) -> tuple[Sentence, str]:
    """The sentence, and the text to keep for it. `earlier` are the card's abilities before it.

    The text of a game that was stored before rulings 3 is read as it was then. If it would now be
    read otherwise, or refused, it is rewritten to say what it did.
    """
    reader = _SentenceReader(card, earlier, index)
    try:
        sentence = reader.read(text, index.terms.has_old_sentences)
    except SentenceError as error:
        raise UnclearError(str(error), unknown=error.unknown, words_read=error.at) from None
    if sentence.is_old:
        with suppress(SentenceError):
            if attrs.evolve(reader.read(text, False), is_old=True) == sentence:
                return sentence, text
        with suppress(SentenceError):
            text_now = sentence.wording.lower().removesuffix(".")
            if (rewritten := reader.read(text_now, True)) == sentence:
                return rewritten, text_now
    return sentence, text


@attrs.frozen
class _SentenceReader:
    card: Card
    earlier: Sequence[Any]
    index: Index

    def read(self, text: str, is_old: bool, *, may_guess: bool = True) -> Sentence:
        parser = self._parser(text, is_old)
        if not (parses := parser.parses()):
            raise parser.error(self._is_refused, self._is_mend if may_guess else lambda *_: False)
        faults = [self._fault(parse, is_old) for parse in parses]
        sound = [parse for parse, fault in zip(parses, faults, strict=True) if not fault]
        if not sound:
            is_mendable = may_guess and faults[0] == _NO_RIVAL
            mends = [*islice(self._without_them(text), 2)] if is_mendable else []
            cure = f"; you could write {' or '.join(map(repr, mends))}" if mends else ""
            raise SentenceError(f"{quoted(text)}: {faults[0]}{cure}", len(text))
        first, *others = (
            self._placed(p.values[0], is_old) for p in sound if p.rank == sound[0].rank
        )
        if others and not is_old:
            both = f"{first.wording!r} or {others[0].wording!r}"
            raise SentenceError(f"{quoted(text)} could mean {both}; write which", len(text))
        return attrs.evolve(first, text=parser.as_printed(sound[0], self.index.by_id))

    def _parser(self, text: str, is_old: bool) -> Parser:
        grammar = grammar_with(self.index.terms.phrases, is_old)
        return Parser(text, grammar, self.index.nouns, author_of(self.card))

    def _without_them(self, text: str) -> Iterator[str]:
        for changes in _FOR_THEM:
            mended = text
            for words, instead in changes.items():
                mended = re.sub(rf"\b({words})\b", instead, mended)
            with suppress(SentenceError):
                yield self.read(mended, False, may_guess=False).wording

    def _is_refused(self, text: str) -> bool:
        """Whether the text is a whole sentence, and one that the rulings do not allow."""
        parses = self._parser(text, False).parses()
        return bool(parses) and all(self._fault(parse, False) for parse in parses)

    def _is_mend(self, text: str, at: int) -> bool:
        """Whether the text is accepted, or at least has no fault but a later unknown word."""
        try:
            self.read(text, False, may_guess=False)
        except SentenceError as error:
            return at + 1 < error.at < len(text.split())
        return True

    def _fault(self, parse: Parse, is_old: bool) -> str:
        if parse.fault:
            return parse.fault.message
        (read,) = parse.values
        if not isinstance(read, Unsure):
            return next(self._faults(read), "")
        if is_old and read.was_read:
            return next(self._faults(read.meanings[0]), "")
        mends = [self._placed(m, False).wording for m in read.meanings if not any(self._faults(m))]
        if not mends:
            return next(self._faults(read.meanings[0]))
        return f"{read.why}; write {' or '.join(map(repr, mends))}"

    def _faults(self, sentence: Sentence) -> Iterator[str]:
        yield from self._faults_on_card(sentence)
        yield from _faults_of_whole(sentence)
        for part in parts_of(sentence):
            yield from self._faults_of(part)

    def _placed(self, sentence: Sentence | Unsure, is_old: bool) -> Sentence:
        """The sentence with all that depends on its card."""
        sentence = sentence.meanings[0] if isinstance(sentence, Unsure) else sentence
        kind, names, author = self.card.kind, self.index.nouns, author_of(self.card)
        facts: dict[str, Any] = {"number": len(self.earlier), "is_old": is_old}
        if isinstance(sentence, AtTheEnd):
            facts["on_kings_item"] = kind == KINGS_ITEM.name
        if isinstance(sentence, Limited) and (limit := sentence.limit):
            # Only an active card can hold charges, and no item or tool is active as it completes.
            if isinstance(limit, UpToTimes):
                is_inactive = _completes_itself(sentence) and kind in ("item", "tool")
                facts["counter"] = "" if is_inactive else CHARGES
            elif limit.period == "game" and not _completes_itself(sentence):
                facts["counter"] = USES
        if isinstance(sentence, Doing) and sentence.first_option:
            choices = (e for e in self.earlier if isinstance(e, Doing) and e.first_option)
            facts["first_option"] = 1 + sum(len(choice.clauses) for choice in choices)
        if isinstance(sentence, Reaction):
            facts["countdown"] = COUNTDOWN if sentence.nth > 1 else ""
            facts["is_on_item"] = _completes_itself(sentence) and kind == "item"
        placed = attrs.evolve(sentence, **facts)
        speaker = Speaker(lambda noun, plural: names.name(noun, author, plural=plural))
        return attrs.evolve(placed, wording=speaker.sentence(placed))

    def _faults_on_card(self, sentence: Sentence) -> Iterator[str]:
        kind, on_itself = self.index.terms.kinds.get(self.card.kind), _completes_itself(sentence)
        is_active = kind and kind.completes_to and kind.completes_to.active
        # A plugin may make any card active, as it may have ways of its own to do so.
        may_be_active = is_active or ":" in self.card.kind or self.index.terms.adds_active_zones
        if kind is KINGS_ITEM and on_itself:
            yield f"{_SECRET}, as a King's item completes face down; use 'At the end, ...'"
        elif kind is KINGS_ITEM and not isinstance(sentence, AtTheEnd):
            yield "a King's item is never active, so only 'At the end, ...' works on it"
        elif on_itself and kind and not kind.completes_to:
            yield f"a {kind.name} is not crafted, so it never completes"
        elif kind and kind is not KINGS_ITEM and not (on_itself or may_be_active):
            cure = "only 'When you complete this, ...' works on it" if kind.completes_to else ""
            yield f"this {kind.name} is never active, so {cure or 'no sentence works on it'}"
        if isinstance(sentence, OwnAction) and any(isinstance(e, OwnAction) for e in self.earlier):
            yield "a card has at most one action"
        discards_itself = isinstance(sentence, Doing) and sentence.has(deeds.DiscardThis)
        if discards_itself and on_itself and (self.card.kind == "tool" or not is_active):
            yield f"this {self.card.kind} is not in play as it completes, so it cannot be discarded"

    def _faults_of(self, part: object) -> Iterator[str]:
        match part:
            case Thing(card=noun, different=different):
                is_plain, singles = not (noun.worth or different), noun.singles
                # The backs of the cards in a hand tell their decks.
                is_public = is_plain and all(single.sort == "general" for single in singles)
                if part.place.endswith(("hand", "hands")) and not is_public:
                    yield f"{_SECRET}, as a hand is hidden; count 'cards in {part.place}'"
                for single in singles if part.is_kept and noun != COINS else ():
                    tells_apart = single.sort == "id" or not is_plain
                    if tells_apart and self._kind(single) == KINGS_ITEM.name:
                        cure = 'count just "King\'s items you have"'
                        yield f"{_SECRET}, as a King's item lies face down; {cure}"
                    elif not self._is_kept(single):
                        places = "'in your workshop' or 'in your market'"
                        kept = "'you have' alone counts only apprentices, tools and King's items"
                        yield f"say where each {single.word} is counted, {places}; {kept}"
            case Needs(cards=noun, resource=resource):
                if any(self._names_kings_item(single, noun) for single in noun.singles):
                    cure = 'write just "King\'s items", or "items"'
                    yield f"{_SECRET}, as the payment would name a face-down card; {cure}"
                if resource.others or resource.worth:
                    yield "a recipe is spared one sort of resource; name just one"
                if not self._is_resource(resource):
                    yield f"a recipe needs only resources, and {brief(resource.word)} is none"
            case StandsIn(paid=paid, needed=needed):
                for noun in (paid, needed):
                    is_resource = self._kind(noun) in self.index.resource_kinds
                    if noun.others or noun.worth or not is_resource:
                        yield "name one resource, or one kind of resource, on each side"

    def _kind(self, noun: Noun) -> str:
        if noun.sort == "id":
            return self.index.by_id[noun.word].kind
        return noun.word if noun.sort == "kind" else ""

    def _names_kings_item(self, single: Noun, whole: Noun) -> bool:
        is_one = single.sort == "id" and self._kind(single) == KINGS_ITEM.name
        return is_one or bool(whole.worth and single.fits_face_down)

    def _is_kept(self, noun: Noun) -> bool:
        kind = self._kind(noun)
        return kind in KEPT or (":" in kind and kind not in self.index.resource_kinds)

    def _is_resource(self, noun: Noun) -> bool:
        is_general = noun.sort == "general" and noun.word != "guild card"
        return is_general or self._kind(noun) in self.index.resource_kinds


def _completes_itself(sentence: Sentence) -> bool:
    return isinstance(sentence, Reaction) and isinstance(sentence.when, ThisCompletes)


def _faults_of_whole(sentence: Sentence) -> Iterator[str]:
    if not isinstance(sentence, Doing | AtTheEnd):
        return
    when = sentence.when if isinstance(sentence, Reaction) else None
    costs = sentence.costs if isinstance(sentence, Doing) else ()
    if any(says_they(cost.deed) for cost in costs):
        yield "a cost is paid with your own cards; write 'your' for 'their'"
    needs_them = says_they(sentence.condition) or any(map(_needs_them, (*costs, *sentence.clauses)))
    if needs_them and not (when and when.who == "a rival"):
        yield _NO_RIVAL
    for clause in (*costs, *sentence.clauses):
        yield from _faults_of_clause(clause)
        verbs = _NAMING_IT.get(type(clause.deed))
        if verbs and not (isinstance(when, Handles) and {*when.verbs} <= {*verbs}):
            name = clause.deed.says.partition(" {")[0]
            yield f"{name!r} needs a sentence that waits for a player to {' or '.join(verbs)}"
    steps = sentence.steps if isinstance(sentence, Doing) else ()
    cards = sum(cost.deed.count if type(cost.deed) is deeds.DiscardCards else 1 for cost in costs)
    if max(len(steps), len(sentence.clauses), cards) > MAX_DEEDS:
        yield f"a sentence does at most {MAX_DEEDS} things, and each card taken or discarded is one"


def _needs_them(clause: Clause) -> bool:
    deed = clause.deed
    if any(type(part) is str and part.startswith("that rival") for part in _own_parts(clause)):
        return True
    is_theirs = clause.subject == "you" and says_they(_own_parts(clause))
    return is_theirs or (isinstance(deed, Deed) and deed.needs_them)


def _own_parts(clause: Clause) -> tuple[object, ...]:
    """Without a plugin's deed, whose words mean what its author says."""
    deed = () if isinstance(clause.deed, Deed) else parts_of(clause.deed)
    return clause.subject, *deed, *parts_of(clause.per)


def _faults_of_clause(clause: Clause) -> Iterator[str]:
    deed, subject = clause.deed, clause.subject
    own_hand = "your hand" if subject == "you" else "their hand"
    if isinstance(deed, deeds.DiscardCards) and clause.reads_hand and deed.place != own_hand:
        cure = "let them choose, as in 'each rival discards a card from their hand'"
        yield f"{_SECRET}, as it picks from another's hand; {cure}"
    if isinstance(deed, deeds.LookAtHand) and deed.hand == own_hand:
        yield "players see their own hands already"
    if isinstance(deed, deeds.LookAndKeep) and deed.kept > deed.count and not clause.per:
        yield f"it cannot keep {deed.kept} cards, as it looks at only {deed.count}"
    if isinstance(deed, deeds.TakeCards) and deed.source == deed.place:
        yield "the card would stay where it is"
    if isinstance(deed, deeds.TakeCoins) and deed.whom == subject and "each" not in subject:
        yield "the coins would stay with the same player"
    if subject == "you":
        return
    if isinstance(deed, deeds.DiscardThis):
        yield "only its owner discards this card; write 'you discard this'"
    if clause.per and not clause.per.thing.place:
        yield "it could count what 'you have' or what 'they have'; write which"
    if isinstance(deed, Deed) and re.search(r"\byour?\b", deed.says):
        yield f"{brief(deed.says)} speaks of you, so put 'you' before it"
