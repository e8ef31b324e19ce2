"""Imports what an extra provides, or says in one line what to install."""

from __future__ import annotations

import importlib
import sys
from typing import Any

from dwarven_smithy.errors import MissingExtraError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        message = f"{purpose} needs the '{extra}' extra: pip install 'dwarven-smithy[{extra}]'"
        if getattr(sys, "frozen", False):
            message += f", and build this program with --hidden-import {module}"
        raise MissingExtraError(message, extra=extra) from error
