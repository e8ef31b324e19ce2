"""Plays the games that `check_plugin` goes over, steered towards what the plugins add.

Only the deal and the moves are steered, so `new_game` and the moves reproduce any of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from random import Random
from typing import Any, NamedTuple

import attrs

from dwarven_smithy._api import Rules, State, journaled, legal_actions, new_game
from dwarven_smithy._base.blame import BASE, qualified
from dwarven_smithy._base.chance import below, shuffled
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine.book.rulebook import registry_of, rulebook_of
from dwarven_smithy._engine.table.board import Journal, board_of
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._records import actions, events, zones
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import author_of
from dwarven_smithy.plugin import Ability, Decision, Intercept, Position, Trigger

MOST_STEPS = 20_000
# For so many steps the players try to craft. After that they pass, or race to empty a deck.
_LIVELY_STEPS = 70
_RACING_STEPS = 600
# How many of the plugins' cards, and of the resources for them, lie ready to be drawn.
_STACKED_GUILD_CARDS = 8
_STACKED_RESOURCES = 12
_PASSES = (actions.End, actions.Decline, actions.Done)
_MOVING_EVENTS = (events.CardMoved, events.Drew, events.Crafted, events.Played, events.Discarded)


class Goal(NamedTuple):
    """Something of a plugin's that the games should exercise."""

    sort: str
    name: str

    def __str__(self) -> str:
        return f"{self.sort} {self.name}"


@attrs.define
class Playthrough:
    """One game as it was played. Its `error` came from the deal, or from the last of `moves`."""

    rules: Rules
    setup: dict[str, Any]
    moves: list[Action] = attrs.Factory(list)
    states: list[State] = attrs.Factory(list)
    met: set[Goal] = attrs.Factory(set)
    error: Exception | None = None

    @property
    def is_finished(self) -> bool:
        return self.error is None and self.states[-1].is_over


def goals_of(rules: Rules, plugins: Collection[str]) -> set[Goal]:
    authors, effects = registry_of(rules).authors, registry_of(rules).card_effects
    goals = {
        Goal("card", card.id)
        for card in rules.cards.values()
        if card.copies and not _plugins_of(rules, card.id).isdisjoint(plugins)
    }
    for thing, plugin in authors.items():
        if plugin in plugins and isinstance(thing, type):
            for sort, base in (("ability", Ability), ("action", Action), ("decision", Decision)):
                if issubclass(thing, base):
                    goals.add(Goal(sort, registry_of(rules).names[thing]))
    for bound in chain(registry_of(rules).standing_effects, *effects.values()):
        if bound.plugin in plugins and isinstance(bound.effect, Trigger | Intercept):
            goals.add(Goal("trigger", bound.mark))
    return goals


def _plugins_of(rules: Rules, id: str) -> set[str]:
    """Those that made the card, its kind or one of its abilities."""
    card, registry = rules.cards[id], registry_of(rules)
    of_abilities = (bound.plugin for bound in registry.card_effects.get(id, ()))
    return {author_of(card), registry.authors[registry.kinds[card.kind]], *of_abilities}


def play_through(
    rules: Rules,
    players: int,
    goals: Sequence[Goal],
    race_to: str | None,
    random: Random,
    *,
    is_crowded: bool,
) -> Playthrough:
    """One game. Earlier `goals` matter more. Players empty the deck `race_to`, or soon stall.

    If it `is_crowded`, the first hand and the next draws are of one kind, to fill its zone.
    """
    wanted = [goal.name for goal in goals if goal.sort == "card"]
    setup: dict[str, Any] = {
        "players": players,
        "seed": below(1_000_000, random),
        "first_player": below(players, random),
        **_stacked(rules, players, wanted, is_crowded, random),
    }
    game, player = Playthrough(rules, setup), _RandomPlayer(set(wanted), race_to, random)
    try:
        game.states.append(state := new_game(rules=rules, **setup))
        game.met.update(_met_at_set_up(state))
        while not state.is_over and len(game.moves) < MOST_STEPS:
            game.moves.append(action := player.choose(state, len(game.moves)))
            after = journaled(state, action, journal := Journal(state.to_act))
            game.met.update(_met(state, action, journal))
            game.states.append(state := after)
    except Exception as error:
        game.error = error
    return game


