"""The games that this server can set up. All of it is asked of the library."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import dwarven_smithy as ds
from dwarven_smithy import drawing
from online_table.limits import MAX_NAME
from online_table.messages import OFFERED_BOTS, Choice

_MOST_SPECIMENS = 7
_MOST_PLUGINS_NEEDED = 3


class Lobby:
    """`table` is the host's own table of cards, if any, and `add` has sheets to add to it."""

    def __init__(self, table: Path | None, add: Sequence[Path], encoding: str | None) -> None:
        self._table, self._add, self._encoding = table, add, encoding
        # Rules are slow to build and are meant to be shared.
        self._built = lru_cache(maxsize=64)(self._build)
        self._cards: ds.CardSet | None = None
        self._needed = self._load() if table or add else ()
        self._plugins = [name for name in ds.installed_plugins() if self._is_playable(name)]

    def rules(self, choice: Choice) -> ds.Rules:
        edition = ds.editions()[-1] if choice.edition is None else choice.edition
        return self._built(
            edition, choice.variant, tuple(sorted({*(choice.plugins or ()), *self._needed}))
        )

    def form(self, choice: Choice) -> dict[str, Any]:
        """What the lobby shows while `choice` is ticked."""
        rules, language = self.rules(choice), choice.language
        if choice.variant is None:
            # Newcomers begin with the starter variant, unless the host's cards are too few for it.
            with suppress(ds.SmithyError):
                starter = self.rules(replace(choice, variant="starter"))
                rules = ds.new_game(starter.player_counts[0], rules=starter).rules
        # The most valuable card of each kind.
        by_value = sorted(rules.cards.values(), key=lambda card: card.value)
        specimens = [*{card.kind: card.id for card in by_value}.values()][-_MOST_SPECIMENS:]
        return {
            "variants": drawing.labels(rules, language=language)["variants"],
            "plugins": self._plugins,
            "plugin_titles": {name: self._title(name, language) for name in self._plugins},
            "needed_plugins": self._needed,
            "own_cards": [path.name for path in (self._table, *self._add) if path],
            "bots": OFFERED_BOTS,
            "max_name": MAX_NAME,
            "chosen": {
                "variant": rules.variant,
                "plugins": [plugin.name for plugin in rules.plugins],
            },
            "player_counts": rules.player_counts,
            "brief": drawing.rules_in_brief(rules, language=language),
            "specimens": [drawing.card_html(id, rules, language=language) for id in specimens],
        }

    def _title(self, plugin: str, language: str) -> str:
        rules = self.rules(Choice(plugins=(plugin,)))
        return drawing.labels(rules, language=language)["plugins"][plugin]

    def _load(self) -> tuple[str, ...]:
        """Reads the cards, and gives the fewest plugins that they need."""
        errors: list[ds.CardTableError] = []
        for count in range(_MOST_PLUGINS_NEEDED + 1):
            for plugins in combinations(ds.installed_plugins(), count):
                try:
                    self._cards = self._read(plugins)
                    ds.Rules(cards=self._cards, plugins=plugins)
                except ds.CardTableError as error:
                    errors.append(error)
                except ds.PluginError:
                    continue
                else:
                    return plugins
        raise min(errors, key=lambda error: len(error.faults))

    def _read(self, plugins: Sequence[str]) -> ds.CardSet:
        cards = ds.Rules().cards
        if self._table:
            cards = ds.load_cards(self._table, self._encoding, plugins=plugins)
        for sheet in self._add:
            cards = ds.load_cards(sheet, self._encoding, plugins=plugins, add_to=cards)
        return cards

    def _is_playable(self, plugin: str) -> bool:
        with suppress(ds.SmithyError):
            self.rules(Choice(plugins=(plugin,)))
            return True
        return False

    def _build(self, edition: int, variant: str | None, plugins: tuple[str, ...]) -> ds.Rules:
        options: dict[str, Any] = {"cards": self._cards, "variant": variant, "plugins": plugins}
        given = {name: option for name, option in options.items() if option is not None}
        return ds.Rules.edition(edition, **given)
