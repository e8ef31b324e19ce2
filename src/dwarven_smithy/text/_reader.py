"""Finds the moves that a typed text may mean. Every typed word must fit the move."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dwarven_smithy import actions
from dwarven_smithy._api import View
from dwarven_smithy._api.shortcuts import Steps, shortcuts
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._records.actions import ACT_ACTIONS, Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.fields import shapes, values_of
from dwarven_smithy._records.quotes import Outcome
from dwarven_smithy.text._menu import NumberedActions
from dwarven_smithy.text._terms import ZONES, KnownTerms, Term, spelling

_PASSIVE = (actions.Decline, actions.Done, actions.End)


class Pattern(NamedTuple):
    """One way to write a move in full. Any term but the first may be left out."""

    ordered: list[Term]
    # Zones, and a craft's payment.
    in_any_order: list[Term]
    # What the move implies, such as the zone that its card leaves. Its preposition must be typed.
    implied: list[Term]

    def fits(self, typed: Sequence[Term]) -> bool:
        if not (typed and self.ordered and typed[0].fits(self.ordered[0])):
            return False
        # "craft iron" is not whatever is paid with iron, nor "keep bellows" the sale of them.
        full = [*self.ordered, *self.in_any_order]
        # A term that fits a word of the move need not be a card.
        cards = (t for t in typed if t.cards and not any(t.words & other.words for other in full))
        named, chief = next(cards, None), next((t for t in self.ordered if t.cards), None)
        if named and not (named.preposition or (chief and named.fits(chief))):
            return False
        ordered, others = self.ordered[1:], [*self.in_any_order]
        for term in typed[1:]:
            if (at := _first_fit(term, ordered)) is not None:
                ordered = ordered[at + 1 :]
            elif (at := _first_fit(term, others)) is not None:
                del others[at]
            elif not any(term.fits(t) and term.preposition == t.preposition for t in self.implied):
                return False
        return True


def _first_fit(term: Term, terms: list[Term]) -> int | None:
    return next((at for at, full in enumerate(terms) if term.fits(full)), None)


def cards_of(action: Action) -> list[str]:
    return [Piece(name).card for name in values_of(action, "card", "piece")]


def held_cards(view: View) -> list[str]:
    """Each different card of the viewer's hand, workshop and market."""
    assert view.seat is not None
    own = view.players[view.seat]
    return [*dict.fromkeys((*own.hand, *(piece.card for piece in (*own.workshop, *own.market))))]


