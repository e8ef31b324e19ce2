import json
import os
import re
from pathlib import Path

import pytest

import dwarven_smithy as ds
from drawing.kit import (
    HOSTILE,
    RULES,
    Parsed,
    Vaults,
    acted,
    assert_fits_a_terminal,
    finished,
    renamed,
)
from dwarven_smithy._cli.main import main
from dwarven_smithy.drawing import replay_page
from dwarven_smithy.testing import arrange


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Saves a match, and returns its replay as text and as a page."""
    monkeypatch.chdir(tmp_path)

    def both(match, *options):
        match.save("game.json")
        assert main(["replay", "game.json", "--html", "game.html", *options]) == 0
        capsys.readouterr()
        assert main(["replay", "game.json", *options]) == 0
        return capsys.readouterr().out, Path("game.html").read_bytes()

    return both


def test_a_match_and_its_record_tell_the_same_story(replay, capsys):
    text, _ = replay(finished())
    assert re.search(r"Turn 1: Ann.*Turn 2: Ben.*Game over.*Score", text, re.DOTALL)
    finished().save_record("game.txt")
    assert main(["replay", "game.txt"]) == 0
    assert capsys.readouterr().out == text


def test_a_match_with_no_action_yet_shows_how_it_stands(replay):
    text, page = replay(ds.Match(2, seed=0, rules=RULES))
    assert "The game is not over" in text
    assert b'max="0"' in page


def test_undoing_and_resigning_are_told(replay):
    match = acted(ds.Match(arrange(RULES, workshop="tin")), "move tin to market")
    text, _ = replay(match.undo(0).resign(1))
    assert "  Takes back an action.\n  Player 1 resigns.\n" in text


def test_a_match_whose_moves_no_longer_lead_to_its_state_is_still_told(replay, capsys):
    replay(finished())
    edited = re.sub(
        r'"seed": ?"?\w+"?', lambda seed: seed[0].replace("1", "2"), ds.dumps(finished())
    )
    edited = json.dumps(json.loads(edited) | {"checksum": None})
    Path("game.json").write_text(edited, encoding="utf-8")
    assert main(["replay", "game.json"]) == 0
    assert re.search("Turn 2: Ben.*Game over", capsys.readouterr().out, re.DOTALL)
    assert main(["replay", "game.json", "--html", "game.html"]) == 1
    assert "cannot be reached" in capsys.readouterr().err


def with_secrets(seed, kings_item, held, drawn):
    """Ann sees the same game, whatever the arguments."""
    match = ds.Match(
        ["Ann", "Ben"],
        seed=seed,
        rules=RULES,
        guild_deck=["mug", "mug", kings_item, "mug"],
        resource_deck=[*["tin"] * 4, *["iron", "ruby"] * 2, *["iron"] * 4, *[held] * 4, drawn],
    )
    craft = f"craft {kings_item} from hand with iron ruby"
    return acted(match, "end", craft, "end", "draw resource", "end", "end", "end")


@pytest.mark.parametrize("who", [["--seat", "0"], ["--spectator"], []])
def test_changing_what_a_seat_never_knew_changes_no_byte(replay, who):
    one, other = with_secrets(1, "crown", "iron", "opal"), with_secrets(2, "orb", "ruby", "tin")
    assert one.view(1).players[1].kings_items
    assert replay(one, *who) == replay(other, *who)
    for knowing in (["--all-hands"], ["--seat", "1"]):
        for told, told_otherwise in zip(
            replay(one, *knowing), replay(other, *knowing), strict=True
        ):
            assert told != told_otherwise


def test_the_hands_are_shown_unasked_once_the_game_is_over(replay):
    assert replay(finished()) == replay(finished(), "--all-hands")
    assert replay(finished()) != replay(finished(), "--spectator")


def test_a_running_game_is_reviewed_only_for_hands_that_are_asked_for(replay, capsys):
    replay(ds.Match(2, seed=0, rules=RULES))
    assert main(["review", "game.json", "--html", "review.html"]) == 1
    told = capsys.readouterr()
    assert "--seat N" in told.err
    assert not told.out
    assert not Path("review.html").exists()
    assert main(["review", "game.json", "--all-hands"]) == 0


def test_a_plugins_secrets_are_kept_too():
    def page(card, wish, seat, **options):
        state = arrange(RULES.replace(plugins=[Vaults()]), players=3, hand=card)
        match = acted(ds.Match(state), f"save {card}", f"wish {wish}")
        return replay_page(match, seat, **options)

    assert page("opal", 7, 2) == page("tin", 8, 2)
    assert page("opal", 7, 1) == page("tin", 7, 1) != page("tin", 8, 1)
    assert re.search("Opal.*wish 7|wish 7.*Opal", page("opal", 7, None, sees_all=True))


def test_names_stay_text(replay):
    text, page = replay(finished((HOSTILE, "鍛冶屋" * 50), renamed(HOSTILE)), "--seat", "0")
    assert_fits_a_terminal(text)
    parsed = Parsed(page.decode())
    assert "img" not in parsed.tags
    assert not {"src", "onerror"} & parsed.attributes


def test_a_long_game_costs_little_for_each_step():
    match = finished(("Ann", "Ben", "Cat", "Dan"), ds.Rules())
    size = len(replay_page(match, sees_all=True).encode())
    assert size < 80_000 + 400 * match.revision


def test_only_a_page_is_ever_overwritten(replay, capsys):
    replay(finished())
    saved = Path("game.json").read_bytes()
    Path("other.json").write_bytes(saved)
    os.symlink("game.json", "link.html")
    for out in ("game.json", "./game.json", "link.html", "other.json"):
        assert main(["replay", "game.json", "--html", out]) == 1
        assert "name another file" in capsys.readouterr().err
        assert Path(out).read_bytes() == saved
    assert main(["replay", "game.json", "--html", "game.html"]) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.json", "cannot read absent.json"),
        ("game.html", "line 1"),
        ("game.json --seat 2", "no seat 2"),
        ("game.json --seat -1 --html x.html", "no seat -1"),
        ("game.json --html no/such/folder.html", "cannot write"),
    ],
)
def test_bad_arguments_give_a_message(replay, capsys, arguments, cause):
    replay(ds.Match(2, seed=0, rules=RULES))
    assert main(["replay", *arguments.split()]) == 1
    out, error = capsys.readouterr()
    assert not out
    assert cause in error
