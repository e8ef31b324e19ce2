"""The game as a PettingZoo AEC environment. It needs the ``pettingzoo`` extra."""

# mypy: disable-error-code="misc,name-defined"
from __future__ import annotations

from collections.abc import Mapping
from operator import attrgetter
from random import Random
from typing import Any

from dwarven_smithy._api import Rules, State, View, new_game
from dwarven_smithy._base.chance import below, checked_seed
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief, suggest
from dwarven_smithy.adapters._codec import numpy
from dwarven_smithy.adapters._episode import (
    RENDER_MODES,
    Episode,
    RenderMode,
    checked_render_mode,
    given_state,
    rendered,
    returns,
    scores,
)
from dwarven_smithy.adapters.encoding import Encoding, codec_of
from dwarven_smithy.errors import IllegalActionError, SmithyError

__all__ = ["env", "raw_env"]

_pettingzoo, _wrappers, _gymnasium = (
    require(module, "pettingzoo", "the PettingZoo environment")
    for module in ("pettingzoo", "pettingzoo.utils.wrappers", "gymnasium")
)


class _OrderEnforcing(_wrappers.OrderEnforcingWrapper):
    """Reads the bare environment directly.

    PettingZoo's wrappers find an attribute by failing to, and then asking the next wrapper. At
    some twenty lookups a step, that costs more than the game does.
    """

    # Before `reset` these are missing, and the inherited lookup says so.
    agents = property(attrgetter("bare_env.agents"))
    agent_selection = property(attrgetter("bare_env.agent_selection"))

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.bare_env = env.unwrapped

    def last(self, observe: bool = True) -> Any:
        return self.bare_env.last(observe) if self._has_reset else super().last(observe)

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


def env(
    players: int = 2,
    rules: Rules | None = None,
    render_mode: RenderMode | None = None,
    version: int = 2,
) -> Any:
    """A `raw_env` in the wrappers of PettingZoo's own board games.

    A number that the mask forbids ends the game, with a reward of -1 for that agent.

    :param render_mode: ``"ansi"`` returns the table as text, and ``"human"`` prints it.
    :param version: Fixes the action numbers and the observation.
    """
    return _OrderEnforcing(_Guarded(raw_env(players, rules, render_mode, version)))


class raw_env(_pettingzoo.AECEnv):
    """The bare environment, whose agents are ``player_0``, ``player_1``, ... by seat.

    A number that the mask forbids raises `IllegalActionError`, and changes nothing.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "dwarven_smithy_v2",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    encoding: Encoding
    """Converts between numbers and actions, and names the parts of an observation."""

    def __init__(
        self,
        players: int = 2,
        rules: Rules | None = None,
        render_mode: RenderMode | None = None,
        version: int = 2,
    ) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode)
        self.encoding = Encoding(players, rules, version=version)
        self._codec = codec_of(self.encoding)
        self.possible_agents = [f"player_{seat}" for seat in range(self.encoding.players)]

        spaces, numbers = _gymnasium.spaces, self._codec.numbering.size
        self.action_spaces = {agent: spaces.Discrete(numbers) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self.encoding.observation_high, dtype="float32"),
                action_mask=spaces.Box(0, 1, (numbers,), dtype="int8"),
            )
            for agent in self.possible_agents
        }
        highs = numpy().tile(self.encoding.observation_high, self.encoding.players)
        self.state_space = spaces.Box(0, highs, dtype="float32")
        self._seeds: Random | None = None
        self._episode: Episode | None = None

    @property
    def game_state(self) -> State:
        """The game as it stands, secrets included."""
        return self._current().state

    def view(self, agent: str) -> View:
        """What the agent knows: all that its observation is made from, but a half-spelt action."""
        return self._current().view(self._seat(agent))

    def observation_space(self, agent: str) -> Any:
        """A ``Dict`` of the ``observation`` and the ``action_mask``."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """A ``Discrete`` of the action numbers."""
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal the game that `new_game` deals for `seed`. Later resets follow from that seed.

        :param options: ``{"state": state}`` starts from that position instead.
        """
        state = given_state(self._codec, options)
        if seed is not None:
            self._seeds = Random(f"episodes {checked_seed(seed):x}")
        elif self._seeds is not None:
            seed = below(2**53, self._seeds)
        if state is None:
            state = new_game(self.encoding.players, seed=seed, rules=self.encoding.rules)

        self._episode = Episode(self._codec, state)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[state.to_act or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._tell_scores(state)
        # PettingZoo leaves this behind when a game is reset before every agent has left it.
        self._skip_agent_selection = None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        """The agent's ``observation`` and ``action_mask``. The mask is 0 unless it is to act."""
        episode, seat = self._current(), self._seat(agent)
        return {"observation": episode.observe(seat), "action_mask": episode.mask(seat)}

    def state(self) -> Any:
        """Every seat's observation, from seat 0 on, for a critic that sees all the hands."""
        return numpy().concatenate(list(map(self._current().observe, range(self._codec.players))))

    def step(self, action: int | None) -> None:
        """Take a number for `agent_selection`, or `None` once its game is over."""
        episode = self._current()
        if not self.agents:
            raise SmithyError("the game is over; call reset()", "game-over")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episode, complete = episode.after(action)
        state = self._episode.state
        if complete is not None:
            self._tell_scores(state)
        if state.to_act is None:
            self._finish(state)
        else:
            self.agent_selection = self.possible_agents[state.to_act]
        if complete is not None and self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table as `agent_selection` sees it."""
        if self.render_mode is None:
            _gymnasium.logger.warn("render() does nothing without a render_mode")
            return None
        return rendered(self.view(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _current(self) -> Episode:
        if self._episode is None:
            raise SmithyError("there is no game yet; call reset() first", "not-reset")
        return self._episode

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            message = f"there is no agent {brief(agent)}{suggest(agent, self.possible_agents)}"
            raise SmithyError(message, "no-such-seat", seat=agent)
        return self.possible_agents.index(agent)

    def _tell_scores(self, state: State) -> None:
        by_agent = zip(self.possible_agents, scores(state), strict=True)
        self.infos = {agent: {"score": score} for agent, score in by_agent}

    def _finish(self, state: State) -> None:
        agents = self.possible_agents
        self.rewards = dict(zip(agents, returns(state), strict=True))
        self.terminations = dict.fromkeys(agents, True)
        self._accumulate_rewards()
