"""What the core's tests share: a small set of cards, and seeded random games."""

import random

from hypothesis import HealthCheck, settings

import dwarven_smithy as ds
from dwarven_smithy.actions import Craft, Discard, End, Play, Sell

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def resource(id, kind, value, price, copies=20):
    return ds.Card(id=id, kind=kind, value=value, price=price, copies=copies)


def guild(id, kind, recipe, value=0, ability="", type="", set="core"):
    return ds.Card(
        id=id, kind=kind, recipe=recipe, value=value, ability=ability, type=type, set=set, copies=4
    )


CARDS = ds.CardSet(
    [
        resource("iron", "metal", 1, 3),
        resource("gold", "metal", 3, 5),
        resource("ruby", "gem", 4, 6),
        resource("rune", "runestone", 2, 4),
        guild("axe", "item", "2 iron + ruby", 12, type="weapon"),
        guild("nail", "item", "iron", 3, type="mundane"),
        guild("ring", "item", "gold + iron", 8, type="mundane", set="starter"),
        guild("helm", "item", "gold + iron + ruby", 14, type="armour", set="full"),
        guild("crown", "kings-item", "gold + ruby", 20, type="mundane"),
        guild("orb", "kings-item", "gold + ruby", 15, type="mundane"),
        guild("sword", "kings-item", "2 iron", 10, type="weapon"),
        guild("anvil", "tool", "2 iron", 6, "discount iron"),
        guild("bellows", "tool", "gold", 7, "discount metal"),
        guild("loupe", "tool", "ruby", 5, "discount gem"),
        guild("miner", "apprentice", "iron", ability="limit hand 2; limit draw 1"),
        guild("porter", "apprentice", "2 iron", ability="limit workshop 1; limit market 1"),
        guild("smith", "apprentice", "rune", ability="bonus weapon 3"),
    ]
)
RULES = ds.Rules(cards=CARDS)


def rules_with(ability, **options):
    """The small rules, with an apprentice `pupil` that has this ability."""
    return ds.Rules(
        cards=[*CARDS.values(), guild("pupil", "apprentice", "iron", 0, ability)], **options
    )


def legal(state):
    return {str(action) for action in ds.legal_actions(state)}


def refusal(state, text):
    """The error for an illegal action, after checking that it is not listed either."""
    action = ds.parse_action(text, state.rules)
    assert action not in ds.legal_actions(state)
    return ds.why_not(state, action)


def seat(state, number=0):
    """All that a seat holds."""
    return ds.view(state, number).players[number]


def table(state):
    return ds.view(state, None)


_WEIGHTS = {Craft: 40, Discard: 0.3, Sell: 1, End: 1.5}


def eager_choice(actions, chance):
    """Random, but fond of crafting, so that abilities come into play."""
    weights = [
        4 if type(action) is Play and action.to == "workshop" else _WEIGHTS.get(type(action), 1)
        for action in actions
    ]
    return chance.choices(actions, weights)[0]


def random_game(rules, players, seed):
    """Yields each state with the action taken in it, and at last the final state with `None`."""
    state, chance = ds.new_game(players, seed=seed, rules=rules), random.Random(seed)
    while not state.is_over:
        action = eager_choice(ds.legal_actions(state), chance)
        yield state, action
        state = ds.apply(state, action)
    yield state, None


def random_match(rules, players, seed, moves=10_000, undos=0.0):
    match, chance = ds.Match(players, seed=seed, rules=rules), random.Random(seed)
    while not match.state.is_over and match.revision < moves:
        actor = match.state.to_act
        match = match.act(actor, eager_choice(ds.legal_actions(match.state), chance))
        while chance.random() < undos and match.can_undo(actor):
            match = match.undo(actor)
    return match


def rule_sets():
    """The bundled game in each form, without plugins and with."""
    from grand_bazaar import GrandBazaar

    return [
        ds.Rules(),
        ds.Rules(variant="starter", last_round="equal-turns"),
        ds.Rules(plugins=["open-market", GrandBazaar(sealed_bids=True)]),
    ]
