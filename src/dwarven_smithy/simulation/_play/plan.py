"""Which games a run plays: the rules, the bots and where they sit, and the seeds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import product
from math import comb, gcd
from random import Random, SystemRandom
from typing import Any, NamedTuple

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._base.chance import below, checked_seed, shuffled
from dwarven_smithy._base.words import brief, counted, whole
from dwarven_smithy._engine.book.rulebook import BareRules, rulebook_of, usual_players
from dwarven_smithy._engine.turn.deal import Setup, checked_setup, dealt
from dwarven_smithy._records.zones import GUILD_DECK, HAND, RESOURCE_DECK, WORKSHOP
from dwarven_smithy.bots._factories import BUNDLED, BotFactory, checked_factory
from dwarven_smithy.errors import RulesError

BotOrder = tuple[int, ...]
Bots = Sequence[str | BotFactory] | Mapping[str, str | BotFactory]
MAX_BOTS = 64
# As many as six bots have. One worker plays all the seatings of a deal.
MAX_SEATINGS = 720


class Entrant(NamedTuple):
    """A bot that takes part in a run."""

    name: str
    factory: BotFactory


class PlannedGame(NamedTuple):
    """A game that is to be played."""

    game: int
    deal: int
    # Which of the plan's `sides` it is played by.
    side: int
    seating: BotOrder
    setup: Setup


class RunPlan(NamedTuple):
    """All that a worker needs to play any deal of a run."""

    # One set of rules, or the two that are compared.
    sides: tuple[Rules, ...]
    players: int
    entrants: tuple[Entrant, ...]
    seed: int
    is_tournament: bool = False
    # Whether the caller wants each game's own data.
    transcribes: bool = False

    @property
    def games_a_deal(self) -> int:
        """Under each set of rules."""
        bots = min(len(self.entrants), self.players)
        return seating_count(bots, self.players) if self.is_tournament else 1

    def games_of(self, deal: int) -> list[PlannedGame]:
        """The deal in each of its seatings, under each set of rules."""
        first = checked_setup(self.sides[0], self.players, self.seed_for(deal, "deal"), 0, (), ())
        setups = [first, *(matching_setup(first, rules) for rules in self.sides[1:])]
        bots = line_up(deal, len(self.entrants), min(len(self.entrants), self.players))
        games = range(deal * self.games_a_deal, (deal + 1) * self.games_a_deal)
        return [
            PlannedGame(game, deal, side, tuple(bots[n] for n in order), setup)
            for game, (side, setup) in product(games, enumerate(setups))
            for order in [seating(game, len(bots), self.players)]
        ]

    def seed_for(self, deal: int, purpose: str) -> int:
        # 48 bits pass through any JSON reader whole.
        return int.from_bytes(sha256(f"{self.seed:x} {deal} {purpose}".encode()).digest()[:6])


def checked_plan(
    sides: Iterable[object], players: Any, bots: Any, seed: Any, *, is_tournament: bool = False
) -> RunPlan:
    all_rules, entrants = tuple(map(rules_or_default, sides)), checked_entrants(bots)
    if players is None:
        players = usual_players(all_rules[0], 2 if is_tournament else len(entrants))
    for rules in all_rules:
        # A bad count or too small a deck is the caller's mistake, and not a crash of every game.
        dealt(setup := checked_setup(rules, players, 0, 0, (), ()))
    seed = SystemRandom().getrandbits(32) if seed is None else checked_seed(seed)
    plan = RunPlan(all_rules, len(setup.names), entrants, seed, is_tournament)
    if fault := _tournament_fault(plan) if is_tournament else _simulation_fault(plan):
        raise RulesError(fault, option="bots")
    return plan


def _simulation_fault(plan: RunPlan) -> str | None:
    if (bots := len(plan.entrants)) <= plan.players:
        return None
    seats = counted(plan.players, "seat")
    return f"{bots} bots do not fit {seats}; ask for more players, or for a tournament"


def _tournament_fault(plan: RunPlan) -> str | None:
    names = [entrant.name for entrant in plan.entrants]
    if not 2 <= len(names) <= MAX_BOTS:
        return f"a tournament takes 2 to {MAX_BOTS} bots, not {len(names)}"
    for name in names:
        if names.count(name) > 1:
            return f"the bot {brief(name)} is entered twice"
    if plan.players < 2:
        return "bots cannot meet in a game for one player; simulate each, with the same seed"
    if plan.games_a_deal > MAX_SEATINGS:
        return (
            f"each deal would have {plan.games_a_deal:,} seatings, and the most is {MAX_SEATINGS}; "
            "ask for fewer players"
        )
    return None


def checked_count(number: Any, option: str) -> int:
    if (count := whole(number)) is None or count < 1:
        message = f"{option} must be a whole number from 1 up, not {brief(number)}"
        raise RulesError(message, option=option)
    return count


def checked_entrants(bots: Any) -> tuple[Entrant, ...]:
    if isinstance(bots, str) or not isinstance(bots, Sequence | Mapping) or not bots:
        message = f"bots must be a list, such as ['greedy', 'random'], not {brief(bots)}"
        raise RulesError(message, option="bots")
    if isinstance(bots, Mapping):
        return tuple(Entrant(str(name), checked_factory(bot)) for name, bot in bots.items())
    factories = [checked_factory(bot) for bot in bots]
    entrants = [Entrant(_name(factory), factory) for factory in factories]
    # Two versions of a bot are often one class name in two modules.
    shared = _shared_names(entrants)
    entrants = [
        Entrant(_name(factory, with_module=name in shared), factory) for name, factory in entrants
    ]
    for name in _shared_names(entrants):
        message = f"two bots are called {brief(name)}; name them, as bots={{'a': ..., 'b': ...}}"
        raise RulesError(message, option="bots")
    return tuple(entrants)


def _shared_names(entrants: Sequence[Entrant]) -> list[str]:
    by_name = dict(entrants)
    return [name for name, factory in entrants if by_name[name] != factory]


def _name(factory: BotFactory, *, with_module: bool = False) -> str:
    if isinstance(factory, partial):
        name = _name(factory.func, with_module=with_module)
        options = ", ".join(f"{key}={brief(value)}" for key, value in factory.keywords.items())
        return f"{name}({options})" if options else name
    name = getattr(factory, "__name__", type(factory).__name__)
    if with_module:
        name = f"{getattr(factory, '__module__', '')}:{name}"
    return next((word for word, bundled in BUNDLED.items() if bundled is factory), name)


def seating_count(bots: int, seats: int) -> int:
    """The ways to fill the seats so that no bot has two seats more than another."""
    return _ways_to_finish((0,) * bots, seats)


def seating(number: int, bots: int, seats: int) -> BotOrder:
    """Each of those ways in turn. In every `bots` seatings, each bot has each seat once.

    A seating is found by its number, as there can be too many to list.
    """
    group, shift = divmod(number, bots)
    rank = _scattered(group, seating_count(bots, seats) // bots)
    order = [0]
    while len(order) < seats:
        for step in range(1, bots + 1):
            longer = [*order, (order[-1] + step) % bots]
            ways = _ways_to_finish(tuple(sorted(map(longer.count, range(bots)))), seats)
            if rank < ways:
                break
            rank -= ways
        order = longer
    return tuple((bot + shift) % bots for bot in order)


def line_up(number: int, bots: int, size: int) -> tuple[int, ...]:
    """Each choice of `size` bots in turn."""
    rank = _scattered(number, comb(bots, size))
    chosen: list[int] = []
    for bot in range(bots):
        if len(chosen) == size:
            break
        with_this_bot = comb(bots - bot - 1, size - len(chosen) - 1)
        if rank < with_this_bot:
            chosen.append(bot)
        else:
            rank -= with_this_bot
    return tuple(chosen)


def _scattered(number: int, count: int) -> int:
    """Visits all of `count` ranks in long strides, so that a short run is a fair sample too."""
    stride = count * 618 // 1000  # The golden ratio spreads them most evenly.
    while gcd(stride, count) != 1:
        stride += 1
    return number * stride % count


@cache
def _ways_to_finish(seats_held: tuple[int, ...], seats: int) -> int:
    """`seats_held` is sorted, and tells how many seats each bot has so far."""
    if seats_held[-1] > -(-seats // len(seats_held)):
        return 0
    if sum(seats_held) == seats:
        return int(seats_held[-1] - seats_held[0] <= 1)
    return sum(
        _ways_to_finish(tuple(sorted((*seats_held[:bot], held + 1, *seats_held[bot + 1 :]))), seats)
        for bot, held in enumerate(seats_held)
    )


def same_decks(first: BareRules, second: BareRules) -> bool:
    return rulebook_of(first).decks == rulebook_of(second).decks


def matching_setup(setup: Setup, rules: Rules) -> Setup:
    """The set-up under other `rules`, with the cards that both have lying in the same order."""
    if same_decks(setup.rules, rules):
        return setup._replace(rules=rules)
    random = Random(f"match {setup.seed:x}")
    guild, resource = _shuffled_decks(setup, random)
    return setup._replace(
        rules=rules,
        guild_deck=restocked(guild, rulebook_of(rules).decks[GUILD_DECK], random),
        resource_deck=restocked(resource, rulebook_of(rules).decks[RESOURCE_DECK], random),
    )


def _shuffled_decks(setup: Setup, random: Random) -> tuple[list[str], list[str]]:
    """Both decks as they lay before the deal, but for the order within a hand or workshop."""
    game, book = dealt(setup), rulebook_of(setup.rules)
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
