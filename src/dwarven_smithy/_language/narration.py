"""Tells events, actions, questions, errors and cards in the reader's language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from dwarven_smithy._base.words import brief, hyphenated, printable
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._engine.knowledge.advice import adviser_of
from dwarven_smithy._engine.knowledge.views import BareView, RecordView, turn_of
from dwarven_smithy._engine.table.board import BareState, board_of
from dwarven_smithy._language.catalogues import Language
from dwarven_smithy._language.error_sentences import error_template
from dwarven_smithy._language.wording import PLACES, Wording, capitalized, marked, plugin_of
from dwarven_smithy._records import actions
from dwarven_smithy._records.actions import Action
from dwarven_smithy._records.cards import Card, Piece
from dwarven_smithy._records.events import Acted, CardMoved, CountersChanged, Event
from dwarven_smithy._records.fields import shapes
from dwarven_smithy._records.phrases import PLACEHOLDER, placeholders
from dwarven_smithy._records.quotes import Outcome, Quote
from dwarven_smithy._records.state import Result, ScoreLine
from dwarven_smithy._sentences.bookkeeping import CHARGES
from dwarven_smithy._sentences.runs import Choosing
from dwarven_smithy.errors import SmithyError
from dwarven_smithy.plugin import Picking

Tellable: TypeAlias = (
    Event
    | RecordView
    | Action
    | SmithyError
    | Card
    | str
    | Quote
    | Outcome
    | ScoreLine
    | Result
    | BareView
)

# A plugin's action is labelled by its notation.
LABELS: dict[type[Action], str] = {
    actions.Play: "play {card} to the {to}",
    actions.Move: "move {piece} to the {to}",
    actions.Swap: "swap {market} from the market for {workshop}",
    actions.Buy: "buy {card} to the {to}",
    actions.Craft: "craft {card} from the {source} with {paid}",
    actions.End: "end the action phase",
    actions.Draw: "draw from the {deck} deck",
}
# Some languages train an apprentice where they craft anything else.
marked("craft {card} from the {source} with {paid}", "apprentice")
marked("{seat} starts crafting {card:a secret King's item} with {paid}", "apprentice")

# The engine and the command make up these names, so they are translated, unlike people's own.
_NUMBERED_PLAYER = marked("Player {number}")
_BOT_NAMES = (
    marked("{name} (bot)"),
    marked("{name} (easy bot)"),
    marked("{name} (random bot)"),
    marked("{name} (search bot)"),
)
_LAST_CHARGE = marked("{seat}'s {card} has no charges left")
_PUT_BACK = marked("{card:A card} goes back into {target_seat:whose} {target}")
# A placeholder with one of these forms is said in that form, whatever its field is declared to be.
_FORMS = ("whose", "coin", "change", "reason", "phase", "zone", "word", *PLACES)
_ZONE_FIELDS = ("zone", "source", "target")


def describe(thing: Tellable, game: BareState | BareView, *, language: Language = "en") -> str:
    """Words for people, with the names of cards and players.

    An event, an error, and one of ``view.pending`` or ``view.memory`` get a sentence. An action
    gets a label for its button. A card, or its id, gets its name, facts and text. A view gets its
    status line, a `Quote` how near its recipe is to being paid, an `Outcome` its price,
    a `ScoreLine` its source, and a `Result` who won. The text has no control characters, and its
    wording may improve.

    :param game: Any view of the same game. An event is then told as that view's seat may know it,
        and one that the seat is not told of gives an empty text. With a state, all is told.
    :param language: A tag such as ``"cs"``, or the `Path` of a catalogue. What is not translated
        is said in English.
    """
    return Narrator(game, language).describe(thing)


class _Field(NamedTuple):
    """A record's value, with what its declaration says that it is."""

    name: str
    sort: str
    value: Any
    author: str


