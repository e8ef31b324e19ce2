"""``dwarven-smithy cards``."""

import pytest

import dwarven_smithy as ds
from dwarven_smithy._cli.main import main


@pytest.fixture
def cards(capsys):
    def run(*arguments):
        status = main(["cards", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_it_lists_the_bundled_cards(cards):
    status, out, err = cards()
    assert (status, err) == (0, "")
    assert all(card.name in out for card in ds.Rules().cards.values())
    assert "The starter variant has 116 resource cards and 51 guild cards" in out


def test_it_lists_a_table_with_the_text_that_abilities_write(cards, write, sample):
    status, out, _ = cards(write(sample.replace("core,30", "core,2")))
    assert status == 0
    assert "Kroužková košile" in out
    assert "discount iron: Items and King's items need 1 iron fewer." in out
    assert "enough for 2 players" in out


def test_it_says_when_no_game_can_be_dealt(cards, write):
    assert "too few to deal a game" in cards(write("id,kind\niron,metal"))[1]


def test_it_checks_everything(cards, write, sample):
    status, out, err = cards(write(sample.replace("discount iron", "teleport")))
    assert (status, out) == (1, "")
    assert "row 9, card 'anvil', column 'ability': 'teleport' is no ability" in err


def test_it_warns_and_goes_on(cards, write, sample):
    status, _, err = cards(write(sample.replace("bonus weapon", "bonus potion")))
    assert (status, "warning" in err and "row 8" in err) == (0, True)


@pytest.mark.filterwarnings("default")
def test_a_sentence_that_never_works_is_a_plain_warning(cards, write):
    path = write("name,kind,recipe,ability\nFool,apprentice,iron,Weapons cost you 1 less")
    status, _, err = cards("--add", path)
    assert (status, err.startswith("dwarven-smithy: warning:"), ".py" in err) == (0, True, False)


def test_it_takes_a_code_page(cards, write, sample):
    path = write(sample.encode("cp1250"))
    assert "--encoding cp1250" in cards(path)[2]
    assert "Kroužková" in cards(path, "--encoding", "cp1250")[1]


def test_names_cannot_steer_the_terminal(cards, write):
    _, out, _ = cards(write("id,name,kind,type\na,\x1b[2J[red]\u202e,gem,\x9b"))
    assert "[red]" in out
    assert out.replace("\n", "").isprintable()


def test_it_exports_the_bundled_cards(cards, tmp_path):
    path = tmp_path / "mine.xlsx"
    assert cards("--export", path)[0] == 0
    assert ds.Rules(cards=ds.load_cards(path)) == ds.Rules()


def test_an_export_leaves_out_the_text_that_abilities_write(cards, write, sample, tmp_path):
    source, path = write(sample), tmp_path / "copy.tsv"
    cards(source, "--export", path)
    assert ds.load_cards(path) == ds.load_cards(source)
    assert ds.load_cards(path)["anvil"].text == ""


def test_it_says_which_bundled_cards_an_add_on_replaces(cards, write):
    path = write("name,kind,recipe,value\nIron Axe,item,iron,5\nPike,item,iron,5")
    assert "This replaces the bundled Iron Axe." in cards("--add", path)[1]
    renamed = write("id,name,kind,recipe,value\niron-axe,Hatchet,item,iron,5")
    assert "This replaces the bundled Iron Axe." in cards("--add", renamed)[1]
