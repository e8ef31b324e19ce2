"""A refusal as a page, for a person who has opened an address that has nothing to show."""

import json
from html import escape
from pathlib import Path
from typing import Any

from starlette.requests import Request

_WORDS = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in (Path(__file__).with_name("static") / "words").glob("*.json")
}
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dwarven Smithy</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/cards.css">
<link rel="stylesheet" href="/static/styles/base.css">
<link rel="stylesheet" href="/static/styles/lobby.css">
<body class="ds ds-dark">
<main id="lobby"><section class="panel">
<h2>{text}</h2><a class="button primary" href="{back}">{label}</a>
</section></main>
"""


def wished_language(request: Request) -> str:
    """The address's own, or else the browser's."""
    wishes = request.headers.get("Accept-Language", "").split(",")
    tags = (wish.strip()[:2] for wish in (request.query_params.get("language", ""), *wishes))
    return next((tag for tag in tags if tag in _WORDS), "en")


def refusal_page(request: Request, refusal: dict[str, Any]) -> str:
    language = wished_language(request)
    words, key = _WORDS[language], f"refused.{refusal['code']}"
    text = words[key].format_map(refusal["facts"]) if key in words else refusal["message"]
    if "key" in request.path_params and refusal["code"] != "no-such-table":
        back, label = "/table/{id}/{key}".format_map(request.path_params), words["to-the-table"]
    else:
        back, label = "/", words["new-game"]
    return _PAGE.format(language=language, text=escape(text), back=escape(back), label=label)
