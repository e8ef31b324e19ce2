"""Dragging, quick clicks, the layout and the focus, in real headless Chromium."""

import json
import re

import pytest

import dwarven_smithy as ds
from dwarven_smithy.bots import GreedyBot
from dwarven_smithy.plugin import Card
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


def cards_in(page, zone):
    cards = page.locator(f".own [data-zone={zone}] .card")
    return cards.evaluate_all("cards => cards.map((card) => card.dataset.id)")


@both_sizes
def test_a_forbidden_drop_says_why_before_and_after_it_is_let_go(seated, size):
    state = arrange(hand="iron-axe, gold", workshop="7 iron", warehouse="ruby", coins=1)
    page = seated(state, size)
    for card, target, reason in [
        ("gold", ".own [data-zone=workshop] .card", "Your workshop is full"),
        ("iron-axe", "[data-zone=warehouse]", "The warehouse takes only resources"),
        ("iron-axe", ".own [data-id=iron]", "Iron Axe needs 1 refined Ruby"),
        ("ruby", ".own [data-zone=market]", "Ruby costs 4 coins; you have 1"),
        ("gold", "[data-zone=guild]", "That card cannot go there"),
    ]:
        assert drag(page, f"[data-id={card}]", target).startswith(reason)
        assert page.inner_text("#toast:not(:empty)").startswith(reason)
        assert abs(middle(page, "#toast")["y"] - middle(page, target)["y"]) < 80
    reach(page, 0)


def test_out_of_turn_a_drag_and_each_grey_button_say_so(server, opened):
    page = opened(server.address + server.store(ds.new_game(2, seed=1))[1])
    assert drag(page, "#hand .card", ".own [data-zone=market]") == "It is not your move."
    for key in ("h", "w"):
        page.keyboard.press(key)
        assert page.inner_text("#toast:not(:empty)") == "It is not your move."


@both_sizes
def test_an_item_that_is_dropped_on_one_of_its_resources_is_crafted(seated, size):
    state = arrange(hand="horned-helm, war-pick", workshop="iron, copper, silver, gold")
    page = seated(state, size)
    assert drag(page, "[data-id=horned-helm]", ".own [data-id=copper]").startswith("Craft")
    reach(page, 1)
    assert drag(page, "[data-id=war-pick]", ".own [data-id=gold]").startswith("Play")
    reach(page, 2)
    assert cards_in(page, "workshop") == ["horned-helm", "gold", "war-pick"]


def test_an_item_that_cannot_be_crafted_yet_is_told_where_it_can_be_laid(seated):
    page = seated(arrange(hand="iron-axe", workshop="iron"), "phone")
    said = drag(page, "[data-id=iron-axe]", ".own [data-id=iron]")
    assert said.startswith("Iron Axe needs 1 refined Ruby")
    assert said.endswith("drop it beside its resources.")
    drag(page, "[data-id=iron-axe]", ".own [data-zone=workshop]")
    reach(page, 1)
    assert cards_in(page, "workshop") == ["iron", "iron-axe"]


def test_a_swap_is_made_from_either_side(seated):
    page = seated(arrange(workshop="6 iron, gold", market="3 copper, ruby"))
    drag(page, ".own [data-id=gold]", ".own [data-id=ruby]")
    reach(page, 1)
    assert cards_in(page, "market") == ["copper"] * 3 + ["gold"]
    drag(page, ".own [data-id=gold]", ".own [data-id=iron]")
    reach(page, 2)
    assert cards_in(page, "market") == ["copper"] * 3 + ["iron"]


def completing(tool, **position):
    """Seat 0's next turn, as its craft of `tool` completes."""
    state = arrange(crafts=tool, **position)
    while (view := ds.view(state, state.to_act)).pending[0].name != "keeping":
        state = ds.apply(state, view.actions[-1])
    return state


@both_sizes
def test_a_first_tool_says_what_it_does_and_has_a_place(seated, size):
    page = seated(completing("anvil"), size)
    assert "need 1 iron fewer" in page.inner_text("#dock .abilities")
    assert drag(page, "#dock [data-key]", ".own [data-zone=tools]") == "Keep Anvil"
    reach(page, 1)
    assert cards_in(page, "tools") == ["anvil"]


