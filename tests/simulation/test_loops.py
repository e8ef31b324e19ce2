import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main
from dwarven_smithy.events import Moved, Swapped
from dwarven_smithy.plugin import Ability, Trigger, hookimpl
from dwarven_smithy.simulation import _loops, compare
from dwarven_smithy.testing import arrange, play

# Buying an amber back costs 2 more than selling it brought, and an iron 1 more.
CARDS = [
    ds.Card(id="amber", kind="gem", copies=20, value=1, price=3),
    ds.Card(id="iron", kind="metal", copies=20, value=1, price=2),
    ds.Card(id="axe", kind="item", copies=9, value=9, recipe="iron"),
]


def game(*abilities, copies=2, kinds=(), **options):
    kinds = [*kinds, *["apprentice"] * len(abilities)]
    added = [
        ds.Card(id="abc"[n], kind=kinds[n], copies=copies, recipe="iron", ability=ability)
        for n, ability in enumerate(abilities)
    ]
    return ds.Rules(cards=CARDS + added, **options)


def loops(rules):
    found, is_complete = _loops.find_loops(rules)
    assert is_complete
    return [(" ".join(loop.cards), loop.gain) for loop in found]


def pays(coins):
    return f"When you sell a gem, gain {coins} coins."


@pytest.mark.parametrize(
    ("rules", "found"),
    [
        (lambda: game(pays(4)), [("a", 2)]),
        (lambda: game(pays(2)), [("a a", 2)]),
        (lambda: game(pays(2), copies=1), []),
        (lambda: game(pays(1)), []),
        (lambda: game(pays(1), apprentice_limit=3, copies=3), [("a a a", 1)]),
        (lambda: game(pays(2), "When you buy a gem, gain 1 coin.", copies=1), [("a b", 1)]),
        (lambda: game(pays(1), pays(1), pays(1), copies=1), []),
        (lambda: game(pays(1), pays(1), pays(1), copies=1, kinds=["tool"]), [("a b c", 1)]),
        (
            lambda: game("When you sell a gem, gain 1 coin for each gem in your workshop."),
            [("a", 4)],
        ),
        (lambda: game("Once a turn, when you sell a gem, gain 9 coins."), []),
        (lambda: game("Up to 99 times, when you sell a gem, gain 9 coins."), []),
        (lambda: game("When you sell a gem, take 9 coins from each rival."), []),
        (lambda: game("When you sell a gem, if you have the fewest coins, gain 9 coins."), []),
    ],
)
def test_it_finds_the_fewest_cards_that_make_coins_without_end(rules, found):
    assert loops(rules()) == found


def test_a_loops_moves_bring_its_gain_in_a_real_game():
    (loop,) = _loops.find_loops(rules := game(pays(2))).found
    assert loop.moves == ("sell raw amber", "buy amber to market")
    state = arrange(rules, apprentices=loop.cards, market="raw amber", coins=0)
    assert play(state, *loop.moves * 10).players[0].coins == 10 * loop.gain


@attrs.frozen
class Porter(Ability):
    def effects(self):
        yield Trigger(Moved, lambda game, owner, event: game.gain(owner, 1))


@attrs.frozen
class Juggler(Ability):
    def effects(self):
        yield Trigger(Swapped, lambda game, owner, event: game.gain(owner, 1))


@attrs.frozen
class Patron(Ability):
    def effects(self):
        yield Trigger(Moved, lambda game, owner, event: game.gain(event.seat, 1), whose="others")


class Circus:
    name = "circus"

    @hookimpl
    def smithy_abilities(self):
        return Porter, Juggler, Patron


def test_it_finds_a_plugins_loops_and_those_that_a_rivals_card_allows():
    found = _loops.find_loops(game("porter", "juggler", "patron", plugins=[Circus])).found
    assert [(loop.cards, loop.rival_cards, loop.moves[0].split()[0]) for loop in found] == [
        (("a",), (), "move"),
        (("b",), (), "swap"),
        ((), ("c",), "move"),
    ]


def test_a_search_that_is_cut_short_says_so_without_the_word(monkeypatch):
    monkeypatch.setattr(_loops, "_STEPS_IN_ALL", 50)
    (line,) = _loops.find_loops(game(pays(7))).lines()
    assert "too many abilities" in line
    assert "loop" not in line


@pytest.mark.parametrize("more", [[], ["--games", "1"], ["--games", "1", "--json"]])
def test_the_commands_name_a_loop_only_if_there_is_one(more, tmp_path, capsys):
    def said(rules):
        ds.save_cards(rules.cards, path := tmp_path / "cards.csv")
        words = ["simulate", "--jobs", "1", *more, "--cards"] if more else ["cards"]
        assert main([*words, str(path)]) == 0
        return " ".join("".join(capsys.readouterr()).split())

    assert "loop" not in said(game(pays(1)))
    text = said(game(pays(2)))
    assert "no faults" not in text
    for words in ("A loop", "2 copies of a", "sell raw amber", "gains 2 coins", "once a turn"):
        assert words in text


def test_a_comparison_says_which_side_has_the_loop():
    both = compare(game(pays(1)), game(pays(2)), 1, bots=["random"], seed=1)
    assert "Second: A loop" in str(both)
    assert "First: A loop" not in str(both)
