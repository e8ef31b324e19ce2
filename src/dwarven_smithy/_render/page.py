"""What every page shares: the templates, the styles and the seats' colours."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from importlib import resources
from typing import Any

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
INK, MUTED, RULE = "#2b2420", "#6f6357", "#ddd2bd"


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def render(template: str, /, **values: object) -> str:
    """A template such as ``_pages/replay.html``. Every value is escaped, as users' text must be."""
    return str(_environment().get_template(template).render(values))


def macro(template: str, name: str) -> Any:
    """One of a template's macros, as a function that gives safe markup."""
    return getattr(_environment().get_template(template).module, name)


@cache
def asset(path: str) -> str:
    """A style sheet, script or template of the package, without its indentation."""
    text = resources.files("dwarven_smithy").joinpath(*path.split("/")).read_text(encoding="utf-8")
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


@cache
def _environment() -> Any:
    import jinja2  # A program that draws no page should not wait for it.

    # A template's lines are joined, as a replay holds its cards thousands of times.
    loader = jinja2.FunctionLoader(lambda path: asset(path).replace("\n", ""))
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, finalize=_finalized
    )
    environment.globals.update(asset=asset, digest=_digest, seat_colour=seat_colour)
    return environment


def _finalized(value: object) -> object:
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
