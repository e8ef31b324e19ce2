"""Dragging, quick clicks, the layout and the focus, in real headless Chromium."""

import json

import pytest

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.testing import arrange, play

pytest.importorskip("online_table")

both_sizes = pytest.mark.parametrize("size", ["desktop", "phone"])


@pytest.fixture
def seated(server, opened):
    def seat(state, *manner):
        page = opened(server.address + server.store(state)[state.to_act], *manner)
        page.click("#got-it")
        return page

    return seat


def reach(page, revision):
    page.wait_for_selector(f"[data-busy=false][data-revision='{revision}']")


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(page, card, target):
    """By finger where there is one. Gives what was said of the move before it was dropped."""
    start = middle(page, card)
    lifted = {"x": start["x"], "y": start["y"] - 20}
    if page.evaluate("navigator.maxTouchPoints"):
        line = page.context.new_cdp_session(page)

        def touch(kind, *points):
            line.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch("touchStart", start)
        move, drop = (lambda point: touch("touchMove", point)), (lambda: touch("touchEnd"))
    else:
        page.mouse.move(**start)
        page.mouse.down()
        move, drop = (lambda point: page.mouse.move(**point)), page.mouse.up
    move(lifted)
    page.wait_for_selector(".ghost", state="attached")
    move(middle(page, target))
    said = page.inner_text(".caption:not(:empty)")
    drop()
    return " ".join(said.split())


@both_sizes
def test_a_turn_takes_one_gesture_for_each_thought(seated, size):
    state = arrange(hand="war-pick, gold, ruby", workshop="iron, silver", warehouse="amber")
    page = seated(state, size)
    said = [
        drag(page, "#hand [data-id=gold]", "[data-zone=warehouse]"),
        reach(page, 2),
        drag(page, "#hand [data-id=war-pick]", ".pad[data-action*=craft]"),
        reach(page, 3),
        drag(page, "[data-zone=warehouse] [data-id=amber]", ".own [data-zone=workshop]"),
        reach(page, 4),
    ]
    assert said[::2] == [
        "Sell raw Gold brings 2 coins",
        "Craft War Pick from the hand with Iron and Silver brings 11 coins next turn",
        "Buy Amber to the workshop costs 3 coins",
    ]
    page.click("#dock .move")
    page.click("#dock .move:has-text('Draw 4 resource cards')")
    reach(page, 9)
    assert page.locator("#story p.drew").count() == 1


def test_quick_clicks_on_a_deck_are_all_counted(seated):
    page = seated(play(arrange(), "end"))
    assert "4 to go" in page.inner_text("#dock")
    page.click("[data-zone=guild] .card", click_count=3)
    reach(page, 3)
    assert "1 to go" in page.inner_text("#dock")


def test_what_is_grey_says_why_and_what_is_undone_is_struck_out(seated):
    page = seated(arrange(hand="gold", market="4 iron"))
    page.click("#undo", force=True)
    assert page.inner_text("#toast:not(:empty)") == "There is nothing to undo."
    page.click("#hand .card")
    assert "Sell raw Gold" in page.inner_text("#menu .unavailable")
    page.click("#menu .move")
    reach(page, 1)
    page.click("#undo")
    reach(page, 2)
    assert "plays Gold to the workshop" in page.inner_text("#story .undone")
    assert "takes back an action. (Player 0 plays Gold" in page.inner_text("#story p:last-child")


def test_a_rivals_card_shows_its_price_and_a_flipped_one_looks_it(seated):
    pytest.importorskip("grand_bazaar")
    rules = ds.Rules(plugins=["grand-bazaar", "open-market"])
    page = seated(arrange(rules, tools="vain", others={1: {"market": "gold"}}))
    assert page.inner_text(".others [data-id=gold] .tag") == f"price {rules.cards['gold'].price}"
    page.click("[data-id='grand-bazaar:vain']")
    assert "costs 2 coins" in page.inner_text("#menu .move")
    page.click("#menu .move")
    page.wait_for_selector(".card.marked[data-id='grand-bazaar:vain']")


@both_sizes
def test_late_in_a_game_of_four_the_status_hand_and_decision_are_in_view(seated, size):
    state, bot = ds.new_game(4, seed=3), GreedyBot(1)
    while (view := ds.view(state, state.to_act)).turn < 29:
        state = ds.apply(state, bot.choose(view, view.actions))
    page = seated(state, size, "cs")
    for scrolled in (0, 9_999):
        page.evaluate(f"document.getElementById('board').scrollTop = {scrolled}")
        for part in ("#status", "#hand .card", "#dock .prompt", "#dock .move"):
            on_top = "([x, y, part]) => !!document.elementFromPoint(x, y)?.closest(part)"
            assert page.evaluate(on_top, [*middle(page, part).values(), part]), part
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_the_focus_never_falls_to_the_body(seated):
    page = seated(arrange(hand="gold"))
    for revision, keys in enumerate(
        (["c", "Enter", "Enter"], ["u"], ["m", "Enter"], ["m", "Enter"]), 1
    ):
        for key in keys:
            assert page.evaluate("document.activeElement !== document.body")
            page.keyboard.press(key)
        reach(page, revision)
    page.keyboard.press("h")
    page.wait_for_selector("#take-hint:focus")
    page.keyboard.press("Enter")
    reach(page, 5)
    assert page.evaluate("document.activeElement !== document.body")


def test_the_others_hand_a_seat_to_a_bot_and_the_story_says_so(server, opened):
    page = opened(server.address + server.open_table(None, None)["seats"][1])
    page.click(".hand-over")
    page.wait_for_selector("#dock.own-move")
    assert "A bot stands in for Smith 0." in page.inner_text("#story")
    assert page.locator("#story p .badge").count() > 1


def test_without_a_line_nothing_is_lost_in_silence(own_server, opened):
    server = own_server().start()
    page = opened(server.address + server.open_table(None, None)["seats"][0])
    page.wait_for_selector("#dock.own-move")
    server.kill()
    page.wait_for_selector("#dock.offline")
    page.select_option("#language", "cs")
    assert (page.inner_text("#leave"), page.is_disabled("#leave")) == ("Odejít", True)


def test_the_review_is_one_click_away_and_leads_to_a_new_table(server, opened):
    page = opened(server.address + server.store(arrange(hand="gold", kings_items="oathkeeper"))[0])
    page.click("#dock .move")
    page.click("#leave")
    page.click("#leave-for-good")
    page.click("#ending .card")
    assert page.inner_text("dialog h2") == "Oathkeeper"
    page.keyboard.press("Escape")
    page.click("#review")
    page.click("article:visible a")
    page.wait_for_selector("[data-revision='0'] #dock.own-move")


def test_the_lobby_forgets_no_running_game(server, opened):
    page = opened(server.address)
    games = [
        {"id": str(n), "names": ["A"], "made": 0, "own": "/", "isOver": n % 2} for n in range(40)
    ]
    page.evaluate("games => localStorage.setItem('games', games)", json.dumps(games))
    page.click("#start")
    page.wait_for_selector("#dock.own-move")
    kept = json.loads(page.evaluate("localStorage.getItem('games')"))
    assert [sum(bool(game["isOver"]) == over for game in kept) for over in (False, True)] == [
        21,
        12,
    ]