def _stacked(
    rules: Rules, players: int, wanted: list[str], is_crowded: bool, random: Random
) -> dict[str, list[str]]:
    """Tops for the decks that deal each seat cards worth crafting, and what they take."""
    book = rulebook_of(rules)
    left = Counter(book.copies)

    def taken(choices: Sequence[str], count: int) -> list[str]:
        found: list[str] = []
        for card in choices:
            if left[card] and len(found) < count:
                left[card] -= 1
                found.append(card)
        return found

    guild = [card for card in wanted if book.deck_of.get(card) == "guild"]
    spare = [card for card in wanted if book.deck_of.get(card) == "resource"]
    any_guild = shuffled(book.decks[zones.GUILD_DECK], random)
    any_resource = shuffled(book.decks[zones.RESOURCE_DECK], random)
    # One card of each hand is left to chance, as plugins react to the base cards too.
    each = rules.starting_guild_cards
    crowd = [card for card in guild if is_crowded and book.kind_of[card] is book.kind_of[guild[0]]]
    if crowd:
        hands = [taken(crowd * each, each), *([] for _ in range(players - 1))]
    else:
        hands = [taken([*guild[n:], *guild, *any_guild], min(each, 1)) for n in range(players)]
    hands = [hand + taken(any_guild, each - len(hand)) for hand in hands]
    undealt = [card for card in guild if all(card not in hand for hand in hands)]
    to_draw = taken(crowd * _STACKED_GUILD_CARDS or undealt, _STACKED_GUILD_CARDS)

    workshops, held = [], []
    size = rules.starting_workshop
    for hand in hands:
        first, *rest = [book.card_of[card].recipe for card in hand] or [()]
        needs = [*first, *shuffled(spare, random)[:2], *(card for r in rest for card in r)]
        dealt = taken([*needs, *any_resource], size + rules.starting_resources)
        workshops += dealt[:size]
        held += dealt[size:]
    needed_later = [resource for card in to_draw for resource in book.card_of[card].recipe]
    later = taken([*spare, *needed_later], _STACKED_RESOURCES)
    return {
        "guild_deck": [*(card for hand in hands for card in hand), *to_draw],
        "resource_deck": [*workshops, *held, *later],
    }


def _met_at_set_up(state: State) -> set[Goal]:
    """Cards that are never crafted are in play once they lie in a zone other than their deck."""
    board = board_of(state)
    return {
        Goal("card", card)
        for (zone, _), cards in board.every_zone()
        for card in (cards if zone in rulebook_of(board.rules).extra_zones else ())
        if _is_passive(state, card) and zone is not board.book.kind_of[card].deck
    }


def _is_passive(state: State, card: str) -> bool:
    rules = state.rules
    return card not in rulebook_of(rules).craftable and card not in registry_of(rules).card_effects


def _met(state: State, action: Action, journal: Journal) -> set[Goal]:
    """The goals that one step exercised."""
    board = board_of(state)
    names = registry_of(board.rules).names
    met = {Goal("action", names[type(action)]), Goal("decision", names[type(board.pending[-1])])}
    cards = [card for rules in board.seat_rules for _, card, *_ in rules.influences]
    for bound, _ in journal.used:
        met.add(Goal("trigger", bound.mark))
        # A card may arrive, work and leave within one step.
        cards += [bound.card] if bound.card else []
    authors = registry_of(board.rules).authors
    movers = {authors[type(action)], authors[type(board.pending[-1])]} - {BASE}
    for event in journal.events:
        moved = event.card if isinstance(event, _MOVING_EVENTS) else None
        if moved and movers & _plugins_of(state.rules, moved):
            met.add(Goal("card", moved))  # Its abilities are still to be met.
        triggers = board.seat_rules[event.seat].triggers
        met.update(Goal("trigger", bound.mark) for bound in triggers.get(type(event), ()))
        match event:
            case events.Completed(card=str(card)):
                cards += event.paid
                # A King's item is never active, but its bonus counts once it is made.
                has_bonus = rulebook_of(board.rules).kings_item_scores.get(card)
                if has_bonus or card not in registry_of(board.rules).card_effects:
                    cards.append(card)
            case events.Refined():
                cards += event.cards
            case (
                events.CardMoved(card=str(card)) | events.Played(card=card) | events.Sold(card=card)
            ):
                cards += [card] if _is_passive(state, card) else []
    return met | _in_play(state, cards)


