import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main
from dwarven_smithy.simulation import Tuning, tune
from dwarven_smithy.simulation._loops import find_loops
from dwarven_smithy.simulation._tune import rounds, search
from simulation.stand_in import CARDS, searched

# Games of a few turns, in which every guild card is worth the same.
TABLE = """id,kind,copies,value,price,recipe
iron,metal,34,1,2,
mithril,metal,3,1,9,
axe,item,12,20,,iron
"""


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    """Writes new.csv, and makes the runs short."""
    monkeypatch.chdir(tmp_path)
    for name, number in (("_PILOT_DEALS", 4), ("_ROUND_DEALS", 15), ("_MOST_ROUNDS", 2)):
        monkeypatch.setattr(rounds, name, number)
    monkeypatch.setattr(search, "_FEWEST_DEALS", 10)
    Path("game.csv").write_text(TABLE)

    def write(*rows):
        Path("new.csv").write_text("\n".join(["name,kind,recipe,value,ability", *rows]))
        return "new.csv"

    return write


def tuned(path, **options):
    return tune(path, rules=ds.Rules(cards=ds.load_cards("game.csv")), seed=1, **options)


def command(*words):
    return main(["tune", "new.csv", "--cards", "game.csv", "--seed", "1", "--jobs", "1", *words])


def test_a_copy_of_the_usual_card_gets_its_number_back(sheet):
    run = tuned(sheet("Pike,item,iron,?,"))
    assert run.numbers["pike"] in range(18, 23)
    assert run.cards["pike"].verdict == "fair"
    assert run.cards["pike"].worth_by_number[64].value > 10


def test_each_card_gets_a_verdict_and_a_reason(sheet):
    run = tuned(
        sheet(
            "Twin,item,iron,20,",
            "Jewel,item,iron,90,",
            "Folly,item,3 mithril,1,",
            'Trader,apprentice,iron,,"When you sell a metal, gain 5 coins."',
        )
    )
    verdicts = {id: card.verdict for id, card in run.cards.items()}
    assert list(verdicts.values()) == ["fair", "too strong", "too weak", "too strong"]
    assert "never made, as its recipe is too dear" in run.cards["folly"].reason
    assert [loop.cards for loop in run.loops] == [("trader",)]
    assert "A loop makes coins without end" in str(run)
    assert run.numbers == {}


def test_no_number_is_offered_that_makes_a_loop(sheet):
    card = tuned(sheet('Trader,apprentice,iron,,"When you sell a metal, gain ? coins."')).cards
    assert list(card["trader"].worth_by_number) == [1]
    assert "with 2 for its '?', a loop" in card["trader"].reason


def test_a_card_of_the_other_variant_keeps_its_question_mark(sheet):
    Path("new.csv").write_text(
        "id,kind,set,recipe,value\na,item,core,iron,20\nb,item,starter,iron,?"
    )
    run = tuned("new.csv")
    assert (run.numbers, run.cards["b"].verdict) == ({"b": None}, "not known yet")
    assert "full variant's deck has no copy" in run.cards["b"].reason


def test_a_card_that_another_names_stays_in_the_deck(sheet):
    path = sheet(
        "Pike,item,iron,20,",
        "Club,item,iron,20,",
        'Fan,apprentice,iron,,"When you complete a Pike, gain 9 coins."',
    )
    draft = rounds.Draft(rounds.OpenSheet(path), ds.Rules(cards=ds.load_cards("game.csv")))
    assert [draft.usual_rules.cards[id].copies for id in ("pike", "club", "fan")] == [1, 0, 0]


@pytest.mark.slow
def test_the_answers_do_not_depend_on_where_the_games_are_played(sheet):
    path = sheet("Pike,item,iron,?,")
    with ThreadPoolExecutor(2) as threads:
        assert tuned(path) == tuned(path, jobs=2) == tuned(path, executor=threads)


def test_ctrl_c_gives_the_answers_so_far_and_no_guess(sheet):
    def stop(done, most):
        assert done <= most
        if done > 45:
            raise KeyboardInterrupt

    run = tuned(sheet("Pike,item,iron,?,"), progress=stop)
    assert (run.interrupted, run.numbers) == (True, {"pike": None})
    assert run.cards["pike"].verdict == "not known yet"
    assert "stopped early" in str(run)


