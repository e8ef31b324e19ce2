"""Finds where the cards of an action lie and where they go, so that a client can drag them."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from dwarven_smithy._api import View
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.knowledge.outcomes import FREE
from dwarven_smithy._records import actions as base
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import CardMoved
from dwarven_smithy._records.fields import values_of
from dwarven_smithy._records.quotes import Outcome
from dwarven_smithy.plugin import Offer

_LOOSE_CARDS = ("hand", "market", "workshop", "apprentices", "tools")
_DESTINATIONS: dict[type, str] = {
    base.Sell: "warehouse",
    base.Discard: "discards",
    base.Dismiss: "discards",
    base.Draw: "hand",
    base.Swap: "workshop",
    base.Keep: "tools",
}


class CardPlace(NamedTuple):
    """A card, and the zone and seat where it lies. An update sends it as a `Spot`."""

    card: str | None
    zone: str | None
    seat: int | None


class CardFinder:
    """Where one viewer sees each card. Those of its own and of common zones are within reach."""

    def __init__(self, view: View) -> None:
        self._seat, self._rules = view.seat, view.rules
        places: list[tuple[str, int | None, tuple[str, ...]]] = [
            ("warehouse", None, view.warehouse)
        ]
        for shown in (*view.zones, view.guild_deck, view.resource_deck):
            places.append((shown.name, shown.seat, shown.cards))
        for seat, player in enumerate(view.players):
            places += [(zone, seat, getattr(player, zone)) for zone in _LOOSE_CARDS]
            for zone, stacks in (("crafts", player.crafts), ("kings-items", player.kings_items)):
                places.append((zone, seat, tuple(stack.card for stack in stacks if stack.card)))
        self._is_keeping = bool(view.pending) and view.pending[0].name == "keeping"
        self._discards = view.discards
        self._places = places
        self._in_reach: dict[tuple[str, str | None], CardPlace] = {}
        for zone, owner, cards in places:
            if owner is None or owner == self._seat:
                self._in_reach.update(
                    {(card, zone): CardPlace(card, zone, owner) for card in cards}
                )

    @cached_property
    def _by_card(self) -> dict[str, list[CardPlace]]:
        """Every place of each card, by id. Base actions seldom need it, so it is built late."""
        found: dict[str, list[CardPlace]] = {}
        for zone, owner, cards in self._places:
            for card in dict.fromkeys(cards):
                found.setdefault(Piece(card).card, []).append(CardPlace(card, zone, owner))
        return found

    def in_reach(self) -> set[str]:
        """The pieces that are the viewer's own, or lie in a common zone other than the discards."""
        return {piece for piece, _ in self._in_reach}

    def of(self, action: Action, outcome: Outcome = FREE) -> tuple[CardPlace, ...]:
        """A place for each card that `action` names. `outcome` tells where a plugin took some."""
        if isinstance(action, base.Draw):
            return (CardPlace(None, action.deck, None),)
        found, usual = [], _usual_zones(action, self._is_keeping)
        for index, card in enumerate(values_of(action, "card", "piece")):
            zone = usual[min(index, len(usual) - 1)] if usual else None
            # The name is matched whole, so that a raw copy is not taken for a refined one.
            found.append(self._in_reach.get((card, zone)) or self._likeliest(card, action, outcome))
        offering = [] if usual or type(action) is base.Use else self._offering(type(action))
        return tuple(dict.fromkeys(found + offering))

    def target(self, place: CardPlace, outcome: Outcome) -> str | None:
        """The viewer's zone, or the common one, that a plugin's action took this card to."""
        move = _move_from(place, outcome)
        return move.target if move and move.target_seat in (None, self._seat) else None

    def at_stake(self, card: str) -> CardPlace:
        """The place of a card that a decision is about. An active or crafted copy is likeliest."""
        found = self._by_card.get(Piece(card).card, [])

        def fit(place: CardPlace) -> tuple[bool, ...]:
            is_idle = place.zone in ("hand", "market", "workshop", "warehouse")
            return not is_idle, self._is_in_reach(place), place.zone == "crafts"

        return max(found, key=fit, default=CardPlace(card, None, None))

    def _likeliest(self, card: str, action: Action, outcome: Outcome) -> CardPlace:
        """The copy that the action most probably means. The tests in `fit` go by weight."""
        id, seats = Piece(card).card, values_of(action, "seat")
        found = self._by_card.get(id, [])
        if card in values_of(action, "piece"):
            found = [place for place in found if place.card == card]
        if id in self._discards:
            found = [*found, CardPlace(id, "discards", None)]
        usual = _usual_zones(action, self._is_keeping)

        def fit(place: CardPlace) -> tuple[bool, ...]:
            return (
                _move_from(place, outcome) is not None,
                place.zone in usual and self._is_in_reach(place),
                place.seat in seats,
                self._is_in_reach(place) and place.zone != "discards",
                self._is_active(place.zone),
                place.card == card,
            )

        return max(found, key=fit, default=CardPlace(card, None, None))

    def _is_in_reach(self, place: CardPlace) -> bool:
        return place.seat in (None, self._seat)

    def _offering(self, action_class: type) -> list[CardPlace]:
        """The viewer's active cards whose abilities offer such actions."""
        if action_class in base.ACT_ACTIONS:
            return []
        return [
            place
            for card, found in self._by_card.items()
            for bound in registry_of(self._rules).card_effects.get(card, ())
            if isinstance(bound.effect, Offer) and bound.effect.action is action_class
            for place in found
            if place.seat == self._seat and self._is_active(place.zone)
        ]

    def _is_active(self, name: str | None) -> bool:
        zone = registry_of(self._rules).zones.get(name or "")
        return zone is not None and zone.active


def _move_from(place: CardPlace, outcome: Outcome) -> CardMoved | None:
    start = place.card and Piece(place.card).card, place.zone, place.seat
    return next((m for m in outcome.moved if (m.card, m.source, m.source_seat) == start), None)


def destination(action: Action) -> str | None:
    """The viewer's zone, or the common one, that the action's first card goes to."""
    to = getattr(action, "to", None)
    return to if to in ("hand", "workshop", "market") else _DESTINATIONS.get(type(action))


def _usual_zones(action: Action, is_keeping: bool) -> tuple[str, ...]:
    """Where the base rules take each card of an action from. The last stands for all the rest."""
    match action:
        case base.Play():
            return ("hand",)
        case base.Move(to=to):
            return ("workshop" if to == "market" else "market",)
        case base.Swap():
            return ("market", "workshop")
        case base.Keep() | base.Sell() if is_keeping:
            return ("crafts",)
        case base.Discard() | base.Sell():
            return ("market",)
        case base.Buy():
            return ("warehouse",)
        case base.Craft(source=source):
            return (source, "workshop")
        case base.Dismiss():
            return ("apprentices",)
    return ()
