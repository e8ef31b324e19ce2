"""Lists, explains and carries out a decision where abilities or plugins have a say in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from dwarven_smithy._api.effects import Replacement
from dwarven_smithy._api.pending import Decision
from dwarven_smithy._api.zones import PRICE
from dwarven_smithy._engine import acting, listing
from dwarven_smithy._engine.blame import BASE, blame
from dwarven_smithy._engine.game import ANSWERED_BY, Game
from dwarven_smithy._engine.perks import Owned
from dwarven_smithy._engine.position import Position
from dwarven_smithy._engine.refusals import not_an_action, not_listed, refusal
from dwarven_smithy._engine.shared_actions import END
from dwarven_smithy._engine.turn import BASE_PENDING, Acting, Drawing
from dwarven_smithy._records.actions import BASE_ACTIONS, Action, End, Keep
from dwarven_smithy._records.events import Acted
from dwarven_smithy._records.fields import Seen, hidden_fields
from dwarven_smithy._records.words import brief
from dwarven_smithy.errors import IllegalActionError

MAX_PLUGIN_DECISIONS_IN_A_TURN = 2_000

# The decisions that stay on the stack while they are answered, with the rules for their actions.
STANDING: dict[type, dict[type, acting.Rule]] = {
    Acting: acting.ACT_RULES,
    Drawing: acting.DRAW_RULES,
}


def options(position: Position) -> tuple[Action, ...]:
    decision = _decision(position)
    if _is_capped(position):
        return (END,)
    actions = _unrestricted(position, decision)
    if allowed := _allowed(position, decision.seat, actions):
        return tuple(allowed)
    parts = position._book.parts
    culprit = parts.authors[type(decision)]
    if actions and (ban := _ban(position, decision.seat, actions[-1])):
        culprit = ban[0]
    elif culprit == BASE:
        culprit = next((plugin for plugin, _ in _replacements(position, decision)), BASE)
    fault = f"leaves the decision {type(decision).__name__} with no answer"
    raise blame(culprit, fault, "no-answer")


def can_draw(position: Position) -> bool:
    """Drawing stops when plugins leave no deck to choose, just as when both are empty."""
    decision = _decision(position)
    return bool(_allowed(position, decision.seat, _unrestricted(position, decision)))


def check_way_out(position: Position) -> None:
    """Raise now if an action phase has no answer, and not later, for whoever looks at it."""
    if End in position._book.parts.replacements or _ban(position, position._turn.seat, END):
        options(position)


def decide(game: Game, action: Action) -> None:
    """Carry out any action, or raise the reason why it is illegal."""
    if not isinstance(action, Action):
        raise not_an_action(action)
    decision, legal = _decision(game), options(game)
    if action not in legal:
        raise _explain(game, decision, action, legal)
    seat, parts = decision.seat, game._book.parts
    replacement = None if _is_capped(game) else parts.replacements.get(type(action))
    if type(decision) not in STANDING:
        if replacement and _is_for(decision, type(action)):
            _answer_otherwise(game, decision, action, *replacement)
        else:
            _answer(game, decision, action)
        return
    if replacement:
        game._run(replacement.plugin, replacement.it.perform, game, seat, action, may_change=True)
    elif type(action) in STANDING[type(decision)]:
        acting.perform(game, seat, action)
    else:
        owned = next(o for o in _open_offers(game, seat) if action in _offered(game, seat, o))
        _announce(game, owned.plugin, seat, action, action.seen_by)
        game._spend(owned, seat)
        game._run(owned.plugin, owned.effect.perform, game, seat, action, may_change=True)
    game._taken += 1


def _decision(position: Position) -> Decision:
    decision = position._pending[-1]
    assert isinstance(decision, Decision)
    return decision


def _is_capped(position: Position) -> bool:
    return type(position._pending[-1]) is Acting and position._taken >= position._book.action_limit


def _unrestricted(position: Position, decision: Decision) -> list[Action]:
    """The legal actions, prohibitions aside."""
    seat = decision.seat
    if type(decision) is Acting:
        actions = _act_actions(position, seat)
    elif type(decision) is Drawing:
        actions = list(listing.draw_actions(position._secrets))
    else:
        plugin = position._book.parts.authors[type(decision)]
        classes = BASE_ACTIONS if type(decision) in BASE_PENDING else decision.answers
        actions = _listed(position, plugin, classes, decision.options)
    for plugin, replacement in _replacements(position, decision):
        replaced = replacement.action
        actions = [action for action in actions if type(action) is not replaced]
        actions += _listed(position, plugin, (replaced,), replacement.options, seat)
    if type(decision) is Acting:
        offered = [a for o in _open_offers(position, seat) for a in _offered(position, seat, o)]
        if offered:
            end = [actions.pop()] if actions and actions[-1] is END else []
            actions += [*dict.fromkeys(offered), *end]
    return actions


def _replacements(position: Position, decision: Decision) -> list[tuple[str, Any]]:
    """Those that list their own options for this decision."""
    return [
        found
        for action, found in position._book.parts.replacements.items()
        if found.it.options and _is_for(decision, action)
    ]


def _is_for(decision: Decision, action: type) -> bool:
    """Whether a replacement of `action` has a say in `decision`."""
    return action in STANDING.get(type(decision), ()) or ANSWERED_BY.get(action) is type(decision)


def _allowed(position: Position, seat: int, actions: list[Action]) -> list[Action]:
    if not position._perks(seat).prohibitions:
        return actions
    return [action for action in actions if _ban(position, seat, action) is None]


def _act_actions(position: Position, seat: int) -> list[Action]:
    book, warehouse = position._book, position._warehouse
    prices = book.prices
    if PRICE in position._perks(seat).modifiers:
        prices = {card: position.price(seat, card) for card in dict.fromkeys(warehouse)}
    payments = partial(position._payments, seat) if book.payment_hooks else None
    player, limits, terms = position._players[seat], position._limits(seat), position._terms(seat)
    return listing.act_actions(book, player, warehouse, limits, prices, terms, payments)


def _listed(
    position: Position,
    plugin: str,
    classes: tuple[type, ...],
    function: Callable[..., Iterable[Action]],
    *arguments: object,
) -> list[Action]:
    actions = position._collect(plugin, function, position, *arguments)
    for action in actions:
        if type(action) not in classes:
            declared = ", ".join(cls.__name__ for cls in classes) or "no answers"
            raise blame(
                plugin,
                f"lists {brief(action)}, but declares {declared}; "
                "name its class in the Offer, or in the decision's `answers`",
            )
    return list(dict.fromkeys(actions))


def _open_offers(position: Position, seat: int) -> Iterator[Owned]:
    for owned in position._perks(seat).offers:
        if not position._is_spent(owned, seat) and position._holds(owned, seat):
            yield owned


def _offered(position: Position, seat: int, owned: Owned) -> list[Action]:
    return _listed(position, owned.plugin, (owned.effect.action,), owned.effect.options, seat)


def _ban(position: Position, seat: int, action: Action) -> tuple[str, str] | None:
    """The plugin that forbids the action, and its reason."""
    for owned in position._perks(seat).prohibitions:
        if isinstance(action, owned.effect.action) and position._holds(owned, seat):
            owner = position._owner_of(owned, seat)
            if reason := position._run(owned.plugin, owned.effect.reason, position, owner, action):
                return owned.plugin, str(reason)
    return None


def _answer(game: Game, decision: Decision, action: Action) -> None:
    plugin = game._book.parts.authors[type(decision)]
    game._pending = game._pending[:-1]
    if type(decision) not in BASE_PENDING:
        asked = game._turn.plugin_decisions + 1
        if asked > MAX_PLUGIN_DECISIONS_IN_A_TURN:
            fault = f"keeps the {game.phase} phase going: {asked:,} decisions in one turn"
            raise blame(plugin, fault, "endless-phase")
        game._turn = game._turn._replace(plugin_decisions=asked)
        if hidden_fields(decision, decision.seat, decision.seat):
            game._touch()
        # A base action has no secrecy of its own to declare, so it takes its decision's.
        seen_by = decision.seen_by if type(action) in BASE_ACTIONS else action.seen_by
        _announce(game, plugin, decision.seat, action, seen_by)
    game._run(plugin, decision.resolve, game, action, may_change=True)


def _answer_otherwise(
    game: Game, decision: Decision, action: Action, plugin: str, replacement: Replacement[Any]
) -> None:
    """The decision stays on the stack meanwhile, for `Game.perform` to find."""
    game._run(plugin, replacement.perform, game, decision.seat, action, may_change=True)
    if game._pending and game._pending[-1] is decision:
        if type(action) is Keep:
            raise blame(plugin, "must call game.perform() to put the new tool in its place")
        game._pending = game._pending[:-1]


def _announce(game: Game, plugin: str, seat: int, action: Action, seen_by: Seen) -> None:
    if misfit := game._book.misfit(action, len(game._players)):
        raise blame(plugin, f"lists an action outside its declared range: {misfit}")
    game._tell(Acted, seat, action=action, secret=seen_by is not Seen.EVERYONE)


def _explain(
    game: Game, decision: Decision, action: Action, legal: tuple[Action, ...]
) -> IllegalActionError:
    seat, parts = decision.seat, game._book.parts
    if type(action) not in parts.actions.values():
        return refusal(action, "unknown-action", f"these rules have no action {brief(action)}")
    if _is_capped(game):
        limit = game._book.action_limit
        message = f"after {limit} actions in one phase, only 'end' is legal"
        return refusal(action, "action-limit", message, limit=limit)
    if action in _unrestricted(game, decision) and (ban := _ban(game, seat, action)):
        return refusal(action, "forbidden", ban[1], plugin=ban[0])

    explainers: list[tuple[str, Any]] = []
    replacement = parts.replacements.get(type(action)) if _is_for(decision, type(action)) else None
    if replacement and replacement.it.options:
        explainers = [(replacement.plugin, replacement.it.why_not)]
    elif type(decision) not in STANDING:
        if type(action) in (*decision.answers, *map(type, legal)) or type(decision) in BASE_PENDING:
            explainers = [(parts.authors[type(decision)], lambda p, _, a: decision.why_not(p, a))]
    elif type(action) in STANDING[type(decision)]:
        acting.perform(game, seat, action)  # The base rule raises its own reason.
    elif type(decision) is Acting:
        offers = [o for o in game._perks(seat).offers if o.effect.action is type(action)]
        if offers and all(game._is_spent(owned, seat) for owned in offers):
            return refusal(action, "already-used", "that can be done only once a turn")
        explainers = [(owned.plugin, owned.effect.why_not) for owned in offers]

    # An author's explanation may count on the declared ranges, such as a seat that exists.
    if explainers and (misfit := game._book.misfit(action, len(game._players))):
        return not_listed(action, "not-offered", misfit, legal)
    for plugin, why_not in explainers:
        if why_not and (reason := game._run(plugin, why_not, game, seat, action)):
            return refusal(action, "not-offered", str(reason), plugin=plugin)
    code = "not-offered" if explainers else "wrong-decision"
    return not_listed(action, code, f"{brief(str(action))} is not possible now", legal)
