"""Compiles an inventory into a rulebook, and each combination of active cards into `SeatRules`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, starmap
from typing import Any

from dwarven_smithy._base.cache import Cache
from dwarven_smithy._engine.book.inventory import BoundEffect, Inventory
from dwarven_smithy._engine.book.rulebook import Makeup, Rulebook, Working
from dwarven_smithy._engine.book.seat_rules import (
    LIMITED,
    STAGES,
    Influences,
    Menu,
    SeatRules,
    staged,
)
from dwarven_smithy._engine.extend import effects as fx
from dwarven_smithy._engine.extend.game import Game
from dwarven_smithy._engine.extend.plugin_records import Decision, Step
from dwarven_smithy._engine.extend.plugin_rules import decision_rule, offer_rule, replacement_rule
from dwarven_smithy._engine.extend.position import Position, face_maker
from dwarven_smithy._engine.table.working_copy import WorkingCopy
from dwarven_smithy._engine.turn.action_phase import Acting
from dwarven_smithy._engine.turn.action_rules import DecisionRule
from dwarven_smithy._engine.turn.base_rules import BASE_DECISIONS, BASE_RULES, BASE_STEPS
from dwarven_smithy._engine.turn.menus import MenuMaker, with_action_limit
from dwarven_smithy._records.actions import End
from dwarven_smithy._records.cards import CardSet
from dwarven_smithy._records.options import Options
from dwarven_smithy._records.state import Cards, Limits, copies_of


def compiled(makeup: Makeup, options: Options, cards: CardSet, inventory: Inventory) -> Rulebook:
    book = Rulebook(makeup, options, cards, inventory)
    book.new_position, book.new_game = face_maker(Position), face_maker(Game)
    decisions, steps = dict(BASE_DECISIONS), dict(BASE_STEPS)
    for record in inventory.pending.values():
        if issubclass(record, Decision):
            decisions[record] = decision_rule(inventory.authors[record], record)
        elif issubclass(record, Step):
            steps[record] = partial(_run_step, inventory.authors[record])
    book.steps = steps
    book.kings_item_scores = _marked_effects(inventory, "on_kings_item")
    book.completion_triggers = _marked_effects(inventory, "on_itself")
    # Few cards have a say in any decision, so most combinations of cards share their menus.
    menus = Cache(partial(_menus, book, decisions), 256)
    seat_rules = Cache(partial(_seat_rules, book, menus), 1024)
    book.table_rules = Cache(partial(_table_rules, book, seat_rules), 256)
    return book


def _marked_effects(inventory: Inventory, mark: str) -> dict[str, list[BoundEffect]]:
    """By card, the effects that work though it is not active."""
    return {
        card: [bound for bound in effects if getattr(bound.effect, mark, False)]
        for card, effects in inventory.card_effects.items()
    }


def _run_step(plugin: str, work: WorkingCopy, step: Any) -> None:
    work.run(plugin, step.run)


def phase_start(plugin: str, phase: fx.Phase) -> Callable[[WorkingCopy, int], None]:
    return lambda work, seat: work.run(plugin, phase.begin, seat)


def _table_rules(
    book: Rulebook,
    seat_rules: Mapping[Influences, SeatRules],
    cards: tuple[Sequence[Cards], Sequence[Working]],
) -> tuple[SeatRules, ...]:
    active, granted = cards
    copies = chain.from_iterable(starmap(copies_of, enumerate(active)))
    own = [(owner, card, card, number) for owner, card, number in copies]
    seats = len(active)
    influences: list[list[tuple[int, str, str, int]]] = [[] for _ in active]
    for owner, card, host, copy in (*own, *granted):
        if (effects := book.inventory.card_effects.get(card)) is not None:
            concerns_all = any(b.effect.whose != "own" or _is_grant(b) for b in effects)
            for offset in range(seats if concerns_all else 1):
                influences[(owner - offset) % seats].append((offset, card, host, copy))
    return tuple([seat_rules[tuple(sorted(found))] for found in influences])


def _is_grant(bound: BoundEffect) -> bool:
    return isinstance(bound.effect, fx.Grant)


def _seat_rules(book: Rulebook, menus: Any, influences: Influences) -> SeatRules:
    effects = _in_order(book, influences)

    def of(*sorts: type) -> tuple[BoundEffect, ...]:
        return tuple(bound for bound in effects if isinstance(bound.effect, sorts))

    interceptions = _grouped(of(fx.Intercept), "happening")
    of_cards = [book.inventory.card_effects[card] for _, card, *_ in influences]
    minds_grants = any(map(_is_grant, chain(book.inventory.standing_effects, *of_cards)))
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
    found = list(book.inventory.standing_effects)
    for position, (offset, card, host, number) in enumerate(influences):
        copy = sum(earlier[:2] == (offset, card) for earlier in influences[:position])
        found += [
            bound._replace(offset=offset, copy=copy, host=(host, number) if host else None)
            for bound in book.inventory.card_effects[card]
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
            for action, bound in book.inventory.replacements.items()
            if BASE_RULES[action] in decision.answers
        ]
        offered = [
            offer_rule(bound, stays=decision.stays)
            for bound in offers
            if bound.effect.decision in (record, book.inventory.names[record])
        ]
        menus[record] = MenuMaker(decision, replacements, offered, prohibitions, intercepted).menu()
        if minds_grants and not book.inventory.is_bundled:
            menus[record].quiet = ()  # Any action may change what a plugin grants.
    limit, end = book.options.action_limit, BASE_RULES[End].perform
    menus[Acting] = with_action_limit(menus[Acting], limit, end)
    return menus
