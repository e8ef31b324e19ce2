"""Perfect recall for OpenSpiel: a digest of all that each seat has been told and has done."""

from __future__ import annotations

from hashlib import sha256

import attrs

from dwarven_smithy._api import State, step, view
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.frozen import Immutable
from dwarven_smithy.adapters._codec import Codec


@attrs.frozen
class Recall(Immutable):
    """The digests as of `state`, and the actions since.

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
