import contextlib
import json
import random
import sys

import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange, play
from saves.kit import mutated
from support import RULES, random_game, random_match, rule_sets

STATE = play(
    arrange(RULES, hand="crown, iron", workshop="gold, ruby"),
    "craft crown from hand with gold ruby",
)
GONE = object()


def edited(thing, path, value):
    save = holder = json.loads(ds.dumps(thing))
    if "checksum" in save:
        save["checksum"] = None
    *parents, last = [int(key) if key.isdecimal() else key for key in path.split(".")]
    for key in parents:
        holder = holder[key]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return json.dumps(save)


@pytest.mark.parametrize(
    ("path", "value", "where", "message"),
    [
        ("state.players.1.coins", "15", ".state.players[1].coins", "a whole number"),
        ("state.players.1.coins", True, ".state.players[1].coins", "a whole number"),
        ("state.players.1.coins", 15.0, ".state.players[1].coins", "a whole number"),
        ("state.players.1.coins", -1, ".state.players[1].coins", "negative"),
        ("state.players.1.coins", GONE, ".state.players[1].coins", "missing"),
        ("state.players.1.coin", 1, ".state.players[1].coin", "did you mean 'coins'"),
        ("state.players.1.name", None, ".state.players[1].name", "expected text"),
        ("state.players.0.hand", "iron", ".state.players[0].hand", "expected a list"),
        ("state.players.0.hand.0", "irn", ".state.players[0].hand[0]", "did you mean 'iron'"),
        ("state.players.0.hand", ["iron"] * 2, ".state.players[0].hand", "20 iron, but 21"),
        ("state.players.0.hand", [], ".state", "20 iron, but 19"),
        ("state.players.0.market", ["raw rune"], ".state.players[0].market[0]", "no card"),
        ("state.players.0.crafts.0.could_be", ["orb"], ".state.players[0].crafts[0]", "could_be"),
        ("state.players.1", GONE, ".state.players", "2, 3 or 4 players"),
        ("state.turn.drew", 0, ".state.turn.drew", "true or false"),
        ("state.turn.seat", 2, ".state.turn.seat", "no seat 2"),
        ("state.turn.phase", "draw", ".state.pending[0]", "does not fit the draw phase"),
        ("state.turn.turns_left", 1, ".state.turn.turns_left", "does not fit"),
        ("state.turn.number", 0, ".state.turn.number", "count from 1"),
        ("state.turn.used", [{"seat": 0, "effect": "x"}], ".state.turn.used", "no card's effect"),
        ("state.pending.0.seat", 7, ".state.pending[0].seat", "expected a seat"),
        ("state.pending.0.type", "actng", ".state.pending[0].type", "did you mean 'acting'"),
        ("state.pending", [], ".state.pending", "a pending decision or a result"),
        ("rules.options.hand_limit", "6", ".rules.options.hand_limit", "a whole number"),
        ("rules.cards.0.copies", 1.5, ".rules.cards[0].copies", "a whole number"),
        ("rules.cards.0.recipe", ["mud"], ".rules.cards", "'mud' is no resource"),
        ("format", 4, ".format", "format 4 is newer"),
        ("format", True, ".format", "a format version"),
        ("type", "stat", ".type", "did you mean 'state'"),
        ("notes", "", ".notes", "unknown"),
    ],
)
def test_an_edited_save_is_refused_with_the_path_to_the_fault(path, value, where, message):
    with pytest.raises(ds.SaveError, match=message) as caught:
        ds.loads(edited(STATE, path, value))
    assert caught.value.path == f"${where}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ds.dumps(STATE)[:-9], "cut short"),
        ("", "cut short"),
        ("[]", "no save"),
        (None, "expected JSON text"),
        (b"\xff\xfe\xfd", "not Unicode"),
        ('{"format": 1, "format": 1}', "'format' twice"),
        ("[" * 200_000, "nested far too deeply"),
        ("9" * 5_000, "thousands of digits"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_that_is_no_save_is_refused(text, message):
    with pytest.raises(ds.SaveError, match=message):
        ds.loads(text)


def test_an_action_from_a_client_has_a_small_limit_and_must_name_real_cards():
    with pytest.raises(ds.SaveError, match="longer than"):
        ds.loads(" " * 100_000, expect=ds.Action)
    text = edited(ds.parse_action("keep anvil", RULES), "action.card", "anvl")
    with pytest.raises(ds.SaveError, match="did you mean 'anvil'"):
        ds.loads(text, expect=ds.Action, rules=RULES)


@pytest.mark.parametrize("name", ["this", "os:system", "json.tool"])
def test_loading_never_imports_what_the_file_names(name):
    text = edited(STATE, "rules.plugins", [{"name": name, "version": 1, "options": {}}])
    with pytest.raises(ds.SmithyError, match=name):
        ds.loads(text)
    assert not {"this", "json.tool"} & set(sys.modules)


def test_with_rules_not_even_an_installed_plugin_is_looked_for(monkeypatch):
    rules = RULES.replace(plugins=["open-market"], hand_limit=9)
    saves = ds.new_game(2, rules=rules), ds.parse_action("buy iron from 1 to market", rules)
    monkeypatch.delattr("dwarven_smithy._saves.rules.find_plugin")
    for text in map(ds.dumps, saves):
        with pytest.raises(ds.SaveError, match="'open-market', which these rules lack"):
            ds.loads(text, rules=RULES)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("match.state.result.winners", []),
        ("match.state.result.winners", [0, 1]),
        ("match.state.result.reason", "banana"),
        ("match.state.players.0.coins", 9999),
        ("match.moves", []),
    ],
)
def test_a_result_or_a_history_that_does_not_fit_the_table_is_refused(path, value):
    with pytest.raises(ds.SaveError):
        ds.loads(edited(random_match(RULES, 2, 0, moves=60).resign(0), path, value))


