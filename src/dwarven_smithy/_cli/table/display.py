"""What a player is shown and can look up. Nothing here moves the match on."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import takewhile

import attrs

import dwarven_smithy as ds
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._engine.book.rulebook import BareRules
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.labels import rules_in_brief
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._language.wording import Wording, marked
from dwarven_smithy._render.cells import pad, width, wrap
from dwarven_smithy._render.story import closing_lines, story_lines
from dwarven_smithy.analysis import Plan, plans
from dwarven_smithy.events import TurnBegan, TurnEnded, Undone
from dwarven_smithy.text._menu import NumberedActions
from dwarven_smithy.text._page import card_lines, is_about, obstacle_lines, own_lines, rival_lines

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


def welcome(rules: BareRules, language: Language, cells: int) -> list[str]:
    aim = rules_in_brief(rules, language=language)[0]["entries"][0]["text"]
    keys = Wording(rules, language).text(
        "Type a number to act, 'hint' for a good move, 'rules' to learn more, or 'help'."
    )
    return ["Dwarven Smithy", *wrap(f"{aim} {keys}", cells, lead="  ")]


def recent(match: ds.Match, seat: int | None) -> list[ds.Event]:
    """The events since the seat's last turn; for a spectator, those of the last round."""
    log = list(match.log(seat))
    ends = [n for n, e in enumerate(log) if isinstance(e, TurnEnded) and seat in (e.seat, None)]
    back = 1 if seat is not None else len(match.state.players) + 1
    return log[ends[-back] + 1 :] if len(ends) >= back else log


class UnreadEvents:
    """For each person, the events that they have yet to be told."""

    def __init__(self, match: ds.Match, people: Iterable[int]) -> None:
        self._unread = {seat: recent(match, seat) for seat in people}

    def follow(self, match: ds.Match) -> None:
        """Take in the match's latest revision."""
        for seat, unread in self._unread.items():
            events = match.log(seat, match.revision - 1)
            if events and isinstance(undoing := events[0], Undone):
                # Whoever has yet to hear of the action need not hear of it at all.
                undone = match.log(seat, undoing.revision - 1, undoing.revision)
                del unread[max(0, len(unread) - len(undone)) :]
            else:
                unread += events

    def take(self, seat: int, *, this_turn_only: bool = False) -> list[ds.Event]:
        unread = self._unread[seat]
        news = list(takewhile(lambda e: not (this_turn_only and isinstance(e, TurnBegan)), unread))
        del unread[: len(news)]
        return news


class Display:
    """Puts the parts of the game on the screen."""

    def __init__(self, screen: Screen, state: ds.State, language: Language) -> None:
        self._screen, self._language = screen, language
        self.words = Narrator(state, language)
        self._hinted: dict[ds.View, Plan] = {}
        screen.learn_names(self.words)

    def story(self, events: list[ds.Event], state: ds.State) -> None:
        view, cells = ds.view(state, None), self._screen.cells
        self._screen.show(story_lines(events, view, self._language, cells=cells))

    def news(self, events: list[ds.Event], state: ds.State) -> None:
        if events and not isinstance(events[0], TurnBegan):
            self._screen.show([""])
        self.story(events, state)

    def scores(self, view: ds.View) -> None:
        self._screen.show(["", *closing_lines(view, self.words, self._screen.cells)])

    def other_seats(self, state: ds.State, seat: int) -> None:
        self._screen.show(rival_lines(ds.view(state, seat), self.words, self._screen.cells))

    def own_side(self, state: ds.State, seat: int, *, in_full: bool = False) -> None:
        view, cells = ds.view(state, seat), self._screen.cells
        self._screen.show(["", *own_lines(view, self.words, cells, explains=in_full)])

    def choices(self, menu: NumberedActions, meant: Collection[ds.Action]) -> None:
        lines = menu.lines(self._screen.cells, only=meant)
        self._screen.show([self.words.text("Which one?"), *lines])

    def cards(self, cards: list[ds.Card]) -> None:
        self._screen.show(card_lines(cards, self.words, self._screen.cells))

    def uses(self, card: ds.Card, menu: NumberedActions, view: ds.View) -> None:
        """A card, with what can and cannot be done with it."""
        cells = self._screen.cells
        self.cards([card])
        possible = [action for action in menu.numbers if is_about(action, card.id)]
        self._screen.show(menu.lines(cells, only=possible))
        self._screen.show(obstacle_lines(view, card.id, self.words, cells))

    def hint(self, state: ds.State, seat: int) -> None:
        view, words = ds.view(state, seat), self.words
        # One who follows a hint gets the rest of the same plan, and is not led in circles.
        if (best := self._hinted.get(view)) is None:
            with self._screen.waiting(words.text("{seat:seat} is thinking", seat=seat)):
                best = plans(view)[0]
        self._hinted = {view: best}
        if rest := best.actions[1:]:
            after = ds.view(ds.apply(state, best.actions[0]), seat)
            self._hinted[after] = attrs.evolve(best, actions=rest)
        action = best.actions[0]
        # Notation reads well in English alone, where it also teaches what to type.
        what = as_sentence(str(action) if words.is_english else words.label(action))
        number = NumberedActions(view, words).numbers[action]
        self._screen.say(words.text("Hint: [{number}] {action}", number=number, action=what))
        steps, why = best.explain(view, language=self._language)
        self._screen.say(words.text("The whole plan: {steps} {why}", steps=steps, why=why))

    def commands(self) -> None:
        words = self.words
        meanings = {words.word("help", word): words.text(what) for word, what in _COMMANDS.items()}
        self._definitions(words.text("What you can type"), meanings)

    def rules(self) -> None:
        """All but the aim, which the welcome has told, so that they fit on one screen."""
        for section in rules_in_brief(self.words.rules, language=self._language)[1:]:
            meanings = {entry["term"]: entry["text"] for entry in section["entries"]}
            self._definitions(section["heading"], meanings)

    def _definitions(self, heading: str, meanings: dict[str, str]) -> None:
        cells = self._screen.cells
        column = max(map(width, meanings)) + 4 if any(meanings) else 2
        self._screen.show(wrap(heading, cells))
        for word, meaning in meanings.items():
            self._screen.show(wrap(meaning, cells, lead=pad(f"  {word}", column)))
