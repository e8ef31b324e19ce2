"""The game, state and observer that OpenSpiel's Python interface asks for."""

# mypy: disable-error-code="misc,name-defined"
from __future__ import annotations

from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

import attrs

from dwarven_smithy._api import Rules, State, new_game, sample_state, step, turned_to, view
from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.table.board import checked_seat
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy._records.zones import GUILD_DECK, HAND, RESOURCE_DECK
from dwarven_smithy.adapters._codec import Codec, numpy
from dwarven_smithy.adapters._episode import Episode, is_zero_sum, returns
from dwarven_smithy.adapters.encoding import Encoding, codec_of
from dwarven_smithy.errors import IllegalActionError, SmithyError
from dwarven_smithy.plugin import Position

pyspiel = require("pyspiel", "openspiel", "the OpenSpiel game")

# Chance picks the seed a byte at a time, and no player sees it. All else follows from the seed.
_SEED_BYTES = 8
_OUTCOMES = 256
# So much of the digest of a seat's past goes into its information state.
_HISTORY_BYTES = 8
# Plugins can lengthen a game at will, so this is only what OpenSpiel's 32 bits can add to.
_LONGEST = 2**30


@attrs.frozen
class Recall(Immutable):
    """For each seat, a digest of all that it has seen up to `state`; and the actions since.

    Those are worked in only on demand, so that a rollout, which never asks, builds no events.
    """

    state: State
    digests: tuple[str, ...]
    since: tuple[Action, ...] = ()

    @classmethod
    def starting_at(cls, state: State, codec: Codec) -> Recall:
        return cls(state, tuple(_digest(codec, state, seat) for seat in range(codec.players)))

    def after(self, action: Action) -> Recall:
        return Recall(self.state, self.digests, (*self.since, action))

    def caught_up(self, codec: Codec) -> Recall:
        state, digests = self.state, list(self.digests)
        for action in self.since:
            actor = state.to_act
            state, events = step(state, action)
            for seat, before in enumerate(digests):
                told = [seen for event in events if (seen := event.for_seat(seat))]
                done = action if seat == actor else None
                digests[seat] = _digest(codec, state, seat, before, done, told)
        return Recall(state, tuple(digests))

    def knowing(self, seat: int, digest: str) -> Recall:
        """With that seat's digest replaced."""
        digests = (*self.digests[:seat], digest, *self.digests[seat + 1 :])
        return Recall(self.state, digests, self.since)


def _digest(codec: Codec, state: State, seat: int, *facts: object) -> str:
    """The view counts as well as the events, since a plugin's memory changes with no event."""
    observation = codec.observe(view(state, seat), ()).tobytes()
    return sha256(observation + repr(facts).encode()).hexdigest()[:32]


class Observer:
    """One that `recalls` gives the information state: the observation, and a digest of the past."""

    def __init__(self, codec: Codec, *, recalls: bool) -> None:
        self._codec, self._recalls = codec, recalls
        self._cells = cells = len(codec.layout.high)
        self.tensor = numpy().zeros(cells + 8 * _HISTORY_BYTES if recalls else cells, "float32")
        parts = {**codec.layout.slices, "history": slice(cells, len(self.tensor))}
        self.dict = {name: self.tensor[at] for name, at in parts.items() if at.stop > at.start}

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[: self._cells] = 0 if state.episode is None else state.episode.observe(player)
        if self._recalls:
            digest = sha256(f"{player} {state.recollection(player)}".encode()).digest()
            self.dict["history"][:] = numpy().unpackbits(bytearray(digest[:_HISTORY_BYTES]))

    def string_from(self, state: SpielState, player: int) -> str:
        if state.episode is None:
            return f"seat {player}, {state.recollection(player)}"
        cells: Any = state.episode.observe(player)
        (places,), names = cells.nonzero(), self._codec.layout.names
        numbers = zip(places.tolist(), cells[places].tolist(), strict=True)
        lines = [f"seat {player}", *(f"{names[at]} {number:.0f}" for at, number in numbers)]
        if self._recalls:
            lines.append(state.recollection(player))
        return "\n".join(lines)


def game_type(name: str, parameters: Mapping[str, Any], rules: Rules, players: int) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=name,
        long_name="Dwarven Smithy",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM
        if is_zero_sum(rules, players)
        else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=max(rules.player_counts),
        min_num_players=min(rules.player_counts),
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=dict(parameters),
    )


