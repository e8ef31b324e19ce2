"""A policy over numbers, as a bot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from dwarven_smithy._api import View
from dwarven_smithy._records.actions import Action
from dwarven_smithy.adapters._codec import Codec
from dwarven_smithy.adapters._numbering import Numbers
from dwarven_smithy.bots._bot import check_question


@attrs.frozen
class PolicyBot:
    """It keeps nothing between choices, so one serves any number of seats and games."""

    _codec: Codec
    _policy: Callable[[Any, Any], Any]

    def choose(self, view: View, actions: Sequence[Action]) -> Action:
        codec, seat = self._codec, check_question(view, actions)
        codec.checked_view(view)
        chosen: Numbers = ()
        while True:
            following = codec.numbering.following(actions, seat, chosen)
            answer = self._policy(codec.observe(view, chosen), codec.mask(following).astype(bool))
            number = codec.checked_number(answer)
            if number not in following:
                raise codec.masked_out(number)
            if (action := following[number]) is not None:
                return action
            chosen = (*chosen, number)
