"""The rules of play. They name no card and no ability.

Saves, bots, testing, adapters, drawing and the command reach them through these names alone.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from dwarven_smithy._engine.book.card_index import CardIndex
from dwarven_smithy._engine.book.inventory import BoundEffect
from dwarven_smithy._engine.book.questions import (
    action_classes,
    authors_in,
    card_abilities,
    card_effects,
    cards_in_play,
    end_conditions,
    event_classes,
    implements,
    is_bundled,
    kinds_by_name,
    kings_item_scores,
    makeup_of,
    memory_classes,
    misfit_of,
    names_in,
    pending_classes,
    plugin_zones,
    plugins_by_name,
    runnable_phases,
    spots_of,
    standing_effects,
    starting_counters,
    team_names,
    teams_of,
    turn_phases,
    zones_by_name,
)
from dwarven_smithy._engine.book.rulebook import Rulebook
from dwarven_smithy._engine.book.ruleset import Ruleset, rulebook_of, usual_players
from dwarven_smithy._engine.book.seat_rules import SeatRules
from dwarven_smithy._engine.book.shared_actions import DRAW_GUILD, DRAW_RESOURCE, END
from dwarven_smithy._engine.extend.plugin_records import resampled
from dwarven_smithy._engine.extend.position import WatchingJournal
from dwarven_smithy._engine.extend.worths import worth_of
from dwarven_smithy._engine.knowledge.advice import Adviser, adviser_of, seat_rules_in
from dwarven_smithy._engine.knowledge.outcomes import FREE
from dwarven_smithy._engine.knowledge.samples import sampled
from dwarven_smithy._engine.knowledge.view_records import (
    BareView,
    PlayerView,
    RecordView,
    ZoneView,
    new_bare_view,
    new_player_view,
    new_record_view,
    new_zone_view,
    phase_number_of,
    turn_of,
)
from dwarven_smithy._engine.knowledge.views import seen
from dwarven_smithy._engine.table.counters import MAX_COUNTERS
from dwarven_smithy._engine.table.refusals import not_an_action
from dwarven_smithy._engine.table.state import BareState, checked_seat, freeze, tableau_of
from dwarven_smithy._engine.table.tableau import Journal, Smithy, Tableau
from dwarven_smithy._engine.table.waiting_actions import (
    SealedAnswer,
    WaitingAction,
    WaitingSecret,
    waiting_seats,
)
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import (
    BASE_PENDING,
    PLUGIN_STEPS,
    Beginning,
    Drawing,
    NestedPhase,
    OuterPhase,
)
from dwarven_smithy._engine.turn.craft_stacks import (
    Completing,
    Dismissing,
    Keeping,
    complete,
    stack_craft,
)
from dwarven_smithy._engine.turn.deal import (
    Setup,
    at_first_decision,
    checked_names,
    checked_setup,
    dealt,
    run_setup_hooks,
)
from dwarven_smithy._engine.turn.flow import advance
from dwarven_smithy._engine.turn.game_end import ABANDONED, richest, score_lines
from dwarven_smithy._engine.turn.play import (
    after_action,
    after_leaving,
    after_resigning,
    legal,
    refusal_of,
    with_seat_to_act,
)
