"""The pages, in real headless Chromium."""

import json
import os
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy.testing import arrange

pytest.importorskip("online_table")
MARKUP = "<img src=x onerror=alert(1)>"
OWN_MOVE = "[data-busy=false] #dock.own-move"


def revision(page):
    return int(page.get_attribute("[data-busy=false]", "data-revision"))


def reach(page, number):
    page.wait_for_selector(f"[data-busy=false][data-revision='{number}']")


def follow_the_hint(page):
    """Through the card's own menu, where the hint is about a card."""
    page.click("#hint")
    page.wait_for_selector("#take-hint")
    cards = page.locator("#hand .card.hinted.live")
    if cards.count():
        cards.first.click()
    in_menu = page.locator("#menu .move.hinted:visible")
    if in_menu.count():
        in_menu.click()
    else:
        if page.is_visible("#menu"):
            page.keyboard.press("Escape")
        page.click("#take-hint")
    page.wait_for_selector("[data-busy=false]")


def press_a_button(page):
    page.locator("#dock .move").last.click()
    page.wait_for_selector("[data-busy=false]")


def play(pages, moves, move):
    """Until so many moves are made or the game is over."""
    while moves and not all(page.locator("#ending").count() for page in pages):
        if page := next((page for page in pages if page.locator(OWN_MOVE).count()), None):
            move(page)
            moves -= 1
        else:
            pages[0].wait_for_timeout(100)


def test_two_people_and_a_bot_play_a_game_across_a_restart(own_server, short_game, opened):
    server = own_server("--cards", short_game).start()
    host = opened(server.address)
    host.fill("[name=name-0]", MARKUP)
    host.select_option("[name=kind-1]", label="Person")
    host.fill("[name=name-1]", "Žofie")
    host.click("#add-seat")
    host.click("#start")
    invitations = host.locator(".invitation")
    guest = opened(invitations.nth(1).locator("input").input_value(), "phone", "cs")
    invitations.first.get_by_text("Sit here").click()
    host.wait_for_selector(OWN_MOVE)
    play([host, guest], 2, follow_the_hint)
    reach(guest, stored := revision(host))

    before = [page.inner_text("#story") for page in (host, guest)]
    server.kill()
    for page in (host, guest):
        page.wait_for_selector("#dock.offline")
    server.start()
    for page in (host, guest):
        page.wait_for_selector("#dock:not(.offline)")
    assert [page.inner_text("#story") for page in (host, guest)] == before
    guest.reload()
    reach(guest, stored)
    assert guest.inner_text("#story") == before[1]

    play([host, guest], 3, follow_the_hint)
    play([host, guest], 100, press_a_button)
    scores = host.locator("#ending .score").all_inner_texts()
    assert len(scores) == 3
    assert guest.locator("#ending .score").all_inner_texts() == scores
    assert MARKUP in guest.inner_text("#ending")
    assert guest.evaluate("document.documentElement.scrollWidth") == 390
    assert (host.inner_text("#rematch"), guest.inner_text("#rematch")) == ("Rematch", "Odveta")

    with host.expect_popup() as replay:
        host.click("#replay")
    replay.value.wait_for_selector("#slider")
    host.click("#rematch")
    guest.click("a#rematch")
    guest.wait_for_selector("[data-revision='0'] #dock.own-move")
    guest.goto(server.address)
    guest.wait_for_selector("#start")
    assert guest.locator("li a[href^='/table/']").count() == 2


def test_a_card_says_what_it_lacks_what_it_costs_and_why_a_move_is_grey(server, opened):
    state = arrange(hand="iron-axe", workshop=["iron"], warehouse="ruby", coins=0)
    view = ds.view(state, 0)
    page = opened(server.address + server.store(state)[0])
    tag = page.inner_text("[data-id=iron-axe] .tag")
    assert tag == ds.describe(view.quote("iron-axe"), view) == "missing Ruby"
    assert page.inner_text("[data-id=ruby] .tag") == f"price {view.quote('ruby').price}"
    page.click("[data-id=ruby]")
    refusal = ds.why_not(state, ds.parse_action("buy ruby to market", state.rules))
    assert page.inner_text("#menu .unavailable small") == ds.describe(refusal, view)
    assert page.locator("#menu .move").count() == 0


