import os
import re
from pathlib import Path

import pytest

import dwarven_smithy as ds
from cookbook import with_needs
from drawing.kit import HOSTILE, RULES, Vaults, assert_fits_a_terminal, flowed, renamed
from dwarven_smithy._cli.main import main
from dwarven_smithy._cli.table.save_file import SaveFile
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._cli.table.session import Session
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy.testing import arrange
from dwarven_smithy.text._menu import NumberedActions
from languages.kit import words_that_are_not_czech

pytest.importorskip("rich")

CLEARED = "\x1b[3J"


@pytest.fixture(autouse=True)
def terminal(tmp_path, monkeypatch):
    monkeypatch.setattr("dwarven_smithy.analysis._plans._TURNS", 20)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def typing(monkeypatch):
    """Sets what the player types. A function among the lines is called for its line."""

    def type_in(lines):
        lines = iter(lines)

        def answer(prompt):
            print(prompt, end="")
            line = next(lines, None)
            if line is None:
                raise EOFError
            return line() if callable(line) else line

        monkeypatch.setattr("builtins.input", answer)

    return type_in


@pytest.fixture
def play(typing, capsys):
    def command(arguments, *lines, status=0):
        typing(lines)
        assert main(["play", *arguments.split()]) == status
        return "".join(capsys.readouterr())

    return command


@pytest.fixture
def sit(typing, capsys):
    """Plays on from an arranged state, and returns the output and the last state."""

    def sit_down(state, *lines, language="en"):
        match = ds.Match(state)
        session = Session(match, SaveFile.numbered(match), Screen(), seed=0, language=language)
        typing(lines)
        session.run()
        return capsys.readouterr().out, session.match

    return sit_down


def moves(match):
    return [line.split(": ")[1] for line in match.record().split("\n\n")[1].splitlines()]


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("--players 3 --plugin open-market", "Tin"),
        ("--names Ann,Ben", "鍛冶屋" * 12),
        ("", HOSTILE),
    ],
    ids=["bots", "friends", "hostile"],
)
def test_following_the_hints_finishes_a_game_that_replays(typing, capsys, options, name):
    ds.save_cards(renamed(name).cards, "cards.csv")
    seen = []

    def player():
        for _ in range(2000):
            seen.append(capsys.readouterr().out)
            if hinted := re.search(r"Hint: \[(\d+)\]", seen[-1]):
                yield hinted[1]
            else:
                yield "" if "Enter" in seen[-1][-100:] else "hint"

    typing(player())
    assert main(["play", "--seed", "2", "--cards", "cards.csv", *options.split()]) == 0
    out = "".join(seen) + capsys.readouterr().out
    assert_fits_a_terminal(out)
    assert "Game over" in out
    assert "No: " not in out
    assert ("[bold red]" in flowed(out)) == (name == HOSTILE)
    assert ds.Match.load("smithy-1.json").state.is_over
    assert main(["replay", "smithy-1.json"]) == 0


@pytest.mark.parametrize(
    ("holdings", "line"),
    [
        ({"workshop": "2 iron, ruby"}, "2 Iron + Ruby: READY"),
        ({"workshop": "2 iron, raw ruby"}, "2 Iron + Ruby: ready once refined"),
        ({"workshop": "2 iron", "market": "ruby"}, "2 Iron + Ruby: put Ruby in workshop"),
        ({"workshop": "iron"}, "2 Iron + Ruby: missing Iron + Ruby"),
        ({"workshop": "2 iron", "warehouse": "ruby"}, "2 Iron + Ruby: missing Ruby (on sale)"),
        ({}, "2 Iron + Ruby: all missing"),
        ({"workshop": "ruby", "tools": "anvil"}, "Iron + Ruby: missing Iron"),
        ({"workshop": "iron, tin", "apprentices": "forger"}, "2 Iron + Ruby: missing Ruby"),
    ],
)
def test_a_recipe_says_what_is_still_missing(sit, holdings, line):
    out, _ = sit(arrange(RULES, hand="iron-axe", **holdings), "")
    assert f"  Iron Axe (sells for 13)  {line}\n" in out


def test_the_table_says_what_everyones_apprentices_do(sit):
    out, _ = sit(arrange(RULES, others={1: {"apprentices": "miner"}}), "")
    assert "Miner: Digs deep." in out


def test_a_turn_begins_with_what_the_bots_did_but_not_what_they_drew(play):
    out = play("--seed 1 --players 3", "end")
    assert re.search(r"Turn 2: Alvis \(bot\).*Turn 3: Brokk \(bot\).*Turn 4: Smith", out, re.DOTALL)
    draws = re.findall(r"Draws (.*)", out)
    assert draws
    assert all(re.fullmatch(r"(\d (guild|resource) cards?( and )?)+\.", draw) for draw in draws)


