"""A plan that a player was given, and how far they have followed it."""

import asyncio
import json
from collections.abc import Iterable, Sequence
from typing import Any

import dwarven_smithy as ds
from dwarven_smithy import analysis


class Hint:
    """It remembers each position that the plan led through, to find its place after an undo."""

    def __init__(self, match: ds.Match, seat: int, planning: "asyncio.Task[analysis.Plan]") -> None:
        self.view, self.planning = match.view(seat), planning
        self._seat = seat
        # For each position, the steps that are still to do, as indexes into the plan's actions.
        self._to_do: dict[ds.State, tuple[int, ...]] = {}
        self._start = match.state
        self._words: dict[str, tuple[Sequence[analysis.Order], str]] = {}

    def is_followed(self, state: ds.State) -> bool:
        return bool(self._steps_left(state)) if self.planning.done() else state == self._start

    def follow(self, before: ds.State, action: ds.Action, after: ds.State) -> None:
        """The steps may be made in any order that leaves the rest possible."""
        left = self._steps_left(before) or ()
        step = next((step for step in left if self._actions[step] == action), None)
        if step is None:
            return
        rest = tuple(other for other in left if other != step)
        if step == left[0]:
            # A draw or a rival's answer may have gone another way than the plan reckoned with.
            offered = ds.view(after, self._seat).actions
            goes_on = not (rest and offered) or self._actions[rest[0]] in offered
        else:
            goes_on = self._is_playable(rest, after)
        if goes_on:
            self._to_do[after] = rest

    def shown(self, match: ds.Match, language: str) -> dict[str, Any] | None:
        """What a page shows of it. `None` once it is of no more use."""
        if not self.planning.done():
            return {} if self.is_followed(match.state) else None
        left = self._steps_left(match.state)
        if left == () or (left is None and not self._is_worth_showing(match)):
            return None
        orders, why = self._worded(language)
        lines, step, first = [], list[int](), 0
        for order in orders:
            own = [n for n in left or () if first <= n < first + len(order.actions)]
            lines.append({"text": order.text, "is_done": bool(left) and not own})
            step, first = step or own, first + len(order.actions)
        return {
            "orders": lines,
            "why": why,
            "is_followed": left is not None,
            "step": self._as_data(step),
            "rest": self._as_data(left or ()),
        }

    @property
    def has_failed(self) -> bool:
        return self.planning.done() and not self.planning.cancelled() and not self._actions

    @property
    def _actions(self) -> Sequence[ds.Action]:
        has_plan = self.planning.done() and not (
            self.planning.cancelled() or self.planning.exception()
        )
        return self.planning.result().actions if has_plan else ()

    def _steps_left(self, state: ds.State) -> tuple[int, ...] | None:
        """`None` in a position that the plan did not lead to."""
        return tuple(range(len(self._actions))) if state == self._start else self._to_do.get(state)

    def _is_worth_showing(self, match: ds.Match) -> bool:
        """Whether to keep showing a plan that the game has left, with the offer of a new one."""
        view = match.view(self._seat)
        is_same_phase = (view.turn, view.phase) == (self.view.turn, self.view.phase)
        return bool(is_same_phase and self._actions and view.actions)

    def _is_playable(self, steps: Iterable[int], state: ds.State) -> bool:
        # On a sample, so that the answer cannot rest on a secret.
        sample = ds.sample_state(ds.view(state, self._seat), 0)
        try:
            for step in steps:
                sample = ds.apply(sample, self._actions[step])
        except ds.SmithyError:
            return False
        return True

    def _worded(self, language: str) -> tuple[Sequence[analysis.Order], str]:
        if language not in self._words:
            plan = self.planning.result()
            _, why = plan.explain(self.view, language=language)
            self._words[language] = plan.orders(self.view, language=language), why
        return self._words[language]

    def _as_data(self, steps: Iterable[int]) -> list[Any]:
        return [json.loads(ds.dumps(self._actions[step]))["action"] for step in steps]
