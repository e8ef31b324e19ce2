"""`Rules`, as users hold them."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from functools import cache
from types import ModuleType
from typing import Any, TypedDict, Unpack

import attrs

from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.options import OPTION_NAMES, Options
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy.errors import RulesError


class _Numbers(TypedDict, total=False):
    min_players: int
    max_players: int
    starting_coins: int
    starting_workshop: int
    starting_resources: int
    starting_guild_cards: int
    hand_limit: int
    workshop_size: int
    market_size: int
    warehouse_size: int
    apprentice_limit: int
    tool_limit: int
    draw_limit: int
    kings_items_to_end: int
    action_limit: int
    stall_rounds: int


class Inherited(CardSet):
    """The cards of other rules. Those of a plugin that is no longer active are left out."""

    __slots__ = ()


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False)
class Rules(Options, Immutable):
    """The options, cards and plugins of a game. Build it once, and share it between games.

    :param cards: Cards from `load_cards`, or any cards; `None` is the bundled first edition.
    :param plugins: Plugin objects, modules, or names of bundled or installed plugins.
    :param numbers: Any of the other options below. :doc:`/rules` gives their defaults.
    :raises SmithyError: for a bad option, card or plugin.
    """

    cards: CardSet
    """Every card by its id: those of both variants, and the plugins'."""
    plugins: tuple[Any, ...]
    """The active plugins, in the order of their names."""
    _book: Rulebook
    _hash: int

    def __init__(
        self,
        *,
        variant: str = "full",
        cards: Mapping[str, Card] | Iterable[Card] | None = None,
        plugins: Iterable[object] = (),
        last_round: str = "one-more-turn",
        **numbers: Unpack[_Numbers],
    ) -> None:
        for name in numbers:
            if name not in OPTION_NAMES:
                near = suggest(name, (*OPTION_NAMES, "cards", "plugins"))
                near = near or "; a plugin's options are given to its own class"
                raise RulesError(f"there is no option {brief(name)}{near}", option=name)
        given: dict[str, Any] = {"variant": variant, "last_round": last_round, **numbers}
        # Plugins' callbacks are handed a game, which holds its rules, so one import must go up.
        from dwarven_smithy._rules.assembly import assembled

        book = assembled(Options(**given), cards, plugins)
        self.__attrs_init__(
            **attrs.asdict(book.options),
            cards=book.all_cards,
            plugins=tuple(book.inventory.plugins.values()),
            book=book,
            hash=hash(book.makeup),
        )

    @staticmethod
    def edition(number: int, **options: Any) -> Rules:
        """The rules with the cards and default options of an edition. The first is `Rules()`.

        :param options: Any keywords of `Rules`, in place of the edition's own.
        """
        from dwarven_smithy._rules.assembly import edition_keywords

        return Rules(**edition_keywords(number, options))

    @property
    def player_counts(self) -> tuple[int, ...]:
        """How many may play."""
        return self._book.inventory.player_counts

    def replace(self, **changes: Any) -> Rules:
        """Other rules, like these but for `changes`, which are keywords of `Rules`."""
        given = {**attrs.asdict(self._book.makeup.options), "plugins": self.plugins}
        return Rules(**{**given, "cards": Inherited(self._book.inventory.table), **changes})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        if self._hash != other._hash or self._book.makeup != other._book.makeup:
            return False
        # Equal rules share their makeup from now on, so that the next comparison is quick.
        other._book.makeup = self._book.makeup
        return True

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # A module does not pickle, so it travels as its name.
        plugins = [p.__name__ if isinstance(p, ModuleType) else p for p in self.plugins]
        inventory = self._book.inventory
        is_plain = type(inventory.table) is CardSet and not any(":" in id for id in inventory.table)
        cards = None if is_plain and inventory.edition == 1 else inventory.table
        return _unpickled, (attrs.asdict(self._book.makeup.options), cards, plugins)

    def __repr__(self) -> str:
        inventory = self._book.inventory
        usual = attrs.asdict(Options(**inventory.edition_options))
        parts = [f"{n}={getattr(self, n)!r}" for n in usual if getattr(self, n) != usual[n]]
        if inventory.edition is None:
            parts.append(f"cards={inventory.table!r}")
        if self.plugins:
            parts.append(f"plugins={list(inventory.plugins)}")
        if inventory.edition in (None, 1):
            return f"Rules({', '.join(parts)})"
        return f"Rules.edition({', '.join([str(inventory.edition), *parts])})"


def rulebook_of(rules: Rules) -> Rulebook:
    return rules._book


def usual_players(rules: Rules, at_least: int = 2) -> int:
    """The fewest that may play, from 2 and `at_least` up; or else the most that may."""
    counts = rules.player_counts
    return min((count for count in counts if count >= max(at_least, 2)), default=max(counts))


def _unpickled(options: dict[str, Any], cards: CardSet | None, plugins: list[object]) -> Rules:
    found = [importlib.import_module(p) if isinstance(p, str) else p for p in plugins]
    return Rules(cards=cards, plugins=found, **options)


@cache
def _default_rules() -> Rules:
    return Rules()


def rules_or_default(rules: object) -> Rules:
    if rules is None:
        return _default_rules()
    if not isinstance(rules, Rules):
        raise RulesError(f"rules must be a Rules or None, not {brief(rules)}", option="rules")
    return rules
