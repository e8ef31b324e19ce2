"""The lobby, and what is seen of seats, in a real browser."""

import pytest

pytest.importorskip("online_table")
pytestmark = pytest.mark.slow


def set_table_for_two(page):
    page.fill("[name=name-0]", "Dagna")
    page.fill("[name=name-1]", "Orik")
    page.select_option("[name=kind-1]", "")
    page.click("#start")
    page.wait_for_selector("#invitations")
    return [link.get_attribute("href") for link in page.locator(".invitation a").all()]


def sit(page, server, link):
    page.goto(server.address + link)
    page.wait_for_selector("[data-revision]")


def test_the_lobby_starts_on_the_starter_variant_and_quick_ticks_all_count(own_server, opened):
    page = opened(own_server().start().address)
    assert page.input_value("[name=variant]") == "starter"
    held = []
    page.route("**/form", lambda route: held.append(route))
    page.check("[name=open-market]")
    page.check("[name=fair-start]")
    page.select_option("[name=variant]", "full")
    while len(held) < 3:
        page.wait_for_timeout(20)
    for route in held:
        route.continue_()
    page.wait_for_selector("fieldset p >> nth=1")
    assert page.locator(".plugin :checked").count() == 2
    assert page.input_value("[name=variant]") == "full"


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (1,)])
def test_a_host_who_has_tried_a_friends_link_still_comes_to_their_own_seat(server, opened, order):
    page = opened(server.address)
    links = set_table_for_two(page)
    for seat in order:
        sit(page, server, links[seat])
    page.goto(server.address)
    assert page.get_attribute("#games li a", "href") != links[1]
    assert 0 not in order or page.get_attribute("#games li a", "href") == links[0]


def test_games_come_first_with_their_turn_and_can_be_removed(server, opened):
    page = opened(server.address, "phone")
    mine, theirs = (server.open_table(None, None)["seats"][seat] for seat in (0, 1))
    for link in (mine, theirs):
        sit(page, server, link)
    page.goto(server.address)
    page.wait_for_selector("#games .own-move")
    told = page.locator("#games li p").all_inner_texts()
    assert told == ["Turn 1 · Your move", "Turn 1 · Waiting for Smith 0"]
    assert page.locator("#games li").last.bounding_box()["y"] < 700

    page.tap("#games .remove >> nth=0")
    page.tap("#games [role=status] button")
    assert page.get_attribute("#games li a", "href") == mine
    page.tap("#games .remove >> nth=0")
    page.reload()
    page.wait_for_selector("#games li")
    assert [link.get_attribute("href") for link in page.locator("#games a").all()] == [theirs]


def test_an_invisible_name_is_refused_in_the_pages_language(server, browsers):
    with browsers("chromium").new_page(locale="cs") as page:
        page.goto(server.address)
        page.fill("[name=name-0]", "\N{HANGUL FILLER}")
        page.click("#start")
        assert page.inner_text(".trouble:not(:empty)") == "Ve jméně pro místo 1 není nic vidět."


def test_an_address_with_nothing_to_show_says_why_in_the_pages_language(server, browsers):
    link = server.open_table(None, None)["seats"][0]
    with browsers("chromium").new_page(locale="cs") as page:
        assert page.goto(f"{server.address}{link}/replay").status == 409
        assert page.inner_text("h2") == "Hra ještě neskončila."
        assert page.get_attribute("a", "href") == link
        page.goto(f"{server.address}{link}/review?language=en")
        assert page.inner_text("h2") == "The game is not over yet."
        assert page.goto(f"{server.address}/tabel").status == 404
        assert page.get_attribute("html", "lang") == "cs"

        server.visit(link).ask("leave")
        for bad in ("x", "-1", "999", "9" * 30):
            page.goto("about:blank")
            page.goto(f"{server.address}{link}#from-{bad}")
            page.get_by_text("Od tohoto místa není co hrát.").wait_for()


def test_a_stand_ins_moves_are_marked_in_a_rematch_and_the_owners_are_not(server, opened):
    links = server.open_table(None, None)["seats"]
    asker = server.visit(links[0])
    asker.ask("leave")
    asker.ask("rematch")
    again = server.visit(asker.news["rematch"])
    again.until(lambda: again.update["actions"])
    again.ask("act", **again.move())

    page = opened(server.address + links[1])
    page.click("a#rematch")
    page.get_by_text("Smith 1 is back.").first.wait_for()
    lines = page.locator("#story p[data-revision]").all()
    marks = {(line.inner_text()[:7], line.locator(".badge").count()) for line in lines}
    assert marks == {("Smith 1", 1), ("Smith 0", 0)}
