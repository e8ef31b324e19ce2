"""One sitting: asks people and bots for their decisions in turn, and saves after each."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

import dwarven_smithy as ds
from dwarven_smithy._cli.arguments import as_typed
from dwarven_smithy._cli.table import help, panels
from dwarven_smithy._cli.table.menu import Menu
from dwarven_smithy._cli.table.news import News, recent
from dwarven_smithy._cli.table.reading import Reader
from dwarven_smithy._cli.table.save_file import SaveFile
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._cli.table.seating import bot_flags, seated_bots
from dwarven_smithy._drawing.story import closing_lines, story_lines
from dwarven_smithy._formats.narration import Narrator, as_sentence
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.wording import marked
from dwarven_smithy._records.words import brief, nearest, slug
from dwarven_smithy.bots import GreedyBot, SearchBot
from dwarven_smithy.events import TurnBegan

_SHORT_COMMANDS = {
    "?": "help",
    "h": "help",
    "exit": "quit",
    "q": "quit",
    "u": "undo",
    "look": "table",
}


class Session:
    def __init__(
        self,
        match: ds.Match,
        file: SaveFile,
        screen: Screen,
        seed: int | None,
        bots: Sequence[str] = (),
        plugin_flags: Sequence[str] = (),
        language: Language = "en",
    ) -> None:
        self.match, self._file, self._screen = match, file, screen
        self._saved: ds.Match = match
        self._bots = seated_bots(match.state, seed, bots)
        self._plugin_flags = plugin_flags
        self._people = [seat for seat in range(len(match.state.players)) if seat not in self._bots]
        self._language, self._words = language, Narrator(match.state, language)
        self._reader = Reader(self._words)
        self._news = News(match, self._people)
        # Whose secrets the screen may hold, and the turn in which the whole table was last shown.
        self._seated: int | None = None
        self._shown_turn: int | None = None
        self._commands: dict[str, Callable[[int, str], bool | None]] = {
            marked("help", "typed"): self._help,
            marked("quit", "typed"): self._quit,
            marked("undo", "typed"): self._undo,
            marked("table", "typed"): self._table,
            marked("hint", "typed"): self._hint,
            marked("rules", "typed"): self._rules,
            marked("card", "typed"): self._card,
            marked("log", "typed"): self._log,
            marked("save", "typed"): self._save,
            marked("resign", "typed"): self._resign,
        }
        screen.learn_names(self._words)

    def run(self) -> int:
        """Play until the game ends or the players leave, and return the exit status."""
        status = 0
        try:
            while (seat := self.match.state.to_act) is not None:
                if seat in self._bots:
                    self._bot_decides(seat)
                else:
                    self._person_decides(seat)
        except EOFError:
            pass
        except KeyboardInterrupt:
            status = 130
        self._leave()
        return status or int(self._saved is not self.match)

    def _leave(self) -> None:
        screen, view, words = self._screen, self.match.view(None), self._words
        if len(self._people) > 1 and self._seated is not None:
            screen.forget()
        if view.is_over:
            if len(self._people) == 1:
                self._tell_news(self._people[0])
            else:
                self._tell(recent(self.match, None))
            screen.show(["", *closing_lines(view, words, screen.cells)])
        screen.show([""])
        if self._saved is not self.match:
            self._keep()
        if self._saved is not self.match:
            screen.say(words.text("The latest moves could not be saved."), "red")
        elif view.is_over:
            screen.say(words.text("To step through the game in a browser:"))
            self._show_command("replay", ["--html", "game.html"])
        else:
            screen.say(words.text("The game is saved. To go on with it:"))
            self._show_command("play", bot_flags(self.match.state))

    def _show_command(self, command: str, flags: Sequence[str]) -> None:
        language = [] if self._language == "en" else ["--language", os.fspath(self._language)]
        typed = as_typed([*self._plugin_flags, *flags, *language])
        self._screen.show([f"  dwarven-smithy {command} {self._file.argument}{typed}"], "none")

    def _advance(self, match: ds.Match) -> None:
        self.match = match
        self._keep()
        self._news.follow(match)

    def _keep(self) -> None:
        try:
            file = self._file.keep(self.match)
        except ds.SmithyError as error:
            warning = self._words.text(
                "Not saved: {why} Type 'save FILE' to save elsewhere.", why=self._cause(error)
            )
            self._screen.say(warning, "red")
            return
        if file is not self._file:
            warning = self._words.text(
                "Something else has changed {old}, so this game is now in {new}.",
                old=self._file.path,
                new=file.path,
            )
            self._screen.say(warning, "red")
        self._file, self._saved = file, self.match

    def _cause(self, error: ds.SmithyError) -> str:
        """In English, an error's own message has the words to type, and the nearest of them."""
        return as_sentence(str(error) if self._words.is_english else self._words.error(error))

    def _bot_decides(self, seat: int) -> None:
        bot, view = self._bots[seat], self.match.view(seat)
        if isinstance(bot, SearchBot):
            with self._screen.waiting(self._words.text("{seat:seat} is thinking", seat=seat)):
                action = bot.choose(view, view.actions)
        else:
            action = bot.choose(view, view.actions)
        self._advance(self.match.act(seat, action))

    def _person_decides(self, seat: int) -> None:
        if self._seated != seat and not self._hand_over(seat):
            return
        view = self.match.view(seat)
        if self._shown_turn != view.turn and view.turn_seat == seat:
            self._shown_turn = view.turn
            self._table(seat)
        else:
            self._tell_news(seat)
            self._show_own_side(seat)
        while not self._obey(seat, self._screen.ask()):
            pass

    def _hand_over(self, seat: int) -> bool:
        """Put the keyboard in front of `seat`, unless the last player takes an action back."""
        screen, words = self._screen, self._words
        if len(self._people) > 1:
            if self._seated is not None:
                hide = words.text("{seat:seat} is next. Press Enter to hide your cards.", seat=seat)
                screen.say(hide, "bold")
                if self._pause(self._seated):
                    return False
                screen.forget()
            self._seated = None
            hand = words.text("Pass the keyboard to {seat:seat}, then press Enter.", seat=seat)
            screen.say(hand, "bold")
            if self._command(screen.ask()) == "quit":
                raise EOFError
        self._seated, self._shown_turn = seat, None
        return True

    def _pause(self, seat: int) -> bool:
        """Wait for Enter, or for a command that changes the match."""
        while answer := self._screen.ask():
            if self._command(answer.split()[0]) not in ("undo", "save", "quit"):
                break
            if self._obey(seat, answer):
                return True
        return False

    def _command(self, word: str) -> str:
        """The English of a typed command, or else an empty text."""
        word = _SHORT_COMMANDS.get(word.lower(), word)
        return next((name for name in self._commands if self._means(word, name)), "")

    def _means(self, typed: str, word: str) -> bool:
        return slug(typed) in map(slug, (word, *self._words.typed(word)))

    def _obey(self, seat: int, text: str) -> bool:
        """Act on one line of input. Returns whether the match has moved on."""
        word, _, rest = " ".join(text.split(None, 1)).partition(" ")
        command = self._commands.get(self._command(word))
        # A plugin's action may begin with the same word as a command.
        legal = {str(action) for action in self.match.view(seat).actions}
        try:
            if not text:
                self._show_own_side(seat)
                return False
            if command and " ".join(self._reader.words(text)) not in legal:
                return bool(command(seat, rest))
            return self._act(seat, text)
        except ds.PluginError:
            raise
        except ds.SmithyError as error:
            self._screen.say(self._words.text("No: {why}", why=self._cause(error)), "red")
            return False

    def _act(self, seat: int, text: str) -> bool:
        menu = Menu(self.match.state, self._language)
        if (card := self._reader.card_alone(text)) and not text.isdecimal():
            uses = [action for action in menu.numbers if card.id in str(action).split()[:3]]
            self._card(seat, card.id)
            self._screen.show(menu.lines(self._screen.cells, only=uses))
            self._screen.show(
                panels.obstacle_lines(
                    self.match.view(seat), card.id, self._words, self._screen.cells
                )
            )
            return False
        meant = self._meanings(text, menu)
        # A verb alone asks what can be done with it, even where that is one thing.
        first, *others = self._reader.words(text)
        if len(meant) > 1 or (not others and str(meant[0]).startswith(f"{first} ")):
            self._screen.show(
                [self._words.text("Which one?"), *menu.lines(self._screen.cells, only=meant)]
            )
            return False
        self._advance(self.match.act(seat, meant[0]))
        self._tell(self._news.take(seat, this_turn_only=True))
        return True

    def _meanings(self, text: str, menu: Menu) -> list[ds.Action]:
        number = text.strip("[].")
        if number.isdecimal():
            if found := [action for action, n in menu.numbers.items() if str(n) == number]:
                return found
            if number == "1" and len(menu.numbers) == 1:
                return list(menu.numbers)
            raise ds.SmithyError(
                self._words.text("no action has the number {number}", number=brief(number))
            )
        try:
            return self._reader.meanings(text, self.match.state)
        except ds.NotationError:
            if self._reader.words(text)[0] in self._reader.verbs:
                raise
            raise ds.SmithyError(self._unknown(text.split()[0].lower())) from None

    def _unknown(self, word: str) -> str:
        words, known = self._words, (*self._commands, *self._reader.verbs)
        if near := nearest(word, (words.typed(name)[0] for name in known)):
            cure = words.text("did you mean {word}?", word=repr(near))
        else:
            cure = words.text("type a number from the list, or 'help'")
        return words.text("{word} is no action or command; {cure}", word=brief(word), cure=cure)

    def _tell(self, events: list[ds.Event]) -> None:
        view, cells = self.match.view(None), self._screen.cells
        self._screen.show(story_lines(events, view, self._language, cells=cells))

    def _tell_news(self, seat: int) -> None:
        news = self._news.take(seat)
        if news and not isinstance(news[0], TurnBegan):
            self._screen.show([""])
        self._tell(news)

    def _show_own_side(self, seat: int, *, in_full: bool = False) -> None:
        state, view, cells = self.match.state, self.match.view(seat), self._screen.cells
        words, lines = self._words, [""]
        is_drawing_on = view.pending[0].name == "drawing" and view.taken
        if in_full or not is_drawing_on:
            lines += panels.common_lines(view, words, cells, abilities=in_full)
            lines += panels.seat_lines(view, seat, words, cells, abilities=in_full)
        lines += panels.recipe_lines(view, words, cells, abilities=in_full)
        if in_full:
            lines += panels.oddity_lines(view, words, cells)
        self._screen.show([*lines, *panels.question_lines(view, seat, words, cells)])
        self._screen.show(Menu(state, self._language).lines(cells))

    # The commands. Each returns True if it moves the match on.

    def _table(self, seat: int, _: str = "") -> None:
        view = self.match.view(seat)
        for other in range(1, len(view.players)):
            rival = (seat + other) % len(view.players)
            lines = panels.seat_lines(view, rival, self._words, self._screen.cells)
            self._screen.show(["", *lines])
        self._tell_news(seat)
        self._show_own_side(seat, in_full=True)

    def _help(self, seat: int, topic: str) -> None:
        if (
            self._command(topic) == "rules"
            or " ".join(self._reader.words(topic)) in self._reader.verbs
        ):
            self._rules(seat, "")
        elif topic:
            self._card(seat, topic)
        else:
            self._screen.show(help.command_lines(self._words, self._screen.cells))

    def _rules(self, seat: int, _: str) -> None:
        self._screen.show(
            help.rules_lines(self.match.state.rules, self._language, self._screen.cells)
        )

    def _card(self, seat: int, name: str) -> None:
        rules = self.match.state.rules
        if not name:
            raise ds.SmithyError(self._words.text("say which card, as in 'card iron'"))
        cards = self._reader.cards(name) or [rules.cards[name]]
        self._screen.show(panels.card_lines(cards, self._words, self._screen.cells))

    def _log(self, seat: int, _: str) -> None:
        events = recent(self.match, seat)
        if not events:
            self._screen.say(self._words.text("Nothing has happened yet."))
        self._tell(events)

    def _hint(self, seat: int, _: str) -> None:
        state, view = self.match.state, self.match.view(seat)
        action = GreedyBot(seed=0).choose(view, view.actions)
        words, number = self._words, Menu(state, self._language).numbers[action]
        # Notation reads well in English alone, where it also teaches what to type.
        what = str(action) if words.is_english else words.label(action)
        hint = words.text("Hint: [{number}] {action}", number=number, action=as_sentence(what))
        self._screen.say(f"{hint} {help.reason_for(action, view, words)}")

    def _undo(self, seat: int, _: str) -> bool:
        self._advance(self.match.undo(seat))
        self._screen.say(self._words.text("Your last action is taken back."))
        return True

    def _save(self, seat: int, path: str) -> None:
        path = os.path.expanduser(path.strip("\"'"))
        if path and not self._file.is_at(path):
            self._file, self._saved = SaveFile.create(path, self.match), self.match
        else:
            self._keep()
        if self._saved is self.match:
            self._screen.say(
                self._words.text(
                    "Saved in {file}, as it will be after every action.", file=self._file.path
                )
            )

    def _resign(self, seat: int, _: str) -> bool:
        self._screen.say(
            self._words.text(
                "That ends the game for everyone, and you cannot win. Type 'yes' to do it."
            )
        )
        if not self._means(self._screen.ask(), marked("yes", "typed")):
            self._screen.say(self._words.text("The game goes on."))
            return False
        self._advance(self.match.resign(seat))
        return True

    def _quit(self, seat: int, _: str) -> None:
        raise EOFError
