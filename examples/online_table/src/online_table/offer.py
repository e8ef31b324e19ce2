"""The games that this server can set up. All of it is asked of the library."""

from functools import lru_cache
from typing import Any, get_args

import dwarven_smithy as ds
from dwarven_smithy import drawing
from online_table.limits import MAX_NAME
from online_table.messages import BotKind, Choice

_MOST_SPECIMENS = 7


class Offer:
    def __init__(self, cards: ds.CardSet | None = None) -> None:
        self._cards = cards
        self._plugins = ds.installed_plugins()
        # Rules are slow to build and are meant to be shared.
        self._built = lru_cache(maxsize=64)(self._build)
        self.rules(Choice())

    def rules(self, choice: Choice) -> ds.Rules:
        edition = ds.editions()[-1] if choice.edition is None else choice.edition
        plugins = None if choice.plugins is None else tuple(sorted(choice.plugins))
        return self._built(edition, choice.variant, plugins)

    def form(self, choice: Choice) -> dict[str, Any]:
        """What the lobby shows while `choice` is ticked."""
        rules, language = self.rules(choice), choice.language
        labels = drawing.labels(rules, language=language)
        # The most valuable card of each kind.
        by_value = sorted(rules.cards.values(), key=lambda card: card.value)
        specimens = [*{card.kind: card.id for card in by_value}.values()][-_MOST_SPECIMENS:]
        return {
            "editions": ds.editions(),
            "variants": labels["variants"],
            "plugins": self._plugins,
            "bots": get_args(BotKind),
            "max_name": MAX_NAME,
            "chosen": {
                "edition": choice.edition or ds.editions()[-1],
                "variant": rules.variant,
                "plugins": [plugin.name for plugin in rules.plugins],
            },
            "player_counts": rules.player_counts,
            "brief": drawing.rules_in_brief(rules, language=language),
            "specimens": [drawing.card_html(id, rules, language=language) for id in specimens],
        }

    def _build(
        self, edition: int, variant: str | None, plugins: tuple[str, ...] | None
    ) -> ds.Rules:
        options = {"cards": self._cards, "variant": variant, "plugins": plugins}
        given = {name: option for name, option in options.items() if option is not None}
        return ds.Rules.edition(edition, **given)