def test_an_impossible_view_is_refused():
    for path, value in [
        ("view.players.1.hand_counts.guild", 1),
        ("view.players.0.hand_counts.guild", 1),
        ("view.guild_deck.counts.guild", 10**12),
        ("view.to_act", 1),
        ("view.actions", []),
    ]:
        with pytest.raises(ds.SaveError):
            ds.loads(edited(ds.view(STATE, 0), path, value))


def use(thing, chance):
    """What loads accepts must work."""
    ds.dumps(thing)
    if isinstance(thing, ds.Match):
        for event in thing.log(0):
            ds.describe(event, thing.state)
        ds.Match.from_record(thing.record(), rules=thing.state.rules).state_at(0)
        thing.state_at(0)
        thing = thing.view(0)
    if isinstance(thing, ds.View):
        str(thing)
        thing = ds.sample_state(thing, 0)
    for _ in range(30):
        if isinstance(thing, ds.State) and not thing.is_over:
            ds.view(thing, 0)
            thing = ds.apply(thing, chance.choice(ds.legal_actions(thing)))


def saves_to_mutate(rules, seed):
    by_decision = {}
    for state, action in random_game(rules, 3, seed):
        happened = ds.step(state, action)[1] if action else ()
        key = tuple(map(type, state._board.pending)), bool(state._board.glimpses)
        by_decision[key] = [state, state, ds.view(state, 0), action or state, *happened[:1]]
    things = [thing for group in by_decision.values() for thing in group]
    things += [random_match(rules, 2, seed, moves=40, undos=0.2)] * (len(things) // 8)
    return [ds.dumps(thing) for thing in things]


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets()[::2], ids=repr)
@pytest.mark.parametrize(("seed", "count"), [(0, 600)])
def test_mutated_saves_raise_nothing_but_smithy_error(rules, seed, count):
    chance, texts, refused = random.Random(seed), saves_to_mutate(rules, seed), 0
    for _ in range(count):
        try:
            loaded = ds.loads(mutated(chance.choice(texts), chance), plugins=rules.plugins)
        except ds.SmithyError:
            refused += 1
        else:
            with contextlib.suppress(ds.SmithyError):
                use(loaded, chance)
    assert count / 2 < refused < count
