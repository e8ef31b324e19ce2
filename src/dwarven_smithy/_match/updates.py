"""Puts together all that a client needs, from what its seat may know and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from dwarven_smithy._api import Rules, View
from dwarven_smithy._base.plain import Stencil, plain
from dwarven_smithy._engine import (
    FREE,
    CardIndex,
    adviser_of,
    cards_in_play,
    is_bundled,
)
from dwarven_smithy._language.labels import labels
from dwarven_smithy._language.narration import Narrator
from dwarven_smithy._language.primer import rules_in_brief
from dwarven_smithy._match.shortcuts import Shortcut, shortcuts, way_out
from dwarven_smithy._match.spots import Spots, destination
from dwarven_smithy._records.actions import (
    ACT_ACTIONS,
    BASE_ACTIONS,
    Action,
    Craft,
    Decline,
    Draw,
    Sell,
)
from dwarven_smithy._records.cards import Piece
from dwarven_smithy._records.events import Drew, Event
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy._render.layout import cards_named, is_blank
from dwarven_smithy._render.story import sentences
from dwarven_smithy._saves import update_layout as sent
from dwarven_smithy._saves.layout import MESSAGE_FORMAT
from dwarven_smithy._saves.records import to_json
from dwarven_smithy._saves.rules import saved_card, saved_rules
from dwarven_smithy._saves.strict import unstructure
from dwarven_smithy._saves.views import view_data
from dwarven_smithy.errors import IllegalActionError, SmithyError

# Labels and quotes come up again and again, and read the same in every game of the same rules.
_kept: WeakKeyDictionary[CardIndex, dict[tuple[str, object], Any]] = WeakKeyDictionary()
_MOST_KEPT = 20_000
# What a craft leads to depends on the position.
_PLAIN_ACTIONS = frozenset((*ACT_ACTIONS, Draw)) - {Craft}


@attrs.frozen(kw_only=True)
class News:
    """What a match adds to a seat's view."""

    revision: int
    since: int | None
    why_no_undo: SmithyError | None
    log: Iterable[tuple[int, Event]]
    # The draws in a row that the log goes on from.
    draws: Sequence[Event]


def update(view: View, news: News, language: str, *, brief: bool) -> dict[str, Any]:
    """It is put together as plain data, which is several times quicker than through `sent`."""
    teller = _Teller(view, language)
    narrator = teller.narrator
    say, actions = narrator.describe, list(map(teller.option, view.actions))
    named = {spot[0] for option in actions for spot in option["cards"] if spot[0]}
    near = {Piece(piece).card for piece in named | teller.spots.in_reach()}
    in_reach = sorted(card for card in near if card in view.rules.cards)
    about = cards_named(view.pending[0], view.rules) if view.pending else []
    data = {
        "format": MESSAGE_FORMAT,
        "type": "update",
        "revision": news.revision,
        "since": news.since,
        "seat": view.seat,
        "language": narrator.tag,
        "status": say(view),
        "waiting": view.waiting,
        "pending": [*map(say, view.pending)],
        "memory": ["" if is_blank(kept, view.rules) else say(kept) for kept in view.memory],
        "scores": view.result and [[*map(say, lines)] for lines in view.result.breakdown],
        "limits": {
            "warehouse": view.limit("warehouse"),
            "zones": [view.limit(zone.name, zone.seat) for zone in view.zones],
        },
        "question": narrator.question(view) if view.actions else None,
        "about": [*map(teller.spots.at_stake, about)],
        "memory_cards": [cards_named(kept, view.rules) for kept in view.memory],
        "can_undo": view.seat is not None and news.why_no_undo is None,
        "events": [*teller.log(news)],
    }
    if not brief:
        data |= teller.unavailable()
    optional = {
        "why_no_undo": say(news.why_no_undo) if news.why_no_undo and not brief else None,
        "turns_left": view.turns_left,
        "teams": dict(view.teams) or None,
        "rules": unstructure(_rules(view.rules, narrator)) if news.since is None else None,
    }
    data.update((key, value) for key, value in optional.items() if value is not None)
    # The bulk is plain already.
    return {
        **plain(data),
        "view": view_data(view),
        "actions": actions,
        "shortcuts": [*map(teller.shortcut, shortcuts(view))],
        "quotes": {card: teller.quote(card) for card in in_reach},
    }


