"""Hints, the review and a turn that is tried again, in real headless browsers."""

import re
from types import SimpleNamespace

import pytest

from dwarven_smithy.testing import arrange

reviews = pytest.importorskip("online_table.reviews")

# In the last round the best is plain: craft the helm.
POSITION = {"hand": "horned-helm, gold, ruby", "workshop": "iron, copper, silver", "turns_left": 3}
IDLE = "[data-busy=false]"


@pytest.fixture(scope="module")
def server(shared_server):
    """Its advice is the real one, which is the same on any machine."""
    with shared_server(THOROUGH="1") as server:
        yield server


def press(page, control):
    """And wait for the move that it makes."""
    before = page.get_attribute(IDLE, "data-revision")
    page.click(control)
    page.wait_for_selector(f"{IDLE}:not([data-revision='{before}'])")


def ticks(page):
    return page.locator(".orders li.done").count()


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_a_hint_stays_ticks_off_its_steps_and_covers_no_card(server, opened, size):
    page = opened(server.address + server.store(arrange(**POSITION))[0], size)
    page.click("#got-it")
    page.click("#hint")
    page.wait_for_selector("#take-hint:focus")
    orders = page.locator(".orders li").all_inner_texts()
    assert orders[-1] == "End the action phase."
    assert page.inner_text("#take-plan small") == "up to “End the action phase”"
    is_on_top = """(card) => {
        const { x, y, width, height } = card.getBoundingClientRect();
        return card.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    assert all(
        card.evaluate(is_on_top) for card in page.locator(".zone .card:not(.others *)").all()
    )

    press(page, "#take-hint")
    assert (page.locator(".orders li").all_inner_texts(), ticks(page)) == (orders, 1)
    press(page, "#undo")
    assert ticks(page) == 0
    page.click("[data-id=horned-helm]")
    press(page, "#menu .move:has-text('Discard')")
    assert page.is_visible("#new-hint")
    press(page, "#undo")
    page.select_option("#language", "cs")
    page.wait_for_selector(".orders li:has-text('Ukončit')")

    hand = page.locator("#hand .card").count()
    press(page, "#take-plan")
    assert page.is_hidden("#coach")
    press(page, "#undo")
    assert (page.locator("#hand .card").count(), ticks(page)) == (hand, 0)


def test_a_hints_steps_may_be_made_in_another_order_and_outlast_the_connection(server):
    link = server.store(arrange(**POSITION))[0]
    player = server.visit(link)
    player.ask("hint")
    plan = player.news["hint"]["rest"]
    later = next(a for a in plan[1:-1] if a in [o["action"] for o in player.update["actions"]])
    player.ask("act", revision=0, action=later)
    plan.remove(later)
    assert server.visit(link).news["hint"]["rest"] == plan


def test_a_hint_is_for_its_own_seat_alone(server):
    links = server.open_table(None, None)
    server.visit(links["seats"][0]).ask("hint")
    others = [server.visit(link) for link in (links["seats"][1], links["spectators"])]
    assert [other.news["hint"] for other in others] == [None, None]


@pytest.mark.parametrize(("browser", "size"), [("chromium", "phone"), ("firefox", "desktop")])
def test_a_wasted_turn_is_reviewed_tried_again_and_compared(server, opened, browser, size):
    link = server.store(arrange(**POSITION))[0]
    page = opened(server.address + link, size, browser=browser)
    page.click("#got-it")
    page.click("[data-id=horned-helm]")
    press(page, "#menu .move:has-text('Discard')")
    press(page, "#dock .move")
    page.click("#leave")
    page.click("#leave-for-good")
    page.click("#review")
    assert re.search(r"cost about \d+ coins", page.inner_text("article:visible"))
    assert page.inner_text("#summary").startswith("Coins lost in a turn, on average: Player 0")

    page.click("article:visible >> text=Try it again")
    page.wait_for_selector("[data-revision='0'] #dock.own-move")
    page.click("#hint", force=True)
    assert "hidden" in page.inner_text("#toast:not(:empty)")
    assert "Craft" not in page.inner_text("#side")
    page.click("[data-id=horned-helm]")
    press(page, "#menu .move:has-text('Craft')")
    press(page, "#dock .move")
    new, old = (int(page.inner_text(f"[data-way={way}] .lost b")) for way in ("new", "old"))
    assert new < old
    assert "Discard" in page.inner_text("[data-way=old]")
    assert "Craft Horned Helm" in page.inner_text("[data-way=best]")

    page.click("#once-more")
    page.wait_for_selector("[data-revision='0'] #dock.own-move")
    press(page, "#dock .move")
    page.click("#back-to-review")
    page.wait_for_url(f"**{link}/review*")


def test_a_turn_is_compared_only_at_a_table_where_it_was_tried_to_its_end(server):
    link = server.store(arrange(**POSITION))[0]
    player = server.visit(link)
    player.ask("act", revision=0, action={"type": "end"})
    player.ask("leave")
    again = server.request(link + "/branch", {"revision": 0})[1]["link"]
    for table in (link, again):
        assert server.request(table + "/comparison", {})[1]["code"] == "nothing-to-compare"
    player = server.visit(again)
    assert player.news["retry"] == {"turn": 1, "is_done": False}
    player.ask("act", revision=0, action={"type": "end"})
    assert player.news["retry"] == {"turn": 1, "is_done": True}
    comparison = server.request(again + "/comparison", {})[1]
    assert comparison["new"]["orders"] == comparison["old"]["orders"]


def test_a_review_sums_up_every_player_but_not_the_turns_of_a_stand_in(server):
    links = server.open_table(None, None, "greedy")
    player = server.visit(links["seats"][1])
    assert player.ask("hand-over", seat=0)["type"] == "done"
    player.until(lambda: player.update["actions"])
    player.ask("act", revision=player.update["revision"], action={"type": "end"})
    player.until(lambda: player.update["view"]["turn"]["number"] > 4)
    server.visit(links["seats"][0]).ask("leave")
    player.ask("leave")
    page = server.request(links["seats"][1] + "/review")[1]
    summary = page.partition('id="summary">')[2].partition("<")[0]
    assert [f"Smith {seat}" in summary for seat in range(3)] == [False, True, True]
    progress = server.request(links["seats"][1] + "/review", {})[1]
    assert progress["done"] == progress["of"] > 4


@pytest.mark.parametrize(
    ("coins", "loss", "verdict"),
    [(1, 0, "best"), (5, 0.1, "better"), (9, 0.1, "same"), (15, 0.1, "worse"), (9, 0.3, "worse")],
)
def test_a_new_turn_differs_from_the_old_only_beyond_the_margin(coins, loss, verdict):
    def turn(coins, loss):
        figures = {"coins": coins, "coins_margin": 3, "loss": loss, "margin": 0.05}
        return SimpleNamespace(**figures, is_mistake=coins > 3 or loss > 0.05)

    assert reviews.verdict(turn(coins, loss), turn(10, 0.1)) == verdict
