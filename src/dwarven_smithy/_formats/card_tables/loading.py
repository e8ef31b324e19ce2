"""Reads a card table."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from typing import Any

from dwarven_smithy._formats.files import FilePath, read_bytes, unicode_encoding
from dwarven_smithy._records.cards import COLUMNS, Card, CardSet
from dwarven_smithy.errors import CardTableError


def load_cards(
    path: FilePath, encoding: str | None = None, *, plugins: Iterable[object] | None = None
) -> CardSet:
    """Read a card table, for ``Rules(cards=...)``."""
    data = read_bytes(path, 2**24)
    try:
        text = data.decode(encoding or unicode_encoding(data))
        cards = {}
        for number, row in enumerate(csv.DictReader(io.StringIO(text, newline="")), 2):
            cells: dict[str, Any] = {c: row[c] for c in COLUMNS if row.get(c)}
            cells |= {c: int(cells[c]) for c in ("copies", "value", "price") if c in cells}
            cards[number] = Card(**cells, extra={c: row[c] for c in row if c not in COLUMNS})
    except (ValueError, LookupError, TypeError, csv.Error) as error:
        raise CardTableError(f"cannot read the card table: {error}") from error
    return CardSet._from_rows(cards)
