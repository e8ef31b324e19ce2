"""Puts a sentence that was read back into words: the engine's own English, or a translation.

Each phrase is a message with its choices written out, so a translator sees whole clauses. A clause
brings its own commas, and those that come together are made one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

import attrs

from dwarven_smithy._base.words import counted
from dwarven_smithy._records.phrases import PLACEHOLDER
from dwarven_smithy._sentences.conditions import MAX_AMOUNT
from dwarven_smithy._sentences.deeds import Clause, Gain, LookAndKeep, LookAtDeck, Verb
from dwarven_smithy._sentences.forms import Doing, Limited, OwnAction, Reaction, Sentence
from dwarven_smithy._sentences.phrases import CHOICE_FORMS, COINS, Noun, Phrase, in_form, slots_of
from dwarven_smithy._sentences.standing import AtTheEnd, Costs
from dwarven_smithy._sentences.whens import TurnBegins, TurnEnds
from dwarven_smithy._sentences.words import ORDINALS, plural_of, subject_in

# The context of "as your turn begins" before another's effect. The Czech for "your" differs there.
ANOTHER_ACTS = "another player acts"
NTH_TIMES = (
    "the first time each turn that {when},",
    *(f"every {ordinal} time {{when}}," for ordinal in ORDINALS),
)
# The messages that join the phrases, listed for translators.
FRAMES = (
    "{deed} (at most {most} in all)",
    *("{look} and keep {kept}", "{look} and keeps {kept}"),
    *("if {condition},", "{deeds} and {last}", "{deeds} or {last}", "at the end,", "make {deeds}"),
    *("you may {deeds}", "you may {costs} to {deeds}", *NTH_TIMES),
    *("as an action, {deeds}", "as an action, {costs} to {deeds}", "different {card}"),
    *("{card} worth {coins} or less", "{card} worth {coins} or more", "does this: {deed}"),
)


def third_person(template: str) -> str:
    """Such as "loses 2 coins", after "each rival"."""
    verb, space, rest = template.partition(" ")
    return plural_of(verb) + space + rest if verb.isalpha() else template


class Speaker:
    """It says English. A translator replaces the methods that come last."""

    def __init__(self, name_of: Callable[[Noun, bool], str] = lambda noun, _: noun.word) -> None:
        """`name_of` names a single noun, in the plural or not."""
        self._name_of, self._is_old = name_of, False
        # The subject of the clause that is being said.
        self.subject = "you"

    def sentence(self, sentence: Sentence) -> str:
        self._is_old = sentence.is_old
        text = re.sub(r"(\s*,)+", ",", " ".join(filter(None, self._parts(sentence)))).strip(", ")
        return f"{text[:1].upper()}{text[1:]}."

    def _parts(self, sentence: Sentence) -> Iterator[str]:
        if isinstance(sentence, Limited) and sentence.limit:
            yield self.phrase(sentence.limit)
        if isinstance(sentence, Reaction):
            is_others = sentence.clauses[0].subject != "you" and not sentence.is_optional
            is_own_turn = isinstance(sentence.when, TurnBegins | TurnEnds)
            when = self.phrase(
                sentence.when, context=ANOTHER_ACTS if is_others and is_own_turn else ""
            )
            if sentence.nth:
                bare = when.strip(", ").removeprefix("when ")
                when = self.say(NTH_TIMES[sentence.nth - 1], when=bare)
            yield when
        if isinstance(sentence, AtTheEnd):
            yield self.say("at the end,")
        # "Warehouse cards" reads better than "warehouse resources", and means the same.
        if isinstance(sentence, Costs) and sentence.cards.word == "resource":
            cards = attrs.evolve(sentence.cards, word="card", kinds=None)
            sentence = attrs.evolve(sentence, cards=cards)
        if not isinstance(sentence, Doing | AtTheEnd):
            yield self.phrase(sentence)
            return
        self.subject = getattr(sentence.condition, "who", "you")
        condition = sentence.condition and self.phrase(sentence.condition)
        self.subject = "you"
        condition = condition and self.say("if {condition},", condition=condition)
        if isinstance(sentence, AtTheEnd):
            yield from (condition or "", self.effects(sentence.clauses, is_score=True))
            return
        is_optional = isinstance(sentence, Reaction) and sentence.is_optional
        clauses = sentence.clauses
        is_made = (is_optional or bool(sentence.costs)) and clauses[0].subject != "you"
        deeds = self.effects(clauses, is_choice=sentence.first_option > 0, is_made=is_made)
        deeds = self.say("make {deeds}", deeds=deeds) if is_made else deeds
        terms = "{costs} to {deeds}" if sentence.costs else "{deeds}"
        costs = self.joined([self.clause(cost, "cost") for cost in sentence.costs], "and")
        if isinstance(sentence, OwnAction):
            yield self.action(terms, condition or "", costs=costs, deeds=deeds)
        else:
            yield condition or ""
            yield self.say(f"you may {terms}", costs=costs, deeds=deeds) if is_optional else deeds

    def effects(
        self,
        clauses: Sequence[Clause],
        *,
        is_choice: bool = False,
        is_made: bool = False,
        is_score: bool = False,
    ) -> str:
        """A subject is named where it changes. After "make", its verbs have no ending."""
        parts, subject = [], "you"
        for clause in clauses:
            is_made = is_made and clause.subject == clauses[0].subject
            voice = "score" if is_score else "made" if is_made else ""
            said = self.clause(clause, voice)
            named = "" if isinstance(clause.deed, Verb) else subject_in(clause.deed.says)
            # Before rulings 3 no subject carried on, so such a sentence must read alike under both.
            is_repeated = self._is_old and clause.subject != "you"
            if (clause.subject != subject or is_repeated) and not named:
                said = f"{self.choice('subject', clause.subject)} {said}"
            subject = named or clause.subject
            parts.append(said)
        return self.joined(parts, "or" if is_choice else "and")

    def clause(self, clause: Clause, voice: str = "") -> str:
        """Without its subject. The `voice` is "cost", "score" or "made" (after "make"), if any."""
        self.subject = clause.subject
        deed = clause.deed
        verb = LookAtDeck(deed.count, deed.deck) if isinstance(deed, LookAndKeep) else deed
        said = self.verb(Clause(verb, clause.subject), voice)
        if clause.per:
            said = f"{said} {self.phrase(clause.per)}"
        if clause.per and clause.per.most != MAX_AMOUNT:
            said = self.say("{deed} (at most {most} in all)", deed=said, most=clause.per.most)
        if isinstance(deed, LookAndKeep):
            keep = "keeps" if self.has_ending(clause, voice) else "keep"
            said = self.say(f"{{look}} and {keep} {{kept}}", look=said, kept=deed.kept)
        self.subject = "you"
        return said

    def joined(self, parts: list[str], word: str) -> str:
        if len(parts) < 2:
            return "".join(parts)
        return self.say(f"{{deeds}} {word} {{last}}", deeds=", ".join(parts[:-1]), last=parts[-1])

    def phrase(
        self,
        phrase: Phrase,
        form: str = "",
        count: int = 1,
        edit: Callable[[str], str] = str,
        context: str = "",
    ) -> str:
        """`form` and `count` are those that an outer phrase wants its noun in."""
        slots = slots_of(cast(Any, type(phrase)))
        values: dict[str, Any] = {name: getattr(phrase, name) for name in slots}
        cases = (c for c, fields in phrase.said_as.items() if fields.items() <= values.items())
        english = next(cases, phrase.says)
        apart = {name for name, wanted in PLACEHOLDER.findall(english) if wanted in CHOICE_FORMS}
        choices = {n: values[n] for n in slots if type(slots[n]) is tuple and n not in apart}
        template = self.template(edit(phrase.template(english, choices)), values, context)
        for name, wanted in PLACEHOLDER.findall(template):
            part, inner = getattr(phrase, name), (wanted or form, values.get("count", count))
            if isinstance(part, Noun):
                values[name] = self.nouns(part, *inner, getattr(phrase, "different", False))
            elif isinstance(part, Phrase):
                values[name] = self.phrase(part, *inner)
            elif name in apart:
                values[name] = self.choice(wanted, part)
        return self.filled(template, values).strip(" ")

    def say(self, english: str, **values: object) -> str:
        return self.filled(self.template(english, values, ""), values)

    def worth(self, noun: Noun, said: str) -> str:
        if not noun.worth:
            return said
        coins, side = noun.worth
        return self.say(f"{{card}} worth {{coins}} or {side}", card=said, coins=coins)

    # What depends on the language.

    def template(self, english: str, values: dict[str, Any], context: str) -> str:
        if values.get("count", values.get("times")) != 1:
            return english
        plural = r"(\{(?:count|times)\} (?:more |fewer |guild )?[a-z]+)s\b"
        return re.sub(plural, r"\1", english)

    def filled(self, template: str, values: dict[str, Any]) -> str:
        def fill(found: re.Match[str]) -> str:
            value = values[found[1]]
            return counted(value, "coin") if found[2] == "coin" else str(value)

        return PLACEHOLDER.sub(fill, template)

    def action(self, terms: str, condition: str, **values: str) -> str:
        return " ".join(filter(None, ("as an action,", condition, self.say(terms, **values))))

    def verb(self, clause: Clause, voice: str) -> str:
        if voice == "score" and type(clause.deed) is Gain:
            return self.phrase(clause.deed).replace("gain", "score")
        return self.phrase(
            clause.deed, edit=third_person if self.has_ending(clause, voice) else str
        )

    def has_ending(self, clause: Clause, voice: str) -> bool:
        return clause.subject != "you" and voice != "made"

    def choice(self, form: str, value: str) -> str:
        return in_form(form, "them" if value == "that rival" and form != "subject" else value)

    def nouns(self, noun: Noun, form: str, count: int, different: bool) -> str:
        is_plural = form == "plural" or (form == "counted" and count != 1)
        if noun == COINS:
            return "coins" if is_plural else "coin"
        said = " or ".join(self._name_of(single, is_plural) for single in noun.singles)
        said = self.worth(noun, f"different {said}" if different else said)
        if form not in ("a", "one"):
            return said
        return f"an {said}" if said[0].lower() in "aeiou" else f"a {said}"
