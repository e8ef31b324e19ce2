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
from dwarven_smithy._records.words import brief, nearest
from dwarven_smithy.bots import GreedyBot, SearchBot
from dwarven_smithy.events import TurnBegan


class Session:
    def __init__(
        self,
        match: ds.Match,
        file: SaveFile,
        screen: Screen,
        seed: int | None,
        bots: Sequence[str] = (),
        plugin_flags: Sequence[str] = (),
    ) -> None:
        self.match, self._file, self._screen = match, file, screen
        self._saved: ds.Match = match
        self._bots = seated_bots(match.state, seed, bots)
        self._plugin_flags = plugin_flags
        self._people = [seat for seat in range(len(match.state.players)) if seat not in self._bots]
        self._reader = Reader(match.state.rules)
        self._news = News(match, self._people)
        # Whose secrets the screen may hold, and the turn in which the whole table was last shown.
        self._seated: int | None = None
        self._shown_turn: int | None = None
        self._commands: dict[str, Callable[[int, str], bool | None]] = {
            **dict.fromkeys(("help", "?", "h"), self._help),
            **dict.fromkeys(("quit", "exit", "q"), self._quit),
            **dict.fromkeys(("undo", "u"), self._undo),
            **dict.fromkeys(("table", "look"), self._table),
            "hint": self._hint,
            "rules": self._rules,
            "card": self._card,
            "log": self._log,
            "save": self._save,
            "resign": self._resign,
        }
        screen.learn_names(match.state.rules)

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
        screen, view = self._screen, self.match.view(None)
        if len(self._people) > 1 and self._seated is not None:
            screen.forget()
        if view.is_over:
            if len(self._people) == 1:
                self._tell_news(self._people[0])
            else:
                self._tell(recent(self.match, None))
            screen.show(["", *closing_lines(view, screen.cells)])
        screen.show([""])
        if self._saved is not self.match:
            self._keep()
        if self._saved is not self.match:
            screen.say("The latest moves could not be saved.", "red")
        elif view.is_over:
            screen.say("To step through the game in a browser:")
            flags = as_typed([*self._plugin_flags, "--html", "game.html"])
            screen.show([f"  dwarven-smithy replay {self._file.argument}{flags}"], "none")
        else:
            screen.say("The game is saved. To go on with it:")
            flags = as_typed([*self._plugin_flags, *bot_flags(self.match.state)])
            screen.show([f"  dwarven-smithy play {self._file.argument}{flags}"], "none")

    def _advance(self, match: ds.Match) -> None:
        self.match = match
        self._keep()
        self._news.follow(match)

    def _keep(self) -> None:
        try:
            file = self._file.keep(self.match)
        except ds.SmithyError as error:
            self._screen.say(f"Not saved: {error}. Type 'save FILE' to save elsewhere.", "red")
            return
        if file is not self._file:
            moved = f"Something else has changed {self._file.path}, so this game is now in"
            self._screen.say(f"{moved} {file.path}.", "red")
        self._file, self._saved = file, self.match

    def _bot_decides(self, seat: int) -> None:
        bot, view = self._bots[seat], self.match.view(seat)
        if isinstance(bot, SearchBot):
            with self._screen.thinking(view.players[seat].name):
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
        screen, players = self._screen, self.match.state.players
        if len(self._people) > 1:
            if self._seated is not None:
                screen.say(f"{players[seat].name} is next. Press Enter to hide your cards.", "bold")
                if self._pause(self._seated):
                    return False
                screen.forget()
            self._seated = None
            screen.say(f"Pass the keyboard to {players[seat].name}, then press Enter.", "bold")
            if self._screen.ask().lower() in ("quit", "exit", "q"):
                raise EOFError
        self._seated, self._shown_turn = seat, None
        return True

    def _pause(self, seat: int) -> bool:
        """Wait for Enter, or for a command that changes the match."""
        while answer := self._screen.ask():
            if answer.split()[0].lower() not in ("undo", "u", "save", "quit", "exit", "q"):
                break
            if self._obey(seat, answer):
                return True
        return False

    def _obey(self, seat: int, text: str) -> bool:
        """Act on one line of input. Returns whether the match has moved on."""
        word, _, rest = " ".join(text.split(None, 1)).partition(" ")
        command = self._commands.get(word.lower())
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
            self._screen.refuse(str(error))
            return False

    def _act(self, seat: int, text: str) -> bool:
        menu = Menu(self.match.state)
        if (card := self._reader.card_alone(text)) and not text.isdecimal():
            uses = [action for action in menu.numbers if card.id in str(action).split()[:3]]
            self._card(seat, card.id)
            self._screen.show(menu.lines(self._screen.cells, only=uses))
            return False
        meant = self._meanings(text, menu)
        # A verb alone asks what can be done with it, even where that is one thing.
        if len(meant) > 1 or (" " not in text and str(meant[0]).startswith(f"{text.lower()} ")):
            self._screen.show(["Which one?", *menu.lines(self._screen.cells, only=meant)])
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
            raise ds.SmithyError(f"no action has the number {brief(number)}")
        try:
            return self._reader.meanings(text, self.match.state)
        except ds.NotationError:
            first = text.split()[0].lower()
            if first in self._reader.verbs:
                raise
            near = nearest(first, [w for w in (*self._commands, *self._reader.verbs) if w[1:]])
            cure = f"did you mean {near!r}?" if near else "type a number from the list, or 'help'"
            raise ds.SmithyError(f"{brief(first)} is no action or command; {cure}") from None

    def _tell(self, events: list[ds.Event]) -> None:
        view, cells = self.match.view(None), self._screen.cells
        self._screen.show(story_lines(events, view, cells=cells))

    def _tell_news(self, seat: int) -> None:
        news = self._news.take(seat)
        if news and not isinstance(news[0], TurnBegan):
            self._screen.show([""])
        self._tell(news)

    def _show_own_side(self, seat: int, *, in_full: bool = False) -> None:
        state, view, cells = self.match.state, self.match.view(seat), self._screen.cells
        lines = [""]
        is_drawing_on = view.pending[0].name == "drawing" and view.taken
        if in_full or not is_drawing_on:
            lines += panels.common_lines(state, seat, cells, abilities=in_full)
            lines += panels.seat_lines(view, seat, cells, abilities=in_full)
        lines += panels.recipe_lines(state, seat, cells, abilities=in_full)
        if in_full:
            lines += panels.oddity_lines(view, seat, cells)
        self._screen.show([*lines, *panels.question_lines(view, seat, cells)])
        self._screen.show(Menu(state).lines(cells))

    # The commands. Each returns True if it moves the match on.

    def _table(self, seat: int, _: str = "") -> None:
        view = self.match.view(seat)
        for other in range(1, len(view.players)):
            lines = panels.seat_lines(view, (seat + other) % len(view.players), self._screen.cells)
            self._screen.show(["", *lines])
        self._tell_news(seat)
        self._show_own_side(seat, in_full=True)

    def _help(self, seat: int, topic: str) -> None:
        if topic.lower() == "rules" or topic.lower() in self._reader.verbs:
            self._rules(seat, "")
        elif topic:
            self._card(seat, topic)
        else:
            self._screen.show(help.command_lines(self._screen.cells))

    def _rules(self, seat: int, _: str) -> None:
        self._screen.show(help.rules_lines(self.match.state.rules, self._screen.cells))

    def _card(self, seat: int, name: str) -> None:
        rules = self.match.state.rules
        if not name:
            raise ds.SmithyError("say which card, as in 'card iron'")
        cards = self._reader.cards(name) or [rules.cards[name]]
        self._screen.show(panels.card_lines(cards, rules, self._screen.cells))

    def _log(self, seat: int, _: str) -> None:
        events = recent(self.match, seat)
        if not events:
            self._screen.say("Nothing has happened yet.")
        self._tell(events)

    def _hint(self, seat: int, _: str) -> None:
        state, view = self.match.state, self.match.view(seat)
        action = GreedyBot(seed=0).choose(view, view.actions)
        number, why = Menu(state).numbers[action], help.reason_for(action, state, seat)
        self._screen.say(f"Hint: [{number}] {action}.{why}")

    def _undo(self, seat: int, _: str) -> bool:
        self._advance(self.match.undo(seat))
        self._screen.say("Your last action is taken back.")
        return True

    def _save(self, seat: int, path: str) -> None:
        path = os.path.expanduser(path.strip("\"'"))
        if path and not self._file.is_at(path):
            self._file, self._saved = SaveFile.create(path, self.match), self.match
        else:
            self._keep()
        if self._saved is self.match:
            self._screen.say(f"Saved in {self._file.path}, as it will be after every action.")

    def _resign(self, seat: int, _: str) -> bool:
        self._screen.say(
            "That ends the game for everyone, and you cannot win. Type 'yes' to do it."
        )
        if self._screen.ask().lower() != "yes":
            self._screen.say("The game goes on.")
            return False
        self._advance(self.match.resign(seat))
        return True

    def _quit(self, seat: int, _: str) -> None:
        raise EOFError
