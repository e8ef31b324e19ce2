"""The game as a PettingZoo AEC environment. It needs the ``pettingzoo`` extra."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar

from dwarven_smithy._engine import Rules, State, View, apply, new_game, result, view
from dwarven_smithy._formats.extras import require
from dwarven_smithy._records.words import brief, suggest
from dwarven_smithy._support.chance import below, checked_seed
from dwarven_smithy.adapters._episode import choose, returns
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.errors import RulesError, SmithyError

__all__ = ["env", "raw_env"]

_pettingzoo, _wrappers, _gymnasium = (
    require(module, "pettingzoo", "the PettingZoo environment")
    for module in ("pettingzoo", "pettingzoo.utils.wrappers", "gymnasium")
)


def env(
    players: int = 2, rules: Rules | None = None, render_mode: str | None = None, version: int = 1
) -> Any:
    """A `raw_env` in the wrappers of PettingZoo's own board games.

    A number that the mask forbids ends the game, with a reward of -1 for that agent.

    :param render_mode: ``"ansi"`` returns the table as text, and ``"human"`` prints it.
    :param version: Fixes the action numbers and the observation.
    """
    wrapped = raw_env(players, rules, render_mode, version)
    wrapped = _wrappers.TerminateIllegalWrapper(wrapped, illegal_reward=-1)
    return _wrappers.OrderEnforcingWrapper(_wrappers.AssertOutOfBoundsWrapper(wrapped))


class raw_env(_pettingzoo.AECEnv):  # type: ignore[misc,name-defined]
    """The bare environment, whose agents are ``player_0``, ``player_1``, ... by seat.

    A number that the mask forbids raises `IllegalActionError`, and changes nothing.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "dwarven_smithy_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    encoding: Encoding
    """Converts between numbers and actions, and names the parts of an observation."""

    def __init__(
        self,
        players: int = 2,
        rules: Rules | None = None,
        render_mode: str | None = None,
        version: int = 1,
    ) -> None:
        super().__init__()
        modes = self.metadata["render_modes"]
        if render_mode is not None and render_mode not in modes:
            message = f"{brief(render_mode)} is no render_mode{suggest(render_mode, modes)}"
            raise RulesError(message, option="render_mode")
        self.render_mode = render_mode
        self.encoding = Encoding(players, rules, version=version)
        self.possible_agents = [f"player_{seat}" for seat in range(self.encoding.players)]

        spaces, numbers = _gymnasium.spaces, self.encoding._numbering.size
        self.action_spaces = {agent: spaces.Discrete(numbers) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self.encoding.observation_high, dtype="float32"),
                action_mask=spaces.Box(0, 1, (numbers,), dtype="int8"),
            )
            for agent in self.possible_agents
        }
        self._seeds: Random | None = None
        self._state: State | None = None
        self._chosen: tuple[int, ...] = ()

    @property
    def game_state(self) -> State:
        """The game as it stands, secrets included."""
        if self._state is None:
            raise SmithyError("there is no game yet; call reset() first", "not-reset")
        return self._state

    def view(self, agent: str) -> View:
        """What the agent knows: all that its observation is made from, but a half-spelt action."""
        return view(self.game_state, self._seat(agent))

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
        state = (options or {}).get("state")
        if state is not None and self.encoding._view(view(state, None)).is_over:
            raise RulesError("the game of options['state'] is over", option="state")
        if seed is not None:
            self._seeds = Random(f"episodes {checked_seed(seed):x}")
        elif self._seeds is not None:
            seed = below(2**53, self._seeds)
        if state is None:
            state = new_game(self.encoding.players, seed=seed, rules=self.encoding.rules)

        self._state, self._chosen = state, ()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[state.to_act or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, int]] = {agent: {} for agent in self.agents}
        # PettingZoo leaves this behind when a game is reset before every agent has left it.
        self._skip_agent_selection = None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        """The agent's ``observation`` and ``action_mask``. The mask is 0 unless it is to act."""
        view = self.view(agent)
        chosen = self._chosen if view.seat == view.to_act else ()
        return {
            "observation": self.encoding.observe(view, chosen),
            "action_mask": self.encoding.mask(view, chosen),
        }

    def step(self, action: int | None) -> None:
        """Take a number for `agent_selection`, or `None` once its game is over."""
        state = self.game_state
        if not self.agents:
            raise SmithyError("the game is over; call reset()", "game-over")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        chosen, complete = choose(self.encoding, state, self._chosen, action)
        if complete is not None:
            state = apply(state, complete)
        self._state, self._chosen = state, chosen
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
        state = self.game_state
        table = str(view(state, self._seat(self.agent_selection)))
        if self.render_mode == "ansi":
            return table
        print(table)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            message = f"there is no agent {brief(agent)}{suggest(agent, self.possible_agents)}"
            raise SmithyError(message, "no-such-seat", seat=agent)
        return self.possible_agents.index(agent)

    def _finish(self, state: State) -> None:
        agents, scores = self.possible_agents, result(state).scores
        self.rewards = dict(zip(agents, returns(state), strict=True))
        self.terminations = dict.fromkeys(agents, True)
        self.infos = {agent: {"score": score} for agent, score in zip(agents, scores, strict=True)}
        self._accumulate_rewards()
