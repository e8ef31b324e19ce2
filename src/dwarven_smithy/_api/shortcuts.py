"""Several actions that are one move to a player, such as playing a card and selling it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from dwarven_smithy._api.state import View
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._language.narration import draws_left
from dwarven_smithy._records.actions import Action, Discard, Draw, Move, Play, Sell
from dwarven_smithy._records.quotes import Outcome
from dwarven_smithy.errors import IllegalActionError

_MOST_DRAWS = 20
_sale, _discard = lru_cache(maxsize=1024)(Sell), lru_cache(maxsize=1024)(Discard)


Steps = tuple[Action, ...]


class Shortcut(NamedTuple):
    steps: Steps
    outcome: Outcome


def _way_out(action: Action, view: View) -> Action | None:
    """The sale or discard that follows, if `action` takes a card to the market to be rid of it."""
    if not isinstance(action, Play | Move) or action.to != "market":
        return None
    cards = rulebook_of(view.rules)
    piece = cards.arriving[action.card] if isinstance(action, Play) else action.piece
    return _sale(piece) if cards.id_of[piece] in cards.prices else _discard(piece)


def shortcuts(view: View) -> Iterator[Shortcut]:
    adviser = adviser_of(view)
    for action in view.actions:
        if then := _way_out(action, view):
            steps: Steps = (action, then)
        elif type(action) is Draw and view.pending[0].name == "drawing":
            deck = view.guild_deck if action.deck == "guild" else view.resource_deck
            steps = (action,) * min(draws_left(view), deck.size, _MOST_DRAWS)
        else:
            continue
        if steps[1:] and (outcome := adviser.outcome_of_all(steps)):
            yield Shortcut(steps, outcome)


def refused_shortcuts(
    view: View, refused: Mapping[Action, IllegalActionError]
) -> Iterator[tuple[Steps, IllegalActionError]]:
    """The shortcuts that a player might try but may not take, given the `refused` actions."""
    for first in (*view.actions, *refused):
        then = _way_out(first, view)
        if then and first in refused:
            yield (first, then), refused[first]
        if isinstance(then, Discard):
            why, card = "the warehouse takes only resources", then.piece.card
            yield (first, Sell(then.piece)), IllegalActionError(why, "not-a-resource", card=card)
