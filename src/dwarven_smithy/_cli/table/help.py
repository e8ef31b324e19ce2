"""What a player who has never seen the game needs to be told."""

from __future__ import annotations

import dwarven_smithy as ds
from dwarven_smithy import actions
from dwarven_smithy._cli.table.recipes import projects
from dwarven_smithy._drawing.cells import pad, wrap

_COMMANDS = {
    "3": "Take the action with that number.",
    "play iron": "Or type one. Words may be left out: 'craft axe', 'buy ruby w'.",
    "end": "End your actions and go on to drawing. Also 0, or e.",
    "hint": "What a bot would do in your place.",
    "undo": "Take back your last action, unless it showed you something.",
    "table": "Show everything again. Enter alone shows your own side.",
    "card NAME": "Read a card. Its name alone also lists what you can do with it.",
    "log": "What has happened since your last turn.",
    "rules": "How the game is played.",
    "save [FILE]": "The game saves itself. With FILE, it goes on in that file.",
    "quit": "Stop for now, as Ctrl-C does. 'resign' ends the game for good.",
}


def _definitions(meanings: dict[str, str], cells: int) -> list[str]:
    column = max(map(len, meanings)) + 4
    return [
        line
        for word, meaning in meanings.items()
        for line in wrap(meaning, cells, lead=pad(f"  {word}", column))
    ]


def welcome(cells: int) -> list[str]:
    paragraph = (
        "You are a smith, and the richest smith wins. Play metals and gems to your workshop, where "
        "they are refined by your next turn. Craft a recipe with them, and a turn later it pays. "
        "Type a number to act, 'hint' for a good move, 'rules' to learn more, or 'help'."
    )
    return ["Dwarven Smithy", *wrap(paragraph, cells, lead="  ")]


def command_lines(cells: int) -> list[str]:
    return ["What you can type", *_definitions(_COMMANDS, cells)]


def rules_lines(rules: ds.Rules, cells: int) -> list[str]:
    turn = {
        "Refine": "Raw metals and gems in your workshop become refined. Runestones are never raw.",
        "Complete": "Last turn's crafts complete. An item is sold for its value. A King's item "
        f"scores at the end. An apprentice (at most {rules.apprentice_limit}) or a kept tool (at "
        f"most {rules.tool_limit}) changes the rules for you.",
        "Act": "Take as many actions as you like, then 'end'.",
        "Draw": f"Draw up to {rules.draw_limit} cards, until you hold {rules.hand_limit}: "
        "resources, or guild cards, which have recipes. Empty your hand to draw more.",
    }
    acting = {
        "Play": "Put a card from your hand in your workshop or market. Metals and gems arrive raw.",
        "Craft": "Stack a guild card on the refined resources of its recipe, in your workshop.",
        "Sell": "Sell a resource from your market to the warehouse, which everyone buys from.",
        "Buy": "Buy a resource from the warehouse. It arrives raw.",
        "Move": "Move a card between your market and workshop. Swap two when both are full.",
        "Discard": "Throw away a card from your market, to make room.",
    }
    ending = (
        f"When a deck runs out, or someone has {rules.kings_items_to_end} King's items, the last "
        "round begins. Coins and King's items score. Unfinished crafts and other cards do "
        "not, unless they say so."
    )
    added = [
        line
        for plugin in rules.plugins
        for line in (
            f"With {plugin.name}",
            *wrap(str(getattr(plugin, "says", "See its own manual.")), cells, lead="  "),
        )
    ]
    return [
        *("A turn", *_definitions(turn, cells)),
        *("Actions", *_definitions(acting, cells)),
        *("The end", *wrap(ending, cells, lead="  ")),
        *added,
    ]


def reason_for(action: ds.Action, state: ds.State, seat: int) -> str:
    """A word on what a hinted action is good for, where that is plain."""
    match action:
        case actions.Play(card, "workshop") | actions.Buy(card, _) | actions.Move(card, "workshop"):
            wanted = ds.Piece(card).card
            uses = [p.card.name for p in projects(state, seat) if wanted in p.recipe]
            return f" It is in the recipe of {uses[0]}." if uses else ""
        case actions.Play(_, "market"):
            return " That makes room to draw, and resources are sold from there."
        case actions.Move(_, "market"):
            return " That makes room in the workshop, and resources are sold from there."
        case actions.Craft():
            return " It completes next turn."
    return ""
