"""What a player who has never seen the game needs to be told."""

from __future__ import annotations

from dwarven_smithy._engine import Ruleset
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.primer import rules_in_brief
from dwarven_smithy._language.wording import Wording, marked
from dwarven_smithy._render.cells import pad, width, wrap

_COMMANDS = {
    "3": marked("Take the action with that number."),
    marked("play iron", "help"): marked(
        "Or type one. Words may be left out: 'craft axe', 'buy ruby w'."
    ),
    marked("end", "help"): marked("End your actions and go on to drawing. Also 0, or e."),
    marked("hint", "help"): marked("The best plan for this phase, and why."),
    marked("undo", "help"): marked("Take back your last action, unless it showed you something."),
    marked("table", "help"): marked("Show everything again. Enter alone shows your own side."),
    marked("card NAME", "help"): marked(
        "Read a card. Its name alone also lists what you can do with it."
    ),
    marked("log", "help"): marked("What has happened since your last turn."),
    marked("rules", "help"): marked("How the game is played."),
    marked("save [FILE]", "help"): marked(
        "The game saves itself. With FILE, it goes on in that file."
    ),
    marked("quit", "help"): marked(
        "Stop for now, as Ctrl-C does. 'resign' ends the game for good."
    ),
}


def _definitions(meanings: dict[str, str], cells: int) -> list[str]:
    column = max(map(width, meanings)) + 4 if any(meanings) else 2
    return [
        line
        for word, meaning in meanings.items()
        for line in wrap(meaning, cells, lead=pad(f"  {word}", column))
    ]


def welcome(rules: Ruleset, language: Language, cells: int) -> list[str]:
    aim = rules_in_brief(rules, language=language)[0]["entries"][0]["text"]
    keys = Wording(rules, language).text(
        "Type a number to act, 'hint' for a good move, 'rules' to learn more, or 'help'."
    )
    return ["Dwarven Smithy", *wrap(f"{aim} {keys}", cells, lead="  ")]


def command_lines(words: Wording, cells: int) -> list[str]:
    meanings = {words.word("help", word): words.text(what) for word, what in _COMMANDS.items()}
    return [words.text("What you can type"), *_definitions(meanings, cells)]


def rules_lines(rules: Ruleset, language: Language, cells: int) -> list[str]:
    """All but the aim, which the welcome has told, so that they fit on one screen."""
    lines = []
    for section in rules_in_brief(rules, language=language)[1:]:
        meanings = {entry["term"]: entry["text"] for entry in section["entries"]}
        lines += [*wrap(section["heading"], cells), *_definitions(meanings, cells)]
    return lines