class SpielGame(pyspiel.Game):
    def __init__(
        self, name: str, parameters: Mapping[str, Any], given: Mapping[str, Any], encoding: Encoding
    ) -> None:
        codec = codec_of(encoding)
        info = pyspiel.GameInfo(
            num_distinct_actions=codec.numbering.size,
            max_chance_outcomes=_OUTCOMES,
            num_players=codec.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0 if is_zero_sum(codec.rules, codec.players) else None,
            max_game_length=_LONGEST,
        )
        kind = game_type(name, parameters, codec.rules, codec.players)
        super().__init__(kind, info, dict(given))
        self.encoding = encoding

    def new_initial_state(self, state: State | None = None) -> SpielState:
        """Before the deal, or else at the engine's `state`."""
        if state is not None:
            codec_of(self.encoding).checked_view(view(state, None))
        return SpielState(self, state)

    def max_chance_nodes_in_history(self) -> int:
        return _SEED_BYTES

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer | None:
        """`None` for any observer but that of one player's own and public information."""
        if isinstance(kind, dict):  # Where no kind is asked for, C++ passes the parameters first.
            kind, params = None, kind
        if params:
            raise SmithyError(f"an observer takes no parameters, but was given {brief(params)}")
        if kind is None:
            return Observer(codec_of(self.encoding), recalls=False)
        if kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return Observer(codec_of(self.encoding), recalls=kind.perfect_recall)
        return None


class SpielState(pyspiel.State):
    """Every attribute is immutable, so OpenSpiel's clone, which copies each deeply, is cheap."""

    def __init__(self, game: SpielGame, state: State | None = None) -> None:
        super().__init__(game)
        self._codec = codec_of(game.encoding)
        self._seed = b""
        # Both are `None` until the deal.
        self.episode: Episode | None = None
        self._recall: Recall | None = None
        if state is not None:
            self._start_at(state)

    @property
    def game_state(self) -> State | None:
        return None if self.episode is None else self.episode.state

    def current_player(self) -> int:
        if self.episode is None:
            return int(pyspiel.PlayerId.CHANCE)
        seat = self.episode.state.to_act
        return int(pyspiel.PlayerId.TERMINAL) if seat is None else seat

    def is_terminal(self) -> bool:
        return self.episode is not None and self.episode.state.is_over

    def returns(self) -> list[float]:
        return [0.0] * self._codec.players if self.episode is None else returns(self.episode.state)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(byte, 1 / _OUTCOMES) for byte in range(_OUTCOMES)]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that `player` cannot tell from this one. The others recall only its present."""
        other = SpielState(self.get_game())
        seat = checked_seat(player, self._codec.players)
        if self.episode is None:
            for _ in self._seed:
                other.apply_action(int(sampler() * _OUTCOMES))
            return other
        sample = sample_state(self.episode.view(seat), int(sampler() * 2**53))
        # Of several that decide at once, each finds itself to act in its own view.
        sample = turned_to(sample, self.episode.state.to_act or 0)
        other.episode = Episode(self._codec, sample, self.episode.chosen_by(seat))
        recall = Recall.starting_at(sample, self._codec).knowing(seat, self._recalled(seat))
        other._recall = recall
        return other

    def recollection(self, seat: int) -> str:
        """What tells the seat's past from every other that it could have had."""
        if self.episode is None:
            return f"dealing {len(self._seed)} of {_SEED_BYTES}"
        return " ".join(("history", self._recalled(seat), *map(str, self.episode.chosen_by(seat))))

    def __str__(self) -> str:
        if self.episode is None:
            return f"dealing, seed {self._seed.hex()}..."
        state = self.episode.state
        position, seats = Position(state), range(self._codec.players)
        secrets = {
            **{f"hand {seat}": position.cards(HAND, seat) for seat in seats},
            "guild deck": position.cards(GUILD_DECK),
            "resource deck": position.cards(RESOURCE_DECK),
            "chosen": tuple(map(str, self.episode.chosen_by(state.to_act))),
        }
        lines = [f"{name}: {' '.join(cards)}" for name, cards in secrets.items() if cards]
        return "\n".join((str(view(state, None)), *lines))

    def _legal_actions(self, player: int) -> list[int]:
        assert self.episode is not None
        return sorted(self.episode.following())

    def _action_to_string(self, player: int, number: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"seed byte {number}"
        return self._codec.numbering.names[self._codec.checked_number(number)]

    def _apply_action(self, number: int) -> None:
        if self.episode is None or self._recall is None:
            self._deal(number)
            return
        self.episode, action = self.episode.after(number)
        if action is not None:
            self._recall = self._recall.after(action)

    def _deal(self, byte: int) -> None:
        if not 0 <= byte < _OUTCOMES:
            message = f"a chance outcome is from 0 to {_OUTCOMES - 1}, not {byte}"
            raise IllegalActionError(message, "bad-action-number", number=byte)
        codec, seed = self._codec, self._seed + bytes([byte])
        if len(seed) == _SEED_BYTES:
            self._start_at(new_game(codec.players, seed=int.from_bytes(seed), rules=codec.rules))
        self._seed = seed

    def _start_at(self, state: State) -> None:
        self.episode = Episode(self._codec, state)
        self._recall = Recall.starting_at(state, self._codec)

    def _recalled(self, seat: int) -> str:
        assert self._recall is not None
        self._recall = self._recall.caught_up(self._codec)
        return self._recall.digests[seat]