class MoveReader:
    """Knows each way to write each legal move of the seat that is to act."""

    def __init__(self, view: View, words: Narrator) -> None:
        self._view, self._words, self._decision = view, words, view.pending[0].name
        self._is_question = self._decision not in ("acting", "drawing")
        self.menu = NumberedActions(view, words)

    @cached_property
    def vocabulary(self) -> KnownTerms:
        return KnownTerms(self._words)

    @cached_property
    def _phrases(self) -> dict[Steps, set[str]]:
        """All that notation, an update or the page calls each move."""
        view, phrases = self._view, {steps: set[str]() for steps in self._moves}
        menus = {self._words: self.menu}
        if not self._words.is_english:
            english = Narrator(view)
            menus[english] = NumberedActions(view, english)
        for words, menu in menus.items():
            for steps, outcome in self._moves.items():
                label = words.label_of_all(steps, view)
                phrases[steps] |= {label, f"{label} {words.describe(outcome)}"}
            for action, (group, entry, price) in menu.entries.items():
                own = {
                    str(action),
                    words.label(action),
                    f"{group}: {entry}",
                    f"{group}: {entry}{price}",
                }
                if type(action) in (actions.End, actions.Draw):
                    own.add(entry)
                phrases[action,] |= own
        return phrases

    @cached_property
    def _moves(self) -> dict[Steps, Outcome]:
        view = self._view
        moves: dict[Steps, Outcome] = {(a,): adviser_of(view).outcome(a) for a in view.actions}
        return moves | dict(shortcuts(view))

    @cached_property
    def _patterns(self) -> dict[Steps, list[Pattern]]:
        return {steps: [*self.patterns(steps)] for steps in self._moves}

    def terms(self, text: str) -> list[Term]:
        # The words of the labels must be known first.
        return self.vocabulary.typed(text) if self._patterns else []

    def exactly(self, text: str) -> list[Steps]:
        """The moves that `text` is a whole phrase of.

        A sale of several steps is not among them, as its label may mean a card of the market.
        """
        words = spelling(text)
        found = [steps for steps, each in self._phrases.items() if words in map(spelling, each)]
        return [steps for steps in found if not steps[1:] or type(steps[0]) is actions.Draw]

    def meanings(self, typed: Sequence[Term]) -> list[Steps]:
        """The legal moves that the terms may stand for."""
        found = [steps for steps, ways in self._patterns.items() if fits(typed, steps, ways)]
        # Nobody means the long way round to a sale that can be made at once.
        return [steps for steps in found if not steps[1:] or steps[-1:] not in found]

    def patterns(self, steps: Steps) -> Iterator[Pattern]:
        action, written = steps[-1], self.vocabulary.written
        implied = [term for words in self._implied(steps) for term in written(words)]
        phrases = {str(action), *self._answers(action)}
        # A craft's label counts its payment, where the notation repeats the cards.
        for phrase in self._phrases.get(steps, ()) if type(action) is not actions.Craft else ():
            # A price with a sign belongs to a whole phrase only.
            phrase = re.sub(r" [+-]\d+$", "", phrase)
            head, _, tail = phrase.partition(": ")
            # Either half names an answer such as "Option 1 of Miner: gain 2 coins".
            is_split = self._is_question and tail and not any(t.cards for t in written(tail)[:1])
            phrases |= {head, tail} if is_split else {phrase}
        for phrase in phrases:
            pattern = Pattern([], [], implied)
            for at, term in enumerate(written(phrase)):
                is_zone = at > 0 and not term.words.isdisjoint(ZONES)
                is_payment = at > 1 and type(action) is actions.Craft
                (pattern.in_any_order if is_zone or is_payment else pattern.ordered).append(term)
            yield pattern

    def _implied(self, steps: Steps) -> Iterator[str]:
        first, last = steps[0], steps[-1]
        match first:
            case actions.Play():
                yield "from hand"
            case actions.Move(to=to):
                yield "from workshop" if to == "market" else "from market"
            case actions.Sell() | actions.Discard() if self._decision == "acting":
                yield "from market"
            case actions.Buy(to=to):
                yield from ("from warehouse", f"for {to}")
            case actions.End():
                yield "turn"
        if type(last) is actions.Sell:
            yield "to warehouse" if self._decision == "acting" else "to bank"
        if type(last) in (*ACT_ACTIONS, actions.Draw) and type(last) is not actions.End:
            yield "1"
        if outcome := self._moves.get(steps):
            yield from (f"for {coins}" for coins in (outcome.costs, outcome.pays) if coins)

    def _answers(self, action: Action) -> Iterator[str]:
        """The short ways to answer a question with this action."""
        may_decline = actions.Decline() in self.menu.entries
        if self._is_question and may_decline and type(action) not in _PASSIVE:
            yield f"yes {action}"
        # A card's name alone must not sell it where the player may have meant to keep it.
        if self._decision in ("acting", "keeping") or type(action) in ACT_ACTIONS:
            return
        is_choice = type(action) in (actions.Choose, actions.Use) or not cards_of(action)
        if len(shapes(type(action))) == 1 and (is_choice or not may_decline):
            yield str(action).partition(" ")[2]
        # The game's own questions say what is done to the chosen card, as in "discard a metal".
        if type(action) is actions.Choose and ":" not in self._decision:
            question = spelling(Narrator(self._view).describe(self._view.pending[0]))
            if len(verbs := {"discard", "keep", "buy", "refine"}.intersection(question)) == 1:
                raw = "raw " if "refine" in verbs else ""
                yield f"{min(verbs)} {raw}{action.card}"

    def in_reach(self, action: Action) -> list[str]:
        """The cards that a player could have in mind for such an action, legal or not."""
        view = self._view
        own, held = view.players[view.seat or 0], held_cards(view)
        match action:
            case actions.Play():
                return [*own.hand]
            case actions.Buy():
                return [*view.warehouse]
            case actions.Craft():
                return [c for c in held if c in rulebook_of(view.rules).craftable]
        crafts = [stack.card for stack in own.crafts if stack.card]
        is_acting = self._decision == "acting" and type(action) in ACT_ACTIONS
        active = [] if is_acting else [*own.apprentices, *own.tools, *crafts, *view.warehouse]
        return [*held, *active]


def fits(typed: Sequence[Term], steps: Steps, patterns: Iterable[Pattern]) -> bool:
    """Whether the terms may stand for the move whose `patterns` these are."""
    if steps[1:] and not any(term.cards for term in typed[1:]):
        return False  # A verb alone is too little to go on for several steps.
    if type(craft := steps[0]) is actions.Craft and typed[2:]:
        typed = [*typed[:2], *map(_as_payment, typed[2:])]
        if any(term.number for term in typed[2:]):
            # A payment that is counted is meant in full.
            typed = counted_out(typed)
            if sum(bool(term.cards) for term in typed[1:]) != 1 + len(craft.paid):
                return False
    return any(pattern.fits(typed) for pattern in patterns)


def _as_payment(term: Term) -> Term:
    """A thing is crafted "from" its resources as well as "with" them."""
    is_payment = term.preposition == "from" and term.words.isdisjoint(ZONES)
    return term._replace(preposition="") if is_payment else term


def counted_out(typed: Sequence[Term]) -> list[Term]:
    """The terms with each count spelt out, so that "2 iron" becomes "iron iron"."""
    terms: list[Term] = []
    for term in typed:
        count = terms[-1].number if terms and not terms[-1].preposition else None
        if count and count < 100 and (term.cards or term.words & {"guild", "resource"}):
            terms[-1:] = [term._replace(preposition="")] * count
        else:
            terms.append(term)
    return terms
