"""Names for bots."""

from __future__ import annotations

# Dwarves of Norse myth, one for each seat that rules can have.
_NAMES = (
    *("Alvis", "Brokk", "Dvalin", "Eitri", "Fjalar", "Galar", "Hannar", "Ivaldi"),
    *("Jari", "Lofar", "Nyrad", "Regin", "Sindri", "Thekk", "Vestri", "Yngvi"),
)


def dwarves(count: int) -> list[str]:
    return list(_NAMES[:count])