def test_the_keyboard_alone_plays_and_a_double_click_moves_once(server, opened):
    page = opened(server.address + server.store(ds.new_game(2, seed=1))[0])
    page.wait_for_selector(OWN_MOVE)
    for key in ("c", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    reach(page, 1)
    assert page.evaluate("document.activeElement.matches('.card')")
    page.keyboard.press("u")
    reach(page, 2)

    # The server answers between the halves of the click, and a draw takes the end's place.
    for number in (3, 4):
        for key in ("c", "Enter", "Enter"):
            page.keyboard.press(key)
        reach(page, number)
    page.dblclick("#dock .move", delay=60)
    assert revision(page) == 5


def test_a_rematch_with_cards_that_only_an_earlier_release_took_says_why_not(server, opened):
    # Release 3 stored this game, which has a card that draws 0 resources.
    rows = (Path(__file__).with_name("fixtures") / "draws-nothing.jsonl").read_text().splitlines()
    page = opened(server.address + server.store(ds.Match.from_rows(rows).state, rows)[0])
    page.click("#rematch")
    assert "there can be no rematch" in page.inner_text("#toast:not(:empty)")
    assert "card 'idler'" in server.log.read_text()


def test_a_move_that_is_lost_with_the_connection_is_sent_again(server, opened):
    def lose_the_first_move(socket):
        def forward(message):
            moves.extend([message] if '"act"' in message else [])
            socket.close() if moves == [message] else to_server.send(message)

        to_server = socket.connect_to_server()
        socket.on_message(forward)

    moves = []
    page = opened("about:blank")
    page.route_web_socket("**/socket*", lose_the_first_move)
    page.goto(server.address + server.open_table(None, None)["seats"][0])
    page.click(".own .card.live")
    page.click("#menu .move")
    reach(page, 1)
    assert moves == [moves[0]] * 2


def test_a_player_comes_back_changes_language_and_leaves(own_server, opened):
    server = own_server("--bot-pause", 600).start()
    link = server.open_table(None, "greedy", turn_seconds=1)["seats"][0]
    page = opened(server.address + link)
    page.click("#back")
    page.wait_for_selector("#dock:has-text('A bot finishes this turn')")
    assert "has run out of time" in page.inner_text("#story")
    page.select_option("#language", "cs")
    page.wait_for_selector("#status:has-text('Tah 1')")
    page.click("#leave")
    page.click("#leave-for-good")
    assert page.inner_text("#ending .winner .name") == "Smith 1"
    for cut_short in (link[:-1], link.rpartition("/")[0]):
        page.goto(server.address + cut_short)
        assert "nevede" in page.inner_text(".notice h2")


def test_an_auction_needs_no_code_of_its_own(server, opened):
    pytest.importorskip("grand_bazaar")
    links = server.open_table(None, None, plugins=["grand-bazaar"])
    seller, bidder = (opened(server.address + link) for link in links["seats"])
    seller.click("#dock .move")
    reach(seller, 1)
    seller.click(".own .card.live")
    seller.click("#menu .move")
    lot = bidder.get_attribute("[data-zone='grand-bazaar:lot'] .card", "data-id")
    assert bidder.locator("#dock .stakes .ds-card").count() == 1
    bidder.select_option("#dock select", label="Bid 12 – costs 12 coins")
    bidder.click("#dock .move-list .move")
    reach(bidder, 3)
    assert bidder.inner_text(".own .coins") == "3"
    assert bidder.locator(f".own [data-zone=hand] [data-id='{lot}']").count()


def test_the_cookbooks_draft_needs_no_code_of_its_own(own_server, opened, tmp_path, monkeypatch):
    cookbook = pytest.importorskip("cookbook")
    installed = tmp_path / "draft-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: draft\nVersion: 1.0\n")
    entry = f"draft = cookbook:{cookbook.RECIPES['draft'].__name__}"
    (installed / "entry_points.txt").write_text(f"[dwarven_smithy]\n{entry}\n")
    folders = (tmp_path, Path(cookbook.__file__).parent)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
    server = own_server().start()
    links = server.open_table(None, None, "greedy", plugins=["draft"])
    pages = [opened(server.address + link) for link in links["seats"][:2]]

    picked = []
    for page in reversed(pages):
        page.click(".own .card.live")
        picked.append(json.loads(page.get_attribute("#menu .move", "data-action"))["card"])
        page.click("#menu .move")
    for page, card in zip(reversed(pages), picked, strict=True):
        page.wait_for_selector(f".own [data-zone=hand] [data-id='{card}']")
    while not pages[0].inner_text("#status").startswith("Turn 1"):
        play(pages, 1, follow_the_hint)
