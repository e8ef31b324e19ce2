"""What a view tells a client: quotes, unavailable actions and limits."""

import json
import pickle
from collections import Counter
from itertools import combinations, combinations_with_replacement
from random import Random
from typing import Annotated

import attrs
import pytest

import cookbook
import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._engine.knowledge import advice
from dwarven_smithy.plugin import (
    HAND,
    PRICE,
    RESOURCE_DECK,
    VALUE,
    WAREHOUSE,
    WORKSHOP,
    Action,
    Between,
    CardId,
    Decision,
    Discount,
    Memory,
    Modifier,
    Offer,
    Position,
    Prohibition,
    Seen,
    StandIn,
    Zone,
)
from dwarven_smithy.testing import CheckError, arrange, check_plugin, next_turn, play
from dwarven_smithy.testing._secrecy import wrong_answers
from plugins.kit import CARDS, Go, apprentice, going, plugin, rules

FIRST = ds.Rules.edition(1)
RESOURCES = ("copper", "iron", "ruby", "rune")


def seen(*given, **position):
    return ds.view(arrange(*given or [FIRST], **position), 0)


def greyed(view):
    return {str(action): error.code for action, error in view.unavailable()}


def test_a_quote_has_the_viewers_modifiers():
    haggler = apprentice(Modifier(PRICE, add=-2), Modifier(VALUE, multiply=2))
    state = arrange(rules(haggler), apprentices="helper")
    assert ds.view(state, 0).quote("raw ruby") == ds.Quote(card="ruby", price=3, value=6)
    for viewer in (1, None):
        assert ds.view(state, viewer).quote("ruby") == ds.Quote(card="ruby", price=5, value=3)


@pytest.mark.parametrize(
    ("position", "status", "missing", "to_place"),
    [
        ({"workshop": "2 iron, ruby"}, "ready", (), ()),
        ({"workshop": "iron, raw iron, ruby"}, "refining", (), ()),
        (
            {"workshop": "raw iron", "market": "raw iron", "hand": "ruby"},
            "to-place",
            (),
            "iron ruby",
        ),
        ({"hand": "iron", "warehouse": "iron, ruby"}, "missing", "iron ruby", "iron"),
        ({"workshop": "iron, ruby", "tools": "anvil"}, "ready", (), ()),
        ({"workshop": "iron, copper", "apprentices": "alchemist"}, "missing", "ruby", ()),
        ({"workshop": "2 copper", "apprentices": "alchemist"}, "missing", "iron ruby", ()),
        (
            {"hand": "iron, copper, iron, ruby", "apprentices": "alchemist"},
            "to-place",
            (),
            "iron iron ruby",
        ),
    ],
)
def test_how_near_a_recipe_is(position, status, missing, to_place):
    quote = seen(**position).quote("iron-axe")
    assert (quote.status, list(quote.missing), list(quote.to_place)) == (
        status,
        (missing or "").split(),
        (to_place or "").split(),
    )


def test_the_recipe_is_the_discounted_one_that_is_nearest():
    assert seen(tools="great-bellows", workshop="copper, silver").quote("horned-helm").recipe == (
        "copper",
        "silver",
    )


def test_any_card_of_the_rules_has_a_quote_for_any_viewer():
    state = arrange(tools="anvil")
    for viewer in (0, 1, None):
        for card in state.rules.cards.values():
            quote = ds.view(state, viewer).quote(card.id)
            assert (quote.status, quote.missing) == (
                "missing" if card.recipe else None,
                quote.recipe,
            )
            assert json.loads(json.dumps(attrs.asdict(quote)))["card"] == card.id
    with pytest.raises(ds.UnknownCardError, match="did you mean 'iron'"):
        ds.view(state, 0).quote("irn")


def any_two_alike(position, seat, payments):
    held = Counter(piece for piece in position.pieces(WORKSHOP, seat) if not piece.raw)
    return [*payments, *([piece] * 2 for piece, count in held.items() if count > 1)]


def with_a_rune_at_hand(position, seat, payments):
    return payments if "rune" in position.cards(WORKSHOP, seat) else []


