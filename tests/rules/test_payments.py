"""Payments are those of a plain search, and cost no more than the cards in sight ask for."""

import re
import sys
from collections import Counter
from itertools import combinations, permutations, product
from math import comb
from random import Random

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy._build import payment_limit
from dwarven_smithy.actions import Craft
from dwarven_smithy.plugin import WORKSHOP, Discount, Modifier, Position, StandIn
from dwarven_smithy.testing import arrange
from plugins.kit import plugin

KINDS = {"tin": "metal", "lead": "metal", "zinc": "metal", "opal": "gem", "jet": "gem"}
ORES = [f"ore-{letter}" for letter in "abcdefghijklmnopqrst"]


def resource(id, kind="metal"):
    return ds.Card(id=id, kind=kind, copies=20, value=1, price=2)


def item(id, recipe, kind="item"):
    return ds.Card(id=id, kind=kind, copies=9, value=5, recipe=tuple(recipe))


def helper(id, *abilities, kind="apprentice"):
    return ds.Card(id=id, kind=kind, copies=2, recipe="ore-a", ability="; ".join(abilities))


def ore_rules(*cards, **options):
    return ds.Rules(cards=[*map(resource, ORES), *cards], **options)


def crafts(state):
    return [action for action in ds.legal_actions(state) if isinstance(action, Craft)]


def calls_made(work):
    """A measure of work that no clock disturbs."""
    count, previous = 0, sys.getprofile()

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        work()
    finally:
        sys.setprofile(previous)
    return count


def covers(word, card):
    return word in (card, KINDS[card])


def plain_recipes(recipe, discounts):
    for saved in range(min(len(discounts), len(recipe) - 1), -1, -1):
        found = {
            tuple(card for at, card in enumerate(recipe) if at not in places)
            for places in combinations(range(len(recipe)), saved)
            for words in permutations(discounts, saved)
            if all(covers(word, recipe[at]) for word, at in zip(words, places, strict=True))
        }
        if found:
            return tuple(sorted(found))
    raise AssertionError("saving nothing always works")


def plain_payments(recipes, stand_ins, stock):
    found = set()
    for recipe in recipes:
        ways = [
            [
                (wanted, None),
                *(
                    (card, rule)
                    for rule in stand_ins
                    for card in set(stock) - {wanted}
                    if covers(rule.pay, card) and covers(rule.instead_of, wanted)
                ),
            ]
            for wanted in recipe
        ]
        for way in product(*ways):
            paid, uses = Counter(card for card, _ in way), Counter(rule for _, rule in way if rule)
            if paid <= Counter(stock) and all(n <= (r.per_craft or n) for r, n in uses.items()):
                found.add(tuple(sorted(paid.elements())))
    return tuple(sorted(found))


@pytest.mark.parametrize("seed", range(40))
def test_payments_and_their_order_are_those_of_a_plain_search(seed):
    random, words = Random(seed), [*KINDS, "metal", "metal", "gem"]
    discounts = random.choices(words, k=random.randint(0, 3))
    stand_ins = [
        StandIn(*random.choices(words, k=2), per_craft=random.choice([1, 1, 2, None]))
        for _ in range(random.randint(0, 3))
    ]
    items = [item(f"cup-{n}", random.choices([*KINDS], k=n)) for n in (1, 2, 3, 4)]
    # One long recipe in the table is enough for a listing to look only at the cards in sight.
    others = [item("urn", ["tin"] * 7)] if seed % 2 else []
    rules = ds.Rules(
        cards=[*(resource(*pair) for pair in KINDS.items()), *items, *others],
        plugins=[plugin(modifiers=[*map(Discount, discounts), *stand_ins])],
    )
    for size in (2, 5, 7):
        stock = random.choices([*KINDS], k=size)
        state = arrange(rules, workshop=stock, hand=[card.id for card in items])
        position, expected = Position(state), []
        for card in items:
            recipes = plain_recipes(rules.cards[card.id].recipe, discounts)
            payments = plain_payments(recipes, stand_ins, stock)
            assert position.recipes(0, card.id) == recipes
            assert position.payments(0, card.id) == payments
            expected += [Craft(card.id, "hand", paid) for paid in payments]
        assert crafts(state) == expected


