"""The game, state and observer that OpenSpiel's Python interface asks for."""

# mypy: disable-error-code="misc,name-defined"
from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from dwarven_smithy._engine import Rules, State, apply, new_game, rulebook_of, sample_state, view
from dwarven_smithy._formats.extras import require
from dwarven_smithy._records.words import brief
from dwarven_smithy._records.zones import GUILD_DECK, HAND, RESOURCE_DECK
from dwarven_smithy.adapters._episode import choose, open_numbers, returns
from dwarven_smithy.adapters._recall import Recall
from dwarven_smithy.adapters.encoding import Encoding
from dwarven_smithy.errors import IllegalActionError, SmithyError
from dwarven_smithy.plugin import Position

pyspiel = require("pyspiel", "openspiel", "the OpenSpiel game")

# Chance picks the seed a byte at a time, and no player sees it. All else follows from the seed.
_SEED_BYTES = 8
_OUTCOMES = 256
# Plugins can lengthen a game at will, so this is only what OpenSpiel's 32 bits can add to.
_LONGEST = 2**30


def game_type(name: str, parameters: Mapping[str, Any], rules: Rules) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=name,
        long_name="Dwarven Smithy",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if _is_zero_sum(rules) else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=max(rules.player_counts),
        min_num_players=min(rules.player_counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=dict(parameters),
    )


def _is_zero_sum(rules: Rules) -> bool:
    """Only a plugin that says who wins can let nobody win."""
    return not rulebook_of(rules).inventory.hooks["smithy_winners"]


class SpielGame(pyspiel.Game):
    def __init__(
        self, name: str, parameters: Mapping[str, Any], given: Mapping[str, Any], encoding: Encoding
    ) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=encoding._numbering.size,
            max_chance_outcomes=_OUTCOMES,
            num_players=encoding.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if _is_zero_sum(encoding.rules) else None,
            max_game_length=_LONGEST,
        )
        super().__init__(game_type(name, parameters, encoding.rules), info, dict(given))
        self.encoding = encoding

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return _SEED_BYTES

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer | None:
        """`None` for any observer but that of one player's own and public information."""
        if isinstance(kind, dict):  # Where no kind is asked for, C++ passes the parameters first.
            kind, params = None, kind
        if params:
            raise SmithyError(f"an observer takes no parameters, but was given {brief(params)}")
        if kind is None:
            return Observer(self.encoding, recalls=False)
        if kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return Observer(self.encoding, recalls=kind.perfect_recall)
        return None


class SpielState(pyspiel.State):
    """Every attribute is immutable, so OpenSpiel's clone, which copies each deeply, is cheap."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._encoding = game.encoding
        self._seed = b""
        self._state: State | None = None
        self._recall: Recall | None = None
        self._chosen: tuple[int, ...] = ()

    @property
    def game_state(self) -> State | None:
        return self._state

    def current_player(self) -> int:
        if self._state is None:
            return int(pyspiel.PlayerId.CHANCE)
        seat = self._state.to_act
        return int(pyspiel.PlayerId.TERMINAL) if seat is None else seat

    def is_terminal(self) -> bool:
        return self._state is not None and self._state.is_over

    def returns(self) -> list[float]:
        return [0.0] * self._encoding.players if self._state is None else returns(self._state)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(byte, 1 / _OUTCOMES) for byte in range(_OUTCOMES)]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that `player` cannot tell from this one. The others recall only its present."""
        other = SpielState(self.get_game())
        seat = self._encoding._seat(player)
        if self._state is None:
            for _ in self._seed:
                other.apply_action(int(sampler() * _OUTCOMES))
            return other
        other._state = sample_state(view(self._state, seat), int(sampler() * 2**53))
        recall = Recall.starting_at(other._state, self._encoding)
        other._recall = recall.knowing(seat, self._recalled(seat))
        other._chosen = self._chosen_by(seat)
        return other

    def __str__(self) -> str:
        if self._state is None:
            return f"dealing, seed {self._seed.hex()}..."
        position, seats = Position(self._state), range(self._encoding.players)
        secrets = {
            **{f"hand {seat}": position.cards(HAND, seat) for seat in seats},
            "guild deck": position.cards(GUILD_DECK),
            "resource deck": position.cards(RESOURCE_DECK),
            "chosen": tuple(map(str, self._chosen)),
        }
        lines = [f"{name}: {' '.join(cards)}" for name, cards in secrets.items() if cards]
        return "\n".join((str(view(self._state, None)), *lines))

    def _legal_actions(self, player: int) -> list[int]:
        assert self._state is not None
        return sorted(open_numbers(self._encoding, self._state, self._chosen))

    def _action_to_string(self, player: int, number: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"seed byte {number}"
        return self._encoding.action_names[self._encoding._number(number)]

    def _apply_action(self, number: int) -> None:
        if self._state is None or self._recall is None:
            self._deal(number)
            return
        chosen, action = choose(self._encoding, self._state, self._chosen, number)
        if action is not None:
            self._state, self._recall = apply(self._state, action), self._recall.after(action)
        self._chosen = chosen

    def _deal(self, byte: int) -> None:
        if not 0 <= byte < _OUTCOMES:
            message = f"a chance outcome is from 0 to {_OUTCOMES - 1}, not {byte}"
            raise IllegalActionError(message, "bad-action-number", number=byte)
        encoding, seed = self._encoding, self._seed + bytes([byte])
        if len(seed) == _SEED_BYTES:
            self._state = new_game(
                encoding.players, seed=int.from_bytes(seed), rules=encoding.rules
            )
            self._recall = Recall.starting_at(self._state, encoding)
        self._seed = seed

    def _chosen_by(self, seat: int) -> tuple[int, ...]:
        return self._chosen if seat == self.current_player() else ()

    def _recalled(self, seat: int) -> str:
        assert self._recall is not None
        self._recall = self._recall.caught_up(self._encoding)
        return self._recall.digests[seat]


class Observer:
    """One that `recalls` gives the information state, which is text alone."""

    def __init__(self, encoding: Encoding, *, recalls: bool) -> None:
        self._encoding, self._recalls = encoding, recalls
        self.tensor: Any = None
        self.dict = {}
        if not recalls:
            self.tensor = encoding.observation_high * 0
            parts = encoding.observation_parts.items()
            self.dict = {name: self.tensor[at] for name, at in parts if at.stop > at.start}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = 0 if state._state is None else self._observed(state, player)

    def string_from(self, state: SpielState, player: int) -> str:
        if state._state is None:
            return f"seat {player}, dealing {len(state._seed)} of {_SEED_BYTES}"
        cells, names = self._observed(state, player), self._encoding.observation_names
        (places,) = cells.nonzero()
        numbers = zip(places.tolist(), cells[places].tolist(), strict=True)
        lines = [f"seat {player}", *(f"{names[at]} {number:.0f}" for at, number in numbers)]
        if self._recalls:
            chosen = map(str, state._chosen_by(player))
            lines.append(" ".join(("history", state._recalled(player), *chosen)))
        return "\n".join(lines)

    def _observed(self, state: SpielState, player: int) -> Any:
        assert state._state is not None
        return self._encoding.observe(view(state._state, player), state._chosen_by(player))
