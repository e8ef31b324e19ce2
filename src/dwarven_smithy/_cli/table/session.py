"""One sitting: asks people and bots for their decisions in turn, and saves after each."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

import dwarven_smithy as ds
from dwarven_smithy._base.words import brief, nearest, slug
from dwarven_smithy._cli.arguments import as_typed
from dwarven_smithy._cli.table.display import Display, UnreadEvents, recent
from dwarven_smithy._cli.table.save_file import SaveFile
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._cli.table.seating import bot_flags, seated_bots
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import as_sentence
from dwarven_smithy._language.wording import marked
from dwarven_smithy.bots import SearchBot
from dwarven_smithy.text._menu import NumberedActions
from dwarven_smithy.text._moves import cause, meanings, which_one
from dwarven_smithy.text._terms import KnownTerms

_SHORT_COMMANDS = {
    "?": "help",
    "h": "help",
    "exit": "quit",
    "q": "quit",
    "u": "undo",
    "look": "table",
}
_COMMANDS_WITH_MORE_WORDS = ("help", "card", "save")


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
        self._display = Display(screen, match.state, language)
        self._language, self._words = language, self._display.words
        self._vocabulary = KnownTerms(self._words)
        self._news = UnreadEvents(match, self._people)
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
        return status or (0 if self._saved is self.match else 1)

    def _leave(self) -> None:
        screen, view, words = self._screen, self.match.view(None), self._words
        if len(self._people) > 1 and self._seated is not None:
            screen.forget()
        if view.is_over:
            if len(self._people) == 1:
                self._tell_news(self._people[0])
            else:
                self._display.story(recent(self.match, None), self.match.state)
            self._display.scores(view)
        screen.show([""])
        if self._saved is not self.match:
            self._keep()
        if self._saved is not self.match:
            screen.say(words.text("The latest moves could not be saved."), "red")
        elif view.is_over:
            screen.say(words.text("To see where it was won and lost, in a browser too:"))
            self._show_command("review", ["--html", "game.html"])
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
                "Not saved: {why} Type 'save FILE' to save elsewhere.",
                why=cause(error, self._words),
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
            self._display.own_side(self.match.state, seat)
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
        command = self._command(word)
        try:
            if not text:
                self._display.own_side(self.match.state, seat)
                return False
            is_whole = not rest or command in _COMMANDS_WITH_MORE_WORDS
            if command and is_whole and not self._is_move(seat, text):
                return bool(self._commands[command](seat, rest))
            return self._act(seat, text)
        except ds.PluginError:
            raise
        except ds.SmithyError as error:
            self._refuse(cause(error, self._words))
            return False

    def _refuse(self, why: str) -> None:
        self._screen.say(self._words.text("No: {why}", why=why), "red")

    def _is_move(self, seat: int, text: str) -> bool:
        """A plugin's action may begin with the same word as a command."""
        actions = self.match.view(seat).actions
        phrases = (phrase for a in actions for phrase in (str(a), self._words.label(a)))
        return slug(text) in map(slug, phrases)

    def _is_verb(self, text: str) -> bool:
        return any(self._means(text, verb) for verb in self._vocabulary.verbs)

    def _act(self, seat: int, text: str) -> bool:
        view = self.match.view(seat)
        menu, cards = NumberedActions(view, self._words), self._vocabulary.cards_called(text)
        if len(cards) == 1 and not (text.isdecimal() or self._is_verb(text)):
            self._display.uses(view.rules.cards[cards.pop()], menu, view)
            return False
        try:
            meant = meanings(view, text, self._words)
            if meant[1:] and any(steps[1:] for steps in meant):
                self._screen.say(str(which_one(view, meant, self._words)))
                return False
        except ds.SmithyError as error:
            self._refuse(self._unknown(error.word) if error.code == "unknown-move" else str(error))
            return False
        # A verb alone asks what can be done with it, even where that is one thing.
        verb, *rest = str(meant[0][0]).split()
        if meant[1:] or (rest and self._means(text, verb)):
            self._display.choices(menu, [steps[0] for steps in meant])
            return False
        for action in meant[0]:
            self._advance(self.match.act(seat, action))
        self._display.story(self._news.take(seat, this_turn_only=True), self.match.state)
        return True

    def _unknown(self, word: str) -> str:
        """Why a first word is refused. Here it may also be a misspelt command."""
        words, known = self._words, (*self._commands, *self._vocabulary.verbs)
        if self._command(word):
            return as_sentence(words.text("type {word} by itself", word=brief(word)))
        if near := nearest(word, (words.typed(name)[0] for name in known)):
            cure = words.text("did you mean {word}?", word=repr(near))
        else:
            cure = words.text("type a number from the list, or 'help'")
        told = words.text("{word} is no action or command; {cure}", word=brief(word), cure=cure)
        return as_sentence(told)

    def _tell_news(self, seat: int) -> None:
        self._display.news(self._news.take(seat), self.match.state)

    # The commands. Each returns True if it moves the match on.

    def _table(self, seat: int, _: str = "") -> None:
        self._display.other_seats(self.match.state, seat)
        self._tell_news(seat)
        self._display.own_side(self.match.state, seat, in_full=True)

    def _help(self, seat: int, topic: str) -> None:
        if self._is_verb(topic) or self._command(topic) == "rules":
            self._display.rules()
        elif topic:
            self._card(seat, topic)
        else:
            self._display.commands()

    def _rules(self, seat: int, _: str) -> None:
        self._display.rules()

    def _card(self, seat: int, name: str) -> None:
        if not name:
            raise ds.SmithyError(self._words.text("say which card, as in 'card iron'"))
        ids = {id for term in self._vocabulary.typed(name) for id in term.cards}
        self._display.cards([self.match.state.rules.cards[id] for id in sorted(ids) or [name]])

    def _log(self, seat: int, _: str) -> None:
        events = recent(self.match, seat)
        if not events:
            self._screen.say(self._words.text("Nothing has happened yet."))
        self._display.story(events, self.match.state)

    def _hint(self, seat: int, _: str) -> None:
        self._display.hint(self.match.state, seat)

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
            path, words = self._file.path, self._words
            done = words.text("Saved in {file}, as it will be after every action.", file=path)
            self._screen.say(done)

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