def test_many_different_stand_ins_cost_in_step_with_their_number():
    def work(count):
        abilities = [f"stand-in {ore} metal" for ore in ORES[: count // 2]]
        abilities += [f"stand-in metal {ore}" for ore in ORES[: count // 2]]
        rules = ore_rules(item("idol", ORES[:12]), helper("mage", *abilities), workshop_size=13)
        state = arrange(rules, hand="idol", apprentices="2 mage", workshop=ORES[1:14])
        calls = calls_made(lambda: crafts(state))
        assert len(crafts(state)) == 13
        return calls

    assert work(20) < 4 * work(6)


def big_table(size, kind):
    random = Random(size)
    items = [item(f"cup-x{n}", random.sample(ORES, 12), kind) for n in range(size)]
    forge = helper("forge", *["discount metal"] * 3, kind="tool")
    rules = ore_rules(item("urn", ORES[:12], kind), forge, *items)
    return arrange(rules, hand="urn", tools="2 forge", workshop=ORES[:7])


def test_cards_out_of_sight_cost_a_listing_nothing():
    small, big = big_table(1, "item"), big_table(300, "item")
    assert calls_made(lambda: crafts(big)) < 2 * calls_made(lambda: crafts(small))
    assert len(crafts(big)) == 7


def test_a_face_down_craft_only_glances_at_the_other_kings_items():
    state = big_table(300, "kings-item")
    craft = crafts(state)[0]
    assert calls_made(lambda: ds.apply(state, craft)) < 300 * 200
    (stack,) = Position(ds.apply(state, craft)).crafts(0)
    cards = state.rules.cards.values()
    assert set(stack.could_be) == {c.id for c in cards if set(craft.paid) <= set(c.recipe)}


def wild_rules(**options):
    mage = helper("mage", *["stand-in metal metal"] * 4)
    return ore_rules(item("idol", ORES[:8]), mage, **options)


def test_cards_with_too_many_payments_are_refused():
    with pytest.raises(ds.CardTableError, match="over 20,000 ways") as caught:
        wild_rules(workshop_size=17)
    assert [(fault.card, fault.column) for fault in caught.value.faults] == [("idol", "recipe")]


def test_the_limit_counts_abilities_that_widen_the_workshop():
    porter = helper("cart", "limit workshop 5", kind="tool")
    cards = [*wild_rules().cards.values(), porter]
    with pytest.raises(ds.CardTableError, match="a workshop of 17"):
        ds.Rules(cards=cards)
    assert ds.Rules(cards=cards, tool_limit=1)
    assert ds.Rules(cards=[*cards[:-1], attrs.evolve(porter, copies=1)])


def test_just_below_the_limit_every_payment_is_listed():
    state = arrange(wild_rules(workshop_size=16), apprentices="2 mage", workshop=ORES[:16])
    assert len(set(Position(state).payments(0, "idol"))) == comb(16, 8)


def test_a_refusal_names_only_the_first_of_many_payments():
    state = arrange(
        wild_rules(workshop_size=10), hand="idol", apprentices="2 mage", workshop=ORES[:10]
    )
    error = ds.why_not(state, Craft("idol", "hand", ("ore-a",)))
    assert len(error.payments) == comb(10, 8)
    assert "or 37 other payments, not" in str(error)


def test_a_save_with_too_many_payments_is_refused():
    saved = ds.dumps(ds.new_game(2, seed=1, rules=wild_rules(workshop_size=16)))
    with pytest.raises(ds.SmithyError, match="over 20,000 ways"):
        ds.loads(re.sub(r'("workshop_size": ?)16', r"\g<1>17", saved))


@pytest.mark.parametrize("variant", ["full", "starter"])
def test_the_bundled_cards_are_within_the_limit_with_any_options(variant):
    most = {"workshop_size": 1000, "apprentice_limit": 1000, "tool_limit": 1000}
    assert ds.Rules(variant=variant, **most).workshop_size == 1000


def test_a_huge_workshop_is_fine_with_few_stand_ins_or_few_resources():
    assert ore_rules(item("idol", ORES[:12]), workshop_size=1000)
    one = helper("mage", "stand-in metal metal")
    assert ore_rules(item("idol", ORES[:8]), one, workshop_size=1000)
    many = helper("mage", *["stand-in metal metal"] * 20)
    cards = [*map(resource, ORES[:6]), item("idol", ORES[:6] * 2), many]
    assert ds.Rules(cards=cards, workshop_size=1000)


@pytest.mark.parametrize("seed", range(30))
def test_no_rules_that_pass_a_limit_can_outgrow_it(seed, monkeypatch):
    random, ores = Random(seed), ORES[:6]
    words = [*ores, "metal"]
    abilities = [f"stand-in {random.choice(words)} {random.choice(words)}" for _ in range(3)]
    abilities += [f"discount {random.choice(words)}"] * random.randint(0, 1)
    cards = [*map(resource, ores), item("idol", random.choices(ores, k=5))]
    cards.append(helper("mage", *abilities[random.randint(0, 2) :]))
    rules = ds.Rules(cards=cards, workshop_size=30)
    state = arrange(rules, apprentices="2 mage", workshop=ores * 5)
    most = len(Position(state).payments(0, "idol"))
    monkeypatch.setattr(payment_limit, "MAX_PAYMENTS", most - 1)
    with pytest.raises(ds.CardTableError):
        rules.replace()


def test_a_workshop_that_the_rules_could_not_foresee_stops_at_the_limit():
    house = plugin(modifiers=[Modifier(WORKSHOP, add=lambda position, query: 13)])
    state = arrange(wild_rules(plugins=[house]), apprentices="2 mage", workshop=ORES)
    with pytest.raises(ds.SmithyError, match="idol can be paid in over 20,000 ways") as caught:
        Position(state).payments(0, "idol")
    assert caught.value.code == "too-many-payments"


@pytest.mark.parametrize(
    ("helpers", "workshop", "paid", "expected"),
    [
        ({"apprentices": "alchemist"}, "copper, iron", "copper iron ruby", ("ruby", 1, 0, 0)),
        ({"apprentices": "alchemist"}, "copper, iron", "iron iron ruby", ("ruby", 1, 0, 0)),
        (
            {"apprentices": "alchemist"},
            "raw copper, iron, ruby",
            "copper iron ruby",
            ("copper", 1, 0, 1),
        ),
        ({"apprentices": "runecarver"}, "iron, fire-rune", "iron iron ruby", ("iron", 2, 1, 0)),
        ({"tools": "anvil"}, "iron, raw ruby", "iron iron ruby", ("ruby", 1, 0, 1)),
    ],
)
def test_a_refusal_names_what_is_really_lacking(helpers, workshop, paid, expected):
    state = arrange(ds.Rules.edition(1), hand="iron-axe", workshop=workshop, **helpers)
    error = ds.why_not(state, Craft("iron-axe", "hand", tuple(paid.split())))
    assert (error.resource, error.needed, error.refined, error.raw) == expected
