"""One learner against bots, as a Gymnasium environment. It needs the ``gymnasium`` extra.

Importing this also registers it for ``gymnasium.make`` as ``DwarvenSmithy-v0``.
"""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal

from dwarven_smithy._api import Rules, State, View, apply, new_game, view
from dwarven_smithy._base.chance import checked_seed
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief, counted, suggest
from dwarven_smithy._engine.table.board import checked_seat
from dwarven_smithy.adapters._episode import (
    RENDER_MODES,
    Episode,
    Opponent,
    RenderMode,
    checked_render_mode,
    factory_of,
    given_state,
    lead,
    rendered,
    returns,
    scores,
)
from dwarven_smithy.adapters.encoding import Encoding, codec_of
from dwarven_smithy.bots import Bot
from dwarven_smithy.errors import RulesError, SmithyError

__all__ = ["env"]

_gymnasium = require("gymnasium", "gymnasium", "the Gymnasium environment")

_ID = "DwarvenSmithy-v0"
# What a forbidden number costs, by reward. Giving up must never pay better than playing on.
_FORFEITS = {"win": -1.0, "lead": -1000.0}
# It names no number, so that Python shows it only once in a run.
_FORFEIT_WARNING = (
    "the learner chose a number that the mask forbids, and so forfeits the game; "
    "choose among action_masks()"
)


class env(_gymnasium.Env):  # type: ignore[misc,name-defined]
    """A step is one number of the learner's, and all that the bots then do until it decides again.

    A number that the mask forbids ends the episode, with a reward of -1, or -1,000 for the lead.
    It gives a warning, and only that step's info has ``illegal_action``.

    :param opponents: A bundled bot's name, a bot, or a class or function that makes one from
        ``seed=``. A list has one for each other seat, clockwise from the learner.
    :param seat: The learner's. `None` draws one for each game.
    :param reward: ``"win"`` comes at the end. ``"lead"`` is each change in the learner's score
        less its best rival's, so a game's rewards add up to its final lead.
    :param scaled: Whether each cell of an observation is from 0 to 1, as in `Encoding`.
    :param render_mode: ``"ansi"`` returns the table as text, and ``"human"`` prints it.
    :param version: Fixes the action numbers and the observation.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": RENDER_MODES, "render_fps": 1}

    encoding: Encoding
    """Converts between numbers and actions, and makes a bot of a policy that was trained here."""

    def __init__(
        self,
        players: int = 2,
        rules: Rules | None = None,
        opponents: Opponent | Sequence[Opponent] = "greedy",
        *,
        seat: int | None = None,
        reward: Literal["win", "lead"] = "win",
        scaled: bool = True,
        render_mode: RenderMode | None = None,
        version: int = 2,
    ) -> None:
        if not isinstance(reward, str) or reward not in _FORFEITS:
            message = f"reward is 'win' or 'lead', not {brief(reward)}{suggest(reward, _FORFEITS)}"
            raise RulesError(message, option="reward")
        self.render_mode = checked_render_mode(render_mode)
        self.encoding = Encoding(players, rules, version=version, scaled=scaled)
        self._codec = codec = codec_of(self.encoding)
        self._factories = _factories(opponents, codec.players - 1)
        self._fixed_seat = None if seat is None else checked_seat(seat, codec.players)
        self._reward = reward
        self.action_space = _gymnasium.spaces.Discrete(codec.numbering.size)
        self.observation_space = _gymnasium.spaces.Box(0, codec.high(), dtype="float32")
        arguments = {
            "players": players,
            "rules": rules,
            "opponents": opponents,
            "seat": seat,
            "reward": reward,
            "scaled": scaled,
            "render_mode": render_mode,
            "version": version,
        }
        self.spec = dataclasses.replace(_gymnasium.spec(_ID), kwargs=arguments)

        self._episode: Episode | None = None
        self._bots: dict[int, Bot] = {}
        self._seat = 0
        self._rewarded = 0.0
        self._has_forfeited = False

    @property
    def game_state(self) -> State:
        """The game as it stands, secrets included."""
        return self._current().state

    def view(self) -> View:
        """What the learner knows. Its ``seat`` is the learner's in this game."""
        return self._current().view(self._seat)

    def action_masks(self) -> Any:
        """`True` for each number that the learner may choose, as sb3-contrib asks for it."""
        return self._mask().astype(bool)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Deal the game that `new_game` deals for `seed`, and play up to the learner's decision.

        The seed also fixes the seat, the new bots and the games of later resets.

        :param options: ``{"state": state}`` starts from that position instead.
        """
        codec, state = self._codec, given_state(self._codec, options)
        super().reset(seed=None if seed is None else checked_seed(seed))
        if state is None:
            deal = self._below(2**53) if seed is None else seed
            state = new_game(codec.players, seed=deal, rules=codec.rules)
        seat = self._below(codec.players) if self._fixed_seat is None else self._fixed_seat
        bots = {
            (seat + offset) % codec.players: factory(seed=self._below(2**48))
            for offset, factory in enumerate(self._factories, 1)
        }
        state = _played_by(bots, state)
        if state.is_over:
            raise SmithyError(f"the game ended before seat {seat} had a decision", "game-over")
        self._episode, self._seat, self._bots = Episode(codec, state), seat, bots
        self._rewarded, self._has_forfeited = 0.0, False
        return self._shown()

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take a number. The info has the learner's ``score`` and its ``action_mask``."""
        episode = self._current()
        if self._has_forfeited or episode.state.is_over:
            raise SmithyError("the game is over; call reset()", "game-over")
        if self._codec.checked_number(action) not in episode.following():
            self._has_forfeited = True
            warnings.warn(_FORFEIT_WARNING, stacklevel=2)
            observation, info = self._shown()
            info["illegal_action"] = True
            return observation, _FORFEITS[self._reward], True, False, info
        episode, _ = episode.after(action)
        state = _played_by(self._bots, episode.state)
        self._episode = episode if state is episode.state else Episode(self._codec, state)
        earned = lead(state, self._seat) if self._reward == "lead" else returns(state)[self._seat]
        reward, self._rewarded = earned - self._rewarded, float(earned)
        observation, info = self._shown()
        return observation, reward, state.is_over, False, info

    def render(self) -> str | None:
        """The table as the learner sees it."""
        if self.render_mode is None:
            _gymnasium.logger.warn("render() does nothing without a render_mode")
            return None
        return rendered(self.view(), self.render_mode)

    def _current(self) -> Episode:
        if self._episode is None:
            raise SmithyError("there is no game yet; call reset() first", "not-reset")
        return self._episode

    def _below(self, limit: int) -> int:
        return int(self.np_random.integers(limit))

    def _mask(self) -> Any:
        return self._codec.mask(()) if self._has_forfeited else self._current().mask(self._seat)

    def _shown(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation = self._current().observe(self._seat)
        score = scores(self.game_state)[self._seat]
        return observation, {"score": score, "action_mask": self._mask()}


def _factories(opponents: Any, seats: int) -> list[Callable[..., Bot]]:
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        return [factory_of(opponents)] * seats
    if len(opponents) != seats:
        raise RulesError(
            f"the list has {counted(len(opponents), 'opponent')}, "
            f"but the game has {counted(seats, 'other seat')}",
            option="opponents",
        )
    return list(map(factory_of, opponents))


def _played_by(bots: Mapping[int, Bot], state: State) -> State:
    """The state once no bot has a decision."""
    while state.to_act is not None and state.to_act in bots:
        seen = view(state, state.to_act)
        state = apply(state, bots[state.to_act].choose(seen, seen.actions))
    return state


_gymnasium.register(_ID, entry_point=f"{__name__}:env")
