import json
import random

import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import End, Sell
from dwarven_smithy.testing import arrange
from saves.kit import acted, mutated, plugin, selling_rule
from support import RULES, random_match, rule_sets


@pytest.fixture(scope="module")
def match():
    return random_match(RULES, 2, 3, moves=30, undos=0.2)


@pytest.mark.parametrize("rules", rule_sets()[::2], ids=repr)
def test_a_match_is_restored_whole_from_its_rows(rules):
    match = random_match(rules, 3, 2, moves=250, undos=0.15).resign(1)
    rows = match.rows()
    restored = ds.Match.from_rows(rows, plugins=rules.plugins)
    assert (restored, restored.record(), len(rows)) == (match, match.record(), match.revision + 1)
    for revision in range(0, match.revision, 7):
        assert restored.state_at(revision) == match.state_at(revision)


def test_rows_that_are_appended_move_by_move_are_the_rows_of_the_whole():
    match, chance = ds.Match(2, seed=1, rules=RULES), random.Random(1)
    rows = match.rows()
    for _ in range(40):
        match = ds.Match.from_rows(rows, rules=RULES)
        later = match.act(match.state.to_act, chance.choice(ds.legal_actions(match.state)))
        rows += later.rows(since=match.revision)
    assert rows == later.rows()
    assert later.rows(since=later.revision) == []


def test_a_late_row_is_as_small_as_an_early_one():
    match = first = acted(ds.Match(arrange(RULES, market="gold")), "sell gold")
    for _ in range(1_000):
        match = match.undo(0).act(0, Sell("gold"))
    (early,), (late,) = first.rows(since=0), match.rows(since=2_000)
    assert len(late) == len(early) + len("2001") - len("1")
    assert len(late) < 400


def test_rows_keep_every_state_after_a_rule_is_corrected():
    match = ds.Match(arrange(RULES.replace(plugins=[selling_rule(9)]), market="gold, ruby"))
    rows, plugins = acted(match, "sell gold").rows(), [selling_rule(1)]
    rows += acted(ds.Match.from_rows(rows, plugins=plugins), "sell ruby").rows(since=1)
    restored = ds.Match.from_rows(rows, plugins=plugins)
    assert [restored.state_at(n).players[0].coins for n in range(3)] == [15, 27, 32]
    assert restored.undo(0).undo(0).state == match.state


def test_a_save_whose_past_is_out_of_reach_still_becomes_rows():
    match = ds.Match(arrange(RULES.replace(plugins=[selling_rule(9)]), market="gold, ruby"))
    plugins = [selling_rule(1)]
    loaded = ds.loads(ds.dumps(acted(match, "sell gold", "sell ruby")), plugins=plugins)
    restored = ds.Match.from_rows(loaded.rows(), plugins=plugins)
    assert restored == loaded
    with pytest.raises(ds.SmithyError, match="cannot be reached"):
        restored.state_at(1)


def quarry(version, card):
    def migrate(self, part, saved):
        return {**saved, "id": f"quarry:{card}"} if part == "card" else saved

    return plugin("quarry", version, cards=[ds.Card(id=card, kind="metal")], migrate=migrate)


def test_rows_go_on_across_a_plugins_new_version():
    match = ds.Match(arrange(RULES.replace(plugins=[quarry(1, "ore")]), hand="ore"))
    rows, plugins = acted(match, "play ore to market").rows(), [quarry(2, "tin")]
    for text in ("move raw tin to workshop", "end"):
        match = acted(ds.Match.from_rows(rows, plugins=plugins), text)
        rows += match.rows(since=match.revision - 1)
    restored = ds.Match.from_rows(rows, plugins=plugins)
    assert restored == match
    assert ds.view(restored.state_at(1), 0).players[0].market == ("raw quarry:tin",)
    assert ["rules" in json.loads(row) for row in rows] == [True, False, True, False]


def test_a_torn_last_row_loses_that_move_alone_and_says_so(match):
    *whole, last = match.rows()
    for length in (1, 5, 14, len(last) // 2, len(last) - 1):
        with pytest.warns(UserWarning, match=f"revision {match.revision} was cut short") as said:
            restored = ds.Match.from_rows([*whole, last[:length]])
        assert (restored.rows(), said[0].filename) == (whole, __file__)


@pytest.mark.parametrize("gap", ["", "\n", "\0\0\0"])
def test_a_file_goes_on_after_a_torn_row(match, tmp_path, gap):
    *whole, last = match.rows()
    (tmp_path / "rows").write_text("\n".join([*whole, last[:40] + gap + last]))
    with pytest.warns(UserWarning, match="cut short"):
        assert ds.Match.load(tmp_path / "rows") == match


@pytest.mark.parametrize(
    ("damage", "path", "message"),
    [
        (lambda rows: [], "$", "empty"),
        (lambda rows: None, "$", "expected a match's rows"),
        (lambda rows: [rows[0][:99]], "$[0]", "cut short"),
        (lambda rows: rows[1:], "$[0].revision", "missing"),
        (lambda rows: rows[:3] + rows[4:], "$[3].revision", "missing"),
        (lambda rows: rows[:3] + rows[2:], "$[3].revision", "repeated"),
        (lambda rows: [*rows[:3], rows[3][:30], *rows[4:]], "$[3]", "cut short"),
        (lambda rows: [*rows[:3], rows[3][:30], rows[4][:30]], "$[3]", "cut short"),
        (lambda rows: [rows[0].replace('"format":3', '"format":4')], "$[0].format", "newer"),
        (
            lambda rows: ds.Match(2, seed=4, rules=RULES).rows() + rows[1:2],
            "$[1].checksum",
            "another match's",
        ),
    ],
)
def test_other_damage_is_refused_with_its_place(match, damage, path, message):
    with pytest.raises(ds.SaveError, match=message) as caught:
        ds.Match.from_rows(damage(match.rows()))
    assert caught.value.path == path


def test_rows_open_as_databases_and_files_give_them_back(tmp_path):
    match = ds.Match(["Žofie", "Bo"], rules=RULES).act(0, End()).undo(0)
    rows = match.rows()
    sorted_keys = [json.dumps(json.loads(row), sort_keys=True, ensure_ascii=False) for row in rows]
    for stored in (sorted_keys, map(str.encode, rows), [f"{row}\r\n" for row in rows] + ["\n"]):
        assert ds.Match.from_rows(stored) == match
    (tmp_path / "rows").write_text("\n".join(sorted_keys), "utf-8")
    assert ds.Match.load(tmp_path / "rows") == match


@pytest.mark.slow
def test_mutated_rows_raise_nothing_but_smithy_error(match):
    chance, whole, refused = random.Random(0), match.rows()[:8], 0
    for _ in range(300):
        rows, number = list(whole), chance.randrange(len(whole))
        rows[number] = mutated(rows[number], chance)
        try:
            ds.Match.from_rows(rows, rules=RULES).rows()
        except ds.SmithyError:
            refused += 1
    assert 150 < refused < 300
