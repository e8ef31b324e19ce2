"""What every page shares: the shell, the styles, the seats' colours and escaping."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib import resources

from dwarven_smithy._base.words import printable

# Okabe and Ito's colours, which stay apart for colour-blind readers, on light and dark alike.
SEAT_COLOURS = (
    "#e69f00",
    "#56b4e9",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#0072b2",
    "#b8ad2a",
    "#999999",
)
# The light page's colours, as in shared.css, for plots that are drawn by other means.
PAPER, INK, MUTED, RULE = "#fbf7ee", "#2b2420", "#6f6357", "#ddd2bd"


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def escape(text: object) -> str:
    """Users' text, safe in an element or a quoted attribute."""
    return html.escape(printable(str(text)))


@cache
def asset(name: str, package: str = "dwarven_smithy._render") -> str:
    """A style sheet or script of a package, without its indentation."""
    lines = resources.files(package).joinpath(name).read_text(encoding="utf-8").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def data_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, numeric: Collection[int] = ()
) -> str:
    """A table whose cells are all text. Columns numbered in `numeric` align right."""

    def line(tag: str, cells: Sequence[object]) -> str:
        marks = [' class="ds-number"' * (n in numeric) for n in range(len(cells))]
        parts = (f"<{tag}{m}>{escape(c)}</{tag}>" for m, c in zip(marks, cells, strict=True))
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        f'<table class="ds-data"><thead>{line("th", headings)}</thead><tbody>{body}</tbody></table>'
    )


def page(
    title: str,
    body: str,
    *,
    styles: str = "",
    script: str = "",
    dark: bool = False,
    language: str = "en",
) -> str:
    """A whole document that can load nothing from elsewhere, and run nothing but `script`.

    `title` is text. `body` is HTML, in which users' text has been through `escape`.
    """
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
    if script:
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'"
        body += f"\n<script>{script}</script>"
    return (
        f'<!doctype html>\n<html lang="{escape(language)}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>{asset('shared.css')}\n{styles}</style>\n</head>\n"
        f'<body class="ds ds-page{" ds-dark" * dark}">\n{body}\n</body>\n</html>\n'
    )