def _in_play(state: State, cards: Iterable[str]) -> set[Goal]:
    """The cards, and their abilities."""
    met, effects = set(), registry_of(state.rules).card_effects
    for card in cards:
        met.add(Goal("card", card))
        texts = state.rules.cards[card].ability.split(";")
        words = [word for text in texts for word in text.split()[:1]]
        for plugin in {bound.plugin for bound in effects.get(card, ())}:
            met.update(Goal("ability", qualified(plugin, short_name(word))) for word in words)
    return met


class _RandomPlayer:
    """Plays every seat at random, with odds that favour crafts and the plugins' own actions."""

    def __init__(self, wanted: set[str], race_to: str | None, random: Random) -> None:
        self._wanted, self._race_to, self._random = wanted, race_to, random

    def choose(self, state: State, steps: int) -> Action:
        legal = legal_actions(state)
        # If passing does not end the game under these plugins, begin the cycle again.
        steps %= 2 * _RACING_STEPS
        if steps >= _LIVELY_STEPS and not (self._race_to and steps < _RACING_STEPS):
            odds = [50.0 if type(action) in _PASSES else 1.0 for action in legal]
        elif steps >= _LIVELY_STEPS:
            odds = [self._racing_odds(action) for action in legal]
        else:
            needs = self._needs(state) if type(board_of(state).pending[-1]) is Acting else Counter()
            odds = [self._lively_odds(action, needs) for action in legal]
        # A sort of action gets the same share, however many of it there are.
        alike = Counter(zip(map(type, legal), odds, strict=True))
        shares = [o / alike[type(action), o] for action, o in zip(legal, odds, strict=True)]
        mark = self._random.random() * sum(shares)
        for action, share in zip(legal, shares, strict=True):
            if (mark := mark - share) < 0:
                return action
        return legal[-1]

    def _needs(self, state: State) -> Counter[str]:
        """What the seat's cards take, less what its workshop has; negative for what is spare."""
        position, seat = Position(state), state.to_act
        workshop = position.cards(zones.WORKSHOP, seat)
        held = (*position.cards(zones.HAND, seat), *position.cards(zones.MARKET, seat), *workshop)
        needs = Counter(resource for card in held for resource in position.card(card).recipe)
        needs.update(card for card in held if card in self._wanted)
        needs.subtract(workshop)
        return needs

    def _lively_odds(self, action: Action, needs: Counter[str]) -> float:
        match action:
            case actions.Craft(card, _, paid):
                return 100 if self._wanted.intersection((card, *paid)) else 15
            case actions.Play(card, "workshop") | actions.Buy(card, "workshop"):
                return 8 if needs[card] > 0 else 0.2
            case actions.Move(piece, "workshop"):
                return 8 if needs[piece.card] > 0 else 0.2
            case actions.Move(piece):
                return 1 if needs[piece.card] < 0 else 0.1
            case actions.Keep():
                return 10
            case actions.Discard() | actions.Swap():
                return 0.5
        return 2 if type(action) in actions.BASE_ACTIONS else 4

    def _racing_odds(self, action: Action) -> float:
        match action:
            case actions.Draw(deck):
                return 100 if deck == self._race_to else 0.1
            case actions.Play(_, "market") | actions.Sell() | actions.Discard() | actions.Craft():
                return 30
            case actions.Play() | actions.Move() | actions.Swap() | actions.Buy():
                return 0.1
            case actions.Decline():
                return 10
        return 2
