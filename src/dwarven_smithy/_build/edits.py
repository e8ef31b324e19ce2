"""Plugins' changes to the options and cards that `Rules` was given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

import attrs

from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._records.options import OPTION_NAMES, Options
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy._build.hook_calls import Hooks
from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy.errors import RulesError


def edited_options(options: Options, hooks: Hooks) -> Options:
    for plugin, hook in hooks.functions("smithy_edit_options"):
        changes = guarded(plugin, hook, FrozenMap(attrs.asdict(options)))
        if not isinstance(changes, Mapping):
            raise blame(
                plugin, f"must return a dict from smithy_edit_options, not {brief(changes)}"
            )
        for name in changes:
            if name not in OPTION_NAMES:
                near = suggest(name, OPTION_NAMES)
                raise blame(plugin, f"sets {brief(name)}, which is no option{near}")
        try:
            options = attrs.evolve(options, **changes)
        except RulesError as error:
            raise blame(plugin, f"sets a bad option: {error}") from error
    return options


def edited_cards(
    plugin: str, hook: Callable[[CardSet], Iterable[object]], cards: CardSet
) -> list[Card]:
    edited = dict(cards)
    for card in hook(cards):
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
