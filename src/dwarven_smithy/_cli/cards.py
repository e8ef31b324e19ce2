"""``dwarven-smithy cards``: checks a card table, and lists or exports it."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

import dwarven_smithy as ds
from dwarven_smithy._base.words import counted, listed, printable, short_name
from dwarven_smithy._cards.names import Terms
from dwarven_smithy._cli.arguments import add_table_arguments, edition_rules
from dwarven_smithy._records.phrases import GeneratedText
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._render.cells import pad, width
from dwarven_smithy._tables.card_tables import cards_and_notes, terms_of
from dwarven_smithy._tables.table import variants_of

_COLUMNS = ("id", "name", "kind", "type", "set", "copies", "value", "price", "recipe")
_NUMBERS = ("copies", "value", "price")
_WIDEST = 32  # A longer cell pushes its own row along, and no other.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a .csv, .tsv or .xlsx; default: the bundled cards"
    )
    parser.add_argument(
        "--export", metavar="FILE", help="write the cards as .csv, .tsv or .xlsx, for editing"
    )
    parser.add_argument("--force", action="store_true", help="let --export replace a file")
    add_table_arguments(parser)


def run(options: argparse.Namespace) -> int:
    table, variants, terms = None, ["starter", "full"], terms_of(options.plugins)
    if options.file is not None:
        table, notes = cards_and_notes(options.file, options.encoding, terms)
        variants = variants_of(table.values())
        for note in notes:
            print(printable(f"dwarven-smithy: warning: {note}"), file=sys.stderr)
    games = [edition_rules(options, variant=name, cards=table) for name in variants]
    cards = games[0].cards
    if options.export is not None:
        target = options.export
        if os.path.isfile(target) and os.path.getsize(target) and not options.force:
            message = f"{target} exists already; choose another name, or add --force to replace it"
            raise ds.SmithyError(printable(message), "bad-file", file=target)
        # Text that the abilities wrote would go stale as soon as the designer changed them.
        stale = [card for card in cards.values() if isinstance(card.text, GeneratedText)]
        blank = {card.id: attrs.evolve(card, text="") for card in stale}
        ds.save_cards({**cards, **blank, **(table or {})}, options.export)
        if Path(options.export).is_file():  # It may be standard output.
            print(printable(f"Wrote {counted(len(cards), 'card')} to {options.export}."))
        return 0
    print(*_listing(cards), sep="\n")
    copies = sum(card.copies for card in cards.values())
    print(f"\n{counted(len(cards), 'card')} ({copies} with their copies), and no faults.")
    print(*(_summary(rules, terms) for rules in games), sep="\n")
    return 0


def _listing(cards: ds.CardSet) -> Iterator[str]:
    rows = [_cells(card) for card in cards.values()]
    widths = [min(max(map(width, cells)), _WIDEST) for cells in zip(_COLUMNS, *rows, strict=True)]
    yield _line([column.upper() for column in _COLUMNS], widths)
    for card, cells in zip(cards.values(), rows, strict=True):
        yield _line(cells, widths)
        if card.ability:
            yield printable(f"    {card.ability}: {card.text}")


def _cells(card: ds.Card) -> list[str]:
    shown = {"kind": short_name(card.kind), "recipe": recipe_text(card.recipe)}
    shown |= {"value": str(card.value or ""), "price": str(card.price or "")}
    return [printable(shown.get(column, str(getattr(card, column)))) for column in _COLUMNS]


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    columns = zip(_COLUMNS, cells, widths, strict=True)
    return "  ".join(pad(cell, n, right=name in _NUMBERS) for name, cell, n in columns).rstrip()


def _summary(rules: ds.Rules, terms: Terms) -> str:
    decks = Counter({"resource": 0, "guild": 0})
    for card in rules.cards.values():
        if card.copies and card.set in ("core", rules.variant):
            decks[terms.kinds[card.kind].deck.name] += card.copies
    sizes = listed(counted(size, f"{deck} card") for deck, size in decks.items())
    counts = [str(count) for count in rules.player_counts if _can_deal(rules, count)]
    verdict = f"enough for {listed(counts, 'or')} players" if counts else "too few to deal a game"
    return f"The {rules.variant} variant has {sizes}: {verdict}."


def _can_deal(rules: ds.Rules, players: int) -> bool:
    try:
        ds.new_game(players, seed=0, rules=rules)
    except ds.RulesError as error:
        if error.code != "deck-too-small":
            raise
        return False
    return True