def test_a_new_tool_that_is_dropped_on_an_old_one_takes_its_place(seated):
    page = seated(completing("anvil", tools="crucible, silver-tongs"))
    drag(page, ".own [data-id=anvil]", ".own [data-id=crucible]")
    reach(page, 1)
    assert cards_in(page, "tools") == ["anvil", "silver-tongs"]


def with_helper(ability):
    helper = Card(name="Helper", kind="apprentice", recipe="gold", ability=ability)
    return ds.Rules(cards=[*ds.Rules().cards.values(), helper])


@pytest.mark.parametrize(
    ("effect", "card", "target", "hand"),
    [
        ("discard a card from your hand", "#hand [data-id=iron]", "[data-zone=discards]", ["gold"]),
        ("look at the top 2 guild cards and keep 1", "[data-id=anvil]", "#hand .zone", None),
        ("draw a card", "[data-zone=guild] .card", "#hand .zone", None),
    ],
)
def test_what_a_designers_card_asks_is_answered_by_a_drag(seated, effect, card, target, hand):
    rules = with_helper(f"Once a turn, you may pay 1 coin to {effect}.")
    state = arrange(rules, apprentices="helper", hand="iron, gold", guild_deck="anvil, miner")
    page = seated(play(state, "use helper"))
    assert effect in page.inner_text("#dock .abilities")
    drag(page, card, target)
    reach(page, 1)
    assert cards_in(page, "hand") == (hand or ["anvil", "gold", "iron"])


def test_a_rivals_card_asks_for_a_choice_and_a_discard_on_a_phone(seated):
    ability = "As your turn ends, each rival loses 2 coins or discards a card from their hand."
    state = arrange(with_helper(ability), apprentices="helper", others={1: {"hand": "iron, gold"}})
    while state.to_act == 0:
        state = ds.apply(state, ds.legal_actions(state)[-1])
    page = seated(state, "phone")
    assert ability in page.inner_text("#dock .abilities")
    assert page.locator("#dock .moves").bounding_box()["width"] > 370
    page.tap("#dock .move:has-text('discard')")
    reach(page, 1)
    drag(page, "#hand [data-id=iron]", "[data-zone=discards]")
    reach(page, 2)
    assert cards_in(page, "hand") == ["gold"]


def test_a_move_that_costs_and_brings_coins_tells_both(seated):
    rules = with_helper("Once a turn, as an action, pay 1 coin to gain 3 coins.")
    page = seated(arrange(rules, apprentices="helper"))
    page.click("[data-id=helper]")
    assert re.findall(r"\d+", page.inner_text("#menu .move:has-text('Use') small")) == ["1", "3"]


def test_one_undo_takes_back_a_whole_gesture_even_after_a_restart(own_server, opened):
    server = own_server().start()
    page = opened(server.address + server.store(arrange(hand="oathkeeper, gold"))[0])
    drag(page, "[data-id=gold]", ".own [data-zone=market]")
    reach(page, 1)
    drag(page, "[data-id=oathkeeper]", "[data-zone=discards]")
    reach(page, 3)
    server.kill()
    server.start()
    page.reload()
    page.click("#undo")
    reach(page, 5)
    assert (cards_in(page, "hand"), cards_in(page, "market")) == (["oathkeeper"], ["gold"])
    assert page.locator("#story .undo").count() == 1


def test_a_second_finger_does_not_finish_the_first_ones_gesture(seated):
    page = seated(arrange(hand="gold", warehouse="ruby"), "phone")
    line = page.context.new_cdp_session(page)
    for resting_on in ("[data-zone=warehouse] h3", "[data-id=ruby]"):
        resting = {**middle(page, resting_on), "id": 0}
        other = {**middle(page, "#hand .card"), "id": 1}
        shifted = {**resting, "x": resting["x"] + 2}
        for kind, points in [
            ("touchStart", [resting]),
            ("touchStart", [resting, other]),
            ("touchMove", [shifted, other]),
            ("touchEnd", [shifted]),
            ("touchEnd", []),
        ]:
            line.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert drag(page, "#hand .card", ".own [data-zone=workshop]").startswith("Play Gold")
    reach(page, 1)
    assert cards_in(page, "workshop") == ["gold"]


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


