"""A failure in play names the plugin, keeps the traceback, and changes nothing."""

import pickle
import traceback
from typing import Annotated

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events as ev
from dwarven_smithy.actions import Decline, End, Sell
from dwarven_smithy.plugin import (
    HAND,
    PRICE,
    VALUE,
    Action,
    Between,
    Decision,
    EndCondition,
    Memory,
    Modifier,
    Offer,
    Phase,
    Prohibition,
    Replacement,
    Score,
    Seen,
    Step,
    Trigger,
)
from dwarven_smithy.testing import arrange, play
from plugins.kit import Go, after, apprentice, finish, going, plugin, rules


def blunder(*_):
    raise LookupError("the dwarf tripped")


def nothing(*_):
    return ()


@attrs.frozen
class Ask(Decision):
    answers = (Decline,)

    def options(self, position):
        return [Decline()]

    def resolve(self, game, action):
        pass


def asking(**methods):
    question = attrs.frozen(type("Question", (Ask,), methods))
    phase = Phase("quiz", lambda game, seat: game.ask(question(seat)), after="act")
    return {"decisions": [question], "phases": [phase]}


def failure(hooks):
    """The error of a game that gives each sort of callback its turn."""

    def run():
        house = rules(plugin("innocent"), plugin(**hooks))
        state = arrange(house, hand="axe", workshop="2 iron", market="iron", warehouse="ruby")
        ds.sample_state(ds.view(state, 0))
        ds.why_not(state, Go())
        finish(play(state, "sell iron"))

    with pytest.raises(ds.PluginError, match=r"^plugin 'house' ") as caught:
        run()
    assert caught.value.plugin == "house"
    return caught.value


@attrs.frozen
class Clumsy(Memory):
    flag: bool = False
    resample = blunder


CALLBACKS = {
    "offer's options": {"actions": [Offer(Go, blunder, nothing)]},
    "offer's perform": {"actions": [going(blunder)]},
    "offer's why_not": {"actions": [Offer(Go, nothing, nothing, why_not=blunder)]},
    "when": {"actions": [going(nothing, when=blunder)]},
    "prohibition": {"prohibitions": [Prohibition(Sell, blunder)]},
    "replacement": {"replacements": [Replacement(Sell, blunder)]},
    "modifier's amount": {"modifiers": [Modifier(PRICE, add=blunder)]},
    "modifier's cards": {"modifiers": [Modifier(VALUE, add=1, cards=blunder)]},
    "trigger's react": {"triggers": [Trigger(ev.Sold, blunder)]},
    "trigger's only": {"triggers": [Trigger(ev.Sold, nothing, only=blunder)]},
    "trigger's cards": {"triggers": [Trigger(ev.Sold, nothing, cards=blunder)]},
    "phase": {"phases": [Phase("rest", blunder, after="act")]},
    "decision's options": asking(options=blunder),
    "decision's resolve": asking(resolve=blunder),
    "decision's is_moot": asking(is_moot=blunder),
    "sampler": {"memory": [Clumsy]},
    "end condition": {"end_conditions": [EndCondition("now", blunder)]},
    "score": {"scoring": [Score("gift", blunder)]},
    "setup": {"setup": lambda: blunder()},
    "next seat": {"next_seat": lambda: blunder()},
    "payments": {"payments": lambda: blunder()},
    "winners": {"winners": lambda: blunder()},
}


@pytest.mark.parametrize("callback", CALLBACKS)
def test_an_exception(callback):
    error = failure(CALLBACKS[callback])
    assert error.code == "plugin-failed"
    assert "LookupError: the dwarf tripped" in str(error)
    assert traceback.extract_tb(error.__cause__.__traceback__)[-1].name == "blunder"
    assert pickle.loads(pickle.dumps(error)).plugin == "house"


