"""The grammar of sentences: a fixed frame, and a rule for each wording of each phrase.

A rule that raises `ValueError` has read its words, and says what is wrong with them.
"""

from __future__ import annotations

import re
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, Literal, NamedTuple

import attrs

from dwarven_smithy._records.phrases import PLACEHOLDER
from dwarven_smithy._sentences.conditions import CONDITIONS, HasCoins, Holding, Per, Thing
from dwarven_smithy._sentences.deeds import (
    COSTS,
    VERBS,
    Clause,
    DiscardThis,
    Gain,
    Lose,
    Pay,
    TakeCoins,
    Verb,
)
from dwarven_smithy._sentences.forms import Instead, OwnAction, Reaction, Sentence, Times, UpToTimes
from dwarven_smithy._sentences.phrases import (
    COINS,
    Condition,
    Deed,
    Noun,
    Phrase,
    ValueBound,
    When,
    slots_of,
    spellings,
)
from dwarven_smithy._sentences.standing import STANDING, AtTheEnd
from dwarven_smithy._sentences.whens import WHENS, Handles, TurnBegins
from dwarven_smithy._sentences.words import (
    NEW_SYNONYMS,
    ORDINALS,
    SUBJECTS,
    SYNONYMS,
    Words,
    plural_of,
    stems_of,
    subject_in,
    words_of,
)

# Words that are right only in some sentences, and so are suggested only where nothing else is.
_SPECIAL = re.compile(
    r"\b(their|they|that rival|all rivals|has|it|in your hand|in the next player)\b"
)

_COSTS_COME_FIRST = (
    "only costs come before 'to' or 'if you do', such as 'pay 2 coins', 'discard a card from your "
    "hand' or 'discard this'; several are joined by 'and'"
)
_MISPLACED = {
    "paid": _COSTS_COME_FIRST,
    "join costs paid": _COSTS_COME_FIRST,
    "join condition": "a sentence has only one condition, after its 'if'",
    "standing": "this part holds all the time and for its owner, so nothing can come before it",
    '"may" effects': "only the owner may decline, and only all the effects, with 'you may' first",
    "end [if] effects": "'at the end' can only 'score' or 'lose' coins, for the card's owner",
}


@attrs.frozen(eq=False)
class Terminal:
    """A run of fixed words, with each way to write it. The first is the usual one."""

    english: str
    ways: tuple[Words, ...]
    first_stems: frozenset[str]


class Rule(NamedTuple):
    # Each is a terminal, the name of other rules, or in capitals a token that the parser knows.
    symbols: tuple[Terminal | str, ...]
    # It is given the value of each symbol that has one.
    build: Callable[..., Any]
    # Whether errors suggest its words.
    is_usual: bool = True
    # How many of its words are a plugin's. Of several readings, the one with the most wins.
    rank: int = 0


class _Moment(NamedTuple):
    when: When | Literal["action", "end"] | None
    nth: int = 0


class _TypedClause(NamedTuple):
    # Whether its verb was typed as in "gains".
    has_ending: bool
    clause: Clause


class _Body(NamedTuple):
    clauses: tuple[Clause, ...]
    is_choice: bool
    costs: tuple[Clause, ...] = ()
    is_optional: bool = False


def all_phrases(added: Sequence[type[Phrase]]) -> tuple[type[Phrase], ...]:
    parts = (Times, UpToTimes, Thing, Per, Instead, Pay)
    return (*parts, *WHENS, *CONDITIONS, *VERBS, *STANDING, *added)


def wordings(phrase: type[Phrase]) -> Iterator[tuple[str, Mapping[str, Any], bool]]:
    """Each template of a phrase, with the values that it stands for, and whether it is usual."""
    for english, fields in {phrase.says: {}, **phrase.said_as}.items():
        yield english, fields, True
    for english in (*phrase.also, *phrase.read_as):
        yield english, phrase.read_as.get(english, {}), False


