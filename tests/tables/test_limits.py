"""Past a limit the refusal is clear, and no table raises anything but a SmithyError."""

import contextlib
import difflib
import io
import random
import zipfile

import pytest

import dwarven_smithy as ds

PAST_A_LIMIT = {
    "over 5,000 cards": lambda: "id,kind\n" + "".join(f"c{n},gem\n" for n in range(5001)),
    "over 1,048,576 rows": lambda: "id,kind\na,gem" + "\n" * (2**20 + 1),
    "over 100 columns": lambda: "id,kind" + "".join(f",c{n}" for n in range(99)),
    "from 0 to 1,000, not 1001": lambda: "id,kind,copies\na,gem,1001",
    "over 50,000 copies": lambda: "id,kind,copies" + "".join(f"\nc{n},gem,1000" for n in range(51)),
    "from 0 to 1,000,000": lambda: "id,kind,price\na,gem,1e99",
    "longer than 200": lambda: "id,name,kind\na," + "x" * 201 + ",gem",
    "longer than 5,000": lambda: "id,kind,text\na,gem," + "x" * 5001,
    "over 100 accents": lambda: "id,kind,text\na,gem,a" + "\u0301\u0316" * 51,
    "far too long": lambda: "id,kind,text\na,gem," + "x" * 200_000,
    "line 2 is longer than 1,000,000": lambda: "id,kind\na,gem" + "," * 1_000_000,
    "larger than 16 MiB": lambda: b" " * (16 * 2**20 + 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("words", PAST_A_LIMIT)
def test_a_table_past_a_limit_is_refused(load, words):
    with pytest.raises(ds.SmithyError, match=words):
        load(PAST_A_LIMIT[words]())


@pytest.mark.slow
def test_more_faults_do_not_bring_ever_more_comparisons_of_names(faults, monkeypatch):
    compared = []

    def count(word, choices, *options):
        compared.append(len(choices))
        return []

    monkeypatch.setattr(difflib, "get_close_matches", count)
    totals = []
    for size in (300, 900):
        rows = (f"ore-number-{n},metal,\nring-{n},item,oar-number-{n}\n" for n in range(size))
        assert len(faults("id,kind,recipe\n" + "".join(rows))) == size
        totals.append(sum(compared))
        compared.clear()
    assert 0 < totals[1] < 2 * totals[0]


SCRAPS = [
    *(b",", b";", b"\t", b"\n", b"\r", b'"', b"\0", b"\xff", b"\xef\xbb\xbf", b" ", b":", b"+"),
    *(b"-", b"x", b"0", b"9" * 30, b"1e9", b"'", b"=", b"{a}", b"a:b", b"raw", b"<", b"kind"),
    *(b"bonus ", b"limit ", b"discount ", b"base:", "²İ٣\u0301".encode()),
]


def mutated(data, chance):
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        scrap = chance.choice([chance.choice(SCRAPS), data[other : other + 12], b""])
        data = data[:at] + scrap + data[at + chance.choice([0, 0, 1, 5]) :]
    return data


def with_mutated_part(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = chance.choice([*old.namelist(), *["xl/worksheets/sheet1.xml"] * 5])
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, mutated(part, chance) if name == victim else part)
    return out.getvalue()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*loads, but")
@pytest.mark.parametrize(
    ("suffix", "mutate", "times"),
    [("csv", mutated, 400), ("xlsx", mutated, 60), ("xlsx", with_mutated_part, 100)],
)
def test_a_mutated_table_raises_nothing_but_smithy_error(
    tmp_path, load, sample, suffix, mutate, times
):
    ds.save_cards(load(sample), path := tmp_path / f"sound.{suffix}")
    sound, chance, dealt = path.read_bytes(), random.Random(4), 0
    for _ in range(times):
        with contextlib.suppress(ds.SmithyError):
            cards = load(mutate(sound, chance), plugins=chance.choice([None, []]))
            dealt += bool(ds.legal_actions(ds.new_game(2, seed=1, rules=ds.Rules(cards=cards))))
    assert 0 < dealt < times
