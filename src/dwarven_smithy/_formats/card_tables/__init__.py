"""Card tables, as designers keep them in a spreadsheet."""

from dwarven_smithy._formats.card_tables.loading import load_cards
from dwarven_smithy._formats.card_tables.saving import save_cards

__all__ = ["load_cards", "save_cards"]