def test_a_rivals_card_keeps_its_price_when_it_is_too_dear(seated):
    rules = ds.Rules(plugins=["open-market"])
    page = seated(arrange(rules, coins=4, warehouse="iron", others={1: {"market": "gold"}}))
    drag(page, "[data-id=iron]", ".own [data-zone=workshop]")
    reach(page, 1)
    assert page.inner_text(".others [data-id=gold]:not(.live) .tag") == "price 4"


def test_a_craft_wears_what_it_will_bring(seated):
    rules = ds.Rules(variant="starter")
    page = seated(arrange(rules, crafts="iron-axe", hand="ale-tankard", apprentices="armourer"))
    assert page.inner_text("[data-id=iron-axe] .ds-coin.changed") == "16"
    assert page.inner_text("[data-id=ale-tankard] .ds-coin:not(.changed)") == "10"


@both_sizes
def test_at_the_end_the_result_stands_once_and_nothing_covers_it(seated, size):
    page = seated(arrange(hand="gold"), size)
    page.click("#leave")
    page.click("#leave-for-good")
    result = page.inner_text("#ending h2")
    assert page.inner_text("body").count(result) == 1
    assert page.is_hidden("#hand")


@pytest.fixture(scope="module")
def late_game():
    pytest.importorskip("grand_bazaar")
    state, bot = ds.new_game(4, seed=3, rules=ds.Rules(plugins=["grand-bazaar"])), GreedyBot(1)
    while (view := ds.view(state, state.to_act)).turn < 29 or view.pending[0].name != "acting":
        state = ds.apply(state, bot.choose(view, view.actions))
    return state


@both_sizes
def test_late_in_a_game_of_four_all_of_ones_own_is_in_view_and_no_word_is_cut(
    seated, late_game, size
):
    page = seated(late_game, size, "cs")
    assert page.locator("[data-zone='grand-bazaar:lot']").count() == 0
    zones = [f".own [data-zone={zone}]" for zone in ("workshop", "market", "hand")]
    for part in ("#status", *zones, "[data-zone=warehouse]", "#dock .prompt", "#dock .move"):
        on_top = "([x, y, part]) => !!document.elementFromPoint(x, y)?.closest(part)"
        assert page.evaluate(on_top, [*middle(page, part).values(), part]), part
    cut = """(all) => all
        .filter((e) => getComputedStyle(e).overflow === "hidden")
        .filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight)
        .map((e) => e.textContent)"""
    assert page.locator(".tag, .zone h3, .own .ds-need").evaluate_all(cut) == []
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


def test_the_arrows_go_along_the_bar_and_tab_leaves_no_menu_open(seated):
    def ring():
        return page.evaluate("getComputedStyle(document.activeElement).outlineStyle")

    page = seated(arrange(hand="gold"))
    for key in ("c", "Enter"):
        page.keyboard.press(key)
    while page.evaluate("!!document.activeElement.closest('#menu')"):
        page.keyboard.press("Tab")
    assert page.is_hidden("#menu")
    for key in ("m", "Enter"):
        page.keyboard.press(key)
    reach(page, 1)
    assert ring() == "solid"
    for key in ("m", "ArrowRight"):
        page.keyboard.press(key)
        assert ring() == "solid"
    page.keyboard.press("Enter")
    reach(page, 2)
    assert page.inner_text("[data-zone=guild] .count") == str(ds.view(arrange(), 0).guild_deck.size)


@pytest.mark.parametrize("turn_seconds", [None, 86_400])
def test_the_others_hand_a_seat_to_a_bot_and_the_story_says_so(server, opened, turn_seconds):
    links = server.open_table(None, None, turn_seconds=turn_seconds)["seats"]
    server.visit(links[0]).socket.close()
    page = opened(server.address + links[1])
    assert bool(page.inner_text("#dock .clock")) == bool(turn_seconds)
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


def test_a_card_that_was_secret_can_be_read_at_the_end(seated):
    page = seated(arrange(kings_items="oathkeeper"))
    page.click("#leave")
    page.click("#leave-for-good")
    page.click("#ending .card")
    assert page.inner_text("dialog h2") == "Oathkeeper"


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
