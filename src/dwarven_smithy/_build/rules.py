"""`Rules`, as users build them."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from types import ModuleType
from typing import Any, TypedDict, Unpack

import attrs
import pluggy

from dwarven_smithy._base.words import brief, hyphenated, suggest
from dwarven_smithy._build.assembly import Inherited, assembled, edition_keywords
from dwarven_smithy._build.discovery import identity
from dwarven_smithy._content.editions import EDITIONS
from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._records.actions import ChooseOption, Use
from dwarven_smithy._records.cards import Card, CardSet
from dwarven_smithy._records.options import (
    DEFAULT_EDITION,
    OPTION_NAMES,
    RULINGS,
    LastRound,
    Options,
    Variant,
)
from dwarven_smithy._sentences.runs import QUESTIONS
from dwarven_smithy.errors import RulesError


class _NumberOptions(TypedDict, total=False):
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


class _Keywords(_NumberOptions, total=False):
    variant: Variant
    cards: Mapping[str, Card] | Iterable[Card] | None
    plugins: Iterable[object]
    last_round: LastRound


class Rules(BareRules):
    """The options, cards and plugins of a game. Build it once, and share it between games.

    :param cards: Cards from `load_cards`, or any cards; `None` is the bundled second edition.
    :param plugins: Plugin objects, modules, or names of bundled or installed plugins.
    :param numbers: Any of the other options below. :doc:`/rules` gives their defaults.
    :raises SmithyError: for a bad option, card or plugin.
    """

    __slots__ = ()

    def __init__(
        self,
        *,
        variant: Variant = "full",
        cards: Mapping[str, Card] | Iterable[Card] | None = None,
        plugins: Iterable[object] = (),
        last_round: LastRound = "equal-turns",
        **numbers: Unpack[_NumberOptions],
    ) -> None:
        for name in numbers:
            if name not in OPTION_NAMES:
                near = suggest(name, (*OPTION_NAMES, "cards", "plugins"))
                near = near or "; a plugin's options are given to its own class"
                raise RulesError(f"there is no option {brief(name)}{near}", option=name)
        given: dict[str, Any] = {"variant": variant, "last_round": last_round, **numbers}
        book = assembled(Options(**given), cards, plugins)
        self.__attrs_init__(
            **attrs.asdict(book.options),
            cards=book.all_cards,
            plugins=tuple(book.registry.plugins.values()),
            book=book,
            hash=hash(book.given),
        )

    @staticmethod
    def edition(number: int, **options: Unpack[_Keywords]) -> Rules:
        """The rules with the cards and default options of an edition. `Rules()` is the second.

        :param options: Any keywords of `Rules`, in place of the edition's own.
        """
        return Rules(**edition_keywords(number, options))

    def replace(self, **changes: Unpack[_Keywords]) -> Rules:
        """Other rules, like these but for `changes`, which are keywords of `Rules`."""
        given = {**attrs.asdict(self._book.given.options), "plugins": self.plugins}
        return Rules(**{**given, "cards": Inherited(self._book.registry.table), **changes})

    @property
    def plugin_manager(self) -> pluggy.PluginManager:
        """The manager that calls the plugins' hooks, for tracing and monitoring them."""
        return self._book.registry.hooks

    def __reduce__(self) -> tuple[Any, ...]:
        # A module does not pickle, so it travels as its name.
        plugins = [p.__name__ if isinstance(p, ModuleType) else p for p in self.plugins]
        registry = self._book.registry
        is_plain = type(registry.table) is CardSet and not any(":" in id for id in registry.table)
        cards = None if is_plain and registry.edition == DEFAULT_EDITION else registry.table
        return _unpickled, (attrs.asdict(self._book.given.options), cards, plugins)


_unpickled_rules: dict[object, Rules] = {}
_MOST_KEPT = 16


def _cache_key(plugin: Any) -> object:
    """All that a plugin's behaviour can depend on."""
    if isinstance(plugin, ModuleType):
        return plugin
    hooks = [hook for hook in getattr(plugin, "__dict__", {}).values() if callable(hook)]
    return type(plugin), identity(plugin), *hooks


def _unpickled(options: dict[str, Any], cards: CardSet | None, plugins: list[object]) -> Rules:
    """Every pickled state and view holds its rules, so equal rules are built only once."""
    found = [importlib.import_module(p) if isinstance(p, str) else p for p in plugins]
    keys = tuple(map(_cache_key, found))
    rulings = getattr(cards, "rulings", RULINGS)
    key = (*options.values(), rulings, type(cards), cards and tuple(cards.values()), keys)
    if (rules := _unpickled_rules.get(key)) is None:
        if len(_unpickled_rules) >= _MOST_KEPT:
            _unpickled_rules.clear()
        rules = _unpickled_rules[key] = Rules(cards=cards, plugins=found, **options)
    return rules


@cache
def _default_rules() -> Rules:
    return Rules()


@cache
def widest_rules() -> Rules:
    """Rules with every bundled card, action and decision, to read what names no rules."""
    cards = {id: card for edition in EDITIONS.values() for id, card in edition.cards.items()}
    rules = Rules(cards=[attrs.evolve(card, copies=0) for card in cards.values()])
    # These join only rules with sentences.
    registry = rules._book.registry
    registry.actions.update({hyphenated(cls.__name__): cls for cls in (Use, ChooseOption)})
    registry.pending.update({hyphenated(cls.__name__): cls for cls in QUESTIONS})
    return rules


def rules_for_a_new_game(rules: object) -> Rules:
    """A stored game's rules may have older rulings, which no new game takes over."""
    given = rules_or_default(rules)
    return given if given.rulings == RULINGS else _with_todays_rulings(given, given._book)


@lru_cache(maxsize=8)
def _with_todays_rulings(rules: Rules, book: object) -> Rules:
    """The `book` keeps equal rules apart in the cache, as their plugins may be other objects."""
    return rules.replace()


def rules_or_default(rules: object) -> Rules:
    if rules is None:
        return _default_rules()
    if not isinstance(rules, Rules):
        raise RulesError(f"rules must be a Rules or None, not {brief(rules)}", option="rules")
    return rules
