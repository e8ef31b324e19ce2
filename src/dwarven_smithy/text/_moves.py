"""The one move that a person means, or why there is none."""

from __future__ import annotations

import contextlib
import copy
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from dwarven_smithy._api import View, checked_view
from dwarven_smithy._api.shortcuts import Steps, refused_shortcuts
from dwarven_smithy._base.words import brief, folded, nearest, printable, slug
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, as_sentence, draws_left
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy._language.wording import capitalized
from dwarven_smithy._records.actions import Action, Craft, Draw, Play
from dwarven_smithy._records.fields import shapes
from dwarven_smithy.errors import IllegalActionError, NotationError, SmithyError, WrongSeatError
from dwarven_smithy.text._menu import NumberedActions
from dwarven_smithy.text._reader import MoveReader, cards_of, counted_out, fits, held_cards
from dwarven_smithy.text._terms import ZONES, Term, spelling

MAX_TYPED = 1_000
# As the page has it, "[3] Sell Iron", or as in a list.
_NUMBERED = re.compile(r"[\s\[(#*`]*(\d+)[\].):*`]+\s+(.*\w.*)", re.DOTALL)
# Language models like to announce their move, as in "Action: end".
_ANNOUNCED = re.compile(r"(?:\W*(?:action|answer|choice)[^\w:]*:)++(.*)", re.DOTALL | re.IGNORECASE)
_MOST_LISTED = 12
_MOST_ATTEMPTS = 200
_ERRORS = {
    "bad-notation": NotationError,
    "unknown-card": NotationError,
    "illegal-action": IllegalActionError,
}


def read_moves(view: View, typed: str, *, language: Language = "en") -> tuple[Action, ...]:
    """The legal actions that a person means, in order: one, or the steps of a shortcut.

    The text may be a move's number on the `page`, its notation, its label, or a verb and cards'
    names, with what is obvious left out. Every word must fit the move. English is understood in
    every language. A text of over 1,000 characters is refused.

    :raises SmithyError: whose message, in the `language`, says why not. If several moves fit, its
        code is ``ambiguous-move``, and its ``moves`` are the first action of each.
    """
    words = Narrator(checked_view(view), language)
    meant = meanings(view, typed, words)
    if len(meant) == 1:
        return meant[0]
    raise which_one(view, meant, words)


def read_move(view: View, typed: str, *, language: Language = "en") -> Action:
    """As `read_moves`, for a caller that takes one action at a time.

    :raises SmithyError: also for a shortcut, with the code ``several-actions``.
    """
    first, *rest = read_moves(view, typed, language=language)
    if not rest:
        return first
    words = Narrator(view, language)
    why = words.text("that takes several actions; first type '{move}'", move=words.label(first))
    raise IllegalActionError(_sentence(why, words), "several-actions")


def which_one(view: View, meant: Sequence[Steps], words: Narrator) -> SmithyError:
    numbers = NumberedActions(view, words).numbers
    moves = []
    for first, *rest in sorted(meant, key=lambda steps: (len(steps), numbers[steps[0]])):
        if rest:
            source = "hand" if type(first) is Play else "workshop"
            moves.append(f"{words.label(rest[-1])} {words.place('from', source)}")
        else:
            moves.append(f"[{numbers[first]}] {words.label_in(first, view)}")
    listed = "; ".join(moves[:_MOST_LISTED]) + ("; ..." if moves[_MOST_LISTED:] else "")
    message = printable(f"{words.text('Which one?')} {listed}")
    return SmithyError(message, "ambiguous-move", moves=tuple(steps[0] for steps in meant))


def cause(error: SmithyError, words: Narrator) -> str:
    """Why a move is refused. English uses the error's own message, which says what to type."""
    return as_sentence(str(error) if words.is_english else words.error(error))


def _sentence(why: str, words: Narrator) -> str:
    """Our own reason, begun and ended as those of `cause` are."""
    return as_sentence(why if words.is_english else capitalized(why))


def _told(error: SmithyError, words: Narrator) -> SmithyError:
    """The same error, with its `cause` as its message."""
    told = copy.copy(error)
    told.args = (cause(error, words),)
    return told


def meanings(view: View, text: str, words: Narrator) -> list[Steps]:
    """The legal moves that `text` may stand for. If there is none, an error says why."""
    if not isinstance(text, str):
        raise NotationError(f"a move is text, not {brief(text)}", text=brief(text))
    if view.to_act is None:
        raise _told(IllegalActionError("the game is over", "game-over"), words)
    if not view.actions:
        message = f"{words.seat(view.to_act)} is to decide"
        raise _told(WrongSeatError(message, seat=view.seat, to_act=view.to_act), words)
    if len(text) > MAX_TYPED:
        why = words.text("a move has at most {limit} characters", limit=MAX_TYPED)
        raise NotationError(_sentence(why, words), "too-large", text=brief(text), limit=MAX_TYPED)
    notation = folded(text)
    if written := [(action,) for action in view.actions if str(action) == notation]:
        return [*written]
    return _Reading(view, words, text).meanings()


