"""Hints, the review and a turn that is tried again, in real headless browsers."""

import asyncio
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import dwarven_smithy as ds
from dwarven_smithy.analysis import Plan
from dwarven_smithy.testing import arrange

hints = pytest.importorskip("online_table.hints")
reviews = pytest.importorskip("online_table.reviews")

# In the last round the best is plain: craft the helm.
POSITION = {"hand": "horned-helm, gold, ruby", "workshop": "iron, copper, silver", "turns_left": 3}
IDLE = "[data-busy=false]"


@pytest.fixture(scope="module")
def server(shared_server):
    """Its advice is the real one, which is the same on any machine."""
    with shared_server(THOROUGH="1", HINT_WAIT="0.1") as server:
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


def test_with_full_zones_a_hint_can_be_followed_in_its_order_to_the_end(server, opened):
    state = arrange(
        hand="war-pick, gold, ruby, amber, anvil, copper",
        workshop="3 iron, 2 silver, 2 mithril",
        market="2 copper, diamond, miner",
    )
    page = opened(server.address + server.store(state)[0])
    for phase in ("act", "draw"):
        page.click("#hint")
        page.wait_for_selector("#take-hint:focus")
        assert page.inner_text("#coach .why"), phase
        for done in range(page.locator(".orders li").count()):
            assert ticks(page) == done
            press(page, "#take-hint")
        assert page.is_hidden("#coach")
    assert page.inner_text("#status").startswith("Turn 2")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_hint_that_a_busy_host_holds_up_is_the_same_and_still_takes_the_focus(server, opened):
    prompt, held_up = (server.store(arrange(**POSITION))[0] for _ in range(2))
    player = server.visit(prompt)
    player.hint()
    page = opened(server.address + held_up)
    with server.workers_stopped():
        page.click("#hint")
        page.wait_for_selector(f"{IDLE} #coach:has-text('Thinking')")
    page.wait_for_selector("#take-hint:focus")
    orders = [order["text"] for order in player.news["hint"]["orders"]]
    assert page.locator(".orders li").all_inner_texts() == orders


def test_a_menu_opens_on_the_one_move_that_the_hint_means(server, opened):
    page = opened(server.address + server.store(arrange(hand="diamond", turns_left=0))[0])
    page.click("#hint")
    page.click("#hand .card.hinted")
    assert page.locator("#menu .move.hinted").count() == 1
    assert page.inner_text("#menu .move.hinted:focus").startswith("Sell")


def test_a_hint_offers_no_step_that_the_game_has_made_impossible():
    async def shown_after_the_first_step():
        match = ds.Match(arrange(hand="gold"))
        first, second = (ds.parse_action(f"play {card} to market", ds.Rules()) for card in steps)
        planning = asyncio.create_task(asyncio.sleep(0, Plan((first, second), 0.5)))
        hint = hints.Hint(match, 0, planning)
        await planning
        later = match.act(0, first)
        hint.follow(match.state, first, later.state)
        return hint.shown(later, "en")

    # As if the plan had counted on drawing a ruby.
    steps = "gold", "ruby"
    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor() as thread:
        shown = thread.submit(asyncio.run, shown_after_the_first_step()).result()
    assert (shown["is_followed"], shown["step"]) == (False, [])


def test_the_same_game_gets_the_same_hint_and_review_in_any_language(server):
    found = []
    for language in ("en", "cs"):
        link = server.store(arrange(**POSITION))[0]
        player = server.visit(link, f"language={language}")
        plan = player.hint()["rest"]
        player.ask("act", revision=0, action={"type": "end"})
        player.ask("leave")
        page = server.request(f"{link}/review?language={language}")[1]
        judgement = re.search(r"<article.*?</b>(.*?)</p>", page)[1]
        found.append((plan, re.findall(r"\d+", judgement)))
    assert found[0] == found[1]
    assert len(found[0][1]) > 1


def test_a_hints_steps_may_be_made_in_another_order_and_outlast_the_connection(server):
    link = server.store(arrange(**POSITION))[0]
    player = server.visit(link)
    plan = player.hint()["rest"]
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
