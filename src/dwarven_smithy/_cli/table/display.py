"""What a player is shown and can look up. Nothing here moves the match on."""

from __future__ import annotations

from collections.abc import Collection

import attrs

import dwarven_smithy as ds
from dwarven_smithy._cli.table import help
from dwarven_smithy._cli.table.screen import Screen
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.narration import Narrator, as_sentence
from dwarven_smithy._render.story import closing_lines, story_lines
from dwarven_smithy.analysis import Plan, plans
from dwarven_smithy.events import TurnBegan
from dwarven_smithy.text import _panels as panels
from dwarven_smithy.text._menu import Menu
from dwarven_smithy.text._moves import cause
from dwarven_smithy.text._page import own_lines, rival_lines


class Display:
    def __init__(self, screen: Screen, state: ds.State, language: Language) -> None:
        self._screen, self._language = screen, language
        self.words = Narrator(state, language)
        self._hinted: dict[ds.View, Plan] = {}
        screen.learn_names(self.words)

    def menu(self, view: ds.View) -> Menu:
        return Menu(view, self.words)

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

    def choices(self, menu: Menu, meant: Collection[ds.Action]) -> None:
        lines = menu.lines(self._screen.cells, only=meant)
        self._screen.show([self.words.text("Which one?"), *lines])

    def cards(self, cards: list[ds.Card]) -> None:
        self._screen.show(panels.card_lines(cards, self.words, self._screen.cells))

    def uses(self, card: ds.Card, menu: Menu, view: ds.View) -> None:
        """A card, with what can and cannot be done with it."""
        cells = self._screen.cells
        self.cards([card])
        possible = [action for action in menu.numbers if panels.is_about(action, card.id)]
        self._screen.show(menu.lines(cells, only=possible))
        self._screen.show(panels.obstacle_lines(view, card.id, self.words, cells))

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
        number = self.menu(view).numbers[action]
        self._screen.say(words.text("Hint: [{number}] {action}", number=number, action=what))
        steps, why = best.explain(view, language=self._language)
        self._screen.say(words.text("The whole plan: {steps} {why}", steps=steps, why=why))

    def commands(self) -> None:
        self._screen.show(help.command_lines(self.words, self._screen.cells))

    def rules(self) -> None:
        self._screen.show(help.rules_lines(self.words.rules, self._language, self._screen.cells))

    def cause(self, error: ds.SmithyError) -> str:
        return cause(error, self.words)
