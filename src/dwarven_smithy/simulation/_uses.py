"""How much the bots made of the actions and abilities that plugins add."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from dwarven_smithy._api import Rules
from dwarven_smithy._base.words import short_name
from dwarven_smithy._engine import (
    action_classes,
    card_effects,
    cards_in_play,
)
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy.simulation._findings import Use
from dwarven_smithy.simulation._play.observations import Key
from dwarven_smithy.simulation._play.tally import Totals
from dwarven_smithy.simulation._statistics import Sums, mean, share


def action_uses(rules: Rules, totals: Totals[Key], games: int) -> Mapping[str, Use]:
    names = {key[2] for key in totals if key[:2] == ("used", "action")}
    # A plugin's action is listed even if it was never offered, which is worth knowing too.
    answers = {name.partition("/")[2] for name in names}
    names.update(n for n in action_classes(rules) if ":" in n and short_name(n) not in answers)
    return FrozenMap({name: _use(totals, ("action", name), games) for name in sorted(names)})


def ability_uses(rules: Rules, totals: Totals[Key], games: int) -> Mapping[str, Use]:
    uses = {}
    for card in cards_in_play(rules).copies:
        if card in card_effects(rules):
            use = _use(totals, ("ability", card), games)
            uses[card] = use if needs_use(rules, card) else attrs.evolve(use, used=None, times=None)
    return FrozenMap(uses)


def needs_use(rules: Rules, card: str) -> bool:
    """Whether it has an effect that runs, rather than just holds. Those can be once a turn."""
    return any(hasattr(b.effect, "once_per_turn") for b in card_effects(rules).get(card, ()))


def _use(totals: Totals[Key], thing: Key, games: int) -> Use:
    used, times = (Sums(*totals.get((figure, *thing), ())) for figure in ("used", "times"))
    available, how_often = share(Sums.of_hits(used.games, games)), mean(times)
    how_often = attrs.evolve(how_often, low=max(how_often.low, 0.0))
    return Use(available=available, used=share(used), times=how_often)
