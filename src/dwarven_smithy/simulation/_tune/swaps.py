"""Measures what a card is worth, by swapping it for one that a player drew.

Each deal is first played without the added cards. Then, for each seat, it is played again from one
of that seat's guild draws, with the card in place of the one that came. The two games share all
that went before, and the card that came is an average one.
"""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import attrs

import dwarven_smithy as ds
from dwarven_smithy._api import deal, frozen, journaled
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy._engine.table.board import Board, Journal, board_of
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.deal import Setup, dealt
from dwarven_smithy._records.zones import BASE_DECKS, DISCARDS, GUILD_DECK, HAND
from dwarven_smithy.events import Completed, Crafted, Drew
from dwarven_smithy.simulation._play.plan import RunPlan
from dwarven_smithy.simulation._play.tally import Key, SumsByKey, add_to
from dwarven_smithy.simulation._statistics import Sums


class CardTrial(NamedTuple):
    """An added card, with the number that stands for its ``?``, if it has one."""

    card: str
    number: int | None = None


class _GuildDraw(NamedTuple):
    """A guild card, and the game just after it came into a hand."""

    card: str
    board: Board


@attrs.define
class _SwapGame:
    """The lists are by seat."""

    draws: list[list[_GuildDraw]]
    scores: tuple[int, ...] = ()
    # Each with its seat: the cards that were crafted, completed, and had an effect run.
    crafted: set[tuple[int, str | None]] = attrs.Factory(set)
    completed: set[tuple[int, str | None]] = attrs.Factory(set)
    used: set[tuple[int, str | None]] = attrs.Factory(set)


def tally_swaps(
    plan: RunPlan, trials: Mapping[CardTrial, ds.Rules], deals: range
) -> tuple[int, SumsByKey[Key]]:
    """How many deals, and their sums. A trial's rules are the plan's with one more of its card."""
    totals: SumsByKey[Key] = {}
    for number in deals:
        seen: SumsByKey[Key] = {}
        setup = plan.games_of(number)[0].setup
        usual = _played(plan, number, setup, deal(setup))
        # All seats swap at the same stage of the game, so that the usual game's luck cancels out.
        stage = Random(plan.seed_for(number, "stage")).random()
        for seat, draws in enumerate(usual.draws):
            for trial, rules in trials.items() if draws else ():
                state = _swapped(draws[int(stage * len(draws))], seat, trial.card, rules)
                game, own = _played(plan, number, setup, state), (seat, trial.card)
                board = board_of(state)
                rivals = [s for s in board.seats if s != seat and s not in board.partners(seat)]
                gains = [new - old for new, old in zip(game.scores, usual.scores, strict=True)]
                # The lead over the mean rival is a fraction, whose parts `Sums` keeps apart. This
                # draw stands for all those of the seat, so it has their weight.
                count = max(len(rivals), 1)
                lead = count * gains[seat] - sum(gains[rival] for rival in rivals)
                figures = {
                    "worth": (lead * len(draws), count * len(draws)),
                    "made": (int(own in game.crafted), 1),
                    "worked": (int(own in game.used), 1) if own in game.completed else (0, 0),
                }
                add_to(seen, (((trial, name), pair) for name, pair in figures.items()))
        add_to(totals, ((key, Sums.of(pair)) for key, pair in seen.items()))
    return len(deals), totals


def _swapped(draw: _GuildDraw, seat: int, card: str, rules: ds.Rules) -> ds.State:
    board = WorkingCopy(draw.board)
    board.rules, board.book = rules, rulebook_of(rules)
    board.find_seat_rules()
    board.take(HAND, seat, draw.card, None)
    board.put(DISCARDS, None, draw.card)
    board.put(HAND, seat, card)
    return frozen(board)


def _played(plan: RunPlan, number: int, setup: Setup, state: ds.State) -> _SwapGame:
    board, shuffled = board_of(state), dealt(setup)
    bots = [plan.entrants[0].factory(seed=plan.seed_for(number, f"bot {s}")) for s in board.seats]
    guild_cards = set(board.book.decks[GUILD_DECK])
    hands = [board.cards(HAND, seat) for seat in board.seats]
    game = _SwapGame(
        [[_GuildDraw(card, board) for card in hand if card in guild_cards] for hand in hands]
    )
    while (seat := state.to_act) is not None:
        view, journal, turn = ds.view(state, seat), Journal(seat), board.turn.number
        state = journaled(state, bots[seat].choose(view, view.actions), journal)
        board = board_of(state)
        if board.turn.number != turn and board.pending:
            board = board_of(state := frozen(_with_decks_turned(board, shuffled)))
        game.used.update((owner, bound.card) for bound, owner in journal.used)
        for event in journal.events:
            if type(event) is Crafted:
                game.crafted.add((event.seat, event.card))
            elif type(event) is Completed:
                game.completed.add((event.seat, event.card))
            elif type(event) is Drew and event.card in guild_cards and board.pending:
                is_held = event.card in board.cards(HAND, event.seat)
                game.draws[event.seat] += [_GuildDraw(event.card, board)] if is_held else []
    game.scores = ds.result(state).scores
    return game


def _with_decks_turned(board: Board, shuffled: Board) -> Board:
    """Lets even seats draw from the top of each deck, and odd seats from its bottom.

    A shuffled deck is as fair from either end. But now a player who draws one card more does not
    shift the next player's cards, so two games of a deal stay alike, and a third fewer are needed.
    A deck that somebody has looked at or rearranged is left as it is.
    """
    board = WorkingCopy(board)
    for deck in BASE_DECKS:
        if any(glimpse.zone == deck.name for glimpse in board.glimpses):
            continue
        order = shuffled.cards(deck)[:: -1 if board.turn.seat % 2 else 1]
        turned = board.cards(deck)[::-1]
        if f" {' '.join(turned)} " in f" {' '.join(order)} ":
            board.store(deck, None, turned)
    return board
