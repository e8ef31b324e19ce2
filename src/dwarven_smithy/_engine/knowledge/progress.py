"""How near a seat is to paying for a card."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations_with_replacement, islice
from typing import Any, NamedTuple

from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.payments import Bill, Payments, beyond, checked_payments
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.working_copy import WorkingCopy, without
from dwarven_smithy._records.cards import MAX_RECIPE
from dwarven_smithy._records.quotes import Status
from dwarven_smithy._records.state import Cards
from dwarven_smithy._records.zones import HAND, MARKET, WORKSHOP
from dwarven_smithy.errors import SmithyError

# A hook on payments can only be tried out. This covers any four of the bundled ten resources.
MOST_TRIALS = 1_000


class HeldResources(NamedTuple):
    """The ids of a seat's resources, by how soon they can pay."""

    refined: Cards = ()
    raw: Cards = ()
    elsewhere: Cards = ()

    @classmethod
    def of(cls, book: CardIndex, workshop: Cards, elsewhere: Cards) -> HeldResources:
        def ids(pieces: Iterable[str]) -> Cards:
            held = map(book.id_of.__getitem__, pieces)
            return tuple(sorted(filter(book.is_refined_resource, held)))

        refined = ids(filter(book.is_refined_resource, workshop))
        return cls(refined, beyond(ids(workshop), refined), ids(elsewhere))


class Progress(NamedTuple):
    """The payment that is nearest at hand, and the recipe that it pays."""

    status: Status
    payment: Cards
    recipe: Cards
    missing: Cards = ()
    to_place: Cards = ()


def progress(bill: Bill, owned: HeldResources) -> Progress:
    """By discounts and stand-ins alone."""
    # Seats that differ only in what is of no use here share one answer.
    is_usable = bill.usable.__contains__
    return _progress(bill, HeldResources(*[tuple(filter(is_usable, stock)) for stock in owned]))


@lru_cache(maxsize=8_192)
def _progress(bill: Bill, owned: HeldResources) -> Progress:
    payment, recipe = bill.nearest(*owned)
    outside = beyond(payment, owned.refined + owned.raw)
    missing = beyond(outside, owned.elsewhere)
    status: Status
    if outside:
        status = "missing" if missing else "to-place"
    else:
        status = "refining" if beyond(payment, owned.refined) else "ready"
    return Progress(status, payment, recipe, missing, beyond(outside, missing))


def seat_progress(board: Board, seat: int, card: str, owned: HeldResources) -> Progress:
    usual = progress(board.recipe_book(seat).bills[card], owned)
    if board.book.has_payment_hooks and card in board.book.craftable:
        return _Trials(board, seat, card, owned, usual).progress()
    return usual


class _Trials:
    """Where ``smithy_payments`` has the last word, it is asked about imagined workshops."""

    def __init__(
        self, board: Board, seat: int, card: str, owned: HeldResources, usual: Progress
    ) -> None:
        self._board, self._book, self._seat = board, board.book, seat
        self._card, self._owned, self._usual = card, owned, usual

    def progress(self) -> Progress:
        board, seat, usual = self._board, self._seat, self._usual
        if payments := board.payments(seat, self._card, board.refined(seat)):
            return Progress("ready", payments[0], usual.recipe)
        if payments := self._payments(()):
            return Progress("refining", payments[0], usual.recipe)
        placed = usual.to_place
        missing: Cards = ()
        if not (placed and self._payments(placed)):
            placed = self._owned.elsewhere
            if not (placed and self._payments(placed)) and not (missing := self._missing()):
                return Progress("missing", usual.payment, usual.recipe)
        for resource in placed:
            if self._payments((fewer := without(placed, resource)) + missing):
                placed = fewer
        payment = self._payments(placed + missing)[0]
        return Progress(
            "missing" if missing else "to-place", payment, usual.recipe, missing, placed
        )

    def _missing(self) -> Cards:
        """The shortest of some good guesses that works, unless anything shorter does."""
        short, resources = self._usual.missing, self._book.resources
        guesses = [short, *self._suggested(), *((*short, one) for one in resources)]
        guess = self._first_that_pays(sorted(dict.fromkeys(guesses), key=len))
        sizes = range(1, len(guess) or MAX_RECIPE + 1)
        shorter = chain.from_iterable(combinations_with_replacement(resources, n) for n in sizes)
        return tuple(sorted(self._first_that_pays(shorter) or guess))

    def _first_that_pays(self, additions: Iterable[Cards]) -> Cards:
        for more in islice(filter(None, additions), MOST_TRIALS):
            if self._payments(self._owned.elsewhere + more):
                return more
        return ()

    def _suggested(self) -> list[Cards]:
        """What is lacking for each payment that a hook names, though no workshop can make it."""
        book, named = self._book, list[Cards]()

        def noted(plugin: str, given: Any, _: object) -> Payments:
            named.extend(payments := checked_payments(book, plugin, given))
            return payments

        work = self._imagined(self._owned.elsewhere + self._usual.missing)
        card, usual = book.card_of[self._card], (self._usual.payment,)
        with suppress(SmithyError):
            work.ask_chain("smithy_payments", noted, seat=self._seat, card=card, payments=usual)
        payable = [payment for payment in named if all(map(book.is_refined_resource, payment))]
        return [beyond(payment, chain(*self._owned)) for payment in payable]

    def _payments(self, added: Cards) -> Payments:
        work = self._imagined(added)
        try:
            return work.payments(self._seat, self._card, work.refined(self._seat))
        except SmithyError:
            return ()  # A plugin need not cope with a workshop that no game has.

    def _imagined(self, added: Cards) -> Board:
        """The workshop refined, and with `added`, which leave the hand or market if they can."""
        work, seat, book = WorkingCopy(self._board), self._seat, self._book
        workshop = map(book.refined.__getitem__, (*work.cards(WORKSHOP, seat), *added))
        work.store(WORKSHOP, seat, tuple(sorted(workshop)))
        for zone in (MARKET, HAND):
            for piece in work.cards(zone, seat):
                if book.id_of[piece] in added:
                    added = without(added, book.id_of[piece])
                    work.store(zone, seat, without(work.cards(zone, seat), piece))
        return work