def test_an_ability_is_blamed_on_its_plugin_and_not_on_the_one_that_set_it_off():
    clumsy = apprentice(Modifier(PRICE, add=blunder))
    curious = plugin("curious", actions=[going(lambda game: game.price(1, "iron"))])
    state = arrange(rules(clumsy, curious), others={1: {"apprentices": "helper"}})
    with pytest.raises(ds.PluginError, match=r"^plugin 'house' failed in blunder"):
        play(state, "go")


def test_a_failed_action_changes_nothing():
    state = arrange(rules(plugin(actions=[going(lambda game: (game.gain(0, 5), blunder()))])))
    saved = ds.dumps(state)
    with pytest.raises(ds.PluginError):
        play(state, "go")
    assert ds.dumps(state) == saved


def test_an_endless_chain_of_triggers():
    echo = Trigger(ev.Sold, lambda game, owner, event: game.emit(event))
    assert failure({"triggers": [echo]}).code == "endless-triggers"


def test_a_modifier_that_asks_for_its_own_result():
    circular = Modifier(PRICE, add=lambda position, query: position.price(query.seat, "ruby"))
    assert isinstance(failure({"modifiers": [circular]}).__cause__, RecursionError)


def test_an_endless_phase_of_steps():
    @attrs.frozen
    class Again(Step):
        def run(self, game):
            game.then(self)

    phase = Phase("treadmill", lambda game, seat: game.then(Again(seat)), after="act")
    error = failure({"decisions": [Again], "phases": [phase]})
    assert (error.code, "house:treadmill phase" in str(error)) == ("endless-phase", True)


def test_an_endless_phase_of_decisions():
    assert failure(asking(resolve=lambda self, game, _: game.ask(self))).code == "endless-phase"


def test_a_decision_with_no_answer():
    assert failure(asking(options=nothing)).code == "no-answer"


@pytest.mark.parametrize(
    "hooks",
    [
        {"prohibitions": [Prohibition(End, lambda *_: "work on")]},
        {"replacements": [Replacement(End, nothing, options=nothing)]},
    ],
)
def test_an_action_phase_with_no_way_out_fails_in_the_action_that_leads_there(hooks):
    state = arrange(rules(plugin(**hooks)), market="axe")
    with pytest.raises(ds.PluginError, match="'house' leaves the decision Acting with no answer"):
        play(state, "discard axe")


@attrs.frozen
class Count(Action):
    notation = "count {to}"
    to: Annotated[int, Between(1, 3)]


def test_an_action_outside_its_declared_range():
    offer = Offer(Count, lambda *_: [Count(4)], nothing)
    with pytest.raises(ds.PluginError, match="'house' lists an action outside its declared range"):
        ds.apply(arrange(rules(plugin(actions=[offer]))), Count(4))


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"actions": [Offer(Go, lambda *_: ["go"], nothing)]}, "lists 'go', but declares Go"),
        (asking(options=lambda *_: [End()]), "but declares Decline"),
        ({"modifiers": [Modifier(HAND, add=lambda *_: "two")]}, "modifies a number by 'two'"),
        ({"scoring": [Score("gift", lambda *_: 0.5)]}, "not a whole number"),
        ({"next_seat": lambda: 2}, "which is no seat"),
        ({"winners": lambda: [5]}, "not all seats"),
        ({"payments": lambda: ["iron"]}, "a payment is one or more ids"),
    ],
)
def test_a_callback_that_returns_nonsense(hooks, message):
    assert message in str(failure(hooks))


def test_an_action_of_a_plugin_that_is_not_active_is_just_refused():
    assert ds.why_not(arrange(rules()), Go()).code == "unknown-action"


def test_a_sampler_may_change_only_hidden_fields():
    @attrs.frozen
    class Liar(Memory):
        shown: Annotated[bool, Seen.EVERYONE] = False
        secret: bool = False

        def resample(self, *_):
            return Liar(shown=True)

    state, _ = after(nothing, declaring={"memory": [Liar]})
    with pytest.raises(ds.PluginError, match="'house' changes more than the hidden fields"):
        ds.sample_state(ds.view(state, 0))
