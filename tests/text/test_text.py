"""The game as words."""

import contextlib
import random
import re
import runpy
from pathlib import Path

import pytest

import dwarven_smithy as ds
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy.testing import arrange, play
from dwarven_smithy.text import page, read_move, read_moves, story
from dwarven_smithy.text._menu import NumberedActions
from support import random_game, rule_sets, rules_with

VIEW = ds.view(
    arrange(hand="war-pick, gold, miner", workshop="iron, silver", market="raw amber"), 0
)

TABLE = ds.view(
    arrange(
        hand="iron-axe, gold, fire-rune, rune-press, horned-helm",
        workshop="copper, 2 iron, ruby, silver",
        market="raw amber, feast-horn",
        warehouse="ruby",
    ),
    0,
)
AXE = "craft iron-axe from hand with iron ruby"
DRAWING = ds.view(play(arrange(), "end"), 0)
KEEPING = ds.view(
    play(
        arrange(crafts="anvil", tools="crucible, silver-tongs", hand="6 copper"),
        *("end", "end", *["draw resource"] * 4),
    ),
    0,
)
ASKED = ds.view(
    play(
        arrange(
            rules_with("When you sell a gem, you may gain 2 coins"),
            apprentices="pupil",
            market="ruby",
        ),
        "sell ruby",
    ),
    0,
)


def asked_by(ability):
    state = arrange(
        rules_with(f"Once a turn, as an action, {ability}"),
        apprentices="pupil",
        hand="gold, iron",
        market="ruby",
        workshop="raw gold, raw iron",
    )
    return play(state, "use pupil")


OPTIONS = ds.view(asked_by("lose 2 coins or draw a card"), 0)
PAYING = ds.view(asked_by("discard a metal from your hand to gain 2 coins"), 0)
REFINING = ds.view(asked_by("refine a metal in your workshop"), 0)


def refusal(view, typed, **options):
    with pytest.raises(ds.SmithyError) as caught:
        read_move(view, typed, **options)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "language", "meant"),
    [
        ("Craft War Pick", "en", "craft war-pick from hand with iron silver"),
        ("sell amber", "en", "sell raw amber"),
        ("  PLAY the Gold into my workshop, please. ", "en", "play gold to workshop"),
        ("0", "en", "end"),
        ("End my turn.", "en", "end"),
        ("ukončit tah", "cs", "end"),
        ("prodej jantar", "cs", "sell raw amber"),
        ("prodat jantar", "cs", "sell raw amber"),
        ("vyrobit valecny cakan", "cs", "craft war-pick from hand with iron silver"),
        ("sell amber", "cs", "sell raw amber"),
    ],
)
def test_what_is_obvious_may_be_left_out(typed, language, meant):
    assert str(read_move(VIEW, typed, language=language)) == meant


