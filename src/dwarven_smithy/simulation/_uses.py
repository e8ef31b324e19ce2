"""How much the bots made of the actions and abilities that plugins add."""

from __future__ import annotations

from collections.abc import Mapping

from dwarven_smithy._engine import Rules, rulebook_of
from dwarven_smithy._records.actions import BASE_ACTIONS
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy.simulation._observations import Key
from dwarven_smithy.simulation._results import Use
from dwarven_smithy.simulation._statistics import Sums, mean, share
from dwarven_smithy.simulation._tally import Totals


def action_uses(rules: Rules, totals: Totals[Key], games: int) -> Mapping[str, Use]:
    book = rulebook_of(rules)
    names = {key[2] for key in totals if key[:2] == ("used", "action")}
    # A plugin's action is listed even if it was never offered, which is worth knowing too.
    offered = {name.rpartition("/")[2] for name in names}
    names.update(
        name
        for name, action in book.inventory.actions.items()
        if action not in BASE_ACTIONS and ":" in name and name not in offered
    )
    return FrozenMap({name: _use(totals, ("action", name), games) for name in sorted(names)})


def ability_uses(rules: Rules, totals: Totals[Key], games: int) -> Mapping[str, Use]:
    book, uses = rulebook_of(rules), {}
    for card in book.copies:
        if effects := book.inventory.card_effects.get(card):
            use = _use(totals, ("ability", card), games)
            # The effects that run, rather than just hold, are those that can be once a turn.
            runs = any(hasattr(bound.effect, "once_per_turn") for bound in effects)
            uses[card] = use if runs else Use(available=use.available, used=None, times=None)
    return FrozenMap(uses)


def _use(totals: Totals[Key], thing: Key, games: int) -> Use:
    used, times = (Sums(*totals.get((figure, *thing), ())) for figure in ("used", "times"))
    return Use(
        available=share(Sums.of_hits(used.games, games)), used=share(used), times=mean(times)
    )
