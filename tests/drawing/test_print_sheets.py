"""Sheets to print, measured in the PDF that Chromium makes of them."""

import io

import pypdf
import pytest

import dwarven_smithy as ds
from drawing.kit import HOSTILE, Parsed, renamed
from dwarven_smithy._cli.main import main
from dwarven_smithy.drawing import print_sheets

MM = 72 / 25.4
WORDY = " ".join(["When a rival sells a gem, take 1 coin from them and draw 1 guild card."] * 9)
RULES = ds.Rules(
    cards=[
        *ds.Rules().cards.values(),
        ds.Card(name="Windbag", kind="apprentice", copies=11, recipe="iron", ability=WORDY),
    ]
)


def places_of(word, sheet):
    """Where on the paper each such text begins, in millimetres."""
    found = []

    def note(text, page, own, *_):
        x, y = own[4:]
        if word in text:
            found.append(((x * page[0] + page[4]) / MM, (y * page[3] + page[5]) / MM))

    sheet.extract_text(visitor_text=note)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_nine_cards_of_63_by_88_fit_a_page_and_their_backs_line_up(opened, paper):
    page = opened(print_sheets(RULES, ["windbag"], backs=True))
    sheets = pypdf.PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    faces, backs = places_of("Windbag", sheets[0]), places_of("guild", sheets[1])
    assert (len(sheets), len(faces), len(backs)) == (4, 9, 9)
    assert (faces[1][0] - faces[0][0], faces[0][1] - faces[3][1]) == pytest.approx(
        (63, 88), abs=0.3
    )
    # The last sheet has two cards at its left, so turned over their backs lie at the right.
    assert [x for x, _ in places_of("guild", sheets[3])] == [x for x, _ in backs[1:3]]
    middles = page.eval_on_selector_all(
        ".cards", "all => all.map(c => c.offsetLeft + c.offsetWidth / 2 - innerWidth / 2)"
    )
    assert middles == pytest.approx([0] * 4, abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "cs"])
def test_every_text_fits_its_card(opened, language):
    page = opened(print_sheets(RULES, language=language))
    spilt = "all => all.filter(card => card.scrollHeight > card.clientHeight + 1).length"
    assert page.eval_on_selector_all(".ds-card", spilt) == 0
    assert page.locator(".ds-card").count() == sum(card.copies for card in RULES.cards.values())


def test_a_face_shows_all_that_is_printed_and_a_designers_text_stays_text():
    shown = Parsed(print_sheets(RULES, ["ruby", "war-pick"]).replace("<", " <")).text
    for words in ("raw Ruby", "refined", "price 4", "item, weapon", "Silver", "11"):
        assert words in shown
    assert "img" not in Parsed(print_sheets(renamed(HOSTILE))).tags


def test_the_command_prints_only_the_added_cards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text("name,kind,copies,value,recipe\nMug,item,3,5,iron")
    assert main(["cards", "--add", "new.csv", "--only-added", "--print", "new.html"]) == 0
    assert (tmp_path / "new.html").read_text("utf-8").count('class="ds-name"') == 3
