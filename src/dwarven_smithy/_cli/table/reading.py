"""Reads an action as a person types it: by cards' names, and with words left out."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._base.words import short_name, slug
from dwarven_smithy._engine import rulebook_of
from dwarven_smithy._language.narration import fixed_words
from dwarven_smithy._language.wording import Wording, marked

_MOST_WORDS = 60
_MOST_LETTERS = 1_000
_PLAY_FIRST = marked("it must be in your market; first type 'play {card} to market'")
_MOVE_FIRST = marked("it must be in your market; first type 'move {card} to market'")


class Reader:
    """Takes the reader's language as well as English, with or without accents."""

    def __init__(self, wording: Wording) -> None:
        self._wording, self._rules = wording, wording.rules
        rules = self._rules
        classes = rulebook_of(rules).inventory.actions.values()
        self.verbs = {action.notation.split()[0] for action in classes}
        self._notation_words = {
            slug(way): word
            for action in classes
            for word in fixed_words(action)
            for way in wording.typed(word)
            if way != word
        }
        in_play_last = sorted(rules.cards.values(), key=lambda c: c.id in rulebook_of(rules).copies)
        self._ids = {slug(wording.card_name(card)): card.id for card in in_play_last}
        self._ids |= {slug(card.name): card.id for card in in_play_last}
        self._ids |= {short_name(card.id): card.id for card in in_play_last}
        self._ids |= {id: id for id in rules.cards}
        self._longest_name = max((name.count("-") + 1 for name in self._ids), default=1)

    def words(self, text: str) -> list[str]:
        """The words of `text` as notation has them, with each card's name made into its id."""
        left, words = text[:_MOST_LETTERS].lower().split()[:_MOST_WORDS], []
        while left:
            lengths = range(min(len(left), self._longest_name), 0, -1)
            spelt = ((n, slug(" ".join(left[:n]))) for n in lengths)
            length, name = next(((n, s) for n, s in spelt if s in self._ids), (1, left[0]))
            words.append(self._ids.get(name) or self._notation_words.get(slug(name), name))
            left = left[length:]
        return words

    def cards(self, text: str) -> list[ds.Card]:
        """The card that `text` names, or else those whose names hold it."""
        name = slug(text)
        exact = self._ids.get(text.lower()) or self._ids.get(name)
        ids = [exact] if exact else [id for key, id in self._ids.items() if name and name in key]
        return [self._rules.cards[id] for id in dict.fromkeys(ids)]

    def card_alone(self, text: str) -> ds.Card | None:
        """The card, if `text` is its name and could be no action."""
        words = self.words(text)
        is_card = len(words) == 1 and words[0] in self._rules.cards and text not in self.verbs
        return self._rules.cards[words[0]] if is_card else None

    def meanings(self, text: str, state: ds.State) -> list[ds.Action]:
        """The legal actions that `text` may stand for. If there is none, an error says why."""
        view, words = ds.view(state, state.to_act), self.words(text)
        try:
            written = self._parsed(text, words)
        except ds.NotationError:
            if found := self._shortened(words, view.actions):
                return found
            if attempt := self._attempt(words, view):
                raise self._refusal(state, attempt) from None
            if len(words) == 1 and words[0] in self.verbs:
                verb = self._wording.typed(words[0])[0]
                message = self._wording.text("you cannot {verb} anything now", verb=verb)
                raise ds.IllegalActionError(message) from None
            raise
        if written in view.actions:
            return [written]
        # What is written in full is taken at its word, but for a forgotten "raw".
        typed = str(written).split()
        if found := [a for a in view.actions if [w for w in str(a).split() if w != "raw"] == typed]:
            return found
        raise self._refusal(state, written)

    def _parsed(self, text: str, words: Sequence[str]) -> ds.Action:
        with contextlib.suppress(ds.NotationError):
            return ds.parse_action(text, self._rules)
        return ds.parse_action(" ".join(words), self._rules)

    def _shortened(self, words: list[str], legal: Sequence[ds.Action]) -> list[ds.Action]:
        verbs = {str(action).split()[0] for action in legal}
        if words == ["e"]:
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
        rest = iter(notation[1:])
        return all(any(self._stands_for(word, full) for full in rest) for word in typed[1:])

    def _stands_for(self, word: str, full: str) -> bool:
        if word in self._rules.cards or word.isdecimal():
            return word == full
        names = (short_name(full), slug(self._wording.card(full)))
        return any(f"-{slug(word) or word}" in f"-{name}" for name in names)

    def _attempt(self, words: list[str], view: ds.View) -> ds.Action | None:
        """The whole action that a shortened one was after, so that the rules can say why not."""
        for action, _ in view.unavailable() if words[1:] else ():
            if self._fits(words, str(action).split()):
                return action
        if words[:1] == ["craft"] and len(words) > 1 and len(cards := self.cards(words[1])) == 1:
            return actions.Craft(cards[0].id, "hand", (cards[0].id,))
        places = [place for place in ("workshop", "market") if place.startswith(words[-1])]
        stem = words[:-1] if places else words
        for place in places or ("workshop",):
            with contextlib.suppress(ds.NotationError):
                ending = [place] if stem[-1:] == ["to"] else ["to", place]
                return ds.parse_action(" ".join([*stem, *ending]), self._rules)
        return None

    def _refusal(self, state: ds.State, action: ds.Action) -> ds.SmithyError:
        assert state.to_act is not None
        wording = self._wording
        error = ds.why_not(state, action) or ds.IllegalActionError(
            wording.text("write the whole action")
        )
        if isinstance(action, actions.Sell | actions.Discard) and error.code == "not-in-market":
            player, card = ds.view(state, state.to_act).players[state.to_act], action.piece.card
            in_market = any(piece.card == card for piece in player.market)
            in_workshop = any(piece.card == card for piece in player.workshop)
            if not in_market and (card in player.hand or in_workshop):
                first = _PLAY_FIRST if card in player.hand else _MOVE_FIRST
                return ds.IllegalActionError(wording.text(first, card=card))
        return error