class Grammar:
    """With `is_old`, it lacks the words that would give a stored game's text a new meaning."""

    def __init__(self, added: tuple[type[Phrase], ...], is_old: bool) -> None:
        self.rules: dict[str, list[Rule]] = {}
        self.is_old, self._added = is_old, added
        self._add_frame()
        self._add_misplaced()
        for phrase in all_phrases(added):
            for english, fields, is_usual in wordings(phrase):
                for template, choices in spellings(phrase, english):
                    self._add_phrase(phrase, template, {**fields, **choices}, is_usual)
        # Rules that begin alike are passed over together if their first symbol is not there.
        self.by_start: dict[str, dict[tuple[Terminal | str, bool], list[Rule]]] = {}
        for name, rules in self.rules.items():
            for rule in rules:
                start = rule.symbols[0], rule.is_usual
                self.by_start.setdefault(name, {}).setdefault(start, []).append(rule)

    def _add_frame(self) -> None:
        add, is_new = self._add, not self.is_old
        # Whole sentences, with their parts in the usual order and in others that people write.
        add("start", "standing")
        add("start", "[limit] instead", _limited)
        add("start", "[limit] moment [if] body", _sentence)
        add("start", "[limit] [moment] [if] body if", _ending_in_if, is_usual=False)
        add("start", "[limit] [if] body", _sentence, is_usual=False)
        add("start", "[limit] body moment [if]", _sentence, is_usual=False)
        add("start", "action limit [if] body", _sentence, is_usual=False)
        add("start", "[moment] [if] body last_limit", _sentence, is_usual=False)
        add("start", "[limit] if moment body", _sentence, is_usual=False)
        add("start", "end [if] scoring", _sentence)
        add("start", "end [if] scoring if", _ending_in_if, is_usual=False)
        add("start", "[if] scoring end [if]", _sentence, is_usual=False)
        add("end", '"at the end"', lambda: _Moment("end"))
        add("scoring", '["you"] scores', self._body)
        add("scores", "score", lambda score: (score,))
        add("scores", 'score "and" ["you"] scores', lambda score, rest: (score, "and", *rest))
        add("last_limit", "times", is_usual=False)
        add("limit", "times")
        add("limit", "charges NOT_EACH_TURN")
        add("moment", "action")
        add("moment", "when", _Moment)
        add("action", '"as an action"', lambda: _Moment("action"))
        add("if", '"if" condition')
        # What is done: costs, and then effects.
        add("body", "effects", self._body)
        add("body", '"you may" made', lambda effects: self._body(effects, (), True))
        add("body", '"you may" costs paid', lambda costs, it: self._body(it, costs, True))
        add("body", "costs paid", lambda costs, effects: self._body(effects, costs))
        add("costs", "cost", lambda cost: (cost,))
        add("costs", 'cost "and" costs', lambda cost, costs: (cost, *costs))
        add("paid", '"to" made')
        add("paid", '"if you do" effects', is_usual=False)
        add("made", "effects")
        add("made", '"make" named', is_usual=False)
        add("made", '"have" named', is_usual=False)
        for name, first in (("effects", "effect"), ("named", "named_effect")):
            add(name, first, lambda effect: (effect,))
            add(name, f"{first} join effects", lambda one, join, rest: (one, join, *rest))
        add("join", '"and"', lambda: "and")
        add("join", '"or"', lambda: "or")
        add("join", "COMMA", lambda: ",")
        add("effect", "ENDING deed", _TypedClause)
        add("effect", "named_effect")
        add("named_effect", "subject ENDING deed", _with_named_subject)
        for subject in SUBJECTS:
            add("subject", f'"{subject}"', partial(str, subject))
        # The cards that are named. After "a", each noun of a list may have its own "a".
        add("a_card", "one_card")
        add("a_card", "cards", is_usual=False)
        add("a_card", "NUMBER cards", _one_at_a_time, is_usual=False)
        add("one_card", '"a" a_cards')
        add("one_card", '"any" a_cards', is_usual=False)
        add("one_card", "SINGULAR a_cards", is_usual=False)
        for name, article in (("cards", ""), ("a_cards", '["a"]')):
            add(name, "NOUN")
            if is_new:
                add(name, f"{name}_list")
                add(name, f"{name}_list worth", _worth)
                add(name, "NOUN worth", _worth)
                add(f"{name}_list", f'NOUN "or" {article} NOUN', _listed)
                add(f"{name}_list", f'NOUN "or" {article} {name}_list', _listed)
                add(f"{name}_list", f"NOUN COMMA {article} {name}_list", _listed, False)
        for side in ("less", "more"):
            add("worth", f'"worth" NUMBER ["coins"] "or {side}"', partial(ValueBound, side=side))
        # What only one of the two rulings has.
        add("per", "each")
        if is_new:
            self._add_amounts()
            first = '"the first time each turn" ["that"] happening'
            add("moment", first, lambda when: _Moment(when, 1))
            add("moment", '"the first time" happening "a turn"', lambda w: _Moment(w, 1), False)
            for nth, word in enumerate(ORDINALS, 2):
                every = f'"every {word} time" ["that"] happening'
                add("moment", every, partial(_Moment, nth=nth))
        else:
            add("effect", '"you" named_effect', is_usual=False)

    def _add_amounts(self) -> None:
        """Adds "at most", and counts of coins. "Half your coins" is read as 1 for every 2."""
        add = partial(self._add, is_usual=False)
        cap = 'each "at most" COUNT ["coins"] ["in all"]'
        add("per", cap, lambda per, most: attrs.evolve(per, most=most))
        for holding in typing.get_args(Holding):
            purse, who = Thing(COINS, holding), holding.rpartition(" ")[0]
            add("each", f'"for each" COUNT "coins {holding}"', partial(Per, thing=purse))
            add("each", f'"for each coin {holding}"', partial(Per, 1, purse))
            whose = {"you": "your", "they": "their"}.get(who, f"{who}'s")
            deed = Lose(1) if who in ("you", "they") else TakeCoins(1, who)
            if who != "all rivals":
                verb, half = deed.says.split()[0], partial(Clause, deed, "", Per(2, purse))
                add("deed", f'"{verb} half" ["of"] "{whose} coins"', half)

    def _add_misplaced(self) -> None:
        """Parts that people put where they cannot stand. Only an error looks for them."""
        for text, why in _MISPLACED.items():
            self._add("misplaced", text, lambda *_, why=why: why)

    def _add(
        self, name: str, text: str, build: Callable[..., Any] = lambda it: it, is_usual: bool = True
    ) -> None:
        """In `text`, fixed words are in quotes, and what may be left out is in brackets."""
        ways = []
        for optional, words, symbol in re.findall(r'(\[?)(?:"([^"]+)"|(\w+))', text):
            part = _terminal(words, self.is_old) if words else symbol
            ways.append([(part,), ()] if optional else [(part,)])
        for parts in product(*ways):
            self.rules.setdefault(name, []).append(Rule(sum(parts, ()), build, is_usual))

    def _add_phrase(
        self, phrase: Any, template: str, fields: dict[str, Any], is_usual: bool
    ) -> None:
        """Adds one wording of a phrase, under the name of each part that it can be."""
        is_added = phrase in self._added
        is_once = fields.get("times") == 1 and fields.get("period") != "game"
        if self.is_old and (phrase.is_new or (phrase is Times and not is_once)):
            return
        add = partial(self._add_wording, phrase, fields, is_usual)
        if issubclass(phrase, Verb | Deed):
            # A plugin's phrase may name its own subject. It is then done once, for the owner.
            names_subject = is_added and subject_in(template)
            roles = {
                "effect" if names_subject else "deed": phrase is not Pay,
                "cost": phrase in COSTS,
                "score": phrase in (Gain, Lose),
            }
            for name in filter(roles.get, roles):
                add(name, template)
                if getattr(phrase, "is_countable", not names_subject) and "{per}" not in template:
                    add(name, f"{template} {{per}}")
        elif phrase is Thing:
            add("thing", template)
            is_bare = template.startswith("{card}")
            add("a_thing", template.replace("{card}", "{card:one}") if is_bare else f"a {template}")
        else:
            sorts = {When: "when", Condition: "condition", Sentence: "standing"}
            own = {Per: "each", Instead: "instead", Times: "times", UpToTimes: "charges"}
            add(own.get(phrase) or next(sorts[s] for s in sorts if issubclass(phrase, s)), template)
            if template.startswith("when ") and (phrase is Handles or is_added):
                add("happening", template.removeprefix("when "))

    def _add_wording(
        self, phrase: Any, fields: dict[str, Any], is_usual: bool, name: str, template: str
    ) -> None:
        symbols: list[Terminal | str] = []
        names, is_added = [], phrase in self._added
        pieces = PLACEHOLDER.split(re.sub(r"(\{\w+):coin\}", r"\1} coins", template))
        for text, field, form in zip(*([*pieces[n::3], ""] for n in range(3)), strict=False):
            if stems_of(text):
                verbs = () if symbols or self.is_old else getattr(phrase, "other_verbs", ())
                symbols.append(_terminal(text, self.is_old, verbs))
            if field:
                slot = slots_of(phrase).get(field, Per)
                may_be_0 = field == "coins" or phrase is HasCoins or is_added or self.is_old
                symbols.append(_SYMBOLS.get((slot, form)) or _SYMBOLS[slot, None])
                if slot is int and not may_be_0:
                    symbols[-1] = "COUNT"
                names.append(field if field in slots_of(phrase) else "")
        build = partial(_built, phrase, fields, names)
        is_usual = is_usual and not _SPECIAL.search(template)
        rank = len(words_of(template.removesuffix("{per}"))) if is_added else 0
        rule = Rule(tuple(symbols), build, is_usual, rank)
        if not (is_added and self.is_old and self._was_shadowed(name, rule)):
            self.rules.setdefault(name, []).append(rule)

    def _was_shadowed(self, name: str, added: Rule) -> bool:
        """Whether, before rulings 3, a bundled phrase was read in place of this plugin's phrase.

        That was so if it had the same words as synonyms, and its own came first in the alphabet.
        """

        def spelt(rule: Rule) -> list[str]:
            return ["_".join(stems_of(s.english)) for s in rule.symbols if isinstance(s, Terminal)]

        def covers(own: Terminal | str, other: Terminal | str) -> bool:
            if isinstance(own, str) or isinstance(other, str):
                return own == other or {own, other} == {"a_card", "one_card"}
            return stems_of(other.english) in (tuple(w.stem for w in way) for way in own.ways)

        return any(
            not rule.rank
            and len(rule.symbols) == len(added.symbols)
            and all(map(covers, rule.symbols, added.symbols))
            and spelt(rule) < spelt(added)
            for rule in self.rules.get(name, ())
        )

    def _body(
        self, parts: tuple[Any, ...], costs: tuple[Clause, ...] = (), is_optional: bool = False
    ) -> _Body:
        """`parts` are the clauses, with the words that join them."""
        joins, clauses = set(parts[1::2]), []
        subject, had_ending = "you", False
        for part in parts[::2]:
            has_ending, clause = part if isinstance(part, _TypedClause) else (False, part)
            own = subject_in(clause.deed.says) if isinstance(clause.deed, Deed) else ""
            # Before rulings 3, a subject was that of its own verb alone.
            if own or clause.subject or self.is_old:
                subject, had_ending = own or clause.subject or "you", has_ending
            elif subject != "you" and had_ending and not has_ending and _is_anyones(clause.deed):
                verb = clause.deed.says.split()[0]
                cure = repr(plural_of(verb)) + ("" if "or" in joins else f" or 'you {verb}'")
                raise ValueError(f"{verb!r} could be meant for you or for {subject}; write {cure}")
            clauses.append(_with_subject(clause, "you" if own else subject))
        if {"and", "or"} <= joins:
            raise ValueError(
                "'A and B or C' could be 'A, and then B or C', or else 'both A and B, or C'; "
                "keep to 'and' or to 'or', or write two sentences"
            )
        if "or" in joins and len({clause.subject for clause in clauses}) > 1:
            raise ValueError("either subject could be the one who chooses; give 'or' one subject")
        paid = tuple(_with_subject(cost, "you") for cost in costs)
        return _Body(tuple(clauses), "or" in joins, paid, is_optional)


