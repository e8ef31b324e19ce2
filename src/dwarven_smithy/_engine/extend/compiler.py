"""Compiles a registry into a rulebook, and each combination of active cards into `SeatRules`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, starmap
from operator import attrgetter
from typing import Any

import attrs

from dwarven_smithy._base.blame import blame, guarded
from dwarven_smithy._base.cache import Cache
from dwarven_smithy._base.words import brief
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
from dwarven_smithy._engine.extend.position import Position, face_maker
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
from dwarven_smithy._records.state import Cards, Limits, copies_of


def offer_rule(bound: BoundEffect, *, stays: bool) -> ActionRule:
    offer, plugin = bound.effect, bound.plugin
    checked = _checker(plugin, (offer.action,))
    is_limited = offer.once_per_turn or offer.once_per_round or offer.when is not None

    def options(board: Board, seat: int) -> Sequence[Action]:
        if is_limited and (board.is_spent(bound, seat) or not board.applies(bound, seat)):
            return ()
        listed = board.collect(plugin, offer.options, seat, this=(bound, seat))
        return listed and checked(listed)

    def perform(work: WorkingCopy, seat: int, action: Action) -> None:
        if not stays:
            work.pop()
            work.count_decision(plugin)
        _announce(work, plugin, seat, action, action.seen_by)
        work.spend(bound, seat)
        work.run_effect(bound, seat, offer.perform, action)

    return ActionRule(offer.action, options, partial(_why_not, bound), perform, plugin, bound)


def replacement_rule(bound: BoundEffect, usual: ActionRule, *, stays: bool) -> ActionRule:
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


def decision_rule(plugin: str, record: type[Decision]) -> DecisionRule:
    checked = _checker(plugin, record.answers)
    # These tell events of their own, which keep a face-down craft secret.
    by_base_rule = EXTRA_ACTIONS if issubclass(record, ExtraAction) else ()

    def top(board: Board) -> Any:
        return board.pending[-1]

    def options(board: Board, seat: int) -> Sequence[Action]:
        return checked(board.collect(plugin, top(board).options))

    def explain(board: Board, seat: int, action: Action) -> object:
        reason = board.ask(plugin, top(board).why_not, action)
        if not reason and type(action) in by_base_rule:
            BASE_RULES[type(action)].explain(WorkingCopy(board), seat, action)
        return reason

    def is_moot(board: Board, seat: int) -> bool:
        return bool(board.ask(plugin, top(board).is_moot))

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
        return bool(board.ask(plugin, top(board)._is_answered_by, action))

    answers = dict.fromkeys(record.answers)
    rules = tuple(ActionRule(answer, options, explain, perform, plugin) for answer in answers)
    return DecisionRule(rules, plugin, is_moot, seals=seals if record.at_once is True else None)


def _why_not(bound: BoundEffect, board: Board, seat: int, action: Action) -> object:
    function = bound.effect.why_not
    return function and board.ask_effect(bound, seat, function, action)


def _announce(work: WorkingCopy, plugin: str, seat: int, action: Action, seen_by: Seen) -> None:
    if misfit := work.book.action_misfits[action, len(work.names)]:
        raise blame(plugin, f"lists an action outside its declared range: {misfit}")
    work.tell(Acted, seat, action=action, secret=seen_by is not Seen.EVERYONE)


def _checker(plugin: str, classes: Iterable[type]) -> Callable[[list[Action]], list[Action]]:
    """A function that checks the classes of what a plugin lists, and drops repeats."""
    # An action's own hash runs Python code, and a tuple of its fields does not.
    keys = {cls: attrgetter("notation", *attrs.fields_dict(cls)) for cls in classes}

    def checked(actions: list[Action]) -> list[Action]:
        sorts = set(map(type, actions))
        if not sorts <= keys.keys():
            stray = next(action for action in actions if type(action) not in keys)
            declared = ", ".join(cls.__name__ for cls in keys) or "no answers"
            cure = "name its class in the Offer, or in the decision's `answers`"
            if isinstance(stray, str):
                cure = f"list an action, such as actions.Choose({brief(stray)})"
            raise blame(plugin, f"lists {brief(stray)}, but declares {declared}; {cure}")
        if len(sorts) == 1:
            distinct = set(map(keys[sorts.pop()], actions))
        else:
            distinct = {keys[type(action)](action) for action in actions}
        return actions if len(distinct) == len(actions) else list(dict.fromkeys(actions))

    return checked


def compiled(given: GivenRules, options: Options, cards: CardSet, registry: Registry) -> Rulebook:
    book = Rulebook(given, options, cards, registry)
    book.new_position, book.new_game = face_maker(Position), face_maker(Game)
    decisions, steps = dict(BASE_DECISIONS), dict(BASE_STEPS)
    for record in registry.pending.values():
        if issubclass(record, Decision):
            decisions[record] = decision_rule(registry.authors[record], record)
        elif issubclass(record, Step):
            steps[record] = partial(_run_step, registry.authors[record])
    book.steps = steps
    book.kings_item_scores = _marked_effects(registry, "on_kings_item")
    book.completion_triggers = _marked_effects(registry, "on_itself")
    # Few cards have a say in any decision, so most combinations of cards share their menus.
    menus = Cache(partial(_menus, book, decisions), 256)
    seat_rules = Cache(partial(_seat_rules, book, menus), 1024)
    book.table_rules = Cache(partial(_table_rules, book, seat_rules), 256)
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
    book: Rulebook,
    seat_rules: Mapping[Influences, SeatRules],
    cards: tuple[Sequence[Cards], Sequence[CardInForce]],
) -> tuple[SeatRules, ...]:
    active, granted = cards
    copies = chain.from_iterable(starmap(copies_of, enumerate(active)))
    own = [CardInForce(owner, card, card, number) for owner, card, number in copies]
    seats = len(active)
    influences: list[list[CardInForce]] = [[] for _ in active]
    for owner, card, host, copy in (*own, *granted):
        if (effects := book.registry.card_effects.get(card)) is not None:
            concerns_all = any(b.effect.whose != "own" or _is_grant(b) for b in effects)
            for offset in range(seats if concerns_all else 1):
                influences[(owner - offset) % seats].append(CardInForce(offset, card, host, copy))
    return tuple([seat_rules[tuple(sorted(found))] for found in influences])


def _is_grant(bound: BoundEffect) -> bool:
    return isinstance(bound.effect, fx.Grant)


def _seat_rules(book: Rulebook, menus: Any, influences: Influences) -> SeatRules:
    effects = _in_order(book, influences)

    def of(*sorts: type) -> tuple[BoundEffect, ...]:
        return tuple(bound for bound in effects if isinstance(bound.effect, sorts))

    interceptions = _grouped(of(fx.Intercept), "happening")
    of_cards = [book.registry.card_effects[card] for _, card, *_ in influences]
    minds_grants = any(map(_is_grant, chain(book.registry.standing_effects, *of_cards)))
    rules = SeatRules(
        influences,
        prohibitions=of(fx.Prohibition),
        menus=menus[of(fx.Offer), of(fx.Prohibition), frozenset(interceptions), minds_grants],
        modifiers=_grouped(of(fx.Modifier), "target"),
        triggers=_grouped([b for b in of(fx.Trigger) if not b.effect.on_itself], "event"),
        interceptions=interceptions,
        grants=of(fx.Grant),
        minds_grants=minds_grants,
        worths=of(fx.Worth),
        scores=tuple(bound for bound in of(fx.Score) if not bound.effect.on_kings_item),
        discounts=of(fx.Discount),
        stand_ins=of(fx.StandIn),
    )
    fixed = rules.fixed = _fixed_limits(book, rules)
    if all(of in fixed for of in LIMITED.values()):
        rules.limits = Limits(**{name: fixed[of] for name, of in LIMITED.items()})
    if not any(bound.effect.when for bound in of(fx.Discount, fx.StandIn)):
        rules.recipe_book = book.recipe_book(rules.discounts, rules.stand_ins)
    return rules


def _in_order(book: Rulebook, influences: Influences) -> list[BoundEffect]:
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
    offers, prohibitions, intercepted, minds_grants = effects
    menus = {}
    for record, decision in decisions.items():
        replacements = [
            replacement_rule(bound, BASE_RULES[action], stays=decision.stays)
            for action, bound in book.registry.replacements.items()
            if BASE_RULES[action] in decision.answers
        ]
        offered = [
            offer_rule(bound, stays=decision.stays)
            for bound in offers
            if bound.effect.decision in (record, book.registry.names[record])
        ]
        menus[record] = MenuMaker(decision, replacements, offered, prohibitions, intercepted).menu()
        if minds_grants and not book.registry.is_bundled:
            menus[record].quiet = ()  # Any action may change what a plugin grants.
    limit, end = book.options.action_limit, BASE_RULES[End].perform
    menus[Acting] = with_action_limit(menus[Acting], limit, end)
    return menus
