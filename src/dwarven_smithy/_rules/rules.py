"""`Rules`, and `new_game`, which deals by them."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any, TypedDict, Unpack

import attrs

from dwarven_smithy._content.editions import first_edition
from dwarven_smithy._engine.deal import Setup, checked_setup, deal
from dwarven_smithy._engine.options import OPTION_NAMES, Options
from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._records.cards import Card, CardSet, author_of
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.state import State
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy._rules.assembly import Assembly
from dwarven_smithy._rules.discovery import Identity, activated, identity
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
    # The cards as they were given, without the plugins' own.
    _table: CardSet
    # What tells rules apart: options, all cards by id without generated text, and plugins.
    _key: tuple[Options, tuple[Card, ...], tuple[Identity, ...]]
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
        options, active = Options(**given), activated(plugins)
        table = first_edition() if cards is None else cards
        built = Assembly(options, table if isinstance(table, CardSet) else CardSet(table), active)
        by_id = tuple(built.cards[id] for id in sorted(built.cards))
        key = (options, by_id, tuple(map(identity, active.values())))
        self.__attrs_init__(
            **attrs.asdict(options),
            cards=built.book.all_cards,
            plugins=tuple(active.values()),
            book=built.book,
            table=built.table,
            key=key,
            hash=hash(key),
        )

    @property
    def player_counts(self) -> tuple[int, ...]:
        """How many may play."""
        return self._book.parts.player_counts

    def replace(self, **changes: Any) -> Rules:
        """Other rules, like these but for `changes`, which are keywords of `Rules`."""
        active = activated(changes.get("plugins", self.plugins))
        cards = [card for card in self._table.values() if author_of(card) in ("", *active)]
        given = {**attrs.asdict(self._key[0]), "cards": cards, **changes}
        return Rules(**{**given, "plugins": active.values()})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or (self._hash == other._hash and self._key == other._key)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # A module does not pickle, so it travels as its name.
        plugins = [p.__name__ if isinstance(p, ModuleType) else p for p in self.plugins]
        is_bundled = type(self._table) is CardSet and self._table == first_edition()
        cards = None if is_bundled else self._table
        return _unpickled, (attrs.asdict(self._key[0]), cards, plugins)

    def __repr__(self) -> str:
        usual = attrs.asdict(Options())
        parts = [f"{n}={getattr(self, n)!r}" for n in usual if getattr(self, n) != usual[n]]
        if {id: card for id, card in self._table.items() if ":" not in id} != first_edition():
            parts.append(f"cards={self._table!r}")
        if self.plugins:
            parts.append(f"plugins={[plugin.name for plugin in self._key[2]]}")
        return f"Rules({', '.join(parts)})"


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


def new_game(
    players: int | Sequence[str],
    *,
    seed: int | None = None,
    rules: Rules | None = None,
    first_player: int = 0,
    guild_deck: Iterable[str] = (),
    resource_deck: Iterable[str] = (),
) -> State:
    """Deal a game, and return the state at its first decision.

    :param players: A count, or the players' names.
    :param seed: The same seed gives the same game in every release. `None` gives one that cannot
        be guessed, which is what a server wants.
    :param guild_deck: Card ids to put on top before the deal, first drawn first.
    :param resource_deck: The same for the resource deck.
    """
    setup: Setup = checked_setup(
        rules_or_default(rules), players, seed, first_player, guild_deck, resource_deck
    )
    return deal(setup)