BUSY = {
    "hand": "iron-axe, mug, iron, opal",
    "workshop": "2 iron, ruby",
    "market": "raw tin, crown",
    "warehouse": "ruby",
}


def test_each_legal_action_has_one_number():
    state = arrange(RULES.replace(plugins=["open-market"]), **BUSY, others={1: {"market": "opal"}})
    menu = NumberedActions(ds.view(state, 0), Narrator(state))
    assert set(menu.numbers) == set(ds.legal_actions(state))
    shown = "\n".join(menu.lines(80))
    assert sorted(map(int, re.findall(r"\[(\d+)\]", shown))) == list(range(len(menu.numbers)))
    assert re.search(r"Buy to workshop +\[\d+\] Ruby -5  \[\d+\] Opal from Player 1 -6", shown)


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("0", "end"),
        ("e", "end"),
        ("  PLAY  iron to Market", "play iron to market"),
        ("play Iron Axe to market", "play iron-axe to market"),
        ("play iron w", "play iron to workshop"),
        ("craft axe", "craft iron-axe from hand with iron iron ruby"),
        ("craft crown", "craft crown from market with iron ruby"),
        ("sell tin", "sell raw tin"),
    ],
)
def test_an_action_may_be_typed_loosely(sit, typed, action):
    _, match = sit(arrange(RULES, **BUSY), "", typed)
    assert moves(match) == [action]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("craft mug", "No: mug needs 1 refined tin; your workshop has 0."),
        ("craft iron", "No: iron is a resource"),
        ("craft iron-axe from hand with iron", "No: iron-axe is paid with 2 iron + ruby"),
        ("u turn", "No: type 'u' by itself."),
        ("buy opal", "No: the warehouse has no opal"),
        ("play irn to market", "did you mean 'iron'?"),
        ("swap", "No: you cannot swap anything now."),
        ("hnit", "did you mean 'hint'?"),
        ("d", "is no action or command"),
        ("999", "No: no action has the number"),
        ("9" * 5000, "No: a move has at most 1000 characters"),
        ("\x1b[2J[/bold]", "is no action or command"),
        ("[", "is no action or command"),
        ("undo", "No: there is nothing to undo."),
        ("play iron", "Which one? Play to workshop"),
        ("sell", "Which one? Sell"),
        ("card axe", "Iron Axe: item, weapon, value 13, recipe 2 Iron + Ruby, 5 in this game"),
        ("Iron Axe", "5 in this game Craft [1] Iron Axe (2 Iron + Ruby) Play to workshop"),
        ("card minor", "did you mean 'miner'?"),
        ("help", "undo Take back"),
        ("rules", "until you hold 6"),
        ("save no/such/folder.json", "No: cannot write"),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_answered_and_changes_nothing(sit, typed, answer):
    out, match = sit(arrange(RULES, **BUSY), "", typed)
    assert answer in flowed(out)
    assert "\x1b" not in out
    assert match.revision == 0


def test_the_only_action_is_also_number_one(sit):
    _, match = sit(arrange(RULES), "", "1")
    assert moves(match) == ["end"]


def test_undo_takes_back_a_move_but_not_a_draw(sit):
    lines = ("", "sell tin", "undo", "end", "resource", "undo")
    out, match = sit(arrange(RULES, **BUSY), *lines)
    assert moves(match) == ["sell raw tin", "(undo)", "end", "draw resource"]
    assert "No: your last action revealed something." in out


def test_resigning_asks_first(sit):
    out, match = sit(arrange(RULES), "", "resign", "no", "resign", "yes")
    assert "The game goes on." in out
    assert ds.result(match.state).winners == (1,)


