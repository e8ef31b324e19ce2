"""The best few ways to play the rest of a phase."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from random import Random

import attrs

from dwarven_smithy._api import View, checked_view
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._records.actions import Action
from dwarven_smithy.analysis._chances import chances, mean, steady_generator
from dwarven_smithy.analysis._lines import Line, lines
from dwarven_smithy.analysis._words import percent, reasons, told
from dwarven_smithy.bots._odds import win_chances
from dwarven_smithy.bots._planner.guess import next_seed
from dwarven_smithy.bots._planner.style import PLAIN
from dwarven_smithy.bots._rollouts import take
from dwarven_smithy.bots._trials import Budget, Trial, checked_seconds

_TURNS, _MOST_PLANS, _ROUNDS = 1_600, 4, 3
# The share of the budget that finds the best lines. The rest measures them.
_SEARCH = 0.55
_LEAST_SAMPLES = 4


@attrs.frozen
class Plan:
    """One way to play the rest of a phase."""

    actions: tuple[Action, ...]
    """They can be applied in order. They stop early where a rival is asked, or where what comes
    next depends on a card that is still hidden."""
    chance: float
    """The player's chance to win after them, as `chances` counts it."""

    def explain(self, view: View, *, language: Language = "en") -> tuple[str, str]:
        """What the plan does and why, in words, for the `view` that it was made for."""
        words = Narrator(checked_view(view), language)
        steps, after = told(view, self.actions, words)
        chance = percent(self.chance, words)
        odds = words.text("The chance to win is then about {chance}.", chance=chance)
        return " ".join(steps), " ".join([*reasons(view, self.actions, after, words), odds])


def plans(view: View, *, seed: int | None = None, seconds: float | None = None) -> tuple[Plan, ...]:
    """Up to four plans that leave the table differently, best first.

    There are none for a seat that has nothing to decide.

    :param seconds: How long to think. By default it does a fixed amount, of about a second.
    """
    budget, random = budget_of(seconds), steady_generator(seed)
    if not checked_view(view).actions:
        return ()
    measured = weighed(view, budget, random, keep=_MOST_PLANS)
    found = [Plan(line, mean(outcomes)) for line, outcomes in measured]
    return tuple(sorted(found, key=lambda plan: -plan.chance))


def budget_of(seconds: float | None) -> Budget:
    return Budget(_TURNS, checked_seconds(seconds))


def weighed(
    view: View, budget: Budget, random: Random, *, keep: int, also: Sequence[Line] = ()
) -> list[tuple[Line, list[float]]]:
    """The best lines and then `also`, each with the viewer's chance in the same few samples.

    These are new samples. In those that chose the best, it was partly the luckiest.
    """
    trial, found = Trial(view, PLAIN, _ROUNDS, random), lines(view, next_seed(random))
    numbers = trial.best([partial(take, line) for line in found], budget.share(_SEARCH), keep=keep)
    chosen = [*(found[number] for number in numbers), *also]
    openings = [partial(take, line) for line in chosen]
    rest = budget.share(1 - _SEARCH)
    samples = [
        [odds[trial.seat] for odds in judged]
        for judged in trial.outcomes(openings, win_chances, rest, _LEAST_SAMPLES)
    ] or [[chances(view)[trial.seat]] * len(chosen)]
    return list(zip(chosen, map(list, zip(*samples, strict=True)), strict=True))