class Narrator(Wording):
    """The words of one game: those of its rules, and its players' names."""

    def __init__(self, game: BareState | BareView, language: Language = "en") -> None:
        if not isinstance(game, BareState | BareView):
            raise SmithyError(f"expected a State or a View, not {brief(game)}", "not-a-state")
        if isinstance(game, BareState):
            rules, self._names = board_of(game).rules, board_of(game).names
        else:
            rules, self._names = game.rules, tuple(player.name for player in game.players)
        self._view = game if isinstance(game, BareView) else None
        super().__init__(rules, language)

    def describe(self, thing: Tellable) -> str:
        match thing:
            case Event():
                told = thing.for_seat(self._view.seat) if self._view else thing
                return as_sentence(self.filled(*self.telling(told))) if told else ""
            case RecordView():
                return as_sentence(self._record(thing))
            case SmithyError():
                return as_sentence(self.error(thing))
            case Action():
                return printable(self.label(thing))
            case Card():
                return printable(f"{self.card_facts(thing)}. {self.card_text(thing)}".strip())
            case str() if Piece(thing).card in self.rules.cards:
                return self.describe(self.rules.cards[Piece(thing).card])
            case ScoreLine():
                return printable(self._source(thing))
            case Quote():
                return printable(self._progress(thing))
            case Outcome():
                return printable(self._terms(thing))
            case Result():
                return printable(self._outcome(thing))
            case BareView():
                return printable(self._status(thing))
        expected = "an event, a record, an action, an error, a card or a view"
        raise SmithyError(f"expected {expected}, not {brief(thing)}", "not-an-event")

    def seat(self, seat: int) -> str:
        if not 0 <= seat < len(self._names):
            return self.text("seat {seat}", seat=seat)
        name = self._names[seat]
        if name == _NUMBERED_PLAYER.format(number=seat):
            return self.text(_NUMBERED_PLAYER, number=seat)
        for template in _BOT_NAMES:
            if name.endswith(mark := template.format(name="")):
                return self.text(template, name=name.removesuffix(mark))
        return name

    def value(self, value: Any, form: str | None) -> str:
        if isinstance(value, _Field):
            return self._field(value, form)
        if form == "whose":
            if value is None:
                return self.word("whose", "the")
            return self.text("{seat:seat}'s", seat=value)
        if form == "seat" and type(value) is int:
            return self.seat(value)
        if isinstance(value, Action):
            return self.label(value)
        return super().value(value, form)

    def _field(self, field: _Field, form: str | None) -> str:
        value = field.value
        if value is None or form in _FORMS:
            return self.value(value, form)
        if field.sort in ("card", "piece", "seat"):
            return self.value(value, "seat" if field.sort == "seat" else "card")
        if isinstance(value, str):
            # English adds the noun itself, as in "from the {deck} deck".
            if field.sort == "phase" or field.name in ("deck", "phase"):
                return self.name(value)
            if field.sort == "zone" or field.name in _ZONE_FIELDS:
                return self.zone(value)
            if field.sort == "choice":
                return self.word("word", value, field.author)
        return self.value(value, None)

    # Records.

    def telling(self, event: Event) -> tuple[str, Mapping[str, object]]:
        """The translated template of an event, and its values."""
        if type(event) is CountersChanged and event.name.startswith(CHARGES) and not event.count:
            return self._telling(CountersChanged, _LAST_CHARGE, _values(event))
        if isinstance(event, CardMoved) and event.source_seat == event.target_seat:
            # The owner is named once.
            says = _PUT_BACK if event.source == event.target else event.says
            return self._telling(CardMoved, says, _values(event) | {"source_seat": None})
        if not isinstance(event, Acted):
            return self._telling(type(event), event.says, _values(event))
        action = event.action
        if action is None:
            return self._telling(Acted, event.says, {"seat": event.seat})
        if not action.says:
            return "{seat:seat}: {action}", {"seat": event.seat, "action": action}
        return self._telling(type(action), action.says, {"seat": event.seat, **_values(action)})

    def label(self, action: Action) -> str:
        return self.filled(*self.labelling(action))

    def labelling(self, action: Action) -> tuple[str, Mapping[str, object]]:
        """The translated template of an action's label, and its values."""
        english = LABELS.get(type(action), action.notation)
        author, values = self._author(type(action)), _values(action)
        template = self._for_an_apprentice(english, values) or self.word("action", english, author)
        fields: dict[str, object] = {**self._fields(type(action), values)}
        if isinstance(action, actions.ChooseOption) and (effect := self._option(action)):
            return capitalized(f"{template}: {{effect}}"), {**fields, "effect": effect}
        if None in values.values():
            # What its sentence says for `None` is clearer than the notation's "none".
            says = PLACEHOLDER.findall(self.template(action.says, {}, author))
            fields |= {name: form for name, form in says if form and values.get(name, 0) is None}
        return capitalized(template), fields

    def _option(self, action: actions.ChooseOption) -> str:
        sentences = registry_of(self.rules).card_abilities.get(action.card, ())
        sides = [side for s in sentences if getattr(s, "first_option", 0) for side in s.clauses]
        return self.options(sides[action.number - 1 : action.number])

    def _asked_for(self, fields: Mapping[str, Any]) -> str:
        """What a sentence will do with the answer to its question."""
        sentence: Any = registry_of(self.rules).card_abilities[fields["card"]][fields["ability"] :]
        if not (steps := sentence and getattr(sentence[0], "steps", ())[fields["deed"] :]):
            return ""
        if fields["is_paying"]:
            owed = zip(sentence[0].costs, fields["amounts"], strict=False)
            return self.options([cost for cost, count in owed if count][:1])
        sides = steps[0] if fields["side"] is None else steps[0][fields["side"] :][:1]
        return self.options(sides)

    def _record(self, shown: RecordView) -> str:
        name, rules = shown.name, self.rules
        record = registry_of(rules).pending.get(name) or registry_of(rules).memory.get(name)
        if record is None:
            raise SmithyError(f"these rules have no record {brief(shown.name)}", "not-an-event")
        values = {"seat": shown.seat, **shown.fields}
        prompt = getattr(record, "prompt", "") or getattr(record, "says", "")
        sentence = self.filled(*self._telling(record, prompt, values))
        if issubclass(record, Choosing) and (effect := self._asked_for(shown.fields)):
            return f"{sentence}: {effect}"
        is_untold = prompt and issubclass(record, Picking) and "picked" not in placeholders(prompt)
        if is_untold and (picked := shown.fields.get("picked")):
            so_far = self.text("Picked so far: {picks}", picks="; ".join(map(self.label, picked)))
            return f"{as_sentence(sentence)} {so_far}"
        return sentence

    def _telling(
        self, record: type, english: str, values: Mapping[str, Any]
    ) -> tuple[str, Mapping[str, object]]:
        fields, author = self._fields(record, values), self._author(record)
        if english:
            numbers = {name: field.value for name, field in fields.items() if field.sort == "int"}
            template = self._for_an_apprentice(english, values)
            return template or self.template(english, numbers, author), fields
        title = capitalized(self.name(f"{author}:{hyphenated(record.__name__)}"))
        if values.get("seat") is not None:
            title += " ({seat})"
        facts = [f"{self.name(f'{author}:{n}')} {{{n}}}" for n in shapes(record) if n != "seat"]
        return (f"{title}: {'; '.join(facts)}" if facts else title), fields

    def _fields(self, record: type, values: Mapping[str, Any]) -> dict[str, _Field]:
        sorts = {"seat": "seat", **{name: shape.sort for name, shape in shapes(record).items()}}
        author = self._author(record)
        return {name: _Field(name, sorts[name], value, author) for name, value in values.items()}

    def _author(self, record: type) -> str:
        return plugin_of(registry_of(self.rules).names.get(record, ""))

    def _for_an_apprentice(self, english: str, values: Mapping[str, Any]) -> str:
        card = self.rules.cards.get(values.get("card", ""))
        return self.find(english, "apprentice") if card and card.kind == "apprentice" else ""

    # The rest.

    def error(self, error: SmithyError) -> str:
        facts = error.to_data()["facts"]
        if isinstance(error.__cause__, OSError) and error.__cause__.strerror:
            facts["cause"] = self.text(error.__cause__.strerror)
        if error.code == "wrong-payment" and facts.get("payments"):
            facts["payments"] = self.either(map(self.recipe, facts["payments"]))
        if "text" in facts and error.code in ("bad-notation", "unknown-card"):
            facts["text"] = brief(facts["text"])
        author = str(facts.get("plugin", ""))
        english = vars(error).get("_template") or error_template(error, facts)
        if english is None:
            return capitalized(self.find(str(error), author=author) or str(error))
        return self.filled(capitalized(self.template(english, facts, author)), facts)

    def card_facts(self, card: Card) -> str:
        """Its name, and what is printed on it but for its text."""
        facts = [self.name(card.kind), self.card_type(card)]
        if card.value:
            facts.append(self.text("value {value}", value=card.value))
        if card.price:
            facts.append(self.text("price {price}", price=card.price))
        if card.recipe:
            facts.append(self.text("recipe {recipe}", recipe=self.recipe(card.recipe)))
        return f"{self.card_name(card)}: {', '.join(filter(None, facts))}"

    def _source(self, line: ScoreLine) -> str:
        card = self.rules.cards.get(line.card or "")
        if card is None:
            return self.name(line.label)
        # A King's item has a line for its value already.
        is_bonus = card.kind == "kings-item" and line.label != "kings-item"
        return self.text("{card:card} bonus", card=card.id) if is_bonus else self.card(card.id)

    def _terms(self, outcome: Outcome) -> str:
        """Empty for an action that is free."""
        terms = []
        if outcome.costs:
            terms.append(self.text("costs {coins:coin}", coins=outcome.costs))
        if outcome.pays:
            terms.append(self.text("brings {coins:coin}", coins=outcome.pays))
        if outcome.depends_on == "chance":
            terms.append(self.text("depends on chance"))
        elif outcome.depends_on:
            terms.append(self.text("depends on a rival"))
        return ", ".join(terms)

    def consequence(self, action: Action, view: BareView) -> str:
        """What a base action leads to that its label and price do not tell, if anything."""
        card = self.rules.cards.get(getattr(action, "card", ""))
        if card and type(action) is actions.Play and card.kind == "kings-item":
            return self.text("shows it to everyone")
        if not (card and type(action) is actions.Craft and view.seat is not None):
            return ""
        if not has_a_turn_to_come(view, view.seat):
            return self.text("will not complete before the game ends")
        if card.kind == "item":
            value = adviser_of(view).quote(card.id).value
            return self.text("brings {coins:coin} next turn", coins=value)
        return self.text("completes next turn")

    def question(self, view: BareView) -> str:
        """What the viewer is asked."""
        decision = view.pending[0]
        if decision.name == "acting":
            question = self.text("Take any number of actions, then end")
        elif decision.name == "drawing":
            question = self.text("Draw a card ({left} to go)", left=draws_left(view))
        else:
            question = self.describe(decision)
        if view.turn and view.turn_seat != view.seat:
            return self.text("In {seat:seat}'s turn: {what}", seat=view.turn_seat, what=question)
        return question

    def label_of_all(self, steps: Sequence[Action], view: BareView) -> str:
        """The label of one action, or of a shortcut, which is called for how it ends."""
        if type(last := steps[-1]) is actions.Draw and steps[1:]:
            return self.text("Draw {cards}", cards=self.backs(last.deck, len(steps)))
        return self.label_in(last, view)

    def label_in(self, action: Action, view: BareView) -> str:
        """As `label`, but in the words of the decision at hand, where it has its own."""
        record = registry_of(self.rules).pending[view.pending[0].name]
        if type(action) is actions.Decline and (own := getattr(record, "declining", "")):
            return printable(self.template(own, {}, self._author(record)))
        new = view.pending[0].fields.get("tool") if view.pending[0].name == "keeping" else None
        if new and type(action) is actions.Sell and action.piece != new:
            return self.text("Keep {new:card}, and sell {old:card}", new=new, old=action.piece)
        return self.describe(action)

    def _progress(self, quote: Quote) -> str:
        match quote.status:
            case None:
                prices = {"price": quote.price, "value": quote.value}
                return self.text("price {price}, value {value}", **prices)
            case "ready":
                return self.text("ready")
            case "refining":
                return self.text("ready once refined")
            case "to-place":
                return self.text("put {cards} in workshop", cards=self.recipe(quote.to_place))
        if quote.missing:
            return self.text("missing {cards}", cards=self.recipe(quote.missing))
        return self.text("not allowed now")

    def _status(self, view: BareView) -> str:
        """Whose turn it is and how far the game has come, or who won."""
        if view.result:
            return self._outcome(view.result)
        if view.turn == 0:
            return self.text("Setting up the game")
        line = self.text(
            "Turn {turn}: {seat:seat}'s {phase:phase}",
            turn=view.turn,
            seat=view.turn_seat,
            phase=view.phase,
        )
        remarks = [] if turn_of(view).regular_seat is None else [self.text("an extra turn")]
        if view.turns_left == 0:
            remarks.append(self.text("the last turn"))
        elif left := view.turns_left:
            remarks.append(
                self.plural("last round: {count} more turn", "last round: {count} more turns", left)
            )
        return f"{line} ({'; '.join(remarks)})" if remarks else line

    def _outcome(self, result: Result) -> str:
        rivals = [team.name for team in result.teams if team.won and not team.seats]
        winners = (*map(self.seat, result.winners), *map(self.team, rivals))
        if not winners:
            return self.text("Game over: nobody wins ({reason:reason})", reason=result.reason)
        return self.plural(
            "Game over: {winners} wins ({reason:reason})",
            "Game over: {winners} share the win ({reason:reason})",
            len(winners),
            winners=winners,
            reason=result.reason,
        )


def fixed_words(action: type[Action]) -> list[str]:
    """The words of an action's notation that are neither cards nor numbers."""
    fields = [shape for shape in shapes(action).values() if shape.sort == "choice"]
    words = (*action.notation.split(), *(word for shape in fields for word in shape.choices or ()))
    return [word for word in words if isinstance(word, str) and not word.startswith("{")]


def has_a_turn_to_come(view: BareView, seat: int) -> bool:
    turn, seats = turn_of(view), len(view.players)
    if turn.turns_left is None or seat in turn.extra_turns:
        return True
    last = turn.seat if turn.regular_seat is None else turn.regular_seat
    return turn.turns_left >= ((seat - last) % seats or seats)


def draws_left(view: BareView) -> int:
    """For the seat that is drawing."""
    player = view.players[view.pending[0].seat or 0]
    room = player.limits.hand - sum(player.hand_counts.values())
    return min(player.limits.draws - view.taken, room)


def as_sentence(text: str) -> str:
    return printable(text if text.endswith((".", "?", "!")) else f"{text}.")


def _values(record: object) -> dict[str, Any]:
    return {name: getattr(record, name) for name in shapes(type(record))}
