import re
import subprocess
import sys

import pytest

from drawing.kit import assert_fits_a_terminal, flowed
from dwarven_smithy._cli.main import main


@pytest.mark.parametrize(
    ("players", "more"), [(2, "--variant starter"), (3, "--plugin open-market"), (4, "")]
)
def test_a_whole_game_is_told_turn_by_turn_and_ends_with_the_scores(capsys, players, more):
    assert main(["demo", "--players", str(players), "--seed", "3", *more.split()]) == 0
    out = capsys.readouterr().out
    assert_fits_a_terminal(out)
    turns = re.findall(r"^Turn (\d+): (\w+)$", out, re.MULTILINE)
    assert [int(number) for number, _ in turns] == list(range(1, len(turns) + 1))
    assert "Starts crafting" in out
    story, table = out.split("\nGame over: ")
    scores = re.findall(r"^(\w+) +(\d+) +(?:wins)? +coins (\d+)", table, re.MULTILINE)
    assert len(scores) == players
    # Nobody acts after the last player, so that purse is the one in the table.
    purse = re.search(r"Ends the turn with (\d+) coins?\.$", flowed(story))[1]
    assert {name: coins for name, _, coins in scores}[turns[-1][1]] == purse


def test_the_seed_that_is_printed_tells_the_same_game_again(capsys, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 77)
    main(["demo"])
    first = capsys.readouterr().out
    main(["demo", "--seed", re.search(r"seed (\d+)", first)[1]])
    assert capsys.readouterr().out == first


@pytest.mark.parametrize("players", ["1", "5", "-2", "1000000000"])
def test_a_bad_count_is_refused_with_the_nearest(capsys, players):
    assert main(["demo", "--players", players]) == 1
    out, error = capsys.readouterr()
    assert not out
    assert "the nearest is" in error


@pytest.mark.slow
def test_it_needs_no_extra():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['rich', 'numpy', 'matplotlib']));"
        "from dwarven_smithy._cli.main import main;"
        "print(main(['demo', '--seed', '1']), main(['play']))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.endswith("\n0 1\n")
    assert done.stderr.count("\n") == 1
    assert "'cli' extra" in done.stderr
