"""A seat's prospects: how long the game will last, and what each card would bring."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from dwarven_smithy._engine import State, tableau_of
from dwarven_smithy._records import zones
from dwarven_smithy.bots._appraisal import appraisal_of
from dwarven_smithy.bots._style import Style
from dwarven_smithy.plugin import Position

_GUILD_SHARE_OF_DRAWS = 0.33
_TURNS_A_KINGS_ITEM = 4.0
_LONGEST_OUTLOOK = 16.0


def turns_to_come(state: State, seat: int) -> float:
    """How many more turns `seat` will begin: exact in the last round, and otherwise a guess."""
    tableau = tableau_of(state)
    turn, seats = tableau.turn, len(tableau.names)
    if turn.turns_left is not None:
        return (turn.turns_left + (turn.seat - seat) % seats) // seats
    options = tableau.book.options
    draws = max(1, options.draw_limit) * seats
    rounds = min(
        # The last guild cards are drawn only by choice, so never count on that being soon.
        max(1, len(tableau.cards(zones.GUILD_DECK)) / (draws * _GUILD_SHARE_OF_DRAWS)),
        len(tableau.cards(zones.RESOURCE_DECK)) / (draws * (1 - _GUILD_SHARE_OF_DRAWS)),
    )
    kind_of = tableau.book.kind_of
    for owner in tableau.seats:
        lacking = options.kings_items_to_end - len(tableau.kings_items[owner])
        under_way = 0
        for stack in tableau.crafts[owner]:
            under_way += kind_of[stack.card or ""] is zones.KINGS_ITEM
        if lacking > under_way:
            rounds = min(rounds, (lacking - under_way) * _TURNS_A_KINGS_ITEM)
        else:
            rounds = min(rounds, int(lacking > 0 and owner == turn.seat))
    return min(_LONGEST_OUTLOOK, 1 + rounds + (seat != turn.seat))


class Outlook:
    """One seat's side of a state. It reads nothing that the seat's view would not show."""

    def __init__(self, state: State, seat: int, style: Style, turns: float | None = None) -> None:
        self.tableau = tableau = tableau_of(state)
        book = tableau.book
        self.book, self.seat, self.style = book, seat, style
        self.appraisal = appraisal_of(book, style.rates)
        self.position = position = Position(state)
        self.player = tableau.smithy(seat)
        self.warehouse = tableau.cards(zones.WAREHOUSE)
        self.limits = tableau.limits(seat)
        self.recipe_book = tableau.recipe_book(seat)
        self.turns = turns_to_come(state, seat) if turns is None else turns

        modifiers = tableau.seat_rules[seat].modifiers
        self._sales_vary = zones.VALUE in modifiers
        self.prices: Mapping[str, int] = book.prices
        if zones.PRICE in modifiers:
            self.prices = {card: position.price(seat, card) for card in self.warehouse}
        self.promise = promise = self.appraisal.promise
        if style.favourite in promise:
            self.promise = {**promise, style.favourite: promise[style.favourite] * style.favour}
        # A spare resource can still become part of something only while there is time.
        self.hoarding = style.hoarding * self.chance_of(2.5)

    def chance_of(self, turns: float) -> float:
        """How likely the seat is to get so many more turns."""
        return max(0.0, min(1.0, self.turns - turns + 1))

    def sale(self, card: str) -> int:
        if self._sales_vary:
            return self.position.value(self.seat, card)
        return self.appraisal.values[card]

    def service(self, card: str, delay: int = 0) -> float:
        """What the card's abilities will earn, if they start work `delay` turns from now."""
        turns = max(0.0, self.turns - delay - 0.5)
        return self.style.abilities * self.appraisal.earnings(card, turns)

    def tool_service(self, tool: str, tools: Sequence[str], delay: int = 0) -> float:
        """What the tool adds to the others of `tools`. Few recipes can use a discount twice."""
        is_twin = tools.count(tool) > 1 and self.appraisal.discounts[tool]
        return self.service(tool, delay) * (self.style.twin if is_twin else 1)

    def worth(self, card: str, delay: int = 1) -> float:
        """What it brings to complete the card, `delay` turns from now."""
        kind, holdings = self.book.kind_of[card], self.player
        worth: float
        if kind is zones.ITEM:
            worth = self.sale(card)
        elif kind is zones.APPRENTICE:
            worth = self.service(card, delay)
            if len(holdings.apprentices) >= self.limits.apprentices:
                worth -= min((self.service(a, delay) for a in holdings.apprentices), default=worth)
        elif kind is zones.TOOL:
            tools = holdings.tools
            worth = self.tool_service(card, (*tools, card), delay)
            if len(tools) >= self.limits.tools:
                losses = (self.tool_service(tool, tools, delay) - self.sale(tool) for tool in tools)
                worth -= min(losses, default=worth)
            worth = max(worth, self.sale(card))
        else:
            worth = self.appraisal.values[card]
            if kind is zones.KINGS_ITEM and self.turns > 2:
                worth += self.style.ambition * self.appraisal.margin
            if kind.completes_to is not None and kind.completes_to.active:
                worth = max(worth, self.service(card, delay))
        return worth * self.style.favour if card == self.style.favourite else worth

    def profit(self, card: str) -> float:
        """What the card would earn over the resources of its recipe, if they all turned up."""
        cost = min(map(self.appraisal.value_of, self.recipe_book.recipes[card]), default=0)
        return max(0.0, self.worth(card, 2) - cost)

    def wanted_by_rivals(self) -> set[str]:
        """The resources that the guild cards on the others' tables lack."""
        position, id_of, craftable = self.position, self.book.id_of, self.book.craftable
        wanted = set[str]()
        for rival in position.others(self.seat):
            player = self.tableau.smithy(rival)
            table = [id_of[piece] for piece in player.workshop + player.market]
            for card in table:
                if card in craftable:
                    for recipe in self.tableau.recipe_book(rival).recipes[card]:
                        wanted.update([r for r in recipe if recipe.count(r) > table.count(r)])
        return wanted