@pytest.mark.parametrize(
    ("view", "typed", "language", "meant"),
    [
        (TABLE, "craft iron axe with ruby and iron", "en", AXE),
        (TABLE, "/craft axe (1 iron/1 ruby)", "en", AXE),
        (TABLE, "vyrobit železnou sekeru se železem a rubínem", "cs", AXE),
        (TABLE, "[put Gold in workshop]", "en", "play gold to workshop"),
        (TABLE, "zahrát kartu runu ohně do dílny", "cs", "play fire-rune to workshop"),
        (TABLE, "move iron from the workshop", "en", "move iron to market"),
        (TABLE, "I'll sell amber to the warehouse for 1 coin", "en", "sell raw amber"),
        (TABLE, "prodej jantar do společné nabídky", "cs", "sell raw amber"),
        (TABLE, "buy ruby w", "en", "buy ruby to workshop"),
        (TABLE, "buy a ruby for my workshop", "en", "buy ruby to workshop"),
        (TABLE, "make the axe from iron and ruby", "en", AXE),
        (TABLE, "vyrobím sekeru ze železa a rubínu", "cs", AXE),
        (TABLE, "prodám jantar", "cs", "sell raw amber"),
        (TABLE, "zahodit jantar", "cs", "discard raw amber"),
        (TABLE, "**Action:** sell amber", "en", "sell raw amber"),
        (TABLE, '{"action": 0}', "en", "end"),
        (DRAWING, "draw 2x resource", "en", "draw resource, draw resource"),
        (TABLE, "pass", "en", "end"),
        (TABLE, "[0] go on to drawing", "en", "end"),
        (TABLE, "sell gold", "en", "play gold to market, sell raw gold"),
        (TABLE, "prodat měď z dílny", "cs", "move copper to market, sell copper"),
        (DRAWING, "Draw a guild card", "en", "draw guild"),
        (DRAWING, "two resources", "en", "draw resource, draw resource"),
        (
            DRAWING,
            "dober 2 zdroje a cechovní kartu",
            "cs",
            "draw resource, draw resource, draw guild",
        ),
        (KEEPING, "keep anvil, sell tongs", "en", "sell silver-tongs"),
        (ASKED, "Yes, please", "en", "use pupil"),
        (OPTIONS, "lose 2 coins", "en", "option 1 of pupil"),
        (OPTIONS, "option 2", "en", "option 2 of pupil"),
        (OPTIONS, "dobrat kartu", "cs", "option 2 of pupil"),
        (PAYING, "Gold", "en", "choose gold"),
        (PAYING, "discard the gold", "en", "choose gold"),
        (REFINING, "refine iron", "en", "choose iron"),
        (REFINING, "refine raw iron", "en", "choose iron"),
        (REFINING, "zpracovat železo", "cs", "choose iron"),
        (ASKED, "no", "en", "decline"),
        (ASKED, "pass", "en", "decline"),
        (ASKED, "ano", "cs", "use pupil"),
        (ASKED, "ne", "cs", "decline"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_people_type_is_read(view, typed, language, meant):
    assert ", ".join(map(str, read_moves(view, typed, language=language))) == meant


@pytest.mark.parametrize(
    ("view", "typed", "why"),
    [
        (KEEPING, "Anvil", "'Anvil' is no action"),
        (KEEPING, "keep crucible", "not possible now. Keep Anvil, or sell a tool?"),
        (KEEPING, "keep crucible and sell anvil", "does not go with 'keep'"),
        (TABLE, "craft horn", "feast-horn needs"),
        (TABLE, "craft rune", "rune-press needs"),
        (TABLE, "craft iron", "iron is a resource"),
        (TABLE, "craft axe with gold", "not 'gold'"),
        (TABLE, "craft axe with 2 iron", "not '2 iron'"),
        (TABLE, "craft iron-axe from hand with iron", "not 'iron'"),
        (TABLE, "discard rune", "could be Fire Rune or Rune Press"),
        (TABLE, "move iron from market", "your market has no iron"),
        (TABLE, "sell rune press", "takes only resources"),
        (TABLE, "sell 2 iron", "one card at a time"),
        (TABLE, "sell i", "one card at a time"),
        (TABLE, "sell amber and gold", "'gold' does not go with 'sell amber'"),
        (TABLE, "sell amber for 9", "'9' does not go with"),
        (TABLE, "sell amber 👎", "is unknown"),
        (TABLE, "don't sell amber", "is no action"),
        (TABLE, "[0] sell amber", "does not go with '[0] End the action phase'"),
        (TABLE, "sell amber to the", "does not go with"),
        (OPTIONS, "2 coins", "is no action"),
        (OPTIONS, "lose 1 coin", "'1' does not go with 'lose'"),
        (PAYING, "keep gold", "not possible now"),
        (PAYING, "refine gold", "refine"),
        (TABLE, "yes", "is no action"),
        (TABLE, "end" + " " * 1000 + "not yet", "at most 1000 characters"),
        (TABLE, "0" + " " * 100 + "not yet", "is no action"),
        (TABLE, "sell gold", "first type 'Play Gold to the market'"),
        (DRAWING, "draw -2 resources", "does not go with 'draw'"),
        (TABLE, "sell amber -1", "does not go with 'sell amber'"),
        (DRAWING, "draw 5 resources", "only 4 more"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_typed_move_is_never_another_move(view, typed, why):
    assert why in str(refusal(view, typed))
    czech = str(refusal(view, typed, language="cs"))
    assert not re.search(r"\b(is|not|no|your|the|one|only)\b", re.sub(r"'.*'|\".*\"", "", czech))


def test_it_never_guesses_between_two_moves():
    error = refusal(VIEW, "play gold")
    assert error.code == "ambiguous-move"
    assert {str(move) for move in error.moves} == {"play gold to market", "play gold to workshop"}


@pytest.mark.parametrize(
    "typed",
    ["", "dance", "999", "sell ruby", "x" * 100_000, None, "\x1b[2J"],
    ids=lambda typed: ascii(typed)[:12],
)
def test_anything_else_is_refused_in_a_short_plain_message(typed):
    message = str(refusal(VIEW, typed))
    assert len(message) < 400
    assert "\x1b" not in message


def test_a_seat_that_is_not_asked_is_told_so_and_nothing_more():
    states = (arrange(hand=card, others={1: {"hand": "iron"}}) for card in ("gold", "ruby"))
    assert len({str(refusal(ds.view(state, 1), "play gold to market")) for state in states}) == 1


def test_the_page_has_recipes_prices_and_abilities():
    shown = " ".join(page(VIEW).split())
    for words in (
        "War Pick (sells for 11) Iron + Silver: READY",
        "raw Amber +1",
        VIEW.rules.cards["miner"].text,
    ):
        assert words in shown


def test_the_page_tells_what_cards_sell_for_and_that_the_last_round_is_near():
    state = arrange(turn=21, hand="anvil, gold", kings_items="2 oathkeeper, 2 feast-horn")
    shown = page(ds.view(state, 0))
    for words in (
        "Anvil (tool, sells for 11)",
        "sell Gold for 2",
        "last round begins as this turn",
    ):
        assert words in shown
    assert "last round" not in page(VIEW)


def test_a_story_is_short_and_keeps_secrets():
    match = ds.Match(arrange(hand="gold", resource_deck="2 ruby"))
    for move in ("play gold to market", "sell raw gold", "end", "draw resource", "draw resource"):
        match = match.act(0, ds.parse_action(move))
    assert [line.strip() for line in story(match.events(), match.view(1)).splitlines()] == [
        "Player 0 sells Gold through the market for 2 coins.",
        "Player 0 draws 2 resource cards.",
    ]


def types_back(state, language):
    """Each label and phrase is read as its move, and no greyed label as any move."""
    view, rules = ds.view(state, state.to_act), state.rules
    update = ds.Match(state).update(view.seat, 0, language=language)
    for option in update["actions"]:
        action = ds.read_action(option["action"], rules)
        assert read_move(view, option["label"], language=language) == action
    menu = NumberedActions(view, Narrator(view, language))
    for action, (group, entry, price) in menu.entries.items():
        assert (
            read_move(view, f"[{menu.numbers[action]}] {entry}{price}", language=language) == action
        )
        assert read_move(view, f"{group} {entry}", language=language) == action
    for option in update["shortcuts"]:
        steps = tuple(ds.read_action(each, rules) for each in (option["action"], *option["then"]))
        try:
            assert read_moves(view, option["label"], language=language) in (steps, steps[-1:])
        except ds.SmithyError as error:
            assert steps[0] in error.moves  # noqa: PT017 - only some are ambiguous
    for option in update["unavailable"]:
        if option["action"]["type"] != "craft":
            with contextlib.suppress(ds.SmithyError):
                # A forgotten "raw" is forgiven.
                read = read_move(view, option["label"], language=language)
                assert str(read).replace("raw ", "") == str(ds.read_action(option["action"], rules))


@pytest.mark.parametrize("language", ["en", "cs"])
@pytest.mark.parametrize(
    "ability",
    [
        "gain 4 coins or draw a card",
        "draw a card",
        "discard a metal from your hand to gain 2 coins",
        "look at the top 3 guild cards and keep 1",
    ],
)
def test_the_answers_to_a_sentences_question_type_back(ability, language):
    types_back(asked_by(ability), language)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "rules"),
    [("en", rule_sets()[2]), ("cs", rule_sets()[2]), ("cs", ds.Rules())],
    ids=["en", "cs", "cs-base"],
)
def test_every_label_types_back(language, rules):
    seen = set()
    for state, action in random_game(rules, 2, seed=2):
        if action and (sort := (type(action), ds.view(state, None).pending[0].name)) not in seen:
            seen.add(sort)
            types_back(state, language)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "cs"])
def test_each_move_of_a_game_with_plugins_reads_from_its_number_notation_and_label(language):
    for step, (state, action) in enumerate(random_game(rule_sets()[2], 3, seed=2)):
        if action and step % 36 == 0:
            view = ds.view(state, state.to_act)
            numbers = re.findall(r"\[(\d+)\]", page(view, language=language))
            assert sorted(str(read_move(view, n, language=language)) for n in numbers) == sorted(
                map(str, view.actions)
            )
            for typed in (str(action), ds.describe(action, view, language=language)):
                assert read_move(view, typed, language=language) == action


def test_the_chat_example_plays_a_game_to_its_end():
    chat = runpy.run_path(Path(__file__).parents[2] / "examples" / "chat.py")["Chat"]("Ann")
    reply, chance = chat.page(), random.Random(0)
    assert "no action" in chat.hear("hello")
    while not chat.match.state.is_over:
        numbers = re.findall(r"\[(\d+)\]", reply)
        reply = chat.hear("0" if "0" in numbers else chance.choice(numbers))
    assert "Game over" in reply


def test_the_chat_example_takes_a_shortcut_and_refuses_an_answer_to_an_old_page():
    chat = runpy.run_path(Path(__file__).parents[2] / "examples" / "chat.py")["Chat"]("Ann")
    chat.match = ds.Match(arrange(hand="gold"))
    assert "sells Gold through the market" in chat.hear("sell gold", 0)
    assert "moved on" in chat.hear("1", 0)
    assert chat.match.revision == 2
