"""What takes several actions, but is one thought to a player."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dwarven_smithy._api import View
from dwarven_smithy._engine import FREE, adviser_of, cards_in_play
from dwarven_smithy._language.narration import draws_left
from dwarven_smithy._records.actions import Action, Discard, Draw, Move, Play, Sell
from dwarven_smithy._records.quotes import Outcome

_MOST_DRAWS = 20
_sale, _discard = lru_cache(maxsize=1024)(Sell), lru_cache(maxsize=1024)(Discard)


class Shortcut(NamedTuple):
    actions: tuple[Action, ...]
    outcome: Outcome


def way_out(action: Action, view: View) -> Action | None:
    """The sale or discard that follows, if `action` takes a card to the market to be rid of it."""
    if not isinstance(action, Play | Move) or action.to != "market":
        return None
    cards = cards_in_play(view.rules)
    piece = cards.arriving[action.card] if isinstance(action, Play) else action.piece
    return _sale(piece) if cards.id_of[piece] in cards.prices else _discard(piece)


def shortcuts(view: View) -> Iterator[Shortcut]:
    adviser = adviser_of(view)
    for action in view.actions:
        if then := way_out(action, view):
            if outcome := adviser.outcome_of_both(action, then):
                yield Shortcut((action, then), outcome)
        elif type(action) is Draw and view.pending[0].name == "drawing":
            deck = view.guild_deck if action.deck == "guild" else view.resource_deck
            draws = min(draws_left(view), deck.size, _MOST_DRAWS)
            # Where a draw costs or pays, each is a decision of its own.
            if draws > 1 and adviser.outcome(action) == FREE:
                yield Shortcut((action,) * draws, FREE)