HOOKS = [
    None,
    None,
    None,
    lambda payments: [*payments, ["rune", "ruby"]],
    lambda payments: [[*payment, "copper"] for payment in payments],
    lambda payments: [payment for payment in payments if "ruby" not in payment],
    any_two_alike,
    with_a_rune_at_hand,
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(48))
def test_status_and_missing_are_what_trying_every_workshop_finds(seed):
    random, words = Random(seed), [*RESOURCES, "metal", "gem"]
    effects = [Discount(word) for word in random.choices(words, k=random.randint(0, 1))]
    effects += [StandIn(*random.sample(words, 2)) for _ in range(random.randint(0, 2))]
    effects.append(Discount("metal", when=lambda position, seat: position.coins(seat) > 5))
    hook = HOOKS[seed % len(HOOKS)]
    idol = ds.Card(id="idol", kind="item", recipe=tuple(random.choices(RESOURCES, k=3)))
    game = ds.Rules(
        cards=[*(attrs.evolve(card, copies=20) for card in CARDS), idol],
        plugins=[plugin(modifiers=effects, **({"payments": hook} if hook else {}))],
    )
    coins = random.choice([0, 9])

    def pays(*workshop):
        return bool(Position(arrange(game, workshop=workshop, coins=coins)).payments(0, "idol"))

    for _ in range(3):
        refined, hand, market = (
            random.choices(RESOURCES, k=random.randint(0, n)) for n in (3, 1, 1)
        )
        raw = random.choices(RESOURCES[:3], k=random.randint(0, 1))
        workshop = [*refined, *(f"raw {card}" for card in raw)]
        quote = seen(game, workshop=workshop, hand=hand, market=market, coins=coins).quote("idol")
        owned = [*refined, *raw, *hand, *market]
        stages = {"ready": workshop, "refining": [*refined, *raw], "to-place": owned}
        assert quote.status == next((s for s, cards in stages.items() if pays(*cards)), "missing")
        additions = (c for n in range(5) for c in combinations_with_replacement(RESOURCES, n))
        fewest = next((more for more in additions if pays(*owned, *more)), None)
        assert len(quote.missing) == len(fewest or ())
        if fewest is not None:
            assert pays(*refined, *raw, *quote.to_place, *quote.missing)
            assert Counter(quote.to_place) <= Counter(hand + market)
            for fewer in (
                combinations(quote.to_place, len(quote.to_place) - 1) if quote.to_place else ()
            ):
                assert not pays(*refined, *raw, *fewer, *quote.missing)


def test_a_card_that_a_plugin_lets_nobody_pay_for_lacks_nothing():
    quote = seen(rules(plugin(payments=[])), workshop="2 iron").quote("axe")
    assert (quote.status, quote.missing) == ("missing", ())


def test_a_long_payment_that_a_hook_names_is_found():
    dear = plugin(payments=lambda: [["copper"] * 11 + ["ruby"]])
    assert seen(rules(dear), hand="copper").quote("axe").missing == ("copper",) * 10 + ("ruby",)


def test_what_a_client_greys_out():
    view = seen(
        coins=4,
        hand="iron-axe",
        workshop="iron, war-pick",
        market="3 copper, anvil",
        warehouse="amber, ruby",
    )
    assert greyed(view) == {
        "play iron-axe to market": "market-full",
        "sell anvil": "not-a-resource",
        "move iron to market": "market-full",
        "move war-pick to market": "market-full",
        "buy amber to market": "market-full",
        "buy ruby to market": "not-enough-coins",
        "buy ruby to workshop": "not-enough-coins",
        "craft iron-axe from hand with iron iron ruby": "missing-resources",
        "craft anvil from market with iron iron": "missing-resources",
        "craft war-pick from workshop with iron iron": "missing-resources",
    }


def test_nothing_is_greyed_out_for_those_who_do_not_decide():
    state = arrange(hand="iron-axe", others={1: {"hand": "anvil"}})
    assert ds.view(state, 1).unavailable() == ds.view(state, None).unavailable() == ()


def test_the_other_base_decisions():
    state = play(arrange(emptied=[RESOURCE_DECK]), "end")
    assert greyed(ds.view(state, 0)) == {"draw resource": "deck-empty"}
    state = arrange(rules(draw_limit=0), tools="2 anvil", hand="anvil", workshop="iron")
    state = next_turn(play(state, "craft anvil from hand with iron"))
    assert greyed(ds.view(state, 0)) == {"keep anvil": "not-offered"}


