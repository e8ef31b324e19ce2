"""The legal actions, grouped and numbered."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, count

import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._base.words import printable
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._render.cells import glued, pad, width, wrap

# The most useful first. Abilities' and plugins' verbs follow these.
_VERBS = ("craft", "keep", "draw", "play", "sell", "buy", "move", "swap", "discard")
# A longer group is cut short until the player asks for it by its verb.
_LONGEST_GROUP = 16


class Menu:
    """What the seat to act may do."""

    def __init__(self, state: ds.State, language: Language = "en") -> None:
        assert state.to_act is not None
        self._seat, self._words = state.to_act, Narrator(state, language)
        self._view = view = ds.view(state, state.to_act)
        # Samples, unlike the true state, can tell the player nothing that the view does not.
        is_acting = view.pending[0].name == "acting"
        is_plain = all(type(action) in BASE_ACTIONS for action in view.actions)
        self._samples = [ds.sample_state(view, n) for n in range(3) if is_acting and not is_plain]
        self._groups: dict[str, list[tuple[ds.Action, str]]] = {}
        for action in sorted(view.actions, key=_rank):
            group, label = self._entry(action)
            self._groups.setdefault(printable(group), []).append((action, label))
        in_order = [action for group in self._groups.values() for action, _ in group]
        self.numbers = _numbered(in_order)

    def lines(self, cells: int, only: Collection[ds.Action] | None = None) -> list[str]:
        """The whole menu, or `only` these actions of it."""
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

    def _entry(self, action: ds.Action) -> tuple[str, str]:
        """The action's group, and its label there."""
        words, quote = self._words, self._view.quote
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
                return words.text("Buy to {to}", to=to), f"{words.card(card)} -{quote(card).price}"
            case actions.Sell(piece):
                return words.text("Sell"), f"{words.card(piece)} +{quote(piece).value}"
            case actions.Swap(market, workshop):
                group = words.text("Swap {card:card}", card=market)
                return group, words.text("for {card:card}", card=workshop)
            case actions.End():
                return words.text("End"), words.text("go on to drawing")
            case actions.Draw("guild"):
                return words.text("Draw"), words.text("a guild card (a recipe)")
            case actions.Draw():
                return words.text("Draw"), words.text("a resource")
        group, label = self._other_entry(action)
        return group, label + self._cost(action)

    def _craft_group(self, card: str) -> str:
        is_trained = self._view.rules.cards[card].kind == "apprentice"
        training = self._words.find(marked("Craft", "apprentice"), "apprentice")
        return training if is_trained and training else self._words.text("Craft")

    def _other_entry(self, action: ds.Action) -> tuple[str, str]:
        """Any action, by its label. The group is what comes before a colon, or else its verb."""
        template, values = self._words.labelling(action)
        label = self._words.filled(template, values)
        if ": " in template:
            group, _, rest = label.partition(": ")
            return group, rest
        group, _, rest = label.partition(" ")
        for place in (" to workshop", " to market"):
            if rest.endswith(place):
                return group + place, rest.removesuffix(place)
        # A bare number would be mistaken for the menu's own.
        if not rest or rest.split()[0].lstrip("-").isdecimal():
            return group, f"{group.lower()} {rest}".strip()
        return group, rest

    def _cost(self, action: ds.Action) -> str:
        """What a plugin's action does to the purse, if trying it out always gives one answer."""
        changes = set()
        for sample in self._samples:
            if ds.why_not(sample, action):
                return ""
            after = ds.apply(sample, action)
            changes.add(after.players[self._seat].coins - sample.players[self._seat].coins)
        return f" {changes.pop():+}" if len(changes) == 1 and any(changes) else ""


def _numbered(in_order: list[ds.Action]) -> dict[ds.Action, int]:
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


def _rank(action: ds.Action) -> tuple[int, bool, bool]:
    verb = action.notation.split()[0]
    place = _VERBS.index(verb) if verb in _VERBS else len(_VERBS) + (action == actions.End())
    is_plugins = type(action) not in BASE_ACTIONS
    return place, is_plugins, not is_plugins and getattr(action, "to", "") == "market"
