"""Actions and events that are saved without rules, and records that hold actions."""

import subprocess
import sys

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import plugin as p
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