def test_forbidden_actions_have_the_plugins_reason():
    bans = [Prohibition(sort, lambda *_: "not today") for sort in (actions.Craft, actions.Discard)]
    view = seen(rules(plugin(prohibitions=bans)), hand="ring", workshop="ruby", market="iron")
    assert greyed(view) == {
        "craft ring from hand with ruby": "forbidden",
        "discard iron": "forbidden",
    }
    assert {str(error) for _, error in view.unavailable()} == {"not today"}


@attrs.frozen
class Polish(Action):
    notation = "polish {card}"
    card: CardId


@attrs.frozen
class Bet(Action):
    notation = "bet {coins}"
    coins: Annotated[int, Between(1, 500)]


def test_plugins_actions_that_are_spent_too_dear_or_not_on_offer():
    def polishes(position, seat):
        gems = [card for card in position.cards(HAND, seat) if position.card(card).is_a("gem")]
        return map(Polish, gems if position.coins(seat) >= 5 else ())

    def bets(position, seat):
        return map(Bet, range(1, position.coins(seat) + 1))

    offers = [
        going(lambda game: None, when=lambda position, seat: position.coins(seat) > 2),
        Offer(Polish, polishes, lambda *_: None, why_not=lambda *_: "it costs 5"),
        Offer(Bet, bets, lambda *_: None, once_per_turn=True),
    ]
    state = arrange(rules(plugin(actions=offers)), hand="ruby, iron", coins=2)
    assert greyed(ds.view(state, 0)) == {"go": "not-offered", "polish ruby": "not-offered"}
    reasons = dict(ds.view(play(state, "bet 1"), 0).unavailable())
    assert set(reasons) == {Go(), Polish("ruby"), Bet(1), Bet(2)}
    assert (str(reasons[Polish("ruby")]), reasons[Bet(2)].code) == ("it costs 5", "already-used")


@pytest.mark.parametrize("names", [(), ("grand-bazaar", "open-market")])
def test_through_a_game_a_loaded_view_agrees_with_the_real_state(names):
    random = Random(1)
    state = ds.new_game(3, seed=1, rules=ds.Rules(plugins=names))
    codes = set()
    for step in range(300):
        if step % 6 == 0:
            seat, position = state.to_act, Position(state)
            view = ds.loads(ds.dumps(ds.view(state, seat)), rules=state.rules)
            assert len(view.unavailable()) <= 60
            for action, error in view.unavailable():
                real = ds.why_not(state, action)
                assert (error.code, str(error), error.facts) == (real.code, str(real), real.facts)
                codes.add(error.code)
            for card in (*view.players[seat].hand, *view.warehouse):
                quote = view.quote(card)
                assert quote.price == position.price(seat, card)
                assert (quote.status == "ready") == bool(position.payments(seat, card))
        state = ds.apply(state, random.choice(ds.legal_actions(state)))
    assert {"missing-resources", "market-full", "workshop-full"} <= codes


@pytest.mark.parametrize("name", sorted(cookbook.RECIPES))
def test_the_answers_are_true_under_each_recipe_of_the_cookbook(name):
    game, random = ds.Rules(plugins=cookbook.with_needs(name)), Random(name)
    state = ds.new_game(game.player_counts[-1], seed=1, rules=game)
    for step in range(60):
        for seat in state.waiting if step % 4 == 0 else ():
            assert list(wrong_answers(state, seat)) == []
        state = ds.apply(state, random.choice(ds.legal_actions(state)))


def test_each_seat_that_decides_at_once_is_told_its_own_refusals():
    @attrs.frozen
    class Vote(Decision):
        answers, at_once = (Go, actions.Decline), True

        def options(self, position):
            return [Go()] if self.seat else [actions.Decline()]

        def resolve(self, game, action):
            pass

    def ask_all(game):
        for seat in game.seats:
            game.ask(Vote(seat))

    state = ds.new_game(2, seed=1, rules=rules(plugin(decisions=[Vote], setup=ask_all)))
    assert [list(greyed(ds.view(state, seat))) for seat in (0, 1)] == [["go"], ["decline"]]
    assert list(wrong_answers(state, 1)) == []


