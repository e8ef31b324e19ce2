"""Work stays in step with the input, and nothing is written that could not be read."""

import gc
import subprocess
import sys

import attrs
import pytest

import dwarven_smithy as ds
from dwarven_smithy.actions import Sell
from dwarven_smithy.testing import arrange
from saves.kit import plugin
from support import CARDS, RULES, random_match

CAPPED = """
import resource, dwarven_smithy as ds
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
match = ds.dumps(ds.Match(2))
for text in (
    "[" + "{}," * 20_000_000 + "{}]",
    match.replace('"moves":[]', '"moves":[' + "{}," * 1_000_000 + "{}]"),
):
    try:
        ds.loads(text)
    except ds.SaveError as error:
        print(error.code, error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_a_save_of_countless_small_values_is_refused_within_a_gigabyte():
    assert subprocess.check_output([sys.executable, "-c", CAPPED], text=True).splitlines() == [
        "too-large $: it holds more than 8,000,000 values",
        "bad-save $.match.moves[0].seat: it is missing",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gap", "line"),
    [
        ("\r" * 10**6, 10**6 + 1),
        ("\r" * 10**6 + "\n", 2),
        ("\r\r\n" + "\r" * 10**6, 10**6 + 2),
        ("\n" * 10**6, 10**6 + 1),
        ("# \r\n" * 10**5, 10**5 + 1),
        (" " * 10**6, 1),
    ],
    ids=lambda value: ascii(value)[:9],
)
def test_a_run_of_line_ends_is_counted_in_one_pass(gap, line):
    """A pattern that went over the run once for each of its characters would take hours."""
    with pytest.raises(ds.RecordError) as caught:
        ds.Match.from_record(f"{gap}nonsense")
    assert caught.value.line == line


def test_a_match_keeps_few_states_and_finds_them_all():
    cards = [attrs.evolve(card, copies=card.copies * 40) for card in CARDS.values()]
    rules = ds.Rules(cards=cards, kings_items_to_end=1000)
    match = random_match(rules, 2, 1, moves=1_000, undos=0.1)
    gc.collect()
    kept = [thing for thing in gc.get_objects() if type(thing) is ds.State and thing.rules is rules]
    assert len(kept) < 10
    for moves in (900, 333, 1):
        earlier = random_match(rules, 2, 1, moves=moves, undos=0.1)
        assert match.state_at(earlier.revision) == earlier.state


@pytest.mark.slow
def test_each_seat_may_undo_only_so_often_but_an_older_record_still_opens():
    match = ds.Match(arrange(RULES, market="gold"))
    for _ in range(10_000):
        match = match.act(0, Sell("gold")).undo(0)
    match = match.act(0, Sell("gold"))
    assert not match.can_undo(0)
    with pytest.raises(ds.UndoError, match="at most 10,000") as caught:
        match.undo(0)
    assert caught.value.code == "too-many-undos"
    older = ds.Match.from_record(match.record() + "0: (undo)")
    assert older.state == match.state_at(0)


@pytest.mark.parametrize(
    ("limit", "method"),
    [
        ("text.MAX_SAVE", "save"),
        ("strict.MAX_VALUES", "save"),
        ("match_records.MAX_SAVE", "save_record"),
        ("match_records.MAX_NOTATION", "save_record"),
        ("match_records.MAX_MOVES", "save_record"),
    ],
)
def test_what_could_not_be_read_is_not_written(limit, method, tmp_path, monkeypatch):
    match = random_match(RULES, 2, 0, moves=20)
    monkeypatch.setattr(f"dwarven_smithy._saves.{limit}", 10)
    with pytest.raises(ds.SaveError, match="too large to be read back"):
        getattr(match, method)(tmp_path / "match")
    assert not list(tmp_path.iterdir())


def test_a_purse_that_could_not_be_read_is_not_written():
    windfall = plugin(setup=lambda self, game: game.gain(0, 2**53))
    match = ds.Match(2, rules=RULES.replace(plugins=[windfall]))
    for write in (match.rows, lambda: ds.dumps(match), lambda: ds.dumps(match.view(0))):
        with pytest.raises(ds.SaveError, match="too large to be read back"):
            write()
