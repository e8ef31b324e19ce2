"""The legal actions, grouped and numbered."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, count
from typing import NamedTuple

from dwarven_smithy import actions
from dwarven_smithy._api import View
from dwarven_smithy._base.words import printable
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.actions import BASE_ACTIONS, Action
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._render.cells import glued, pad, width, wrap

# The most useful first. Abilities' and plugins' verbs follow these.
_VERBS = ("craft", "keep", "draw", "play", "sell", "buy", "move", "swap", "discard")
# A longer group is cut short until the player asks for it by its verb.
_LONGEST_GROUP = 16


class MenuEntry(NamedTuple):
    """An action as the menu shows it, such as "Sell", "Iron" and " +1"."""

    group: str
    label: str
    price: str


class NumberedActions:
    """What the seat to act may do."""

    def __init__(self, view: View, words: Narrator) -> None:
        self._view, self._words = view, words
        self._groups: dict[str, list[tuple[Action, str]]] = {}
        self.entries = {
            a: MenuEntry(*self._entry(a), self._price(a)) for a in sorted(view.actions, key=_rank)
        }
        for action, (group, label, price) in self.entries.items():
            self._groups.setdefault(printable(group), []).append((action, label + price))
        in_order = [action for group in self._groups.values() for action, _ in group]
        self.numbers = _numbered(in_order)

    def lines(self, cells: int, only: Collection[Action] | None = None) -> list[str]:
        """The menu with its long groups cut short, or else all of `only` these actions."""
        column = min(max(map(width, self._groups)), 20) + 3
        lines = []
        for group, entries in self._groups.items():
            shown = [
                glued(f"[{self.numbers[action]}] {label} ")
                for action, label in entries
                if only is None or action in only
            ]
            if only is None and len(shown) > _LONGEST_GROUP + 1:
                verb = self._words.typed(entries[0][0].notation.split()[0])[0]
                hidden = len(shown) - _LONGEST_GROUP
                more = self._words.text("({count} more: type {verb})", count=hidden, verb=verb)
                shown[_LONGEST_GROUP:] = [glued(more)]
            if shown and width(group) + 3 > column:
                lines += wrap(group, cells, lead="  ")
                group = ""
            if shown:
                lines += wrap(" ".join(shown), cells, lead=pad(f"  {group}", column))
        return [line.rstrip() for line in lines]

    def _entry(self, action: Action) -> tuple[str, str]:
        """The action's group, and its label there."""
        words = self._words
        match action:
            case actions.Craft(card, source, paid):
                name = words.card(card)
                if source != "hand":
                    name = words.text("{card} from {source}", card=name, source=source)
                return self._craft_group(card), f"{name} ({words.recipe(paid)})"
            case actions.Play(card, to):
                return words.text("Play to {to}", to=to), words.card(card)
            case actions.Move(piece, to):
                return words.text("Move to {to}", to=to), words.card(piece)
            case actions.Buy(card, to):
                return words.text("Buy to {to}", to=to), words.card(card)
            case actions.Sell(piece):
                return words.text("Sell"), words.card(piece)
            case actions.Swap(market, workshop):
                group = words.text("Swap {card:card}", card=market)
                return group, words.text("for {card:card}", card=workshop)
            case actions.End():
                return words.text("End"), words.text("go on to drawing")
            case actions.Draw("guild"):
                return words.text("Draw"), words.text("a guild card (a recipe)")
            case actions.Draw():
                return words.text("Draw"), words.text("a resource")
        return self._other_entry(action)

    def _craft_group(self, card: str) -> str:
        is_trained = self._view.rules.cards[card].kind == "apprentice"
        training = self._words.find(marked("Craft", "apprentice"), "apprentice")
        return training if is_trained and training else self._words.text("Craft")

    def _other_entry(self, action: Action) -> tuple[str, str]:
        """Any action, by its label. The group is what comes before a colon, or else its verb."""
        template = self._words.labelling(action)[0]
        label = self._words.label_in(action, self._view)
        if ": " in template and ": " in label:
            group, _, rest = label.partition(": ")
            return group, rest
        group, _, rest = label.partition(" ")
        if (place := getattr(action, "to", "")) and template.endswith(" to {to}"):
            return f"{group} to {place}", rest.rpartition(" to ")[0]
        # A bare number would be mistaken for the menu's own.
        if not rest or rest.split()[0].lstrip("-").isdecimal():
            return group, f"{group.lower()} {rest}".strip()
        return group, rest

    def _price(self, action: Action) -> str:
        outcome = adviser_of(self._view).outcome(action)
        if outcome.depends_on or (outcome.costs and outcome.pays):
            return f" ({self._words.describe(outcome)})"
        return f" {outcome.coins:+}" if outcome.coins or type(action) is actions.Sell else ""


def _numbered(in_order: list[Action]) -> dict[Action, int]:
    """`end` is always 0, and the others count from 1.

    Where a question is answered with an amount, though, typing 7 must mean the amount 7.
    """
    if actions.End() in in_order:
        return {a: 0 if a == actions.End() else n for n, a in enumerate(in_order, 1)}
    amounts = {
        action: amount
        for action in in_order
        if [shape.sort for shape in shapes(type(action)).values()] in (["int"], ["choice"])
        and type(amount := getattr(action, *shapes(type(action)))) is int
    }
    taken = set(amounts.values())
    if not taken or len(taken) < len(amounts) or min(taken) < 0:
        return {action: number for number, action in enumerate(in_order, 1)}
    free = chain({0} - taken, count(max(taken) + 1))
    return {action: amounts[action] if action in amounts else next(free) for action in in_order}


def _rank(action: Action) -> tuple[int, bool, bool]:
    verb = action.notation.split()[0]
    place = _VERBS.index(verb) if verb in _VERBS else len(_VERBS) + (action == actions.End())
    is_plugins = type(action) not in BASE_ACTIONS
    return place, is_plugins, not is_plugins and getattr(action, "to", "") == "market"
