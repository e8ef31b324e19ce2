"""Sets a game up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from dwarven_smithy._base.chance import advanced, checked_seed, shuffled
from dwarven_smithy._base.words import brief, counted, exact, listed, whole
from dwarven_smithy._engine.book.rulebook import BareRules, Rulebook, rulebook_of
from dwarven_smithy._engine.table.board import Board, Journal
from dwarven_smithy._engine.table.working_copy import WorkingCopy, new_board
from dwarven_smithy._engine.turn.play import advance
from dwarven_smithy._records.cards import MAX_NAME
from dwarven_smithy._records.state import Cards, Turn
from dwarven_smithy._records.zones import GUILD_DECK, HAND, RESOURCE_DECK, WORKSHOP, Location, Zone
from dwarven_smithy.errors import RulesError


class Setup(NamedTuple):
    """The checked arguments of `new_game`, which are all that it takes to deal a game again."""

    rules: BareRules
    names: tuple[str, ...]
    seed: int
    first_player: int
    guild_deck: Cards
    resource_deck: Cards


def checked_setup(
    rules: BareRules,
    players: Any,
    seed: Any,
    first_player: Any,
    guild_deck: Any,
    resource_deck: Any,
) -> Setup:
    book = rulebook_of(rules)
    names = checked_names(rules.player_counts, players)
    if (first := whole(first_player)) is None or not 0 <= first < len(names):
        raise RulesError(
            f"first_player must be a seat from 0 to {len(names) - 1}, not {brief(first_player)}",
            option="first_player",
        )
    guild, resource = _top(book, GUILD_DECK, guild_deck), _top(book, RESOURCE_DECK, resource_deck)
    return Setup(rules, names, checked_seed(seed), first, guild, resource)


def checked_names(allowed: Sequence[int], players: Any) -> tuple[str, ...]:
    count = whole(players)
    is_count = count is not None
    if not is_count and (isinstance(players, str | bytes) or not isinstance(players, Sequence)):
        message = f"players must be a count or a list of names, not {brief(players)}"
        raise RulesError(message, "bad-players", option="players")
    count = len(players) if count is None else count
    if count not in allowed:
        near = min(allowed, key=lambda other: abs(other - count))
        raise RulesError(
            f"these rules are for {listed(map(str, allowed), 'or')} players, not {brief(count)}; "
            f"the nearest is {near}",
            "bad-players",
            option="players",
        )
    if is_count:
        return tuple(f"Player {seat}" for seat in range(count))
    for name in players:
        if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
            message = f"a player's name is text of 1 to {MAX_NAME} characters, not {brief(name)}"
            raise RulesError(message, "bad-players", option="players")
    return tuple(map(exact, players))


def _top(book: Rulebook, deck: Zone, cards: Any) -> Cards:
    option = f"{deck.name}_deck"
    if type(cards) is tuple and not cards:
        return ()
    if isinstance(cards, str | bytes | set | frozenset) or not isinstance(cards, Iterable):
        raise RulesError(f"{option} must be a list of card ids, not {brief(cards)}", option=option)
    ids = tuple(book.find_card(card).id for card in cards)
    for id, count in Counter(ids).items():
        if id not in book.copies:
            fault = f"is not in the {book.options.variant} variant"
        elif book.kind_of[id].deck is not deck:
            fault = f"belongs to the {book.deck_of[id]} deck"
        elif count > book.copies[id]:
            fault = f"is listed {count} times, but the deck has {book.copies[id]}"
        else:
            continue
        raise RulesError(f"{option}: {id} {fault}", option=option, card=id)
    return ids


def at_first_decision(setup: Setup, journal: Journal | None = None) -> Board:
    work = WorkingCopy(dealt(setup), journal)
    run_setup_hooks(work)
    if not (work.cards(GUILD_DECK) and work.cards(RESOURCE_DECK)):
        raise RulesError(
            "the plugins' set-up leaves a deck empty", "deck-too-small", option="cards"
        )
    advance(work)
    return work


def run_setup_hooks(work: WorkingCopy) -> None:
    makers = {"game": partial(work.book.new_game, work)}
    work.book.registry.hooks.results("smithy_setup", {}, makers)


def dealt(setup: Setup) -> Board:
    """The game after the deal, at the end of turn 0."""
    book, seats = rulebook_of(setup.rules), len(setup.names)
    options, random = book.options, Random(f"deal {setup.seed:x}")
    guild = _stacked(book, GUILD_DECK, setup.guild_deck, random)
    resource = _stacked(book, RESOURCE_DECK, setup.resource_deck, random)
    _require(guild, "guild", seats, options.starting_guild_cards)
    _require(resource, "resource", seats, options.starting_workshop + options.starting_resources)

    guild_cards, resources = iter(guild), iter(resource)
    zones: dict[Location, Iterable[str]] = {}
    for seat in range(seats):
        workshop = islice(resources, options.starting_workshop)
        zones[WORKSHOP, seat] = sorted(book.arriving[card] for card in workshop)
    for seat in range(seats):
        hand = list(islice(resources, options.starting_resources))
        zones[HAND, seat] = sorted([*hand, *islice(guild_cards, options.starting_guild_cards)])
    zones[GUILD_DECK, None], zones[RESOURCE_DECK, None] = guild_cards, resources
    for zone in book.extra_zones:
        zones[zone, None] = _stacked(book, zone, (), random)

    memory = book.registry.memory.values()
    return new_board(
        rules=setup.rules,
        names=setup.names,
        coins=tuple(options.starting_coins * sharers for sharers in _sharers(book, seats)),
        zones=[tuple(zones.get(location, ())) for location in book.locations(seats)],
        crafts=((),) * seats,
        kings_items=((),) * seats,
        memory=tuple((record(),) * (seats if record.per_seat else 1) for record in memory),
        chance=advanced(f"{setup.seed:x}"),
        turn=Turn(0, setup.first_player, setup.first_player),
        phase=len(book.phases) - 1,
    )


def _sharers(book: Rulebook, seats: int) -> list[int]:
    """For each seat, how many have put their coins in its purse."""
    teams = map(book.teams.get(seats, {}).get, range(seats))
    return [len(team.seats) if team and team.shared_purse else 1 for team in teams]


def _stacked(book: Rulebook, deck: Zone, top: Cards, random: Random) -> list[str]:
    cards: Iterable[str] = book.decks.get(deck, ())
    if top:
        cards = (Counter(cards) - Counter(top)).elements()
    return [*top, *shuffled(cards, random)]


def _require(cards: list[str], deck: str, seats: int, each: int) -> None:
    if len(cards) <= seats * each:
        raise RulesError(
            f"the {deck} deck has {counted(len(cards), 'card')}, but {counted(seats, 'player')} "
            f"need at least {seats * each + 1}: {seats * each} to deal, and one left to draw",
            "deck-too-small",
            option="cards",
        )
