"""Gives two card tables deals that are as alike as their decks allow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random

from dwarven_smithy._api import Rules
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._engine import Ruleset, Setup, cards_in_play, dealt
from dwarven_smithy._records.zones import GUILD_DECK, HAND, RESOURCE_DECK, WORKSHOP


def same_decks(first: Ruleset, second: Ruleset) -> bool:
    return cards_in_play(first).decks == cards_in_play(second).decks


def matching_setup(setup: Setup, rules: Rules) -> Setup:
    """The set-up under other `rules`, with the cards that both have lying in the same order."""
    if same_decks(setup.rules, rules):
        return setup._replace(rules=rules)
    random = Random(f"match {setup.seed:x}")
    guild, resource = _shuffled_decks(setup, random)
    return setup._replace(
        rules=rules,
        guild_deck=restocked(guild, cards_in_play(rules).decks[GUILD_DECK], random),
        resource_deck=restocked(resource, cards_in_play(rules).decks[RESOURCE_DECK], random),
    )


def _shuffled_decks(setup: Setup, random: Random) -> tuple[list[str], list[str]]:
    """Both decks as they lay before the deal, but for the order within a hand or workshop."""
    game, book = dealt(setup), cards_in_play(setup.rules)
    lots = [game.cards(zone, seat) for zone in (WORKSHOP, HAND) for seat in game.seats]
    cards = [book.id_of[card] for lot in lots for card in shuffled(lot, random)]
    cards += [*game.cards(GUILD_DECK), *game.cards(RESOURCE_DECK)]
    return (
        [card for card in cards if book.deck_of[card] == GUILD_DECK.name],
        [card for card in cards if book.deck_of[card] == RESOURCE_DECK.name],
    )


def restocked(order: Sequence[str], cards: Sequence[str], random: Random) -> tuple[str, ...]:
    """`cards` in an order close to `order`, and as fairly shuffled as that was.

    New cards take the places of those that are gone, and any more go in at random.
    """
    gone = Counter(order) - Counter(cards)
    new = shuffled((Counter(cards) - Counter(order)).elements(), random)
    # Which copies go is settled first, or rare cards would be the last to be replaced.
    vacated = []
    for place in shuffled(range(len(order)), random):
        if gone[order[place]]:
            gone[order[place]] -= 1
            vacated.append(place)
    places: list[str | None] = [*order]
    for place in shuffled(vacated, random):
        places[place] = new.pop() if new else None
    deck = [card for card in places if card is not None]
    for card in new:
        deck.insert(below(len(deck) + 1, random), card)
    return tuple(deck)
