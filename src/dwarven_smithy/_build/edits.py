"""Plugins' changes to the options and cards that `Rules` was given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

import attrs

from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.options import OPTION_NAMES, Options
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._base.hook_manager import HookManager
from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy.errors import RulesError
from typing import Any


def edited_options(options: Options, hooks: HookManager) -> Options:
    def edited(plugin: str, changes: object, before: Mapping[str, Any]) -> Mapping[str, Any]:
        if not isinstance(changes, Mapping):
            fault = f"must return a dict from smithy_edit_options, not {brief(changes)}"
            raise blame(plugin, fault)
        for name in changes:
            if name not in OPTION_NAMES:
                near = suggest(name, OPTION_NAMES)
                raise blame(plugin, f"sets {brief(name)}, which is no option{near}")
        try:
            return FrozenMap(attrs.asdict(Options(**{**before, **changes})))
        except RulesError as error:
            raise blame(plugin, f"sets a bad option: {error}") from error

    given = {"options": FrozenMap(attrs.asdict(options))}
    return Options(**hooks.chain("smithy_edit_options", edited, given))


def edited_cards(plugin: str, given: Iterable[object], cards: CardSet) -> list[Card]:
    edited = dict(cards)
    for card in given:
        if not isinstance(card, Card):
            raise blame(plugin, f"gives {brief(card)} from smithy_edit_cards, which takes Card")
        if card.id not in cards:
            cure = suggest(card.id, cards) or "; smithy_cards adds new ones"
            raise blame(plugin, f"edits {brief(card.id)}, which is no card{cure}")
        old = cards[card.id]
        # The old text would no longer be true.
        is_stale = card.ability != old.ability and card.text == old.text
        edited[card.id] = attrs.evolve(card, text="") if is_stale else card
    return list(edited.values())
