"""Which parts of a seat's turn an ability or a plugin has a say in. The rest needs no trying."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dwarven_smithy._base.blame import BASE
from dwarven_smithy._engine.book.registry import BoundEffect
from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._records import events, happenings, zones
from dwarven_smithy._records.actions import Action, Buy, Discard, End, Move, Play, Sell
from dwarven_smithy.bots._planner.outlook import Outlook
from dwarven_smithy.plugin import Worth

# The base move that leads to each thing which a trigger or an interception can wait for.
_CAUSES: dict[type, type[Action]] = {
    **{move: move for move in (Play, Move, Sell, Discard, Buy)},
    events.Played: Play,
    events.Moved: Move,
    events.Sold: Sell,
    events.Discarded: Discard,
    events.Bought: Buy,
    happenings.WouldGain: Sell,
    happenings.WouldDiscard: Discard,
    happenings.WouldPay: Buy,
}
_OF_CRAFTS = (events.Crafted, events.Completed, events.SoldToBank)
_BETWEEN_TURNS = (
    *(events.TurnEnded, events.TurnBegan, events.PhaseBegan, events.RoundBegan),
    *(End, happenings.WouldBeginPhase),
)


class Touches(NamedTuple):
    """What abilities and plugins have a say in."""

    moves: frozenset[type[Action]]
    # Whether an effect of the seat's own waits for a craft.
    crafts: bool
    # The marks of the effects that work between two action phases.
    between_turns: frozenset[str]
    # Whether anything intercepts ``end``.
    end: bool
    offers_of_cards: bool
    score: bool
    # A price or a value. The planner allows for these, but cannot be sure to get the most of them.
    trade: bool


_touches: WeakKeyDictionary[SeatRules, Touches] = WeakKeyDictionary()


def touches_of(outlook: Outlook) -> Touches:
    book, rules = outlook.book, outlook.rules
    if (found := _touches.get(rules)) is None:
        found = _touches[rules] = _find(book, rules)
    if not (outlook.turns or found.score):
        for_the_king = (
            book.kings_item_scores.get(s.card or "") for s in outlook.player.kings_items
        )
        return found._replace(score=any(_in_question(book, each or ()) for each in for_the_king))
    return found


def _find(book: Rulebook, rules: SeatRules) -> Touches:
    waiting: dict[type, list[BoundEffect]] = {}
    for moment, effects in (*rules.triggers.items(), *rules.interceptions.items()):
        if found := _in_question(book, effects):
            waiting.setdefault(moment, []).extend(found)
    moments = (*waiting, *book.registry.replacements)
    return Touches(
        moves=frozenset(_CAUSES[moment] for moment in moments if moment in _CAUSES),
        crafts=any(not b.offset for each in _OF_CRAFTS for b in waiting.get(each, ())),
        between_turns=frozenset(b.mark for each in _BETWEEN_TURNS for b in waiting.get(each, ())),
        end=End in rules.interceptions,
        offers_of_cards=any(bound.card for bound in rules.menus[Acting].offers),
        score=bool(_in_question(book, rules.scores)),
        trade=zones.VALUE in rules.modifiers or zones.PRICE in rules.modifiers,
    )


def _in_question(book: Rulebook, effects: Iterable[BoundEffect]) -> list[BoundEffect]:
    """The effects that are worth trying out. A bundled word's hint already says what it earns."""

    def is_settled(card: str, number: int) -> bool:
        ability = book.registry.card_abilities[card][number]
        own = [b.effect for b in book.registry.card_effects[card] if b.ability == number]
        has_hint = hasattr(ability, "like") or any(isinstance(each, Worth) for each in own)
        return has_hint and book.registry.authors.get(type(ability), BASE) == BASE

    return [
        bound for bound in effects if not (bound.card and is_settled(bound.card, bound.ability))
    ]
