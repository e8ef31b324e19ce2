"""A seat's prospects: how long the game will last, and what each card would bring."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from dwarven_smithy._api import State, View
from dwarven_smithy._engine.book.rulebook import BareRules, Rulebook, rulebook_of
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.knowledge.advice import seat_rules_in
from dwarven_smithy._engine.knowledge.views import PlayerView, turn_of
from dwarven_smithy._engine.table.board import Smithy, board_of
from dwarven_smithy._records import zones
from dwarven_smithy._records.state import Stack, Turn
from dwarven_smithy.bots._planner.appraisal import appraisal_of, gain_by, loss_by
from dwarven_smithy.bots._planner.guess import Guess
from dwarven_smithy.bots._planner.style import Style
from dwarven_smithy.plugin import Position

T = TypeVar("T")
# Each seat's crafts, or its King's items.
Stacks = Sequence[Sequence[Stack]]

_GUILD_SHARE_OF_DRAWS = 0.33
_TURNS_A_KINGS_ITEM = 4.0
_LONGEST_OUTLOOK = 16.0


def turns_to_come(game: State | View, seat: int) -> float:
    """How many more turns `seat` will begin: exact in the last round, and otherwise a guess."""
    if isinstance(game, View):
        decks = game.guild_deck.counts["guild"], game.resource_deck.counts["resource"]
        crafts = [player.crafts for player in game.players]
        kings_items = [player.kings_items for player in game.players]
        return _turns(rulebook_of(game.rules), turn_of(game), seat, decks, crafts, kings_items)
    board = board_of(game)
    decks = len(board.cards(zones.GUILD_DECK)), len(board.cards(zones.RESOURCE_DECK))
    return _turns(board.book, board.turn, seat, decks, board.crafts, board.kings_items)


def _turns(
    book: Rulebook,
    turn: Turn,
    seat: int,
    decks: tuple[int, int],
    crafts: Stacks,
    kings_items: Stacks,
) -> float:
    options, seats = book.options, len(crafts)
    owed = turn.extra_turns.count(seat)
    last_seat = turn.seat if turn.regular_seat is None else turn.regular_seat
    if turn.turns_left is not None:
        return (turn.turns_left + (last_seat - seat) % seats) // seats + owed
    draws = max(1, options.draw_limit) * seats
    rounds = min(
        # The last guild cards are drawn only by choice, so never count on that being soon.
        max(1, decks[0] / (draws * _GUILD_SHARE_OF_DRAWS)),
        decks[1] / (draws * (1 - _GUILD_SHARE_OF_DRAWS)),
    )
    for owner, stacks in enumerate(crafts):
        lacking = options.kings_items_to_end - len(kings_items[owner])
        under_way = 0
        for stack in stacks:
            under_way += book.kind_of[stack.card or stack.could_be[0]] is zones.KINGS_ITEM
        if lacking > under_way:
            rounds = min(rounds, (lacking - under_way) * _TURNS_A_KINGS_ITEM)
        else:
            rounds = min(rounds, int(lacking > 0 and owner == turn.seat))
    return min(_LONGEST_OUTLOOK, 1 + rounds + (seat != last_seat)) + owed


def _seat_rules(guess: Guess, seat: int) -> SeatRules:
    if settled := seat_rules_in(guess.view):
        return settled[seat]
    with_no_cards = rulebook_of(guess.view.rules).table_rules[((),) * len(guess.view.players), ()]
    return guess.ask(lambda state: board_of(state).seat_rules[seat], with_no_cards[seat])


class Outlook:
    """One seat's side of a game. It reads nothing that the seat's view would not show.

    Given a `Guess`, it goes by the view, and takes a sample only to call a plugin's code.
    """

    player: Smithy | PlayerView
    _ruleset: BareRules

    def __init__(
        self, game: State | Guess, seat: int, style: Style, turns: float | None = None
    ) -> None:
        self._game, self.seat, self.style = game, seat, style
        self._hints: dict[tuple[str, int, bool], float] = {}
        if isinstance(game, Guess):
            view, book = game.view, rulebook_of(game.view.rules)
            self._ruleset, self.player, self.warehouse = (
                view.rules,
                view.players[seat],
                view.warehouse,
            )
            self.limits = view.players[seat].limits
            rules, self._counters = _seat_rules(game, seat), view.counters
            self.turns = turns_to_come(view, seat) if turns is None else turns
        else:
            board = board_of(game)
            self._ruleset = board.rules
            self.player, self.warehouse = board.smithy(seat), board.cards(zones.WAREHOUSE)
            self.limits = board.limits(seat)
            book, rules, self._counters = board.book, board.seat_rules[seat], board.counters
            self.turns = turns_to_come(game, seat) if turns is None else turns
        self.book, self.rules = book, rules
        self.appraisal = appraisal_of(self._ruleset, style.rates)
        self.recipe_book = rules.recipe_book or self.ask(
            lambda state: board_of(state).recipe_book(seat), book.recipe_book((), ())
        )

        self._sales: dict[str, int] | None = self.appraisal.values
        if zones.VALUE in rules.modifiers:
            self._sales = self.appraisal.sales[tuple(rules.modifiers[zones.VALUE])]
        self.prices: Mapping[str, int] = book.prices
        if zones.PRICE in rules.modifiers and self.warehouse:
            self.prices = self.ask(self._prices_in, self.prices)
        self.promise = promise = self.appraisal.promise
        if style.favourite in promise:
            self.promise = {**promise, style.favourite: promise[style.favourite] * style.favour}
        # A spare resource can still become part of something only while there is time.
        self.hoarding = style.hoarding * self.chance_of(2.5)

    def ask(self, question: Callable[[State], T], otherwise: T) -> T:
        """Ask a question that takes a whole state."""
        game = self._game
        return game.ask(question, otherwise) if isinstance(game, Guess) else question(game)

    def _prices_in(self, state: State) -> Mapping[str, int]:
        position = Position(state)
        return {card: position.price(self.seat, card) for card in self.warehouse}

    def terms(self) -> object:
        """A key for caches: all that a project's worth depends on, but for its cards and coins."""
        if self._sales is None:
            return object()
        limits, prices = self.limits, map(self.prices.__getitem__, self.warehouse)
        return (
            *(self.turns, self.recipe_book, id(self._sales), self.warehouse, tuple(prices)),
            *(limits.workshop, limits.apprentices, limits.tools),
            *(self.player.apprentices, self.player.tools),
        )

    def chance_of(self, turns: float) -> float:
        """How likely the seat is to get so many more turns."""
        chance = self.turns - turns + 1
        return 1.0 if chance > 1 else 0.0 if chance < 0 else chance

    def sale(self, card: str) -> int:
        sales = {} if self._sales is None else self._sales
        if card not in sales:
            sale = self.ask(lambda state: Position(state).value(self.seat, card), None)
            if sale is None:
                return self.appraisal.values[card]
            sales[card] = sale
        return sales[card]

    def working_turns(self, delay: int = 0) -> float:
        """For how long an ability works, if it starts `delay` turns from now."""
        turns = self.turns - delay - 0.5
        return turns if turns > 0 else 0.0

    def earnings(self, card: str, delay: int = 0) -> float:
        """What the card's abilities will earn, whatever the position."""
        earnings = self.appraisal.earnings(self._ruleset, card)
        return self.style.abilities * earnings.within(self.working_turns(delay))

    def end_bonus(self, card: str) -> float:
        return self.appraisal.earnings(self._ruleset, card).at_the_end

    def service(self, card: str, delay: int = 0, *, held: bool = False) -> float:
        """What the abilities will earn here: those of a new copy, or of one that is `held`."""
        service, appraisal = self.earnings(card, delay), self.appraisal
        if card in appraisal.varying:
            service += self._hint(card, delay, held)
        return service - self.spent(card, delay) if held else service

    def spent(self, card: str, delay: int = 0) -> float:
        """How much of its `earnings` went with the charges that the seat has spent."""
        if not self.appraisal.charges[card]:
            return 0
        lump = self.appraisal.earnings(self._ruleset, card).lump_within(self.working_turns(delay))
        return self.style.abilities * lump * self._share_spent(card)

    def _hint(self, card: str, delay: int, held: bool) -> float:
        if (card, delay, held) not in self._hints:
            change, turns = loss_by if held else gain_by, self.working_turns(delay)
            self._hints[card, delay, held] = self.ask(
                lambda state: change(board_of(state), self.seat, card, turns), 0.0
            )
        return self._hints[card, delay, held]

    def _share_spent(self, card: str) -> float:
        """The share of its charges that the seat's most used copy has spent."""
        left = [0] * (self.player.apprentices + self.player.tools).count(card)
        for counters in self._counters:
            if (counters.seat, counters.card) == (self.seat, card) and counters.copy < len(left):
                left[counters.copy] += counters.count
        return max(0, 1 - min(left) / self.appraisal.charges[card]) if left else 0

    def tool_service(
        self, tool: str, tools: Sequence[str], delay: int = 0, *, held: bool = False
    ) -> float:
        """What the tool adds to the others of `tools`. Few recipes can use a discount twice."""
        is_twin = tools.count(tool) > 1 and self.appraisal.discounts[tool]
        return self.service(tool, delay, held=held) * (self.style.twin if is_twin else 1)

    def _kings_bonus(self, kings_item: str) -> float:
        """What its `Score` gives now and may yet grow by, unless a hint says what to expect."""
        earnings = self.appraisal.earnings(self._ruleset, kings_item)
        expected = earnings.at_the_end + earnings.lump
        if kings_item not in self.appraisal.varying:
            return expected
        now = self._hint(kings_item, 0, False)
        return now + max(0, expected - now) * self.chance_of(3)

    def worth(self, card: str, delay: int = 1) -> float:
        """What it brings to complete the card, `delay` turns from now."""
        kind, holdings = self.book.kind_of[card], self.player
        worth: float
        if card in self.style.shunned:
            return 0
        if kind is zones.ITEM:
            worth = self.sale(card)
        elif kind is zones.APPRENTICE:
            worth = self.service(card, delay)
            if len(holdings.apprentices) >= self.limits.apprentices:
                worth -= min(
                    (self.service(a, delay, held=True) for a in holdings.apprentices), default=worth
                )
        elif kind is zones.TOOL:
            tools = holdings.tools
            worth = self.tool_service(card, (*tools, card), delay)
            if len(tools) >= self.limits.tools:
                losses = (
                    self.tool_service(tool, tools, delay, held=True) - self.sale(tool)
                    for tool in tools
                )
                worth -= min(losses, default=worth)
            worth = max(worth, self.sale(card))
        else:
            worth = self.appraisal.values[card]
            if kind is zones.KINGS_ITEM:
                worth += self._kings_bonus(card)
                if self.turns > 2:
                    worth += self.style.ambition * self.appraisal.margin
            if kind.completes_to is not None and kind.completes_to.active:
                worth = max(worth, self.service(card, delay))
        worth += self.appraisal.earnings(self._ruleset, card).on_completion
        return worth * self.style.favour if card == self.style.favourite else worth

    def keeping(self, card: str) -> float:
        """What it is worth to hold on to a guild card that is not for crafting."""
        return 0 if card in self.book.craftable else self.appraisal.loose[card] * self.chance_of(1)

    def profit(self, card: str) -> float:
        """What the card would earn over the resources of its recipe, if they all turned up."""
        cost = min(map(self.appraisal.value_of, self.recipe_book.recipes[card]), default=0)
        return max(0.0, self.worth(card, 2) - cost)

    def wanted_by_rivals(self) -> set[str]:
        """The resources that the guild cards on the rivals' tables lack."""
        return self.ask(self._wanted_in, set())

    def _wanted_in(self, state: State) -> set[str]:
        board, id_of, craftable = board_of(state), self.book.id_of, self.book.craftable
        wanted = set[str]()
        for rival in set(board.seats) - {self.seat, *board.partners(self.seat)}:
            _, workshop, market, _, _ = board.base_zones(rival)
            table = [id_of[piece] for piece in workshop + market]
            for card in table:
                if card in craftable:
                    for recipe in board.recipe_book(rival).recipes[card]:
                        wanted.update([r for r in recipe if recipe.count(r) > table.count(r)])
        return wanted
