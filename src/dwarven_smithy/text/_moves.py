"""Finds the one move that a person means, or says why there is none."""

from __future__ import annotations

import copy
import re

from dwarven_smithy._api import View, checked_view
from dwarven_smithy._base.words import brief, nearest, printable
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._records.actions import Action
from dwarven_smithy.errors import IllegalActionError, NotationError, SmithyError, WrongSeatError
from dwarven_smithy.text._menu import Menu
from dwarven_smithy.text._reader import Reader

_NUMBER = re.compile(r"[\s#\[(*`]*(\d{1,100})[\s.\])*`]*")
_MOST_LISTED = 12


def read_move(view: View, typed: str, *, language: Language = "en") -> Action:
    """The legal action that a person means.

    That may be its number on the `page`, its notation, its label, or a verb and cards' names in any
    letter case, with what is obvious left out. English is understood in every language.

    :raises SmithyError: whose message, in the `language`, says why not. If several moves fit, its
        code is ``ambiguous-move``, and its ``moves`` are those.
    """
    words = Narrator(checked_view(view), language)
    try:
        meant = _meanings(view, typed, words)
    except SmithyError as error:
        told = copy.copy(error)
        told.args = (cause(error, words),)
        raise told from None
    if len(meant) == 1:
        return meant[0]
    numbers = Menu(view, words).numbers
    moves = [
        f"[{numbers[move]}] {words.label(move)}" for move in sorted(meant, key=numbers.__getitem__)
    ]
    listed = "; ".join(moves[:_MOST_LISTED]) + "; ..." * (len(moves) > _MOST_LISTED)
    message = printable(f"{words.text('Which one?')} {listed}")
    raise SmithyError(message, "ambiguous-move", moves=tuple(meant))


def cause(error: SmithyError, words: Narrator) -> str:
    """In English, an error's own message has the words to type, and the nearest of them."""
    return as_sentence(str(error) if words.is_english else words.error(error))


def _meanings(view: View, typed: str, words: Narrator) -> list[Action]:
    if not isinstance(typed, str):
        raise NotationError(f"a move is text, not {brief(typed)}", text=brief(typed))
    if view.to_act is None:
        raise IllegalActionError("the game is over", "game-over")
    if not view.actions:
        message = f"{words.seat(view.to_act)} is to decide"
        raise WrongSeatError(message, seat=view.seat, to_act=view.to_act)
    if number := _NUMBER.fullmatch(typed[:100]):
        numbers = Menu(view, words).numbers
        # The only move may be the end, whose number is 0.
        found = [a for a, n in numbers.items() if int(number[1]) in (n, len(numbers) == 1 or n)]
        if not found:
            message = words.text("no action has the number {number}", number=number[1])
            raise SmithyError(message, "no-such-number")
        return found
    reader = Reader(words)
    try:
        return reader.meanings(typed, view)
    except NotationError:
        first = [*reader.words(typed), ""][0]
        if first in reader.verbs:
            raise
    if near := nearest(first, (words.typed(verb)[0] for verb in reader.verbs)):
        cure = words.text("did you mean {word}?", word=repr(near))
    else:
        cure = words.text("type a number from the list")
    message = words.text("{word} is no action; {cure}", word=brief(first), cure=cure)
    raise SmithyError(message, "unknown-move", word=first)