class _Teller:
    def __init__(self, view: View, language: str) -> None:
        self._view, self._adviser, self._book = view, adviser_of(view), cards_in_play(view.rules)
        self.narrator, self.spots = Narrator(view, language), Spots(view)
        if (kept := _kept.get(self._book)) is None or len(kept) >= _MOST_KEPT:
            kept = _kept[self._book] = {}
        self._kept = kept
        decision = view.pending[0].name if view.pending else None
        self._is_usual = decision in ("acting", "drawing") and is_bundled(view.rules)

    def _named(self, action: Action) -> tuple[object, str]:
        """As data, and its label."""
        key = self.narrator.tag, action
        found: tuple[object, str] | None = self._kept.get(key)
        if found is None:
            found = to_json(action, self._view.rules), self.narrator.describe(action)
            # The label of a plugin's action may name a player.
            if type(action) in BASE_ACTIONS:
                self._kept[key] = found
        return found

    def _shown(self, action: Action, outcome: Outcome = FREE) -> dict[str, Any]:
        data, label = self._named(action)
        return {"action": data, "label": label, "cards": self.spots.of(action, outcome)}

    def option(self, action: Action) -> Any:
        return self._kept_or_made(self._option, action, self._adviser.outcome(action))

    def shortcut(self, shortcut: Shortcut) -> Any:
        return self._kept_or_made(self._shortcut, *shortcut)

    def _kept_or_made(self, make: Callable[..., Any], move: Any, outcome: Outcome) -> Any:
        """Under the base rules, a plain move's card lies in the same zone in every game."""
        if not (self._is_usual and (type(move) is tuple or type(move) in _PLAIN_ACTIONS)):
            return plain(make(move, outcome))
        key = self.narrator.tag, (self._view.seat, move, outcome)
        if (found := self._kept.get(key)) is None:
            found = self._kept[key] = Stencil(make(move, outcome))
        return found.copy()

    def _option(self, action: Action, outcome: Outcome) -> dict[str, Any]:
        option = self._shown(action, outcome)
        if type(action) in (Sell, Decline):
            option["label"] = self.narrator.label_in(action, self._view)
        return self._priced(option, action, action, outcome)

    def _shortcut(self, actions: Sequence[Action], outcome: Outcome) -> dict[str, Any]:
        first, *rest = actions
        option = self._joined(first, rest[-1])
        option["then"] = [self._named(action)[0] for action in rest]
        if type(first) is Draw:
            cards = self.narrator.backs(first.deck, len(actions))
            option["label"] = self.narrator.text("Draw {cards}", cards=cards)
        return self._priced(option, first, rest[-1], outcome)

    def _joined(self, first: Action, last: Action) -> dict[str, Any]:
        """It begins where the card lies, and is called for what becomes of it."""
        return self._shown(first) | {"label": self._named(last)[1]}

    def _priced(
        self, option: dict[str, Any], first: Action, last: Action, outcome: Outcome
    ) -> dict[str, Any]:
        option["coins"], terms = outcome.coins, []
        if to := destination(last):
            option["to"] = to
        if outcome.depends_on:
            option["depends_on"] = outcome.depends_on
        if outcome.coins or (outcome.depends_on and type(last) is not Decline):
            terms.append(
                self._said(attrs.evolve(outcome, sources=()) if outcome.sources else outcome)
            )
        elif type(last) is Sell:
            terms.append(self.narrator.text("brings {coins:coin}", coins=0))
        if consequence := self.narrator.consequence(first, self._view):
            terms.append(consequence)
        if terms:
            option["terms"] = ", ".join(terms)
        return option

    def log(self, news: News) -> Iterator[dict[str, Any]]:
        draws = list(news.draws)
        for revision, event in news.log:
            text = self.narrator.describe(event)
            entry = {"revision": revision, "event": to_json(event, self._view.rules), "text": text}
            if type(event) is not Drew or (draws and draws[-1].seat != event.seat):
                draws.clear()
            if type(event) is Drew:
                draws.append(event)
            if draws[1:]:
                entry["together"] = next(sentences(draws, self.narrator))
            yield entry

    def _said(self, outcome: Outcome) -> str:
        if (found := self._kept.get(key := (self.narrator.tag, outcome))) is None:
            found = self._kept[key] = self.narrator.describe(outcome)
        return str(found)

    def quote(self, card: str) -> object:
        key = self.narrator.tag, self._adviser.quote(card)
        if (found := self._kept.get(key)) is None:
            found = self._kept[key] = Stencil(unstructure(_quote(key[1], self.narrator)))
        return found.copy()

    def unavailable(self) -> dict[str, list[object]]:
        """Many actions share a reason, such as a full market, and it is sent once."""
        options, joined, reasons = list[object](), list[object](), list[object]()
        for action, error in self._view.unavailable():
            if (reason := unstructure(_error(error, self.narrator))) not in reasons:
                reasons.append(reason)
            shown = self._shown(action)
            why = {"cards": shown["cards"][:1], "reason": reasons.index(reason)}
            options.append(shown | why)
            if then := way_out(action, self._view):
                joined.append(self._joined(action, then) | why)
        return {"unavailable": options, "unavailable_shortcuts": joined, "reasons": reasons}


def _error(error: IllegalActionError, narrator: Narrator) -> sent.SavedSmithyError:
    facts = error.to_data()["facts"]
    facts.pop("action", None)  # The option that points to the reason has it.
    return sent.SavedSmithyError(error.code, narrator.describe(error), facts)


def _quote(quote: Quote, narrator: Narrator) -> sent.SavedQuote:
    return sent.SavedQuote(
        price=quote.price,
        value=quote.value,
        recipe=quote.recipe,
        status=quote.status,
        missing=quote.missing,
        to_place=quote.to_place,
        text=quote.status and narrator.describe(quote),
    )


def _rules(rules: Rules, narrator: Narrator) -> sent.SavedUpdateRules:
    saved = saved_rules(rules)
    # A save has the options as they were given, which a plugin may have edited.
    options = {name: getattr(rules, name) for name in saved.options}
    cards = tuple(
        attrs.evolve(saved_card(card), name=narrator.card_name(card), text=narrator.card_text(card))
        for card in rules.cards.values()
    )
    brief = tuple(
        sent.SavedRulesSection(
            section["heading"], tuple(sent.SavedRulesEntry(**entry) for entry in section["entries"])
        )
        for section in rules_in_brief(rules, language=narrator.tag)
    )
    words = labels(rules, language=narrator.tag)
    return sent.SavedUpdateRules(options, saved.plugins, cards, words, brief)