def test_limits_of_the_warehouse_and_of_plugins_zones():
    cellar, heap = Zone("cellar", seen_by=Seen.OWNER, per_seat=True, limit=2), Zone("heap")
    roomy = apprentice(Modifier(cellar, add=3), Modifier(WAREHOUSE, add=1), zones=[cellar, heap])
    state = arrange(rules(roomy), apprentices="helper")
    view, spectator = ds.view(state, 0), ds.view(state, None)
    assert [view.limit(zone.name, zone.seat) for zone in view.zones] == [5, 2, None]
    assert (view.limit("cellar"), view.limit("hand"), spectator.limit("cellar", 1)) == (5, 6, 2)
    assert (view.limit("warehouse"), ds.view(state, 1).limit("warehouse")) == (5, 4)
    for mistake, words in (("celar", "no zone 'celar'"), ("cellar", "say which seat")):
        with pytest.raises(ds.SmithyError, match=words):
            spectator.limit(mistake)


def test_a_view_pays_for_one_sample_and_only_when_asked(monkeypatch):
    seeds = []
    sampled = advice.sampled
    monkeypatch.setattr(advice, "sampled", lambda v, n: seeds.append(n) or sampled(v, n))
    state = arrange(FIRST, hand="iron-axe, anvil")
    view = ds.view(state, 0)
    before = pickle.dumps(view)
    assert not seeds
    assert view.quote("anvil").missing == ("iron", "iron")
    assert (len(view.unavailable()), view.limit("warehouse")) == (2, 4)
    assert len(seeds) == 1
    assert (view, hash(view), pickle.dumps(view)) == (
        ds.view(state, 0),
        hash(ds.view(state, 0)),
        before,
    )


@pytest.mark.parametrize("most", [1, 1_000_000])
def test_samples_that_a_plugin_cannot_play_on_are_no_harm(most):
    @attrs.frozen
    class Sealed(Memory):
        number: Annotated[int, Between(0, most)] = 0

    def checked(answer):
        def callback(position, *_):
            assert position.recall(Sealed).number == 0
            return answer

        return callback

    fussy = plugin(
        memory=[Sealed],
        modifiers=[Modifier(PRICE, add=checked(1)), Discount("iron")],
        prohibitions=[Prohibition(actions.Discard, checked("no"))],
        actions=[Offer(Go, checked([]), lambda *_: None)],
        payments=lambda position, payments: checked(payments)(position),
    )
    view = seen(rules(fussy), hand="axe", market="ruby", warehouse="iron", coins=0)
    assert view.quote("axe").missing == ("iron",)
    assert view.quote("iron").price == (4 if most == 1 else 3)
    assert {"craft axe from hand with iron", "buy iron to market"} <= set(greyed(view))


def rival_has_iron(position, seat):
    return "iron" in position.cards(HAND, position.others(seat)[0])


SHED = Zone("shed", seen_by=Seen.EVERYONE, per_seat=True, limit=1)


@pytest.mark.parametrize(
    "hooks",
    [
        {"modifiers": [Modifier(PRICE, add=1, when=rival_has_iron, cards=lambda c: c.recipe)]},
        {"modifiers": [Modifier(SHED, add=1, when=rival_has_iron)], "zones": [SHED]},
    ],
    ids=["price", "limit"],
)
def test_check_plugin_finds_an_answer_that_needs_a_secret(hooks):
    with pytest.raises(CheckError, match=r"view\.(quote|limit)") as caught:
        check_plugin(plugin(**hooks), games=1, rules=rules())
    assert caught.value.code == "leak"


def test_rules_that_need_no_position_answer_without_a_sample():
    def sample(seed):
        raise AssertionError("a state was made up")

    state = arrange(ds.Rules.edition(2), tools="anvil", apprentices="miner", workshop="ruby")
    adviser = advice.Adviser(ds.view(state, 0), sample)
    assert (adviser.quote("iron-axe").status, adviser.quote("iron").price) == ("ready", 2)
    assert adviser.limit("warehouse", None) == 4
