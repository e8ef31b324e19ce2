"""``dwarven-smithy cards``: checks a card table, and lists, exports or prints it."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy._base.files import check_target, write_atomically
from dwarven_smithy._base.words import counted, listed, printable, short_name
from dwarven_smithy._cli.arguments import (
    add_language_argument,
    add_table_arguments,
    cards_from,
    checked_wording,
    edition_rules,
    player_counts,
)
from dwarven_smithy._cli.lab import check_unused
from dwarven_smithy._engine.book.rulebook import registry_of
from dwarven_smithy._language.wording import Wording
from dwarven_smithy._pages.print_sheets import print_sheets
from dwarven_smithy._records.recipes import recipe_text
from dwarven_smithy._render.cells import pad, width, wrap
from dwarven_smithy._sentences.forms import Sentence
from dwarven_smithy._sentences.words import stems_of
from dwarven_smithy._tables.table import variants_of
from dwarven_smithy.simulation._loops import find_loops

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
    parser.add_argument("--print", metavar="FILE.html", help="write sheets to print and cut")
    parser.add_argument("--backs", action="store_true", help="with --print: backs too, for duplex")
    parser.add_argument(
        "--backs-offset",
        nargs=2,
        type=float,
        metavar=("RIGHT", "DOWN"),
        help="with --print: backs too, moved by so many mm, such as -1 0.5",
    )
    parser.add_argument(
        "--bleed",
        type=float,
        default=0,
        metavar="MM",
        help="with --print: colour that runs past each cut, into a gap between cards; try 3",
    )
    parser.add_argument("--variant", choices=("starter", "full"), help="only this variant's cards")
    parser.add_argument("--only-added", action="store_true", help="only the cards of --add")
    add_language_argument(parser)
    add_table_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if options.only_added and not options.add:
        raise ds.SmithyError("--only-added needs a sheet; give it with --add FILE")
    if options.print is None and (options.backs or options.backs_offset or options.bleed):
        raise ds.SmithyError("--backs, --backs-offset and --bleed need --print FILE.html")
    table, added = cards_from(options, options.file)
    variants = [options.variant] if options.variant else variants_of(table.values())
    games = [edition_rules(options, variant=name, cards=table) for name in variants]
    cards = ds.CardSet(
        card
        for card in games[0].cards.values()
        if (card.id in added or not options.only_added)
        and (card.set in ("core", options.variant) or not options.variant)
    )
    loops = dict.fromkeys(line for rules in games for line in find_loops(rules).lines())
    if options.export is not None:
        _export(ds.CardSet(table.get(id, card) for id, card in cards.items()), options)
    if options.print is not None:
        _print(cards, games[0], options)
    if options.export is None and options.print is None:
        # With an add-on, the designer is asking about that.
        listed_cards = ds.CardSet(cards[id] for id in added if id in cards) if added else cards
        print(*_listing(listed_cards, checked_wording(options.language, games[0])), sep="\n")
        # A designer may well think of a name that the game already has.
        bundled = edition_rules(options).cards if added and options.file is None else {}
        if replaced := [bundled[id].name for id in listed_cards if id in bundled]:
            print("", *wrap(f"This replaces the bundled {listed(replaced)}."), sep="\n")
        copies = sum(card.copies for card in cards.values())
        verdict = "." if loops else ", and no faults."
        print(f"\n{counted(len(cards), 'card')} ({copies} with their copies){verdict}")
        print(*map(_summary, games), sep="\n")
    # An export or a print may itself go to standard output.
    stream = sys.stdout if options.export is None and options.print is None else sys.stderr
    for line in loops:
        print("", *wrap(line), sep="\n", file=stream)
    return 0


def _export(cards: ds.CardSet, options: argparse.Namespace) -> None:
    target = options.export
    check_target(target, "card table", inputs=options.add)
    check_unused(target, options)
    ds.save_cards(cards, target)
    if Path(target).is_file():  # It may be standard output.
        print(printable(f"Wrote {counted(len(cards), 'card')} to {target}."))


def _print(cards: ds.CardSet, rules: ds.Rules, options: argparse.Namespace) -> None:
    check_target(options.print, "web page", inputs=[options.file, *options.add])
    checked_wording(options.language, rules)
    sheets = print_sheets(
        rules,
        cards,
        backs=options.backs or bool(options.backs_offset),
        language=options.language,
        bleed=options.bleed,
        backs_offset=options.backs_offset or (0, 0),
    )
    write_atomically(options.print, sheets)
    if Path(options.print).is_file():
        copies = counted(sum(card.copies for card in cards.values()), "card")
        print(printable(f"Wrote {copies} to {options.print}. Print it at 100%, on A4 or Letter."))


def _listing(cards: ds.CardSet, words: Wording) -> Iterator[str]:
    rows = [_cells(card) for card in cards.values()]
    widths = [min(max(map(width, cells)), _WIDEST) for cells in zip(_COLUMNS, *rows, strict=True)]
    yield _line([column.upper() for column in _COLUMNS], widths)
    for card, cells in zip(cards.values(), rows, strict=True):
        yield _line(cells, widths)
        if card.ability:
            text = words.card_text(card)
            is_sentence = isinstance(registry_of(words.rules).card_abilities[card.id][0], Sentence)
            yield printable(f"    {text}" if is_sentence else f"    {card.ability}: {text}")
        for ability in registry_of(words.rules).card_abilities[card.id]:
            # Letter case, commas, plurals and "a" for 1 are no difference.
            if isinstance(ability, Sentence) and stems_of(ability.text) != stems_of(
                ability.wording
            ):
                yield printable(f"    Read as: {ability.wording}")


def _cells(card: ds.Card) -> list[str]:
    shown = {"kind": short_name(card.kind), "recipe": recipe_text(card.recipe)}
    shown |= {"value": str(card.value or ""), "price": str(card.price or "")}
    return [printable(shown.get(column, str(getattr(card, column)))) for column in _COLUMNS]


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    columns = zip(_COLUMNS, cells, widths, strict=True)
    return "  ".join(pad(cell, n, right=name in _NUMBERS) for name, cell, n in columns).rstrip()


def _summary(rules: ds.Rules) -> str:
    decks = Counter({"resource": 0, "guild": 0})
    for card in rules.cards.values():
        if card.copies and card.set in ("core", rules.variant):
            decks[registry_of(rules).kinds[card.kind].deck.name] += card.copies
    sizes = listed(counted(size, f"{deck} card") for deck, size in decks.items())
    counts = [str(count) for count in player_counts(rules)]
    verdict = f"enough for {listed(counts, 'or')} players" if counts else "too few to deal a game"
    return f"The {rules.variant} variant has {sizes}: {verdict}."
