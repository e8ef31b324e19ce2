"""Actions and events that are saved without rules, and records that hold actions."""

import gc
import subprocess
import sys
import weakref

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import plugin as p
from dwarven_smithy._engine.book.rulebook import rulebook_of
from dwarven_smithy.actions import Decline, End, Sell
from saves.kit import plugin
from support import RULES


def tipping():
    @attrs.frozen
    class Tip(p.Action):
        notation = "tip"

    @attrs.frozen
    class Asking(p.Decision):
        answers = (Tip,)

        def options(self, position):
            return [Tip()]

        def resolve(self, game, action):
            pass

    offer = p.Offer(Tip, lambda position, seat: [Tip()], lambda game, seat, action: None)
    return Tip(), plugin("inn", actions=[offer]), plugin("cellar", decisions=[Asking])


@pytest.mark.parametrize("order", [1, -1])
def test_an_action_has_one_text_whichever_rules_are_built_later(order):
    tip, inn, cellar = tipping()
    first, second = [[inn], [inn, cellar]][::order]
    rules = [RULES.replace(plugins=first)]
    text = ds.dumps(tip)
    rules.append(RULES.replace(plugins=second))
    assert ds.dumps(tip) == text
    assert [ds.loads(text, rules=each) for each in rules] == [tip, tip]


@pytest.mark.slow
def test_an_action_that_only_an_option_brings_opens_in_another_process():
    from grand_bazaar import GrandBazaar

    text = ds.dumps(ds.parse_action("seal 3", ds.Rules(plugins=[GrandBazaar(sealed_bids=True)])))
    code = "import dwarven_smithy as ds; print(ds.dumps(ds.loads(input())), end='')"
    assert subprocess.check_output([sys.executable, "-c", code], input=text, text=True) == text


@attrs.frozen
class Waiting(p.Decision):
    seen_by = p.Seen.EVERYONE
    answers = (Decline,)
    first: p.Action
    rest: tuple[p.Action, ...]
    sale: Sell | None

    def options(self, position):
        return [Decline()]

    def resolve(self, game, action):
        pass


def test_a_record_can_hold_actions():
    waiting = Waiting(0, End(), (Sell("raw iron"), End()), None)
    queue = plugin(decisions=[Waiting], setup=lambda self, game: game.ask(waiting))
    state = ds.new_game(2, seed=1, rules=RULES.replace(plugins=[queue]))
    for thing in (state, ds.view(state, 1)):
        assert ds.loads(ds.dumps(thing), plugins=[queue]) == thing
    for old, new, path in [
        ('"piece":"raw iron"', '"piece":"raw irn"', "rest[0].piece"),
        ('"sale":null', '"sale":{"type":"end"}', "sale"),
    ]:
        with pytest.raises(ds.SaveError) as caught:
            ds.loads(ds.dumps(state).replace(old, new), plugins=[queue])
        assert caught.value.path == f"$.state.pending[0].{path}"


def test_an_action_is_read_from_plain_data():
    assert ds.read_action({"type": "sell", "piece": "raw iron"}, RULES) == Sell("raw iron")


def endless():
    data = {"type": "end"}
    data["again"] = data
    return data


@pytest.mark.parametrize(
    ("data", "path"),
    [
        ({"type": "sell", "piece": "irn"}, ".action.piece"),
        ({"type": "sell", "piece": 3}, ".action.piece"),
        ({"type": "sell"}, ".action.piece"),
        ({"type": "end", "seat": 1}, ".action.seat"),
        ({"type": "sold", "seat": 0, "card": "iron", "coins": 1}, ".action.type"),
        ({"type": "open-market:buy-from-player"}, ".action.type"),
        ({"type": "sell", "piece": {"iron"}}, ".action"),
        ({"type": "sell", "piece": "iron" * 20_000}, ""),
        (endless(), ".action"),
        ("end", ".action"),
        (None, ".action"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_plain_data_is_read_as_strictly_as_text(data, path):
    with pytest.raises(ds.SaveError) as caught:
        ds.read_action(data, RULES)
    assert caught.value.path == f"${path}"


def test_saving_keeps_nothing_of_rules_that_were_dropped():
    rules = RULES.replace(hand_limit=11)
    ds.loads(ds.dumps(ds.Match(2, rules=rules).act(0, End())), rules=rules)
    dropped = [weakref.ref(rules), weakref.ref(rulebook_of(rules))]
    del rules
    gc.collect()
    assert [kept() for kept in dropped] == [None, None]
