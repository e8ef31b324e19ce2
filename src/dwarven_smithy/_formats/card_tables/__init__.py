"""Card tables, as designers keep them in a spreadsheet."""

from dwarven_smithy._formats.card_tables.loading import load_cards

__all__ = ["load_cards"]