@pytest.mark.slow
def test_the_command_writes_the_fair_numbers_and_a_plot(sheet, capsys):
    pytest.importorskip("matplotlib")
    path = Path(sheet("Pike,item,iron,?,", "Folly,item,4 iron + 3 mithril,?,"))
    assert command("--out", "fair.csv", "--report", "fair.html", "--json") == 0
    out, err = capsys.readouterr()
    numbers = json.loads(out)["numbers"]
    assert numbers["folly"] is None
    assert Path("fair.csv").read_text() == path.read_text().replace("?", str(numbers["pike"]), 1)
    assert "The '?' is still in folly" in err
    assert Path("fair.html").read_text(encoding="utf-8").count("the number for its ?") == 2


def test_the_sheet_is_written_even_if_a_pager_has_closed(sheet, monkeypatch):
    def closed(results):
        raise BrokenPipeError

    sheet("Pike,item,iron,?,")
    monkeypatch.setattr(Tuning, "__str__", closed)
    monkeypatch.setattr("dwarven_smithy._cli.main._silence", lambda stream: None)
    assert command("--out", "fair.csv") == 141
    assert ds.load_cards("fair.csv", add_to=ds.load_cards("game.csv"))["pike"].value in range(
        18, 23
    )


def test_a_1_before_a_plural_is_pointed_out(sheet, monkeypatch, capsys):
    monkeypatch.setattr(search.NumberSearch, "fairest", lambda search: 1)
    monkeypatch.setattr(search.NumberSearch, "verdict", lambda *_: "fair")
    sheet('Pike,item,iron,19,"When you complete this, gain ? coins."')
    assert command("--out", "fair.csv") == 0
    assert "gain 1 coins" in Path("fair.csv").read_text()
    assert "plural after the 1 in pike" in capsys.readouterr().err


@pytest.mark.slow
def test_the_guides_cards_are_its_open_sheet_with_numbers_and_make_no_loop():
    examples = Path(__file__).parents[2] / "examples"
    draft, fair = ((examples / name).read_text() for name in ("open_cards.csv", "new_cards.csv"))
    assert re.fullmatch(
        re.escape(draft).replace(r"\?", r"\d+"), fair.replace("1 coin f", "1 coins f")
    )
    rules = ds.Rules(cards=ds.load_cards(examples / "new_cards.csv", add_to=ds.Rules().cards))
    assert len(rules.cards) == len(ds.Rules().cards) + 10
    assert find_loops(rules) == ((), True)


@pytest.mark.parametrize(
    ("row", "more", "message"),
    [
        ("Pike,item,iron,?,", ["--out", "game.csv"], "this command reads it"),
        ("Pike,item,iron,?,", ["--out", "old.csv"], "--force"),
        ("Pike,item,iron,?,", ["--out", "fair.pdf"], "choose .csv, .tsv or .xlsx"),
        ("Pike,item,iron,?,", ["--out", "missing/fair.csv"], "cannot write"),
        ("Pike,item,iron,?,", ["--report", "new.csv"], "this command reads it"),
        ("Pike,item,irn,?,", [], "row 2, card 'pike', column 'recipe'"),
        ('Fan,apprentice,iron,,"As your turn begins, grab ? coins."', [], "'grab'"),
        ("Fan,apprentice,iron,,?", [], "with 1 for its '?', '1' is no ability"),
        ("Pike,item,? iron,9,", [], "only in 'value' or 'ability'"),
        ("Tin,metal,,?,", [], "only a guild card"),
    ],
)
def test_faults_are_found_before_any_game(row, more, message, sheet, monkeypatch, capsys):
    sheet(row)
    Path("old.csv").write_text("name,kind\n")
    monkeypatch.setattr(rounds, "tally_swaps", pytest.fail)
    assert command(*more) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("name", ["income", "item", "cost"])
@pytest.mark.slow
def test_the_search_finds_the_number_on_made_up_games(name):
    pilot_numbers, worth = CARDS[name]
    runs = [searched(pilot_numbers, worth, seed) for seed in range(20)]
    assert fmean(abs(worth(run.number)) for run in runs) < 2
    assert sum(run.worth().low <= worth(run.number) <= run.worth().high for run in runs) >= 17