class _Reading:
    """Finds the legal moves that one text may mean, or the reason why it means none."""

    def __init__(self, view: View, words: Narrator, text: str) -> None:
        self._view, self._words, self._text = view, words, text
        self._reader = MoveReader(view, words)

    def meanings(self) -> list[Steps]:
        reader, text = self._reader, self._text
        if len(spelt := spelling(text)) == 1 and spelt[0].isdecimal():
            return [(self._numbered(int(spelt[0])),)]
        if exact := reader.exactly(text):
            return exact
        if announced := _ANNOUNCED.fullmatch(text):
            return _Reading(self._view, self._words, announced[1]).meanings()
        if numbered := _NUMBERED.fullmatch(text):
            return [(self._numbered(int(numbered[1]), numbered[2]),)]
        with contextlib.suppress(NotationError):
            # A payment that is written as in notation is taken at its word.
            if type(craft := parse_action(text, self._view.rules)) is Craft:
                if craft not in self._view.actions:
                    raise _told(adviser_of(self._view).refusal(craft), self._words)
                return [(craft,)]
        typed = reader.terms(text)
        found = self._draws(typed) or reader.meanings(typed)
        # One stray key should do nothing.
        is_stray = len(spelt) == 1 and len(spelt[0]) < 3 and not reader.vocabulary.knows(spelt[0])
        if is_stray or not found:
            raise self._refusal(typed)
        if len(found) == 1:
            self._check_name(typed, found[0][-1])
        return found

    def _error(self, code: str, why: str, **facts: object) -> SmithyError:
        return _ERRORS.get(code, SmithyError)(_sentence(why, self._words), code, **facts)

    def _quoted(self, terms: Sequence[Term]) -> str:
        """With the accents and capitals that they were typed with."""
        originals = {slug(word): word for word in re.findall(r"[\w'’]+", self._text)}
        words = (word for term in terms for word in term.typed.split())
        return brief(" ".join(originals.get(word, word) for word in words))

    def _numbered(self, number: int, named: str = "") -> Action:
        """The action of that number, if the words after the number name it too."""
        reader, words = self._reader, self._words
        numbers = reader.menu.numbers
        # The only move may be the end, whose number is 0.
        is_only = len(numbers) == 1 and number == 1 and 0 in numbers.values()
        action = next((a for a, n in numbers.items() if n == number or is_only), None)
        if action is None:
            why = words.text("no action has the number {number}", number=brief(number))
            raise self._error("no-such-number", why)
        _, entry, price = reader.menu.entries[action]
        if spelling(named) in ((), spelling(entry), spelling(entry + price)):
            return action
        if (action,) in (reader.exactly(named) or reader.meanings(reader.terms(named))):
            return action
        move = f"[{number}] {words.label_in(action, self._view)}"
        why = words.text("{word} does not go with {move}", word=brief(named), move=brief(move))
        raise self._error("bad-notation", why, text=self._text)

    def _draws(self, typed: list[Term]) -> list[Steps]:
        """Several at once, as in "draw 2 resources and a guild card"."""
        view, words = self._view, self._words
        decks = counted_out(typed[1:] if typed and "draw" in typed[0].words else typed)
        draws = (Draw("guild"), Draw("resource"))
        steps = tuple(d for t in decks for d in draws if d.deck in t.words and not t.preposition)
        if view.pending[0].name != "drawing" or not 1 < len(steps) == len(decks):
            return []
        sizes = {draws[0]: view.guild_deck.size, draws[1]: view.resource_deck.size}
        if len(steps) > draws_left(view):
            why = words.text("you may draw only {count} more", count=draws_left(view))
        elif Counter(steps) <= Counter(sizes) and adviser_of(view).outcome_of_all(steps):
            return [steps]
        else:
            why = words.text("name one card at a time")
        raise self._error("illegal-action", why)

    def _check_name(self, typed: list[Term], action: Action) -> None:
        """A part of a name must not fit another card too, even one that the move is refused for."""
        chief, words = set(cards_of(action)[:1]), self._words
        term = next((term for term in typed if term.cards & chief), None)
        if term and len(meant := chief | (term.cards & {*self._reader.in_reach(action)})) > 1:
            cards = words.either(map(words.card, sorted(meant)))
            why = words.text("{word} could be {cards}", word=self._quoted([term]), cards=cards)
            raise self._error("ambiguous-card", why)
        # In "sell a", the letter may be the start of a card's name.
        is_acting = self._view.pending[0].name == "acting"
        if is_acting and chief and not term and spelling(self._text)[1:]:
            raise self._error("ambiguous-card", words.text("name one card at a time"))

    def _refusal(self, typed: list[Term]) -> SmithyError:
        reader, words = self._reader, self._words
        is_verb = typed and (typed[0].words & reader.vocabulary.verbs or reader.meanings(typed[:1]))
        if not (is_verb and typed[0].typed[1:]):
            first = next(iter(self._text.split()), "")
            cure = self._cure(first, [words.typed(verb)[0] for verb in reader.vocabulary.verbs])
            why = words.text("{word} is no action; {cure}", word=brief(first), cure=cure)
            return self._error("unknown-move", why, word=first)
        if refusal := self._rules_refusal(typed):
            if refusal.code not in ("wrong-decision", "not-offered") or "plugin" in refusal.facts:
                return _told(refusal, words)
            # Its own message suggests the nearest action, which may be the opposite one.
            why = f"{words.describe(refusal)} {words.question(self._view)}"
            return IllegalActionError(as_sentence(why), refusal.code, **refusal.facts)
        if unknown := [term for term in typed if not (term.words or term.cards)]:
            names = [words.card_name(card).lower() for card in words.rules.cards.values()]
            word, cure = self._quoted(unknown[:1]), self._cure(unknown[0].typed, names)
            why = words.text("{word} is unknown; {cure}", word=word, cure=cure)
            return self._error("unknown-card", why, text=self._text)
        fitting = next((n for n in range(len(typed)) if not reader.meanings(typed[: n + 1])), 1)
        if fitting == 0:
            why = words.text("you cannot {verb} anything now", verb=self._quoted(typed[:1])[1:-1])
            return self._error("illegal-action", why)
        if counted_out(typed) != typed:
            return self._error("illegal-action", words.text("name one card at a time"))
        word, move = self._quoted(typed[fitting:]), self._quoted(typed[:fitting])
        why = words.text("{word} does not go with {move}", word=word, move=move)
        return self._error("bad-notation", why, text=self._text)

    def _cure(self, word: str, known: list[str]) -> str:
        if (near := nearest(word, known)) and near != word:
            return self._words.text("did you mean {word}?", word=repr(near))
        return self._words.text("type a number from the list")

    def _rules_refusal(self, typed: list[Term]) -> SmithyError | None:
        """What the rules say to the move that was meant. That a card is elsewhere comes last."""
        view, reader = self._view, self._reader
        refused = dict(view.unavailable())
        errors = [
            error
            for steps, error in refused_shortcuts(view, refused)
            if fits(typed, steps, reader.patterns(steps))
        ]
        # The view's own attempts come first, as they have the cards where they really lie.
        attempts = [action for action in refused if type(action) is not Craft or not typed[2:]]
        for action in (*attempts, *islice(self._attempts(typed), _MOST_ATTEMPTS)):
            is_meant = bool(typed[1:]) or not cards_of(action)
            if (
                is_meant
                and action not in view.actions
                and fits(typed, (action,), reader.patterns((action,)))
            ):
                errors.append(refused.get(action) or adviser_of(view).refusal(action))
        return min(errors, key=lambda error: error.code.startswith("not-in-"), default=None)

    def _attempts(self, typed: list[Term]) -> Iterator[Action]:
        """The actions that can be made of the typed verb, cards and numbers."""
        held = set(held_cards(self._view))
        numbers = [term.number for term in typed if term.number is not None]
        for sort in registry_of(self._view.rules).actions.values():
            if sort.notation.split()[0] not in typed[0].words:
                continue
            named = [
                term
                for term in counted_out(typed[1:])
                if term.cards and term.words.isdisjoint(ZONES)
            ]
            cards = iter([sorted(term.cards & held or term.cards) for term in named])
            fields: dict[str, Sequence[Any]] = {}
            for name, shape in shapes(sort).items():
                if shape.is_tuple:
                    fields[name] = [tuple(each[0] for each in cards)]
                elif shape.sort in ("card", "piece"):
                    fields[name] = ids = next(cards, [])
                    if shape.sort == "piece":
                        fields[name] = [*ids, *(f"raw {card}" for card in ids)]
                else:
                    fields[name] = (shape.choices or ()) if shape.sort == "choice" else numbers
            for values in product(*fields.values()):
                # The author's own validators may refuse it.
                with contextlib.suppress(Exception):
                    yield sort(**dict(zip(fields, values, strict=True)))