def _terminal(text: str, is_old: bool, verbs: tuple[str, ...] = ()) -> Terminal:
    """Equal words give one object, so that the parser reads them only once at each place."""
    return _with_synonyms(" ".join(text.replace(",", "").split()), is_old, verbs)


@cache
def _with_synonyms(english: str, is_old: bool, verbs: tuple[str, ...]) -> Terminal:
    """`verbs` may each stand for the first word."""
    ways = [words_of(english, is_old)]
    ways += [(*words_of(verb), *ways[0][1:]) for verb in verbs]
    for usual, others in (*SYNONYMS.items(), *({} if is_old else NEW_SYNONYMS).items()):
        part = stems_of(usual)
        for way in tuple(ways) if part[0] in stems_of(english) else ():
            stems = tuple(word.stem for word in way)
            for at in (at for at in range(len(way)) if stems[at : at + len(part)] == part):
                ways += [(*way[:at], *words_of(o), *way[at + len(part) :]) for o in others]
    return Terminal(english, tuple(ways), frozenset(way[0].stem for way in ways))


# The symbol that reads a placeholder, by its field's class and its form.
_SYMBOLS: dict[tuple[Any, str | None], str] = {
    (int, None): "NUMBER",
    (Per, None): "per",
    (Noun, None): "cards",
    (Noun, "a"): "a_card",
    (Noun, "one"): "one_card",
    (Thing, None): "thing",
    (Thing, "a"): "a_thing",
}


