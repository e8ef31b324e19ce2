"""The legal actions, grouped and numbered."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, count

import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._drawing.cells import glued, pad, width, wrap
from dwarven_smithy._drawing.text import resources_text
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.words import printable
from dwarven_smithy.plugin import Position

# The most useful first. Abilities' and plugins' verbs follow these.
_VERBS = ("craft", "keep", "draw", "play", "sell", "buy", "move", "swap", "discard")
# A longer group is cut short until the player asks for it by its verb.
_LONGEST_GROUP = 16


class Menu:
    """What the seat to act may do."""

    def __init__(self, state: ds.State) -> None:
        assert state.to_act is not None
        self._seat, self._rules, self._position = state.to_act, state.rules, Position(state)
        self._players = state.players
        view = ds.view(state, state.to_act)
        # Samples, unlike the true state, can tell the player nothing that the view does not.
        is_acting = view.pending[0].name == "acting"
        is_plain = all(type(action) in BASE_ACTIONS for action in view.actions)
        self._samples = [ds.sample_state(view, n) for n in range(3) if is_acting and not is_plain]
        self._groups: dict[str, list[tuple[ds.Action, str]]] = {}
        for action in sorted(ds.legal_actions(state), key=_rank):
            group, label = self._entry(action)
            self._groups.setdefault(printable(group), []).append((action, label))
        in_order = [action for group in self._groups.values() for action, _ in group]
        self.numbers = _numbered(in_order)

    def lines(self, cells: int, only: Collection[ds.Action] | None = None) -> list[str]:
        """The whole menu, or `only` these actions of it."""
        column = min(max(map(width, self._groups)), 18) + 3
        lines = []
        for group, entries in self._groups.items():
            shown = [
                glued(f"[{self.numbers[action]}] {label} ")
                for action, label in entries
                if only is None or action in only
            ]
            if only is None and len(shown) > _LONGEST_GROUP + 1:
                verb = str(entries[0][0]).split()[0]
                more = f"({len(shown) - _LONGEST_GROUP} more: type {verb})"
                shown[_LONGEST_GROUP:] = [glued(more)]
            if shown and width(group) + 3 > column:
                lines += wrap(group, cells, lead="  ")
                group = ""
            if shown:
                lines += wrap(" ".join(shown), cells, lead=pad(f"  {group}", column))
        return [line.rstrip() for line in lines]

    def _name(self, card: str) -> str:
        piece = ds.Piece(card)
        return f"{'raw ' * piece.raw}{self._rules.cards[piece.card].name}"

    def _entry(self, action: ds.Action) -> tuple[str, str]:
        """The action's group, and its label there."""
        seat, position = self._seat, self._position
        match action:
            case actions.Craft(card, source, paid):
                where = "" if source == "hand" else f" from {source}"
                return "Craft", f"{self._name(card)}{where} ({resources_text(paid, self._rules)})"
            case actions.Play(card, to):
                return f"Play to {to}", self._name(card)
            case actions.Move(piece, to):
                return f"Move to {to}", self._name(piece)
            case actions.Buy(card, to):
                return f"Buy to {to}", f"{self._name(card)} -{position.price(seat, card)}"
            case actions.Sell(piece):
                return "Sell", f"{self._name(piece)} +{position.value(seat, piece)}"
            case actions.Swap(market, workshop):
                return f"Swap {self._name(market)}", f"for {self._name(workshop)}"
            case actions.End():
                return "End", "go on to drawing"
            case actions.Draw(deck):
                return "Draw", "a guild card (a recipe)" if deck == "guild" else "a resource"
        return self._other_entry(action)

    def _other_entry(self, action: ds.Action) -> tuple[str, str]:
        """Any action, by its notation, with names in place of ids and seats."""
        verb, *parts = action.notation.split()
        fields, written = shapes(type(action)), []
        for part in parts:
            shape = fields.get(part[1:-1]) if part.startswith("{") else None
            value = getattr(action, shape.name) if shape else part
            values = value if isinstance(value, tuple) else (value,)
            written += [self._word(shape.sort if shape else "", one) for one in values] or ["none"]
        # A bare number would be mistaken for the menu's own.
        is_unclear = not written or written[0].lstrip("-").isdecimal()
        group = verb.capitalize()
        if len(written) > 2 and written[-2:] in (["to", "workshop"], ["to", "market"]):
            group, written = f"{group} to {written[-1]}", written[:-2]
        return group, " ".join([verb] * is_unclear + written) + self._cost(action)

    def _cost(self, action: ds.Action) -> str:
        """What a plugin's action does to the purse, if trying it out always gives one answer."""
        changes = set()
        for sample in self._samples:
            if ds.why_not(sample, action):
                return ""
            after = ds.apply(sample, action)
            changes.add(after.players[self._seat].coins - sample.players[self._seat].coins)
        return f" {changes.pop():+}" if len(changes) == 1 and any(changes) else ""

    def _word(self, sort: str, value: object) -> str:
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        if sort == "seat" and isinstance(value, int):
            return self._players[value].name
        return self._name(str(value)) if sort in ("card", "piece") else str(value)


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
