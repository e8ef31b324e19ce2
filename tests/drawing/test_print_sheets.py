"""Sheets to print, measured on the pages that Chromium and Firefox make of them."""

import io
import pickle
import shutil
import subprocess

import pytest
from PIL import Image, ImageChops

import dwarven_smithy as ds
from drawing.kit import HOSTILE, Parsed, renamed
from dwarven_smithy._cli.main import main
from dwarven_smithy.drawing import print_sheets

PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
DOTS_PER_MM = 5
# What many printers leave blank.
MARGIN = 6.35
SENTENCE = "When a rival sells a gem, take 1 coin from them and draw 1 guild card. "
HELPER = {"kind": "apprentice", "recipe": "2 iron + ruby"}
RULES = ds.Rules(
    cards=[
        *ds.Rules().cards.values(),
        ds.Card(name="Windbag", copies=11, ability=SENTENCE * 9, **HELPER),
        ds.Card(name="Talker", ability=SENTENCE * 3, **HELPER),
        ds.Card(name="Edelsteinschleifer", **HELPER),
        ds.Card(name="Donaudampfschifffahrtsgesellschaftskapitän", **HELPER),
    ]
)
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def printed(page, paper):
    """A picture of each page, as printed with the browser's usual margins."""
    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not on the PATH")
    # Playwright gives Firefox inches where it takes centimetres.
    scale = 2.54 if page.context.browser.browser_type.name == "firefox" else 1
    width, height, margin = (f"{length * scale}mm" for length in (*PAPERS[paper], 12.7))
    margins = dict.fromkeys(("top", "right", "bottom", "left"), margin)
    pdf = page.pdf(width=width, height=height, margin=margins)
    command = ["pdftoppm", "-r", str(25.4 * DOTS_PER_MM), "-png", "-"]
    pictures = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout
    return [Image.open(io.BytesIO(b"\x89PNG" + each)) for each in pictures.split(b"\x89PNG")[1:]]


def coloured(sheet):
    """How far the colour is from the left, top, right and bottom of the paper, in millimetres."""
    red, green, _ = sheet.convert("RGB").split()
    left, top, right, bottom = ImageChops.difference(red, green).point(lambda d: d > 30).getbbox()
    return [dots / DOTS_PER_MM for dots in (left, top, sheet.width - right, sheet.height - bottom)]


@pytest.mark.slow
@in_both_browsers
@pytest.mark.parametrize("paper", PAPERS)
def test_nine_whole_cards_lie_in_the_middle_of_a_page_and_their_backs_line_up(opened, paper):
    faces, backs, last, last_backs = printed(
        opened(print_sheets(RULES, ["windbag"], backs=True)), paper
    )
    # A card's frame is 3 mm inside of its cut.
    side, top = (PAPERS[paper][0] - 3 * 63) / 2 + 3, (PAPERS[paper][1] - 3 * 88) / 2 + 3
    assert coloured(faces) == pytest.approx([side, top, side, top], abs=0.6)
    assert coloured(backs) == pytest.approx([side, top, side, top], abs=0.6)
    # The last sheet has two cards at its left, so turned over their backs lie at the right.
    assert coloured(last)[::2] == pytest.approx([side, side + 63], abs=0.6)
    assert coloured(last_backs)[::2] == pytest.approx([side + 63, side], abs=0.6)
    for cut in range(4):
        x = side - 3 + 63 * cut
        strip = faces.convert("L").crop([n * DOTS_PER_MM for n in (x - 1, MARGIN, x + 1, 30)])
        rows = strip.point(lambda light: light < 200).getprojection()[1]
        assert sum(rows) / DOTS_PER_MM > 5


@pytest.mark.slow
@in_both_browsers
@pytest.mark.parametrize("paper", PAPERS)
def test_colour_bleeds_past_each_cut_and_the_backs_can_be_moved(opened, paper):
    sheets = print_sheets(RULES, ["windbag"], backs=True, bleed=3, backs_offset=(-1.5, 2))
    faces, backs, _, _ = printed(opened(sheets), paper)
    side, top = (PAPERS[paper][0] - 2 * 94) / 2, (PAPERS[paper][1] - 3 * 69) / 2
    assert coloured(faces) == pytest.approx([side, top, side, top], abs=0.6)
    assert coloured(backs) == pytest.approx([side - 1.5, top + 2, side + 1.5, top - 2], abs=0.6)


