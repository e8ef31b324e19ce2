"""The terminal. All that it prints is plain text with styles laid over it, never markup."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from dwarven_smithy._base.extras import require
from dwarven_smithy._base.words import printable
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._render.cells import WIDTH, wrap

# The terminal's own sixteen colours, so that they suit its background.
_KIND_STYLES = {
    "metal": "cyan",
    "gem": "magenta",
    "runestone": "bright_blue",
    "apprentice": "green",
    "tool": "green",
    "kings-item": "bold yellow",
}
_NARROWEST = 50
_ERASE_SCROLLBACK = "\x1b[3J"


class Screen:
    def __init__(self) -> None:
        consoles = require("rich.console", "cli", "the play command")
        self._text = require("rich.text", "cli", "the play command").Text
        self._console = consoles.Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._styles: dict[str, str] = {}
        self._names = re.compile("(?!)")
        self._readline: Any = None
        self.is_interactive = sys.stdin.isatty()
        if self.is_interactive:
            with contextlib.suppress(ImportError):  # Windows has no line editing.
                import readline

                self._readline = readline

    @property
    def cells(self) -> int:
        return max(_NARROWEST, min(int(self._console.width), WIDTH))

    def learn_names(self, words: Wording) -> None:
        """Colour the cards' names by their kind, wherever they are printed."""
        self._styles = {
            printable(words.card_name(card)): _KIND_STYLES.get(card.kind, "yellow")
            for card in words.rules.cards.values()
        }
        self._styles |= {words.word("word", "raw"): "italic", words.text("READY"): "bold green"}
        longest_first = sorted(self._styles, key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def show(self, lines: Iterable[str], style: str = "") -> None:
        """Print lines that fit already. One that starts at the margin is a heading."""
        for line in map(printable, lines):
            text = self._text(line, style=style)
            if not style:
                if not line.startswith((" ", "[")):
                    text.stylize("bold")
                for name in self._names.finditer(line):
                    text.stylize(self._styles[name[0]], *name.span())
                text.highlight_regex(r"\[\d+\]", "bold")
            self._console.print(text)

    def say(self, paragraph: str, style: str = "none") -> None:
        self.show(wrap(paragraph, self.cells), style)

    def ask(self, prompt: str = "> ") -> str:
        """One line of input. Raises `EOFError` when there is no more."""
        try:
            answer = input(prompt)
        except UnicodeDecodeError:
            answer = "\ufffd"
        if not self.is_interactive:  # Nothing has echoed it.
            self.show([answer], "none")
        return answer.strip()

    def waiting(self, why: str) -> AbstractContextManager[object]:
        if not self._console.is_terminal or self._console.is_dumb_terminal:
            return contextlib.nullcontext()
        words = self._text(printable(why))
        status: AbstractContextManager[object] = self._console.status(words, spinner="line")
        return status

    def forget(self) -> None:
        """Leave the next player nothing to read, to scroll back to, or to recall with a key."""
        if self._readline is not None:
            self._readline.clear_history()
        if self._console.is_terminal and not self._console.is_dumb_terminal:
            self._console.clear()
            self._console.file.write(_ERASE_SCROLLBACK)
            self._console.file.flush()
        else:
            self._console.line(self._console.height)
