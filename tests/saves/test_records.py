import contextlib
import os
import random

import pytest

import dwarven_smithy as ds
from support import RULES, random_match, rule_sets

RECORD = """\
# A match of Dwarven Smithy. This record holds every secret of the game.
format: 3
edition: 1
players: ["Žofie", "Bo"]
seed: 7
first-player: 0
resource-deck: ["iron", "iron", "iron", "ruby"]
variant: starter
last-round: one-more-turn
market-size: 3
plugin: {"name": "open-market", "version": 1, "options": {}}

0: move ruby to market
0: (undo)
0: end
1: (resign)
"""


@pytest.fixture(scope="module")
def match():
    rules = ds.Rules.edition(1, variant="starter", market_size=3, plugins=["open-market"])
    match = ds.Match(["Žofie", "Bo"], seed=7, rules=rules, resource_deck=["iron"] * 3 + ["ruby"])
    match = match.act(0, ds.parse_action("move ruby to market")).undo(0)
    return match.act(0, ds.parse_action("end")).resign(1)


def test_a_record_is_the_set_up_and_then_one_action_a_line(match):
    assert match.record() == RECORD
    assert ds.Match.from_record(RECORD) == match


def test_a_record_by_hand_needs_three_lines_of_set_up():
    match = ds.Match.from_record("format: 1\nplayers: 2\nseed: 4  # lucky\n0: END  # nothing to do")
    assert match.state == ds.apply(
        ds.new_game(2, seed=4, rules=ds.Rules.edition(1)), ds.parse_action("end")
    )


def test_a_record_holds_its_own_cards_and_names_of_any_kind():
    match = ds.Match(['a "b"\n1: end', "#\u2028\x1b"], rules=RULES)
    assert "\x1b" not in match.record()
    assert ds.Match.from_record(match.record()) == match


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("0: move ruby", "0: move rubi", 13, "did you mean 'ruby'"),
        ("0: move ruby", "0: move gold", 13, "your workshop has no gold"),
        ("0: end", "1: end", 15, "seat 0 is to decide"),
        ("0: end", "end", 15, "expected 'seat: action'"),
        ("0: end", "0: (undo)", 15, "nothing to undo"),
        ("format: 3", "format: 4", 2, "format 4 is newer"),
        ('"Bo"]', '"Bo"', 4, "not JSON"),
        ("edition: 1", "", 13, "no line 'edition"),
        (', "Bo"]', "]", 4, "2, 3 or 4 players"),
        ("seed: 7", "sed: 7", 5, "did you mean 'seed'"),
        ("seed: 7", "", 13, "no line 'seed"),
        ('"ruby"]', '"rubi"]', 7, "did you mean 'ruby'"),
        ("starter", "startr", 8, "did you mean 'starter'"),
        ("size: 3", "size: -3", 10, "market_size must be"),
        ("market-size", "variant", 10, "given already, in line 8"),
        ("open-market", "shut-shop", 11, "'shut-shop' is not installed"),
    ],
)
def test_a_bad_line_is_reported_with_its_number_and_the_reason(old, new, line, reason):
    with pytest.raises(ds.RecordError, match=f"^line {line}: .*{reason}") as caught:
        ds.Match.from_record(RECORD.replace(old, new))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_file_opens_as_editors_save_it(match, tmp_path, encoding, line_end):
    for text in (RECORD, ds.dumps(match) + "\n", "\n".join(match.rows())):
        (tmp_path / "match").write_bytes(text.replace("\n", line_end).encode(encoding))
        assert ds.Match.load(tmp_path / "match") == match


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b" \r\n"])
def test_an_empty_file_is_called_empty(tmp_path, content):
    (tmp_path / "match").write_bytes(content)
    for read in (lambda: ds.Match.load(tmp_path / "match"), lambda: ds.loads(content)):
        with pytest.raises(ds.SmithyError, match="it is empty"):
            read()


def test_a_legacy_code_page_is_refused_with_the_cure(tmp_path):
    (tmp_path / "match").write_bytes(RECORD.encode("cp1250"))
    with pytest.raises(ds.RecordError, match=r"line 4: .*save the file as UTF-8"):
        ds.Match.load(tmp_path / "match")


@pytest.mark.parametrize("method", ["save", "save_record"])
def test_a_failed_write_leaves_the_old_file_and_no_other(match, tmp_path, monkeypatch, method):
    path = tmp_path / "match"
    getattr(match, method)(path)

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ds.SmithyError, match="No space left"):
        getattr(ds.Match(2), method)(path)
    assert (ds.Match.load(path), list(tmp_path.iterdir())) == (match, [path])


@pytest.mark.parametrize("name", ["nothing/here", "\ud800", "\0", None])
def test_a_bad_path_is_a_smithy_error(match, name):
    for use in (ds.Match.load, match.save):
        with pytest.raises(ds.SmithyError) as caught:
            use(name)
        assert caught.value.code == "bad-file"


def test_a_file_name_may_be_as_long_as_the_system_allows(match, tmp_path):
    match.save(tmp_path / ("鉄" * 82))
    assert ds.Match.load(tmp_path / ("鉄" * 82)) == match


JUNK = [
    "",
    ":",
    "null",
    "true",
    "-1",
    "9" * 40,
    "[]",
    "{}",
    '"',
    "[[1]]",
    "1.5",
    "²",
    "\0",
    "\ud800",
]


@pytest.mark.slow
@pytest.mark.parametrize("rules", rule_sets()[::2], ids=repr)
@pytest.mark.parametrize(("seed", "count"), [(0, 300)])
def test_mutated_records_raise_nothing_but_record_error(rules, seed, count):
    chance, match = random.Random(seed), random_match(rules, 2, seed, moves=12, undos=0.2)
    records, opened = [RECORD, match.record(), ds.Match(match.state).record()], 0
    for _ in range(count):
        lines = [line.split(" ") for line in chance.choice(records).splitlines()]
        words = chance.choice(lines)
        at = chance.randrange(len(words))
        words[at : chance.choice([at, at + 1, 99])] = [chance.choice(JUNK + chance.choice(lines))]
        with contextlib.suppress(ds.RecordError):
            ds.Match.from_record("\n".join(map(" ".join, lines)), plugins=rules.plugins)
            opened += 1
    assert 0 < opened < count / 2
