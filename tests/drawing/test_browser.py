"""The replay page and the notebook, in real headless Chromium."""

import attrs
import pytest

import dwarven_smithy as ds
from drawing.kit import HOSTILE, RULES, acted, finished, renamed
from dwarven_smithy.analysis import review
from dwarven_smithy.drawing import replay_page
from dwarven_smithy.testing import arrange


def html_of(match):
    return replay_page(match, sees_all=True)


def assert_shows(page, match, revision):
    assert page.inner_text("#counter") == f"Step {revision} of {match.revision}"
    assert page.input_value("#slider") == str(revision)
    coins = [str(player.coins) for player in match.state_at(revision).players]
    assert page.locator(".ds-who .ds-coin").all_inner_texts() == coins


@pytest.mark.slow
def test_keys_buttons_slider_and_plot_step_through_the_game(opened):
    match = finished()
    last = match.revision
    turns = [ds.view(match.state_at(n), None).turn for n in range(last + 1)]
    page = opened(html_of(match))
    for key, revision in [
        *(("ArrowLeft", 0), ("ArrowRight", 1), ("Shift+ArrowRight", turns.index(2))),
        *(("Shift+ArrowRight", turns.index(3)), ("Shift+ArrowLeft", turns.index(2))),
        *(("End", last), ("ArrowRight", last), ("ArrowLeft", last - 1), ("Home", 0)),
    ]:
        page.keyboard.press(key)
        assert_shows(page, match, revision)

    page.fill("#slider", "20")
    assert_shows(page, match, 20)
    page.press("#slider", "ArrowRight")
    assert_shows(page, match, 21)
    page.click("#last")
    assert "Game over" in page.inner_text(".ds-status")
    assert page.locator("#plot polyline").count() == 2
    page.click("#plot")
    assert last / 3 < int(page.input_value("#slider")) < last * 2 / 3


@pytest.mark.slow
def test_space_plays_and_pauses(opened):
    match = finished()
    page = opened(html_of(match), "#5")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    for _ in ("play", "pause"):
        page.keyboard.press("Space")
        page.clock.run_for(1900)
        assert_shows(page, match, 8)


@pytest.mark.slow
def test_every_step_says_what_happened(opened):
    match = finished()
    told = opened(html_of(match)).evaluate(
        """last => Array.from({length: last + 1}, () => {
            const text = document.querySelector("#log > div:last-child").innerText;
            document.getElementById("on").click();
            return text;
        })""",
        match.revision,
    )
    assert told[0] == "Turn 1: Ann"
    assert all(told)


@pytest.mark.slow
def test_pointing_at_a_card_shows_its_text(opened):
    page = opened(html_of(finished(rules=renamed("Słowo"))))
    page.hover(".ds-seat .ds-card[title]")
    assert page.inner_text("#close-up .ds-text").endswith(". Słowo")


@pytest.mark.slow
@pytest.mark.parametrize("name", [HOSTILE, "W" * 190])
def test_any_names_stay_text_and_fit_a_phone(opened, name):
    page = opened(html_of(finished((name, "Ben"), renamed(name))), width=360)
    for key in ("Shift+ArrowRight", "End"):
        page.keyboard.press(key)
        page.hover(".ds-seat .ds-card[title]")
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for text in (page.title(), *map(page.text_content, (".ds-player", "#log", "#close-up"))):
        assert name[:40] in text


@pytest.mark.slow
def test_without_scripts_the_page_shows_the_end(opened):
    page = opened(html_of(finished()), java_script_enabled=False)
    assert "Game over" in page.inner_text(".ds-status")


@pytest.mark.slow
def test_a_notebooks_other_cells_keep_their_styles(opened):
    neighbours = "<div id=n><h1>a</h1><p>b<a href=#>c</a></p><table><tr><td>d</table></div>"
    styles = """[document.body, ...document.querySelectorAll("#n, #n *")].map((element) => {
        const style = getComputedStyle(element);
        return [...style].filter((name) => !/size|height|origin/.test(name) || /font/.test(name))
            .map((name) => style.getPropertyValue(name));
    })"""
    head = (
        "<!doctype html><meta charset=utf-8><link rel=icon href=data:,><html style=overflow:hidden>"
    )
    alone = opened(head + neighbours).evaluate(styles)
    page = opened(head + neighbours + finished(rules=RULES).view(0)._repr_html_())
    assert page.locator(".ds-card").count() > 10
    assert page.evaluate(styles) == alone


@pytest.mark.slow
def test_on_a_phone_the_narration_stays_in_view_and_the_buttons_suit_a_finger(opened):
    page = opened(html_of(finished(("Ann", "Ben", "Cy", "Di"))), width=390)
    for _ in range(8):
        page.click("#turn-on")
        box = page.locator("#log").bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] <= 800
    assert page.locator("#on").bounding_box()["height"] >= 44


@pytest.mark.slow
def test_a_review_shows_the_verdict_of_the_turn_at_hand(opened):
    match = finished().branch(40)
    turns = review(match, seconds=0.01)
    page = opened(replay_page(match, sees_all=True, review=turns), f"#{turns[1].revision}")
    assert page.inner_text("#review article:visible").startswith("Turn 2: Ben.")
    assert page.locator("#chances polyline").count() == 2


@pytest.mark.slow
def test_a_review_opens_on_the_worst_turn_and_sums_up_rivals_only_after_the_game(opened):
    match = finished().branch(60)
    turns = [attrs.evolve(turn, coins=0, loss=0) for turn in review(match, seconds=0.01)]
    turns[2] = attrs.evolve(turns[2], coins=30, coins_margin=2)
    turns[3] = attrs.evolve(turns[3], coins=40, coins_margin=2)
    for shown, names_the_rival in ((match, False), (match.leave(1), True)):
        page = opened(replay_page(shown, 0, review=turns))
        assert "Turn 3: " in page.inner_text("#review article:visible")
        assert page.input_value("#slider") == str(turns[2].revision)
        assert ("Ben" in page.inner_text("#summary")) == names_the_rival


@pytest.mark.slow
def test_a_review_tells_a_plan_that_goes_on_after_the_end_of_the_phase(opened):
    hand = "starlight-plate, iron, copper, mithril"
    match = ds.Match(arrange(apprentices="night-smith", hand=hand, turns_left=2))
    match = acted(match, "end").leave(1)
    page = opened(replay_page(match, 0, review=review(match, seat=0)))
    better = page.locator(".plans > div").last.locator("p").all_inner_texts()
    goes_on = better.index("End the phase, which goes on for Night Smith.")
    assert any(order.startswith("Craft Starlight Plate") for order in better[goes_on:])


@pytest.mark.slow
def test_a_phone_gets_links_for_a_finger_no_talk_of_keys_and_the_winner_at_the_end(opened):
    match = acted(ds.Match(arrange(RULES, hand="iron")), "end").leave(1)
    html = replay_page(match, 0, review=review(match, seat=0), back="#", play_on="#")
    page = opened(html, width=390, is_mobile=True, has_touch=True)
    heights = [link.bounding_box()["height"] for link in page.locator("a:visible").all()]
    assert len(heights) >= 2
    assert min(heights) >= 44
    assert "Tap a card" in page.inner_text("aside")
    assert "Shift" not in page.inner_text("aside")
    page.tap("#last")
    assert page.inner_text("#log p >> nth=-1") == f"{ds.describe(match.view(0), match.state)}."
