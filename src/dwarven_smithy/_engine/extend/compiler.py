"""Compiles a registry into a rulebook, and each combination of active cards into `SeatRules`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

import attrs

from dwarven_smithy._base.blame import BASE, blame, guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief
from dwarven_smithy._engine.book.payments import RecipeBook
from dwarven_smithy._engine.book.registry import BoundEffect, Registry
from dwarven_smithy._engine.book.rulebook import GivenRules, Rulebook
from dwarven_smithy._engine.book.seat_rules import (
    LIMITED,
    STAGES,
    CardInForce,
    Influences,
    Menu,
    SeatRules,
    staged,
)
from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import EXTRA_ACTIONS, Decision, ExtraAction, Step
from dwarven_smithy._engine.extend.position import Position, position_maker
from dwarven_smithy._engine.table.board import Board
from dwarven_smithy._engine.table.waiting_actions import audience
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.base_rules import BASE_DECISIONS, BASE_RULES, BASE_STEPS
from dwarven_smithy._engine.turn.menus import ActionRule, DecisionRule, MenuMaker, with_action_limit
from dwarven_smithy._records.actions import Action, End, Keep
from dwarven_smithy._records.cards import CardSet
from dwarven_smithy._records.events import Acted
from dwarven_smithy._records.fields import Seen, hidden_fields
from dwarven_smithy._records.options import Options
from dwarven_smithy._records.state import Cards, Limits


def _offer_rule(bound: BoundEffect, *, stays: bool) -> ActionRule:
    offer, plugin = bound.effect, bound.plugin
    checked = _checker(plugin, (offer.action,))
    is_limited = offer.once_per_turn or offer.once_per_round or offer.when is not None

    def options(board: Board, seat: int) -> Sequence[Action]:
        if is_limited and (board.is_spent(bound, seat) or not board.applies(bound, seat)):
            return ()
        listed = board.collect(plugin, offer.options, seat, (bound, seat))
        return listed and checked(listed)

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        if not stays:
            work.pop()
            work.count_decision(plugin)
        _announce(work, plugin, seat, action, action.seen_by)
        work.spend(bound, seat)
        work.run_effect(bound, seat, offer.perform, action)

    return ActionRule(offer.action, options, partial(_why_not, bound), perform, plugin, bound)


def _replacement_rule(bound: BoundEffect, usual: ActionRule, *, stays: bool) -> ActionRule:
    replacement, plugin = bound.effect, bound.plugin
    checked = _checker(plugin, (usual.action,))

    def options(board: Board, seat: int) -> Sequence[Action]:
        return checked(board.collect(plugin, replacement.options, seat))

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        # The decision is on the stack meanwhile, for `Game.perform` to find.
        decision = work.pending[-1]
        work.run(plugin, replacement.perform, seat, action)
        if not stays and work.pending and work.pending[-1] is decision:
            if type(action) is Keep:
                raise blame(plugin, "must call game.perform() to put the new tool in its place")
            work.pop()

    if replacement.options is None:
        return usual._replace(perform=perform)
    return ActionRule(usual.action, options, partial(_why_not, bound), perform, plugin)


def _decision_rule(plugin: str, record: type[Decision]) -> DecisionRule:
    checked = _checker(plugin, record.answers)
    # These are not announced. They emit events of their own, which keep a face-down craft secret.
    by_base_rule = EXTRA_ACTIONS if issubclass(record, ExtraAction) else ()

    def options(board: Board, seat: int) -> Sequence[Action]:
        decision: Any = board.pending[-1]
        return checked(board.collect(plugin, decision.options))

    def explain(board: Board, seat: int, action: Action) -> object:
        decision: Any = board.pending[-1]
        reason = board.ask(plugin, decision.why_not, action)
        if not reason and type(action) in by_base_rule:
            BASE_RULES[type(action)].explain(WorkingCopy(board), seat, action)
        return reason

    def is_moot(board: Board, seat: int) -> bool:
        decision: Any = board.pending[-1]
        return bool(board.ask(plugin, decision.is_moot))

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        decision = work.pop()
        work.count_decision(plugin)
        if work.journal and hidden_fields(decision, seat, seat):
            work.note_secret()
        if type(action) not in by_base_rule:
            _announce(work, plugin, seat, action, audience(decision, action))
        cause = BoundEffect(None, plugin, card=decision._asking_card()), seat
        guarded(plugin, decision.resolve, work.book.new_game(work, plugin, cause), action)

    def seals(board: Board, action: Action) -> bool:
        decision: Any = board.pending[-1]
        return bool(board.ask(plugin, decision._is_answered_by, action))

    answers = dict.fromkeys(record.answers)
    rules = tuple(ActionRule(answer, options, explain, perform, plugin) for answer in answers)
    return DecisionRule(
        rules,
        plugin,
        is_moot=None if record.is_moot is Decision.is_moot else is_moot,
        seals=seals if record.at_once is True else None,
    )


def _why_not(bound: BoundEffect, board: Board, seat: int, action: Action) -> object:
    function = bound.effect.why_not
    return function and board.ask_effect(bound, seat, function, action)


def _announce(work: WorkingCopy, plugin: str, seat: int, action: Action, seen_by: Seen) -> None:
    if misfit := work.book.action_misfits[action, len(work.names)]:
        raise blame(plugin, f"lists an action outside its declared range: {misfit}")
    if work.hears(Acted, seat):
        work.emit(Acted(seat=seat, action=action, secret=seen_by is not Seen.EVERYONE))


def _checker(plugin: str, classes: Iterable[type]) -> Callable[[list[Action]], list[Action]]:
    """A function that checks the classes of what a plugin lists, and drops repeats."""
    # An action's own hash runs Python code, and a tuple of its fields does not.
    keys = {cls: attrgetter("notation", *attrs.fields_dict(cls)) for cls in classes}

    def checked(actions: list[Action]) -> list[Action]:
        distinct = set()
        for action in actions:
            if (key := keys.get(type(action))) is None:
                declared = ", ".join(cls.__name__ for cls in keys) or "no answers"
                cure = "name its class in the Offer, or in the decision's `answers`"
                if isinstance(action, str):
                    cure = f"list an action, such as actions.Choose({brief(action)})"
                raise blame(plugin, f"lists {brief(action)}, but declares {declared}; {cure}")
            distinct.add(key(action))
        return actions if len(distinct) == len(actions) else list(dict.fromkeys(actions))

    return checked


def compiled(given: GivenRules, options: Options, cards: CardSet, registry: Registry) -> Rulebook:
    book = Rulebook(given, options, cards, registry)
    book.new_position, book.new_game = position_maker(Position), position_maker(Game)
    decisions, steps = dict(BASE_DECISIONS), dict(BASE_STEPS)
    for record in registry.pending.values():
        if issubclass(record, Decision):
            decisions[record] = _decision_rule(registry.authors[record], record)
        elif issubclass(record, Step):
            steps[record] = partial(_run_step, registry.authors[record])
    book.steps = steps
    book.kings_item_scores = _marked_effects(registry, "on_kings_item")
    book.completion_triggers = _marked_effects(registry, "on_itself")
    # Few cards have a say in any decision, so most combinations of cards share their menus.
    menus = Cache(partial(_menus, book, decisions), 256)
    seat_rules = Cache(partial(_seat_rules, book, menus), 1024)
    # For each card that has effects, whether they bear on other seats than its owner's.
    reaches_all = {
        card: any(bound.effect.whose != "own" or _is_grant(bound) for bound in effects)
        for card, effects in registry.card_effects.items()
    }
    book.table_rules = Cache(partial(_table_rules, reaches_all, seat_rules), 256)
    return book


def _marked_effects(registry: Registry, mark: str) -> dict[str, list[BoundEffect]]:
    """By card, the effects that work though it is not active."""
    return {
        card: [bound for bound in effects if getattr(bound.effect, mark, False)]
        for card, effects in registry.card_effects.items()
    }


def _run_step(plugin: str, work: WorkingCopy, step: Any) -> None:
    work.run(plugin, step.run)


def phase_start(plugin: str, phase: fx.Phase) -> Callable[[WorkingCopy, int], None]:
    return lambda work, seat: work.run(plugin, phase.begin, seat)


def _table_rules(
    reaches_all: Mapping[str, bool],
    seat_rules: Mapping[Influences, SeatRules],
    cards: tuple[Sequence[Cards], Sequence[CardInForce]],
) -> tuple[SeatRules, ...]:
    active, granted = cards
    own = [
        CardInForce(owner, card, card, held[:at].count(card))
        for owner, held in enumerate(active)
        for at, card in enumerate(held)
    ]
    seats = len(active)
    influences: list[list[CardInForce]] = [[] for _ in active]
    for owner, card, host, number in (*own, *granted):
        if card in reaches_all:
            for offset in range(seats if reaches_all[card] else 1):
                influences[(owner - offset) % seats].append(CardInForce(offset, card, host, number))
    return tuple([seat_rules[tuple(sorted(found))] for found in influences])


def _is_grant(bound: BoundEffect) -> bool:
    return isinstance(bound.effect, fx.Grant)


def _seat_rules(book: Rulebook, menus: Any, influences: Influences) -> SeatRules:
    effects = _in_order(book, influences)

    def of(*sorts: type) -> tuple[BoundEffect, ...]:
        return tuple([bound for bound in effects if isinstance(bound.effect, sorts)])

    interceptions = _grouped(of(fx.Intercept), "happening")
    of_cards = [book.registry.card_effects[card] for _, card, *_ in influences]
    all_grants = list(filter(_is_grant, chain(book.registry.standing_effects, *of_cards)))
    may_change = any(bound.plugin != BASE for bound in all_grants)
    rules = SeatRules(
        influences,
        prohibitions=of(fx.Prohibition),
        menus=menus[of(fx.Offer), of(fx.Prohibition), frozenset(interceptions), may_change],
        modifiers=_grouped(of(fx.Modifier), "target"),
        triggers=_grouped([b for b in of(fx.Trigger) if not b.effect.on_itself], "event"),
        interceptions=interceptions,
        grants=of(fx.Grant),
        any_grants=bool(all_grants),
        grants_may_change=may_change,
        worths=of(fx.Worth),
        scores=tuple(bound for bound in of(fx.Score) if not bound.effect.on_kings_item),
        discounts=of(fx.Discount),
        stand_ins=of(fx.StandIn),
    )
    fixed = rules.fixed = _fixed_limits(book, rules)
    if all(of in fixed for of in LIMITED.values()):
        rules.limits = Limits(**{name: fixed[of] for name, of in LIMITED.items()})
    rules.conditional = [bound for bound in of(fx.Discount, fx.StandIn) if bound.effect.when]
    rules.recipe_books = Cache(partial(_recipe_book, book, rules), 16)
    if not rules.conditional:
        rules.recipe_book = rules.recipe_books[()]
    return rules


def _recipe_book(book: Rulebook, rules: SeatRules, holds: Sequence[bool]) -> RecipeBook:
    idle = [bound for bound, is_met in zip(rules.conditional, holds, strict=True) if not is_met]
    return book.recipe_book(
        [bound for bound in rules.discounts if bound not in idle],
        [bound for bound in rules.stand_ins if bound not in idle],
    )


def _in_order(book: Rulebook, influences: Influences) -> list[BoundEffect]:
    """All the effects that bear on a seat, in the order in which they work."""
    found = list(book.registry.standing_effects)
    for position, (offset, card, host, number) in enumerate(influences):
        copy = sum(earlier[:2] == (offset, card) for earlier in influences[:position])
        found += [
            bound._replace(offset=offset, copy=copy, host=(host, number) if host else None)
            for bound in book.registry.card_effects[card]
            if bound.effect.whose != ("own" if offset else "others")
        ]
    return sorted(found, key=lambda b: (-b.effect.priority, b.offset, b.plugin, b.card or ""))


def _grouped(effects: Sequence[BoundEffect], field: str) -> dict[Any, list[BoundEffect]]:
    groups = defaultdict(list)
    for bound in effects:
        keys = getattr(bound.effect, field)
        for key in keys if isinstance(keys, tuple) else (keys,):
            groups[key].append(bound)
    return dict(groups)


def _fixed_limits(book: Rulebook, rules: SeatRules) -> dict[object, int]:
    fixed = {}
    for of, printed in book.printed_limits.items():
        modifiers = rules.modifiers.get(of, ())
        parts = [getattr(bound.effect, part) for bound in modifiers for part in ("when", *STAGES)]
        if printed is not None and not any(map(callable, parts)):
            fixed[of] = staged(printed, modifiers, lambda _, amount: amount)
    return fixed


def _menus(
    book: Rulebook,
    decisions: dict[type, DecisionRule],
    effects: tuple[Sequence[BoundEffect], Sequence[BoundEffect], frozenset[type], bool],
) -> dict[type, Menu]:
    offers, prohibitions, intercepted, grants_may_change = effects
    menus = {}
    for record, decision in decisions.items():
        replacements = [
            _replacement_rule(bound, BASE_RULES[action], stays=decision.stays)
            for action, bound in book.registry.replacements.items()
            if BASE_RULES[action] in decision.answers
        ]
        offered = [
            _offer_rule(bound, stays=decision.stays)
            for bound in offers
            if bound.effect.decision in (record, book.registry.names[record])
        ]
        menus[record] = MenuMaker(decision, replacements, offered, prohibitions, intercepted).menu()
        if grants_may_change:
            menus[record].quiet = ()  # Any action may change what a plugin grants.
    limit, end = book.options.action_limit, BASE_RULES[End].perform
    menus[Acting] = with_action_limit(menus[Acting], limit, end)
    return menus
