"""A small set of cards, and a short way to write a plugin."""

from types import SimpleNamespace

import attrs

import dwarven_smithy as ds
from dwarven_smithy.plugin import Ability, Action, Card, Offer, Position, Seen, hookimpl
from dwarven_smithy.testing import arrange

CARDS = (
    Card(id="iron", kind="metal", copies=20, value=1, price=3),
    Card(id="copper", kind="metal", copies=14, value=1, price=2),
    Card(id="ruby", kind="gem", copies=12, value=3, price=5),
    Card(id="rune", kind="runestone", copies=6, value=2, price=4),
    Card(id="axe", kind="item", type="weapon", copies=6, value=10, recipe="2 iron"),
    Card(id="ring", kind="item", type="mundane", copies=4, value=7, recipe="ruby"),
    Card(id="crown", kind="kings-item", type="mundane", copies=3, value=20, recipe="iron"),
    Card(id="sword", kind="kings-item", type="weapon", copies=3, value=15, recipe="iron"),
    Card(id="anvil", kind="tool", copies=3, value=5, recipe="iron", ability="discount iron"),
    Card(id="porter", kind="apprentice", copies=4, recipe="copper", ability="limit market 1"),
)


def plugin(name="house", *, version=1, requires=(), **hooks):
    """Each keyword is a hook without its prefix: a function, or the list that it returns."""
    made = SimpleNamespace(name=name, version=version, requires=requires)
    for hook, given in hooks.items():
        setattr(made, f"smithy_{hook}", hookimpl(given if callable(given) else _returning(given)))
    return made


def _returning(things):
    return lambda: things


def rules(*plugins, **options):
    return ds.Rules(cards=CARDS, plugins=plugins, **options)


def apprentice(*effects, name="house", **hooks):
    """A plugin with three copies of one apprentice, the helper, who has these effects."""

    @attrs.frozen
    class Help(Ability):
        def effects(self):
            return effects

    card = Card(id="helper", kind="apprentice", copies=3, recipe="copper", ability="help")
    return plugin(name, abilities=[Help], cards=[card], **hooks)


@attrs.frozen
class Go(Action):
    notation = "go"
    seen_by = Seen.EVERYONE


def going(work, **keywords):
    """The action `go`, which is always legal and calls ``work(game)``."""
    return Offer(Go, lambda *_: [Go()], lambda game, seat, action: work(game), **keywords)


def after(work, *, declaring=None, **position):
    """Seat 0 does ``work(game)`` in an arranged position. Returns the state and the events."""
    house = plugin(actions=[going(work)], **(declaring or {}))
    state, events = ds.step(arrange(rules(house), **position), Go())
    return state, events[1:]


def table(*plugins, **position):
    return Position(arrange(rules(*plugins), **position))


def legal(state):
    return [str(action) for action in ds.legal_actions(state)]


def coins(state):
    return [player.coins for player in state.players]


def refusal(state, text):
    return ds.why_not(state, ds.parse_action(text, state.rules))


def finish(state):
    """Everyone passes until the game is over."""
    while not state.is_over:
        state = ds.apply(state, ds.legal_actions(state)[-1])
    return state
