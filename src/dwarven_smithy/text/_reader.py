"""Reads an action as a person types it: by cards' names, and with words left out."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Sequence

from dwarven_smithy import actions
from dwarven_smithy._api import View
from dwarven_smithy._base.words import short_name, slug
from dwarven_smithy._engine import action_classes, adviser_of, cards_in_play
from dwarven_smithy._language.narration import Narrator, fixed_words
from dwarven_smithy._language.notation import parse_action
from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card
from dwarven_smithy.errors import IllegalActionError, NotationError, SmithyError

_MOST_WORDS = 60
_MOST_LETTERS = 1_000
# Without the punctuation round it. A colon within it is that of a plugin's card.
_WORD = re.compile(r"[^\s,.!?:+*`\"]+(?::[^\s,.!?:+*`\"]+)?")
_FILLERS = ("the", "a", "an", "my", "please")
# As in "end my turn".
_ENDED = (marked("turn", "typed"), marked("phase", "typed"))
_PLAY_FIRST = marked("it must be in your market; first type 'play {card} to market'")
_MOVE_FIRST = marked("it must be in your market; first type 'move {card} to market'")


class Reader:
    """Takes the reader's language as well as English, with or without accents."""

    def __init__(self, wording: Narrator) -> None:
        self._wording, self._rules = wording, wording.rules
        rules = self._rules
        classes = action_classes(rules).values()
        self.verbs = {action.notation.split()[0] for action in classes}
        self._notation_words = {
            slug(way): word
            for action in classes
            for word in fixed_words(action)
            for way in wording.typed(word)
            if way != word
        } | {"into": "to", "train": "craft"}
        self._ended = {slug(way) for word in _ENDED for way in (word, *wording.typed(word))}
        in_play = cards_in_play(rules).copies
        called = defaultdict(set)
        for card in rules.cards.values():
            for name in (slug(wording.card_name(card)), slug(card.name), short_name(card.id)):
                called[name].add(card.id)
        # A name that two cards in play share stands for neither, and is matched against each.
        called_in_play = {name: [*(ids & in_play.keys() or ids)] for name, ids in called.items()}
        self._ids = {name: ids[0] for name, ids in called_in_play.items() if len(ids) == 1}
        self._ids |= {id: id for id in rules.cards}
        self._longest_name = max((name.count("-") + 1 for name in self._ids), default=1)

    def words(self, text: str) -> list[str]:
        """The words of `text` as notation has them, with each card's name made into its id."""
        left, words = _WORD.findall(text[:_MOST_LETTERS].lower())[:_MOST_WORDS], []
        while left:
            lengths = range(min(len(left), self._longest_name), 0, -1)
            spelt = ((n, slug(" ".join(left[:n]))) for n in lengths)
            length, name = next(((n, s) for n, s in spelt if s in self._ids), (1, left[0]))
            if name in self._ids or name not in _FILLERS:
                words.append(self._ids.get(name) or self._notation_words.get(slug(name), name))
            left = left[length:]
        return words

    def cards(self, text: str) -> list[Card]:
        """The card that `text` names, or else those whose names hold it."""
        name = slug(text)
        exact = self._ids.get(text.lower()) or self._ids.get(name)
        ids = [exact] if exact else [id for key, id in self._ids.items() if name and name in key]
        return [self._rules.cards[id] for id in dict.fromkeys(ids)]

    def card_alone(self, text: str) -> Card | None:
        """The card, if `text` is its name and could be no action."""
        words = self.words(text)
        is_card = len(words) == 1 and words[0] in self._rules.cards and text not in self.verbs
        return self._rules.cards[words[0]] if is_card else None

    def meanings(self, text: str, view: View) -> list[Action]:
        """The legal actions that `text` may stand for. If there is none, an error says why."""
        words, typed_label = self.words(text), slug(text[:_MOST_LETTERS])
        labelled = [a for a in view.actions if slug(self._wording.label(a)) == typed_label]
        if len(labelled) == 1 and not any(str(a) == text.lower() for a in view.actions):
            return labelled
        try:
            written = self._parsed(text, words)
        except NotationError:
            if found := self._shortened(words, view.actions):
                return found
            if attempt := self._attempt(words, view):
                raise self._refusal(view, attempt) from None
            if len(words) == 1 and words[0] in self.verbs:
                verb = self._wording.typed(words[0])[0]
                message = self._wording.text("you cannot {verb} anything now", verb=verb)
                raise IllegalActionError(message) from None
            raise
        if written in view.actions:
            return [written]
        # What is written in full is taken at its word, but for a forgotten "raw".
        typed = str(written).split()
        if found := [a for a in view.actions if [w for w in str(a).split() if w != "raw"] == typed]:
            return found
        raise self._refusal(view, written)

    def _parsed(self, text: str, words: Sequence[str]) -> Action:
        with contextlib.suppress(NotationError):
            return parse_action(text, self._rules)
        return parse_action(" ".join(words), self._rules)

    def _shortened(self, words: list[str], legal: Sequence[Action]) -> list[Action]:
        verbs = {str(action).split()[0] for action in legal}
        if not words:
            return []
        if words == ["e"] or (words[0] == "end" and self._ended.issuperset(map(slug, words[1:]))):
            words = ["end"]
        elif len(verbs) == 1 and words[0] not in self.verbs:
            words = [*verbs, *words]
        elif len(words) == 1 and words[0] not in verbs:
            return []  # One stray key should do nothing.
        return [action for action in legal if self._fits(words, str(action).split())]

    def _fits(self, typed: list[str], notation: list[str]) -> bool:
        """Whether the typed words stand for the verb and for some of the rest, in order."""
        if not notation[0].startswith(typed[0]):
            return False
        # "craft iron" does not mean whatever happens to be paid with iron.
        named = [[w for w in words if w in self._rules.cards][:1] for words in (typed, notation)]
        if notation[0] == "craft" and typed[1:2] == named[0] and named[0] not in ([], named[1]):
            return False
        # Several typed words may be parts of one name, as in "founders hammer".
        rest, last = iter(notation[1:]), ""
        for word in typed[1:]:
            if not (last in self._rules.cards and word != last and self._stands_for(word, last)):
                last = next((full for full in rest if self._stands_for(word, full)), "")
            if not last:
                return False
        return True

    def _stands_for(self, word: str, full: str) -> bool:
        if word in self._rules.cards or word.isdecimal():
            return word == full
        names = (short_name(full), slug(self._wording.card(full)))
        typed = slug(word) or word
        # Other languages decline a name, as in "železnou sekeru".
        stem = typed if self._wording.is_english else typed[: max(4, len(typed) - 2)]
        return any(f"-{stem}" in f"-{name}" for name in names)

    def _attempt(self, words: list[str], view: View) -> Action | None:
        """The whole action that a shortened one was after, so that the rules can say why not."""
        for action, _ in view.unavailable() if words[1:] else ():
            if self._fits(words, str(action).split()):
                return action
        if words[:1] == ["craft"] and len(words) > 1 and len(cards := self.cards(words[1])) == 1:
            return actions.Craft(cards[0].id, "hand", (cards[0].id,))
        if not words:
            return None
        places = [place for place in ("workshop", "market") if place.startswith(words[-1])]
        stem = words[:-1] if places else words
        for place in places or ("workshop",):
            with contextlib.suppress(NotationError):
                ending = [place] if stem[-1:] == ["to"] else ["to", place]
                return parse_action(" ".join([*stem, *ending]), self._rules)
        return None

    def _refusal(self, view: View, action: Action) -> SmithyError:
        wording, error = self._wording, adviser_of(view).refusal(action)
        if isinstance(action, actions.Sell | actions.Discard) and error.code == "not-in-market":
            player, card = view.players[view.seat or 0], action.piece.card
            in_market = any(piece.card == card for piece in player.market)
            in_workshop = any(piece.card == card for piece in player.workshop)
            if not in_market and (card in player.hand or in_workshop):
                first = _PLAY_FIRST if card in player.hand else _MOVE_FIRST
                return IllegalActionError(wording.text(first, card=card))
        return error
