"""The legal actions, grouped and numbered."""

from __future__ import annotations

from collections.abc import Collection

import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._drawing.cells import glued, pad, width, wrap
from dwarven_smithy._drawing.text import resources_text
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.words import printable
from dwarven_smithy.plugin import Position

# The most useful first. Abilities' and plugins' verbs follow these.
_VERBS = ("craft", "keep", "draw", "play", "sell", "buy", "move", "swap", "discard")
# A longer group is cut short until the player asks for it by its verb.
_LONGEST_GROUP = 12


class Menu:
    """`end` is always number 0, and the others count from 1."""

    def __init__(self, state: ds.State) -> None:
        assert state.to_act is not None
        self._seat, self._rules, self._position = state.to_act, state.rules, Position(state)
        self._groups: dict[str, list[tuple[ds.Action, str]]] = {}
        for action in sorted(ds.legal_actions(state), key=_rank):
            group, label = self._entry(action)
            self._groups.setdefault(printable(group), []).append((action, label))
        in_order = [action for group in self._groups.values() for action, _ in group]
        self.numbers = {
            action: 0 if action == actions.End() else number
            for number, action in enumerate(in_order, 1)
        }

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
                return "Swap", f"{self._name(market)} for {self._name(workshop)}"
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
        return verb.capitalize(), " ".join([verb] * is_unclear + written)

    def _word(self, sort: str, value: object) -> str:
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        if sort == "seat" and isinstance(value, int):
            return self._position._players[value].name
        return self._name(str(value)) if sort in ("card", "piece") else str(value)


def _rank(action: ds.Action) -> tuple[int, bool, bool]:
    verb = action.notation.split()[0]
    place = _VERBS.index(verb) if verb in _VERBS else len(_VERBS) + (action == actions.End())
    is_plugins = type(action).__module__ != actions.End.__module__
    return place, is_plugins, not is_plugins and getattr(action, "to", "") == "market"
