"""Tables that load, but are probably not what the designer meant."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main

IRON = "Iron,metal,1,2,"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (f"name,kind,value,price,recipe,number\n{IRON},9", "'number'.*meant as 'copies'"),
        (
            f"name,kind,value,price,recipe,effect\n{IRON},\nA,tool,3,,iron,discount iron",
            "'ability'",
        ),
        (f"name,kind,value,price,recipe,text\n{IRON},\nAxe,item,5,,Iron, Iron", "quote the recipe"),
        (f"name,kind,value,price,recipe\n{IRON}\nAxe,item,,,iron", "row 3.*0 for none"),
        (f"name,kind,value,price,recipe\n{IRON}\nAxe,item,5,,iron\n,,,,iron", "row 4.*row above"),
    ],
)
def test_a_likely_slip_is_refused(tmp_path, table, cause):
    (tmp_path / "cards.csv").write_text(table)
    with pytest.raises(ds.CardTableError, match=cause):
        ds.load_cards(tmp_path / "cards.csv")


def test_an_export_replaces_a_file_only_by_force(tmp_path, capsys):
    path = tmp_path / "mine.csv"
    path.write_text("a week of work")
    assert main(["cards", "--export", str(path)]) == 1
    assert ("--force" in capsys.readouterr().err, path.read_text()) == (True, "a week of work")
    assert main(["cards", "--export", str(path), "--force"]) == 0
    assert ds.load_cards(path) == ds.Rules().cards
