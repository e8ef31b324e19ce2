"""Small last turns with a drawn sentence, and the best that any line can do in them."""

import random
import warnings

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange

RESOURCES = ("copper", "iron", "gold", "amber", "ruby", "earth-rune")


def drawn_sentence(chance):
    """One in which nothing hidden has a part, so that the best line can be known."""

    def pick(*choices):
        return chance.choice(choices)

    def maybe(text):
        return pick(text, "", "")

    def card():
        return pick("card", "resource", "resource", "metal", "gem", "metal or runestone")

    def thing():
        return pick(f"{card()} in your {pick('workshop', 'market')}", "card in your hand")

    def gain():
        each = pick("", "", f" for each {thing()}", f" for every 2 {thing()}")
        return f"{pick('gain', 'gain', 'gain', 'lose')} {pick(1, 2, 3, 5, 9)} coins{each}"

    condition = maybe(
        pick(
            f"if you have {pick(1, 2, 3)} or {pick('more', 'fewer')} {thing()}, ",
            f"if your {pick('market', 'workshop')} is empty, ",
            f"if you have {pick(3, 6)} or {pick('more', 'fewer')} coins, ",
        )
    )
    cost = pick("", "pay 2 coins to ", f"discard a {card()} from your {pick('hand', 'market')} to ")
    effect = pick(gain(), gain(), gain(), "take 3 coins from each rival", f"{gain()} or {gain()}")
    # A purchase or a sale pays only so often, as an endless loop has no best line.
    limit, deed = pick("once a turn, ", "twice a turn, "), pick("sell", "buy")
    return pick(
        f"when you {pick('discard', 'play')} a {card()}, {condition}{effect}",
        f"{limit}when you {deed} a {card()}, {condition}{maybe(f'you may {cost}')}{effect}",
        f"as your turn ends, {condition}{maybe(f'you may {cost}')}{effect}",
        f"{maybe(limit)}as an action, {condition}{cost}{effect}",
        f"at the end, {condition}{gain().replace('gain', 'score')}",
    )


def small_last_turn(seed):
    chance = random.Random(seed)
    pupil = ds.Card(name="Pupil", kind="apprentice", recipe="iron", ability=drawn_sentence(chance))
    with warnings.catch_warnings(action="ignore"):
        rules = ds.Rules(cards=[*ds.Rules().cards.values(), pupil], draw_limit=0)
    places = {"hand": [], "workshop": [], "market": [], "warehouse": []}
    for card in chance.choices((*RESOURCES, "iron-axe"), k=chance.choice((3, 4))):
        places[chance.choice([*places][: 3 + (card in RESOURCES)])].append(card)
    return arrange(rules, turns_left=0, apprentices="pupil", coins=chance.choice((0, 4)), **places)


def lead(state):
    own, other = ds.result(state).scores
    return own - other


def best_lead(start):
    """By trying every line. Positions that differ only in the order of cards count as one."""
    seen, waiting, leads = set(), [start], []
    while waiting:
        state = waiting.pop(0)
        if state.is_over:
            leads.append(lead(state))
            continue
        view = ds.view(state, 0)
        cards = tuple(sorted(view.warehouse)), tuple(sorted(view.discards))
        key = repr((view.players, cards, view.pending, view.counters, state._board.turn.used))
        if key not in seen:
            seen.add(key)
            waiting += [ds.apply(state, action) for action in view.actions]
    return max(leads)


def lead_by(choose, state):
    """`choose` gives the next few actions for a view."""
    while not state.is_over:
        for action in choose(ds.view(state, state.to_act)):
            state = ds.apply(state, action)
    return lead(state)
