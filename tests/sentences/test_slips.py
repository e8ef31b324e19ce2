"""A sentence that cannot be played is refused, with the word at fault and what could be."""

import pytest

import dwarven_smithy as ds
from support import CARDS


def added(tmp_path, ability, text=""):
    sheet = tmp_path / "new.csv"
    sheet.write_text(f'name,kind,recipe,ability,text\nPupil,apprentice,iron,"{ability}",{text}')
    return ds.load_cards(sheet, add_to=CARDS, plugins=[])


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("When you sel a gem, gain 2 coins.", ["'sel'", "sell"]),
        ("When you sell a gme, gain 2 coins.", ["'gme'", "gem"]),
        ("When you sell a gem, juggle.", ["'juggle'", "gain"]),
        ("When you sell a gem, take 1 coin from them.", ["rival"]),
        ("As an action, gain 1 coin for each gem in your hand.", ["secret"]),
        ("As an action, gain 1 coin. As an action, draw 1 resource.", ["one action"]),
        ("As an action, gain 5000 coins.", ["1,000"]),
        ("As an action, " + " and ".join(["gain 1 coin"] * 40), ["100"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_slip_is_refused_in_its_row(tmp_path, sentence, words):
    with pytest.raises(ds.CardTableError) as caught:
        added(tmp_path, sentence)
    (fault,) = caught.value.faults
    assert (fault.row, fault.column) == (2, "ability")
    assert [word for word in words if word not in fault.message] == []


def test_a_text_without_an_ability_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="row 2.*does nothing"):
        added(tmp_path, "", "Gains a coin each turn.")