def _built(phrase: Any, fields: dict[str, Any], names: list[str], *values: Any) -> Any:
    """A value with no name is the "for each" of an effect, whose subject is not known yet."""
    given = dict(zip(names, values, strict=True))
    per = given.pop("", None)
    record = phrase(**fields, **given)
    return Clause(record, "", per) if isinstance(record, Verb | Deed) else record


def _is_anyones(deed: Verb | Deed) -> bool:
    """Only the owner discards this, and a plugin's deed need not begin with its verb."""
    return not isinstance(deed, DiscardThis | Deed)


def _with_named_subject(subject: str, has_ending: bool, clause: Clause) -> _TypedClause:
    return _TypedClause(has_ending, attrs.evolve(clause, subject=subject))


def _with_subject(clause: Clause, subject: str) -> Clause:
    per = clause.per
    if per and not per.thing.place and subject == "you":
        per = attrs.evolve(per, thing=attrs.evolve(per.thing, place="you have"))
    return Clause(clause.deed, subject, per)


def _listed(first: Noun, rest: Noun) -> Noun:
    return attrs.evolve(first, others=rest.singles)


def _worth(noun: Noun, worth: ValueBound) -> Noun:
    return attrs.evolve(noun, worth=worth)


def _one_at_a_time(count: int, noun: Noun) -> Noun:
    if count != 1:
        raise ValueError("it happens to one card at a time, so write 'a' for the number")
    return noun


