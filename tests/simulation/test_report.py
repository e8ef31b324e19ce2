import re
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser

import pytest

from dwarven_smithy.simulation import compare, simulate, tournament
from simulation.kit import Cheat, Crafter, Flaky, item, tiny

matplotlib = pytest.importorskip("matplotlib")

NAMES = ['<script>x</script> id="a"', r"$\frac{1$ & $x^2$", "鍛冶屋 Válečný"]
RULES = tiny(*(item(f"card-{n}", name=name, copies=2) for n, name in enumerate(NAMES)))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append((self.tags[-1] if self.tags else "", data))


@pytest.fixture(scope="module")
def run():
    return simulate(30, bots={"<b>": Flaky, "b": Crafter}, rules=RULES, seed=1)


@pytest.fixture(scope="module", params=["simulation", "comparison"])
def page(request, run):
    if request.param == "comparison":
        other = RULES.replace(cards=[*RULES.cards.values(), item("new")])
        run = compare(RULES, other, 20, bots=[Flaky, Crafter], seed=1)
    return Page(run.to_html())


@pytest.mark.slow
def test_names_stay_text_in_plots_and_tables(page):
    assert "script" not in page.tags
    for name in NAMES:
        assert ("text", name) in page.texts
        assert ("td", name) in page.texts


def test_the_page_has_its_plots_and_needs_nothing_else(page):
    assert page.attributes.count(("class", "ds-plot")) == 7
    ids = Counter(value for name, value in page.attributes if name == "id")
    assert set(ids.values()) == {1}
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    links += [url for _, value in page.attributes for url in re.findall(r"url\((.*)\)", value)]
    assert all(link.startswith("data:") or link.removeprefix("#") in ids for link in links)


def test_a_tournaments_page_has_its_plots_and_keeps_names_text():
    bots = dict(zip(NAMES, [Flaky, Crafter, Cheat], strict=True))
    page = Page(tournament(12, bots=bots, rules=RULES, seed=1).to_html())
    assert page.attributes.count(("class", "ds-plot")) == 2
    assert "script" not in page.tags
    assert all(("td", name) in page.texts for name in NAMES)


def test_crashes_come_with_their_records(page):
    assert any(tag == "pre" and "\nseed: " in text for tag, text in page.texts)
    assert not any("\x1b" in text for _, text in page.texts)


@pytest.mark.filterwarnings("error")
def test_matplotlibs_settings_are_neither_used_nor_changed(run):
    usual = run.to_html()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 40}):
        assert run.to_html() == usual
        assert (matplotlib.rcParams["font.size"], matplotlib.rcParams["text.usetex"]) == (40, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bot", [Crafter, Cheat])
def test_one_game_or_none_still_makes_a_page(bot):
    html = simulate(1, bots=[bot], rules=RULES, seed=1).to_html()
    assert ("Who wins" in html, "Crashes" in html) == (bot is Crafter, bot is Cheat)
    assert not re.search(r"\b(nan|inf)\b", html)


@pytest.mark.slow
def test_simulation_imports_no_extra_by_itself():
    code = (
        "import sys; from dwarven_smithy._cli.main import main;"
        "main(['simulate', '--games', '1', '--jobs', '1']);"
        "assert not {'matplotlib', 'numpy', 'rich', 'distributed'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