@pytest.mark.slow
@in_both_browsers
@pytest.mark.parametrize("language", ["en", "cs"])
def test_every_text_fits_its_card_and_the_picture_gives_way_first(opened, language):
    page = opened(print_sheets(RULES, language=language))
    spilt = "e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1"
    for parts in (".ds-card", ".ds-text"):
        assert page.eval_on_selector_all(parts, f"all => all.filter({spilt}).length") == 0
    assert page.locator(".ds-card").count() == sum(card.copies for card in RULES.cards.values())
    talker = page.locator(".ds-card", has_text="Talker")
    pixels = talker.locator(".ds-text").evaluate("e => parseFloat(getComputedStyle(e).fontSize)")
    assert pixels * 72 / 96 >= 8
    assert talker.locator(".ds-pip:visible").count() == 2
    names = page.locator(".ds-name").all_text_contents()
    assert "Edelsteinschleifer" in names
    assert [name[:4] for name in names if "\N{SOFT HYPHEN}" in name] == ["D\xado\xad"]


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


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--print", "x.pdf"], "Save as PDF"),
        (["--print", "x.PNG"], "name an .html file"),
        (["--print", "x.html", "--bleed", "6"], "from 0 to 5 mm"),
        (["--print", "x.html", "--backs-offset", "-1", "nan"], "from -10 to 10 mm"),
        (["--bleed", "3"], "need --print"),
    ],
)
def test_the_command_writes_nothing_that_was_not_meant(tmp_path, monkeypatch, capsys, flags, words):
    monkeypatch.chdir(tmp_path)
    assert main(["cards", *flags]) != 0
    assert words in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def with_image(folder, cell):
    """Rules from a sheet in `folder`, whose one card has this `image`."""
    folder.mkdir(exist_ok=True)
    sheet = folder / "new.csv"
    sheet.write_text(f"name,kind,copies,value,recipe,Image\nMug,item,3,5,iron,{cell}", "utf-8")
    return ds.Rules(cards=ds.load_cards(sheet, add_to=ds.Rules().cards))


@pytest.mark.parametrize("format", ["png", "jpeg", "gif", "webp"])
@pytest.mark.parametrize("cell", ["art/ruby.pic", "art\\ruby.pic", "./art/../art/ruby.pic"])
def test_a_picture_is_in_the_page_once_for_all_copies(tmp_path, format, cell):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "art" / "ruby.pic", format)
    assert print_sheets(with_image(tmp_path, cell), ["mug"]).count(f"data:image/{format};") == 1


@pytest.mark.slow
@in_both_browsers
def test_a_picture_is_printed(opened, tmp_path):
    Image.new("RGB", (8, 8), "#00f").save(tmp_path / "mug.png")
    (sheet,) = printed(opened(print_sheets(with_image(tmp_path, "mug.png"), ["mug"])), "A4")
    assert sheet.getpixel((105 * DOTS_PER_MM, 50 * DOTS_PER_MM)) == (0, 0, 255)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("ask Dagna", "has no file 'ask Dagna'"),
        ("https://example.com/mug.png", "has no file"),
        (".", "has no file"),
        ("../mug.png", "outside the sheet's folder"),
        ("{tmp}/mug.png", "outside the sheet's folder"),
        ("link.png", "outside the sheet's folder"),
        ("new.csv", "not a whole PNG, JPEG, GIF or WebP"),
        ("cut.png", "not a whole PNG"),
        ("huge.png", "larger than 10 MiB"),
    ],
)
def test_any_image_cell_loads_but_only_a_fit_picture_prints(tmp_path, cell, words):
    folder, picture = tmp_path / "set", tmp_path / "mug.png"
    rules = with_image(folder, cell.format(tmp=tmp_path))
    Image.new("RGB", (8, 8)).save(picture)
    (folder / "link.png").symlink_to(picture)
    (folder / "cut.png").write_bytes(picture.read_bytes()[:-20])
    with (folder / "huge.png").open("wb") as huge:
        huge.truncate(10 * 2**20 + 1)
    with pytest.raises(ds.CardTableError, match=words) as error:
        print_sheets(rules, ["mug"])
    assert [(fault.card, fault.column) for fault in error.value.faults] == [("mug", "image")]


def test_a_saved_game_neither_holds_nor_needs_the_sheets_folder(tmp_path):
    here, there = (with_image(tmp_path / name, "mug.png") for name in ("private", "other"))
    state = ds.new_game(2, seed=0, rules=here)
    assert ds.dumps(state) == ds.dumps(ds.new_game(2, seed=0, rules=there))
    assert b"private" not in pickle.dumps(state)
    loaded = ds.loads(ds.dumps(state)).rules
    assert loaded.cards["mug"].extra == {"image": "mug.png"}
    assert "Mug" in print_sheets(loaded, ["mug"])
