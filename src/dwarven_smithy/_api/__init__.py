"""The public face of the engine: `State`, `View`, and the functions of play."""

# ruff: noqa: F401
# mypy: implicit-reexport
from dwarven_smithy._api.play import (
    apply,
    deal,
    journaled,
    legal_actions,
    new_game,
    result,
    step,
    turned_to,
    why_not,
)
from dwarven_smithy._api.state import (
    Player,
    State,
    View,
    checked_view,
    frozen,
    new_view,
    sample_state,
    view,
)
from dwarven_smithy._build.rules import Rules, rules_or_default
