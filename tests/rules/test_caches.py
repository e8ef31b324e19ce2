"""What speed must not cost. The figures themselves are in tests/benchmarks."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy import events
from dwarven_smithy._base.cache import Cache
from dwarven_smithy.actions import Choose
from dwarven_smithy.plugin import Decision
from dwarven_smithy.testing import arrange
from plugins.kit import Go, going, plugin
from support import CARDS, random_game


def final_state(rules, seed):
    return list(random_game(rules, 3, seed))[-1][0]


def test_apply_builds_no_event_and_no_error_that_nobody_asked_for(monkeypatch):
    def unwanted(self, *args, **kwargs):
        raise AssertionError(f"{type(self).__name__} was built")

    rules = ds.Rules(cards=CARDS)
    for cls in (ds.SmithyError, *(getattr(events, name) for name in events.__all__)):
        monkeypatch.setattr(cls, "__init__", unwanted)
    assert final_state(rules, 1).is_over


def test_a_plugins_decision_is_listed_once_and_still_refuses_what_it_does_not_list():
    listings = []

    @attrs.frozen
    class Asking(Decision):
        answers = (Choose,)

        def options(self, position):
            listings.append(self.seat)
            return [Choose("iron")]

        def resolve(self, game, action):
            game.gain(self.seat, 2)

    house = plugin(decisions=[Asking], actions=[going(lambda game: game.ask(Asking(1)))])
    asked = ds.apply(arrange(ds.Rules(plugins=[house])), Go())
    assert ds.legal_actions(asked) == (Choose("iron"),)
    assert ds.apply(asked, Choose("iron")).players[1].coins == asked.players[1].coins + 2
    assert listings == [1]
    assert ds.why_not(asked, Choose("ruby")).code == "not-offered"


def test_a_cache_stays_within_its_size():
    cache = Cache(str, 10)
    assert [cache[number] for number in range(95)] == list(map(str, range(95)))
    assert len(cache) <= 10


@pytest.mark.slow
def test_threads_that_share_rules_play_the_same_games_while_caches_overflow():
    alone = [final_state(ds.Rules(), seed) for seed in range(8)]
    shared = ds.Rules()
    for cache in vars(shared._book).values():
        if isinstance(cache, Cache):
            cache._size = 2
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(final_state, [shared] * 8, range(8))) == alone
    finally:
        sys.setswitchinterval(interval)


def test_rules_that_are_dropped_are_freed():
    rules = ds.Rules(hand_limit=5, plugins=["open-market"])
    state = final_state(rules, 0)
    ds.loads(ds.dumps(ds.sample_state(ds.view(state, 0))))
    references = weakref.ref(rules), weakref.ref(rules._book)
    del rules, state
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_loads_reuses_the_rules_that_it_built():
    text = ds.dumps(ds.new_game(2, rules=ds.Rules(hand_limit=8)))
    assert ds.loads(text).rules is ds.loads(text).rules


def test_playing_imports_no_extra_and_no_plugin():
    code = "import sys, dwarven_smithy as ds; ds.view(ds.new_game(2), 0); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unwanted = {"cattrs", "rich", "numpy", "grand_bazaar", "dwarven_smithy._content.open_market"}
    assert "dwarven_smithy._engine.turn.play" in modules
    assert unwanted.isdisjoint(modules)
