"""The wrappers of PettingZoo's own board games, with short cuts for a legal step.

Each wrapper finds an attribute by failing to, and then asking the next. At some twenty lookups a
step, that costs more than the game does.
"""

# mypy: disable-error-code="misc,name-defined"
from __future__ import annotations

from typing import Any

from dwarven_smithy._base.extras import require
from dwarven_smithy.errors import IllegalActionError

_wrappers = require("pettingzoo.utils.wrappers", "pettingzoo", "the PettingZoo environment")


class _Forwarded:
    """Before `reset` the attribute is missing, and the wrapper's own lookup says so."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, wrapper: Any, owner: type) -> Any:
        return self if wrapper is None else getattr(wrapper.bare_env, self._name)


class _OrderEnforcing(_wrappers.OrderEnforcingWrapper):
    agents = _Forwarded()
    agent_selection = _Forwarded()
    terminations = _Forwarded()
    truncations = _Forwarded()
    infos = _Forwarded()
    _cumulative_rewards = _Forwarded()

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.bare_env = env.unwrapped

    def __str__(self) -> str:
        return str(self.bare_env)


class _Guarded(_wrappers.AssertOutOfBoundsWrapper):
    """Only a number that the bare environment refuses goes through the checking wrappers."""

    def __init__(self, env: Any) -> None:
        super().__init__(_wrappers.TerminateIllegalWrapper(env, illegal_reward=-1))
        self._bare_env = env

    def observe(self, agent: str) -> Any:
        return self._bare_env.observe(agent)

    def step(self, action: Any) -> None:
        try:
            self._bare_env.step(action)
        except IllegalActionError:
            super().step(action)


def wrapped(env: Any) -> Any:
    return _OrderEnforcing(_Guarded(env))
