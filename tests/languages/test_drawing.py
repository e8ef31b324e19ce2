"""`dwarven_smithy.drawing`, and the demo and the replay in Czech."""

import json
import re

import pytest

import dwarven_smithy as ds
from drawing.kit import HOSTILE, Parsed, assert_fits_a_terminal, finished, renamed
from dwarven_smithy import drawing
from dwarven_smithy._cli.main import main
from languages.kit import words_that_are_not_czech
from support import random_match, rule_sets

RULES = ds.Rules.edition(1)
NAMES = {"alvis", "brokk", "dwarven", "smithy", "grand", "bazaar", "open", "market"}


def test_a_demo_in_czech_shows_no_english(capsys):
    assert main(["demo", "--seed", "3", "--language", "cs"]) == 0
    out = capsys.readouterr().out
    assert_fits_a_terminal(out)
    assert "Konec hry" in out
    assert words_that_are_not_czech(out) <= {"alvis", "brokk", "dwarven", "smithy"}


@pytest.mark.slow
def test_a_replay_in_czech_shows_no_english_even_with_plugins(tmp_path, capsys):
    match = random_match(rule_sets()[2], 2, seed=1, moves=200)
    match.save(tmp_path / "game.json")
    flags = ["--language", "cs", "--all-hands"]
    for arguments in ([], ["--html", str(tmp_path / "game.html")]):
        assert main(["replay", str(tmp_path / "game.json"), *flags, *arguments]) == 0
        if not arguments:
            assert words_that_are_not_czech(capsys.readouterr().out) <= NAMES
    page = (tmp_path / "game.html").read_text("utf-8")
    assert page == drawing.replay_page(match, sees_all=True, language="cs")
    assert '<html lang="cs">' in page
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    shell = re.sub(r"(?s)<(style|script).*?</\1>", "", page)
    html = " ".join([shell, *(piece for piece in data["pieces"] if isinstance(piece, str))])
    tooltips = re.findall(r'(?:title|aria-label)="([^"]*)"', html)
    shown = Parsed(" ".join([html.replace("<", " <"), *tooltips])).text
    assert words_that_are_not_czech(shown) <= NAMES


def test_a_replay_page_is_a_spectators_unless_asked():
    match = finished()
    assert "only what was public" in drawing.replay_page(match)
    assert "only what Ben knew" in drawing.replay_page(match, 1)


@pytest.mark.parametrize(
    ("card", "options", "text"),
    [
        ("anvil", {}, "7 Kovadlina nástroj 2 Železo"),
        (
            "anvil",
            {"full": True},
            "7 Kovadlina nástroj 2 Železo Na předměty a královské předměty stačí o 1 železo méně.",
        ),
        (ds.Piece("raw ruby"), {}, "3 cena 5 Rubín nezprac."),
        (None, {"back": "resource"}, "zdroj"),
        (
            ds.Stack(card="anvil", paid=("iron",)),
            {"crafting": True},
            "7 Kovadlina nástroj hotovo příští tah 1 Železo",
        ),
        (
            ds.Stack(card=None, paid=("iron",), could_be=("oathkeeper",)),
            {},
            "tajné; jedno z: 17 Strážce přísahy",
        ),
    ],
)
def test_a_card_is_drawn_in_the_readers_language(card, options, text):
    html = drawing.card_html(card, RULES, language="cs", **options)
    assert Parsed(html.replace("<", " <")).text.split() == text.split()
    for name in re.findall(r"ds-[a-z]+", html):
        assert name in drawing.card_css()


def test_what_is_no_card_is_refused():
    for card in ("anvel", 3):
        with pytest.raises(ds.SmithyError):
            drawing.card_html(card, RULES)


def test_a_designers_text_and_a_translators_stay_text(tmp_path):
    (tmp_path / "de.po").write_text('msgctxt "word"\nmsgid "raw"\nmsgstr "<img src=x>"\n')
    secret = ds.Stack(card=None, paid=("iron",), could_be=("crown", "orb"))
    for card in ("raw iron", "crown", secret):
        html = drawing.card_html(card, renamed(HOSTILE), full=True, language=tmp_path / "de.po")
        assert not Parsed(html).tags & {"script", "img"}


def test_the_labels_name_all_that_a_view_can_hold():
    rules = rule_sets()[2]
    labels = json.loads(json.dumps(drawing.labels(rules, language="cs")))
    view = ds.view(ds.new_game(2, seed=1, rules=rules), 0)
    assert {zone.name for zone in view.zones} <= labels["zones"].keys()
    assert labels["cards"].keys() == rules.cards.keys()
    assert labels["phases"][view.phase] == "fáze akcí"
    assert labels["phases"]["grand-bazaar:auction"] == "fáze dražby"
    assert labels.pop("languages") == {"en": "English", "cs": "Čeština"}
    assert not words_that_are_not_czech(" ".join(" ".join(g.values()) for g in labels.values()))


def test_the_rules_in_brief_have_these_rules_numbers_and_plugins():
    rules = ds.Rules(kings_items_to_end=5, draw_limit=1, plugins=["open-market"])
    english, czech = (str(drawing.rules_in_brief(rules, language=tag)) for tag in ("en", "cs"))
    assert re.search("up to 1 card,.*5 King's items.*With Open Market.*another player", english)
    assert re.search("nejvýše 1 kartu,.*5 královských předmětů.*z cizího trhu", czech)


def test_a_card_shows_the_counters_that_it_is_given():
    assert "charges: 3" in drawing.card_html("anvil", RULES, counters={"forge:charges": 3})
    assert "charges" not in drawing.card_html("anvil", RULES)