def _limited(*parts: Any) -> Instead:
    return attrs.evolve(parts[-1], limit=parts[0] if len(parts) > 1 else None)  # type: ignore[no-any-return]


class Unsure(NamedTuple):
    """Words that are refused, with the `meanings` that an error offers in their place."""

    why: str
    meanings: tuple[Sentence, ...]
    # Whether it was accepted before rulings 3, with the first of those meanings.
    was_read: bool


def _ending_in_if(*parts: Any) -> Sentence | Unsure:
    sentence = _sentence(*parts)
    if isinstance(sentence, Unsure) or len(getattr(sentence, "clauses", ())) < 2:
        return sentence
    why = "the 'if' could cover all effects, or only the last, which then needs its own sentence"
    return Unsure(why, (sentence,), was_read=True)


def _sentence(*parts: Any) -> Sentence | Unsure:
    """The frame allows its parts in several orders, so they are told apart by their classes."""

    def part(sort: Any) -> Any:
        found = [part for part in parts if isinstance(part, sort)]
        if len(found) > 1:
            raise ValueError("it has two conditions; keep one 'if'")
        return found[0] if found else None

    body, limit, condition = part(_Body), part(Times | UpToTimes), part(Condition)
    when, nth = part(_Moment) or _Moment(None)
    if when == "end":
        return AtTheEnd(body.clauses, condition)
    fields = dict(limit=limit, condition=condition, costs=body.costs, clauses=body.clauses)
    fields["first_option"] = 1 if body.is_choice else 0
    is_optional = body.is_optional or bool(body.costs)
    if isinstance(when, When):
        reaction = Reaction(**fields, when=when, nth=nth, is_optional=is_optional)
        if body.costs and not body.is_optional:
            return Unsure("nobody has to pay a cost", (reaction,), was_read=False)
        return reaction
    if when or (limit and is_optional):
        return OwnAction(**fields)
    each_turn = Reaction(**fields, when=TurnBegins(), is_optional=is_optional)
    # A turn begins only once, so "2 times each turn" can then only mean 2 turns in all.
    if isinstance(limit, Times) and limit.period == "turn" and limit.times > 1:
        each_turn = attrs.evolve(each_turn, limit=UpToTimes(limit.times))
    meanings = OwnAction(**fields), each_turn
    return Unsure("it does not say when it happens", meanings, was_read=body.is_optional)


# Given the plugins' phrases and `is_old`.
grammar_with: Callable[[Any, bool], Grammar] = lru_cache(maxsize=8)(Grammar)