def test_friends_never_see_each_others_hands_even_out_of_turn(sit, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    state = arrange(
        RULES,
        hand="opal, 4 iron",
        market="tin",
        guild_deck="crown",
        others={1: {"hand": "orb", "apprentices": "broker"}},
    )
    out, match = sit(state, "", "sell tin", "", "", "decline", "", "", "end", "guild", "", "")
    assert moves(match) == ["sell tin", "decline", "end", "draw guild"]
    screens = out.split(CLEARED)
    secrets = [set(re.findall("Opal|Crown|Orb", screen)) for screen in screens]
    assert secrets == [{"Opal"}, {"Orb"}, {"Opal", "Crown"}, {"Orb"}, set()]
    for screen in screens[:-1]:
        assert "Workshop" not in screen.split("Pass the keyboard")[0]


def test_ending_a_turn_by_mistake_can_be_undone_before_the_keyboard_is_passed(sit):
    state = arrange(RULES, hand="6 iron")
    out, match = sit(state, "", "end", "undo", "end", "", "")
    assert moves(match) == ["end", "(undo)", "end"]
    assert out.count("Turn 2: Player 1") == 1


def test_a_plugins_actions_and_questions_need_no_code_here(sit):
    state = arrange(RULES.replace(plugins=[Vaults()]), hand="opal")
    out, match = sit(state, "", "save opal", "", "", "wish", "33", "", "")
    assert moves(match) == ["save opal", "wish 33"]
    assert "In Player 0's turn: What do you wish for?" in out
    assert "(25 more: type wish)" in out
    assert "[40] wish 40" in out
    assert "33" not in out.split("Pass the keyboard to Player 0")[-1]


@pytest.mark.parametrize(("leaving", "status"), [([], 0), (["quit"], 0), ([interrupt], 130)])
def test_leaving_loses_nothing_and_the_bots_stay_bots(play, leaving, status):
    out = play("my.json --seed 1 --bots random,greedy", "end", *leaving, status=status)
    assert "dwarven-smithy play my.json" in out
    before = ds.Match.load("my.json")
    assert before.view(0).turn >= 4
    out = play("my.json", "end")
    assert "Pass the keyboard" not in out
    assert "Turn 2: Alvis (random bot)" in out
    assert moves(ds.Match.load("my.json"))[: before.revision] == moves(before)
    assert ds.Match.load("my.json").view(0).turn >= 7


def test_each_action_is_on_disk_before_the_next_question(play):
    def check():
        assert ds.Match.load("smithy-1.json").revision == 1
        return "quit"

    assert "> quit" in play("--seed 1", "1", check)


def test_the_command_that_began_a_game_resumes_it_and_another_is_refused(play):
    command = "my.json --seed 1 --names Ann --players 3 --plugin open-market"
    play(command, "1")
    saved = Path("my.json").read_bytes()
    assert "Going on with" in play(command)
    assert "fit --players and --seed;" in play("my.json --seed 2 --players 2", status=1)
    assert Path("my.json").read_bytes() == saved


def test_at_a_terminal_the_last_unfinished_game_is_offered(play, monkeypatch):
    play("--seed 1", "1")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    assert "Going on with the game in smithy-1.json" in play("", "")
    assert "This new game is saved in smithy-2.json" in play("", "n")


def test_no_other_file_is_ever_overwritten(play):
    Path("smithy-1.json").write_text("precious")
    os.symlink("nowhere", "smithy-2.json")
    play("smithy-1.json", status=1)
    out = play("--seed 1", "save smithy-1.json", "save smithy-3.json", "save mine.json", "1")
    assert "No: smithy-1.json exists already" in out
    assert Path("smithy-1.json").read_text() == "precious"
    assert not Path("nowhere").exists()
    assert [ds.Match.load(path).revision for path in ("smithy-3.json", "mine.json")] == [0, 1]


def test_a_file_that_another_game_has_taken_meanwhile_is_left_alone(play):
    def meddle():
        Path("my.json").write_text("another game")
        return "1"

    assert "this game is now in smithy-1.json" in flowed(play("my.json --seed 1", meddle))
    assert Path("my.json").read_text() == "another game"
    assert ds.Match.load("smithy-1.json").revision == 1


def test_a_text_record_is_resumed_but_not_rewritten(play):
    record = ds.Match(["Ann", "Ben (bot)"], seed=1).record() + "# My notes.\n"
    Path("game.txt").write_text(record, encoding="utf-8")
    play("game.txt", "1")
    assert Path("game.txt").read_text(encoding="utf-8") == record
    assert ds.Match.load("smithy-1.json").revision == 1


@pytest.mark.parametrize(("rescue", "status"), [([], 1), (["save rescued.json"], 0)])
def test_a_failed_save_is_reported_and_the_game_goes_on(play, rescue, status):
    def unplug():
        os.rename("stick", "unplugged")
        return "1"

    os.mkdir("stick")
    out = play("stick/my.json --seed 1", unplug, *rescue, status=status)
    assert "Not saved: cannot write" in out
    assert ("The game is saved" in out) == Path("rescued.json").exists() == bool(rescue)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--players 9", "the nearest is 4"),
        ("--bots gredy", "did you mean 'greedy'?"),
        ("--names Ann,Ann", "two players are called 'Ann'"),
        ("--names Ann,,Ben", "a player's name is text"),
        ("--names Ann,Ben --bots random --players 2", "need more seats"),
        ("--first 7", "must be a seat"),
        ("--plugin absent", "absent"),
        (".", "is not a file"),
    ],
)
def test_a_bad_set_up_gives_a_message_and_no_file(play, arguments, cause):
    assert cause in play(arguments, status=1)
    assert os.listdir() == []


