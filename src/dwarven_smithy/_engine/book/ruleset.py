"""The options, cards and plugins of a game, with their rulebook."""

from __future__ import annotations

from typing import Any

import attrs

from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._records.cards import CardSet
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.options import DEFAULT_EDITION, Options


@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False)
class Ruleset(Options, Immutable):
    """The data of a `Rules`, which is all that play needs. `Rules` adds the ways to build one."""

    cards: CardSet
    """Every card by its id: those of both variants, and the plugins'."""
    plugins: tuple[Any, ...]
    """The active plugins, in the order of their names."""
    _book: Rulebook
    _hash: int

    @property
    def player_counts(self) -> tuple[int, ...]:
        """How many may play."""
        return self._book.inventory.player_counts

    @property
    def rulings(self) -> int:
        """Which release's rulings a game has: 3 for a new one, and perhaps less for a stored one.

        Rules that differ in nothing else are equal.
        """
        return self._book.inventory.rulings

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ruleset):
            return NotImplemented
        return self._hash == other._hash and self._book.makeup == other._book.makeup

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        inventory = self._book.inventory
        usual = attrs.asdict(Options(**inventory.edition_options))
        parts = [f"{n}={getattr(self, n)!r}" for n in usual if getattr(self, n) != usual[n]]
        if inventory.edition is None:
            parts.append(f"cards={inventory.table!r}")
        if self.plugins:
            parts.append(f"plugins={list(inventory.plugins)}")
        if inventory.edition in (None, DEFAULT_EDITION):
            return f"Rules({', '.join(parts)})"
        return f"Rules.edition({', '.join([str(inventory.edition), *parts])})"


def rulebook_of(rules: Ruleset) -> Rulebook:
    return rules._book


def usual_players(rules: Ruleset, at_least: int = 2) -> int:
    """The fewest that may play, from 2 and `at_least` up; or else the most that may."""
    counts = rules.player_counts
    return min((count for count in counts if count >= max(at_least, 2)), default=max(counts))
