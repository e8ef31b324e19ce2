"""Shares a seat's resources, and the warehouse's, among the recipes that it holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from dwarven_smithy._records.actions import Buy, Craft
from dwarven_smithy._records.state import Cards
from dwarven_smithy.bots._planner.outlook import Outlook

_CHANCE_OF_A_LIFTED_BAR = 0.5
_MORE_THAN_ANY_GAIN = 1e9


class Project(NamedTuple):
    """A guild card, and the resources set aside for it."""

    # The expected profit, over what the resources are worth anyway.
    gain: float
    card: str
    ready: Sequence[str] = ()
    raw: Sequence[str] = ()
    bought: Sequence[str] = ()
    lacking: Sequence[str] = ()
    craft_now: bool = False


class Allotment:
    """The best project takes its resources first, then the best of the rest, and so on.

    Afterwards `ready` and `raw` hold the spare resources.
    """

    def __init__(
        self,
        outlook: Outlook,
        payments: Mapping[str, Sequence[Cards]] = {},
        known: dict[object, Project] | None = None,
    ) -> None:
        """`payments` are ways to pay that a plugin allows, beside the recipes.

        `known` is shared by allotments on the same `Outlook.terms`, to save work.
        """
        self._outlook, self._payments, self._known = outlook, payments, known
        book, player = outlook.book, outlook.player
        self.ready: list[str] = []
        self.raw: list[str] = []
        self.others: list[str] = []
        self._on_sale = list(outlook.warehouse)
        self._barred: set[tuple[str, Cards]] = set()
        for action in outlook.style.barred:
            if type(action) is Craft:
                self._barred.add((action.card, action.paid))
            elif type(action) is Buy and action.to == "workshop":
                self._on_sale = [card for card in self._on_sale if card != action.card]
        # Coins beyond the price of the whole warehouse change no project.
        self._coins = min(player.coins, sum(map(outlook.prices.__getitem__, self._on_sale)))
        self._room = outlook.limits.workshop - len(player.crafts)

        guild_cards = []
        for piece in (*player.workshop, *player.market, *map(book.arriving.get, player.hand)):
            card = book.id_of[piece or ""]
            if card in book.prices:
                (self.ready if piece == card else self.raw).append(card)
            elif card in book.craftable and card not in outlook.style.shunned:
                guild_cards.append(card)
            else:
                self.others.append(card)

        self.projects: list[Project] = []
        waiting = sorted(map(self._best, guild_cards), key=_gain)
        while waiting:
            project = waiting.pop()
            if self.projects and project.gain > 0:
                project = self._best(project.card)
                if waiting and project.gain < waiting[-1].gain:
                    waiting.append(project)
                    waiting.sort(key=_gain)
                    continue
            self._commit(project)

    def _commit(self, project: Project) -> None:
        self.projects.append(project)
        self._room -= project.craft_now
        for resource in project.ready:
            self.ready.remove(resource)
        for resource in project.raw:
            self.raw.remove(resource)
        for resource in project.bought:
            self._on_sale.remove(resource)
            self._coins -= self._outlook.prices[resource]

    def _best(self, card: str) -> Project:
        if self._known is None:
            return self._worked_out(card)
        recipe_book = self._outlook.recipe_book
        is_useful = recipe_book.substitutes.union(recipe_book.bills[card].recipe).__contains__
        ready, raw = filter(is_useful, self.ready), filter(is_useful, self.raw)
        on_sale = filter(is_useful, self._on_sale)
        key = card, self._coins, self._room, *ready, None, *raw, None, *on_sale
        if (project := self._known.get(key)) is None:
            project = self._known[key] = self._worked_out(card)
        return project

    def _worked_out(self, card: str) -> Project:
        best, outlook = Project(0.0, card), self._outlook
        if outlook.turns < 1 and card != outlook.style.forced:
            return best
        recipes = outlook.recipe_book.recipes[card]
        if card in self._payments:
            recipes = (*recipes, *self._payments[card])
        substitutes = outlook.recipe_book.substitutes
        if substitutes and not substitutes.isdisjoint(self.ready + self.raw):
            recipes = (*recipes, *(r for recipe in recipes for r in self._with_stand_ins(recipe)))
        for recipe in recipes:
            project = self._now(card, recipe) or self._later(card, recipe)
            if project.gain > best.gain:
                best = project
        return best

    def _with_stand_ins(self, recipe: Cards) -> list[Cards]:
        """The recipe, with stand-ins for what is not ready, and for what is not even owned."""
        found, values, recipe_book = [], self._outlook.appraisal.values, self._outlook.recipe_book
        for owned in (self.ready, self.ready + self.raw):
            spare, paid, lacking = list(owned), [], []
            for resource in recipe:
                if resource in spare:
                    spare.remove(resource)
                    paid.append(resource)
                else:
                    lacking.append(resource)
            if not lacking or recipe_book.substitutes.isdisjoint(spare):
                continue
            spare.sort(key=values.__getitem__)
            for pay, instead_of, per_craft in recipe_book.stand_ins:
                if pay.isdisjoint(spare):
                    continue
                for resource in [r for r in lacking if r in instead_of][:per_craft]:
                    if stand_in := next((r for r in spare if r in pay), None):
                        spare.remove(stand_in)
                        lacking.remove(resource)
                        paid.append(stand_in)
            if (changed := tuple(sorted(paid + lacking))) != recipe:
                found.append(changed)
        return found

    def _now(self, card: str, recipe: Cards) -> Project | None:
        """The project, if it can be crafted this turn. Recipes are sorted."""
        outlook, ready, bought = self._outlook, [], []
        previous, copy, price = "", 0, 0
        for resource in recipe:
            copy = copy + 1 if resource == previous else 1
            previous = resource
            short = copy - self.ready.count(resource)
            if short <= 0:
                ready.append(resource)
            elif (
                short <= self._on_sale.count(resource)
                and outlook.book.arriving[resource] == resource
            ):
                bought.append(resource)
                price += outlook.prices[resource]
            else:
                return None
        if price > self._coins or len(recipe) > self._room or card == outlook.style.postponed:
            return None
        if (card, recipe) in self._barred:
            return None
        gain = outlook.worth(card) - price - outlook.style.thrift * len(bought) - self._cost(ready)
        if card == outlook.style.forced:
            gain = _MORE_THAN_ANY_GAIN
        return Project(gain, card, ready, (), bought, (), True)

    def _later(self, card: str, recipe: Cards) -> Project:
        outlook, style = self._outlook, self._outlook.style
        ready, raw, bought, lacking = [], [], [], []
        previous, copy, coins = "", 0, self._coins
        for resource in recipe:
            copy = copy + 1 if resource == previous else 1
            previous = resource
            # Raw cards go first, to leave the refined ones for what can be crafted now.
            if (short := copy - self.raw.count(resource)) <= 0:
                raw.append(resource)
            elif (short := short - self.ready.count(resource)) <= 0:
                ready.append(resource)
            elif short <= self._on_sale.count(resource) and outlook.prices[resource] <= coins:
                bought.append(resource)
                coins -= outlook.prices[resource]
            else:
                lacking.append(resource)

        if len(recipe) > outlook.limits.workshop:
            return Project(0.0, card)
        margin = outlook.worth(card, 3 if lacking else 2) - self._cost(recipe)
        wait = max(0.0, min(style.wait, outlook.turns - 2))
        gain = margin * style.patience * outlook.chance_of(2)
        if self._barred and (card, recipe) in self._barred:
            gain *= _CHANCE_OF_A_LIFTED_BAR
        if lacking:
            gain *= style.hope
            for resource in lacking:
                gain *= 1 - outlook.appraisal.absence[resource] ** wait
        outlay = 0.0
        for resource in tuple(bought):
            markup = outlook.prices[resource] + style.thrift - self._cost((resource,))
            hope = (1 - outlook.appraisal.absence[resource] ** wait) * (
                1 if lacking else style.hope
            )
            if gain - markup > gain * hope:
                outlay += markup
            else:
                gain *= hope
                bought.remove(resource)
                lacking.append(resource)
        return Project(gain - outlay if margin > 0 else 0.0, card, ready, raw, bought, lacking)

    def _cost(self, resources: Sequence[str]) -> float:
        outlook, values, cost = self._outlook, self._outlook.appraisal.values, 0.0
        for resource in resources:
            cost += values[resource] + outlook.hoarding * outlook.promise[resource]
        return cost

    def loose_worth(self) -> float:
        """What the seat's loose cards are worth, but for what the projects gain."""
        owned = self.ready + self.raw
        for project in self.projects:
            owned += [*project.ready, *project.raw]
        return self._cost(owned) + fsum(map(self._outlook.keeping, self.others))


_gain = itemgetter(0)