def test_no_color_is_respected(play, monkeypatch):
    colour = re.compile(r"\x1b\[(\d+;)*[39]\d")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert colour.search(play("--seed 1", "nonsense"))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colour.search(play("--seed 1", "nonsense"))


def test_a_card_is_sold_from_the_hand_in_one_line(sit):
    _, match = sit(arrange(RULES, **BUSY), "", "sell opal")
    assert moves(match) == ["play opal to market", "sell raw opal"]


def test_a_cards_name_alone_also_says_what_cannot_be_done_with_it(sit):
    out, _ = sit(arrange(RULES, **BUSY), "", "mug")
    assert "Not possible now Craft Mug from the hand with Tin - Mug needs 1 refined Tin" in flowed(
        out
    )


def test_a_player_who_may_respond_is_shown_the_action_that_waits(sit):
    rules = ds.Rules.edition(1, plugins=with_needs("instants"))
    state = arrange(rules, hand="war-pick", workshop="2 iron", others={1: {"hand": "foil"}})
    out, match = sit(state, "", "craft pick", "", "", "foil")
    assert "Player 0 is about to act: Craft War Pick" in out.split("keyboard to Player 1")[1]
    assert moves(match)[-1] == "foil"


def test_friends_who_decide_at_once_take_the_keyboard_in_turn(sit):
    state = ds.new_game(2, seed=1, rules=ds.Rules(plugins=with_needs("draft")))
    out, match = sit(state, "", "1", "", "", "1")
    assert "Player 0 has answered: in secret." in out.split("keyboard to Player 1")[1]
    assert match.revision == 2


def test_a_question_after_ones_last_turn_promises_no_turn(sit):
    state = arrange(RULES, market="tin", turns_left=0, others={1: {"apprentices": "broker"}})
    own, others = sit(state, "", "sell tin", "", "")[0].split("keyboard to Player 1")
    assert "This is your last turn" in own
    assert "you have had your last turn" in others


@pytest.mark.slow
def test_a_whole_game_in_czech_shows_no_english(typing, capsys):
    seen = []

    def player():
        yield from ("nápověda", "pravidla", "karta kovadlina", "denik", "zpět", "prodat", "999")
        for _ in range(2000):
            seen.append(capsys.readouterr().out)
            hinted = re.search(r"Rada: \[(\d+)\]", seen[-1])
            yield hinted[1] if hinted else "rada"

    short = ds.Rules(kings_items_to_end=1)
    ds.Match(["Kovář", "Alvis (bot)"], seed=4, rules=short).save("smithy-1.json")
    typing(player())
    assert main(["play", "smithy-1.json", "--seed", "4", "--language", "cs"]) == 0
    out = "".join(seen) + capsys.readouterr().out
    assert_fits_a_terminal(out)
    story, command = out.rsplit("\n  dwarven-smithy ", 1)
    assert "Konec hry" in story
    assert words_that_are_not_czech(story) <= {"alvis", "dwarven", "smithy", "json", "denik"}
    assert command.endswith("--language cs\n")


CZECH_TABLE = {"hand": "iron-axe, iron, miner", "workshop": "2 iron, ruby", "warehouse": "gold"}


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("konec", "end"),
        ("zahrát Železo do dílny", "play iron to workshop"),
        ("zahrat zelezna sekera trh", "play iron-axe to market"),
        ("vyrobit sekera", "craft iron-axe from hand with iron ruby"),
        ("buy zlato w", "buy gold to workshop"),
    ],
)
def test_an_action_may_be_typed_in_czech(sit, typed, action):
    _, match = sit(arrange(**CZECH_TABLE), "", typed, language="cs")
    assert moves(match) == [action]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("vycvičit horník", "To nejde. Chybí zpracovaný zdroj Stříbro"),
        ("koupit rubín", "Ve společné nabídce není karta Rubín."),
        ("vyměnit", "Akce „vyměnit“ teď není možná."),
        ("rda", "nemá to být 'rada'?"),
        ("zahrát žlezo na trh", "Slovo 'žlezo' hra nezná; nemá to být 'železo'?"),
        ("uložit no/such/folder.json", "takový soubor nebo složka neexistuje"),
        ("zahrát železo", "Kterou akci? Zahrát do dílny"),
    ],
)
def test_a_refusal_is_czech_too(sit, typed, answer):
    out, match = sit(arrange(**CZECH_TABLE), "", typed, language="cs")
    assert answer in flowed(out)
    assert match.revision == 0


def test_a_game_goes_on_in_another_language_and_a_slip_is_refused(play):
    assert "Kovář (vy)" in play("my.json --seed 1 --language cs", "1")
    assert "Kovář (you)" in play("my.json")
    assert "choose 'en' or 'cs'" in play("new.json --language cz", status=1)
    assert os.listdir() == ["my.json"]
