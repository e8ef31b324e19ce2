"""The rules of play. They name no card and no ability.

Saves, bots, testing, adapters, drawing and the command reach them through these names alone.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from dwarven_smithy._engine.acting import Acting
from dwarven_smithy._engine.advice import Adviser, seat_rules_in
from dwarven_smithy._engine.counters import MAX_COUNTERS
from dwarven_smithy._engine.crafting import Completing, Dismissing, Keeping
from dwarven_smithy._engine.dealing import (
    Setup,
    checked_names,
    checked_setup,
    deal,
    dealt,
    new_game,
    run_setup_hooks,
)
from dwarven_smithy._engine.ending import ABANDONED, richest, score_lines
from dwarven_smithy._engine.flow import advance
from dwarven_smithy._engine.inventory import BoundEffect
from dwarven_smithy._engine.play import (
    apply,
    journaled,
    left,
    legal_actions,
    resigned,
    result,
    step,
    turned_to,
    why_not,
)
from dwarven_smithy._engine.plugin_records import resampled
from dwarven_smithy._engine.refusals import not_an_action
from dwarven_smithy._engine.rulebook import Rulebook
from dwarven_smithy._engine.rules import Rules, rulebook_of, rules_or_default, usual_players
from dwarven_smithy._engine.sampling import sample_state
from dwarven_smithy._engine.seat_rules import SeatRules
from dwarven_smithy._engine.shared_actions import DRAW_GUILD, DRAW_RESOURCE, END
from dwarven_smithy._engine.state import State, checked_seat, frozen, tableau_of
from dwarven_smithy._engine.tableau import Journal, Smithy, Tableau
from dwarven_smithy._engine.turn import (
    BASE_PENDING,
    PLUGIN_STEPS,
    Beginning,
    Drawing,
    NestedPhase,
    OuterPhase,
)
from dwarven_smithy._engine.view_records import (
    PlayerView,
    RecordView,
    View,
    ZoneView,
    new_player_view,
    new_record_view,
    new_view,
    new_zone_view,
    phase_number_of,
    turn_of,
)
from dwarven_smithy._engine.viewing import view
from dwarven_smithy._engine.waiting import SealedAnswer, WaitingAction, WaitingSecret
from dwarven_smithy._engine.working_copy import WorkingCopy
from dwarven_smithy._engine.worths import worth_of
