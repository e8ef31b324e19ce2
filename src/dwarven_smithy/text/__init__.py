"""The game as words, for chat bots and language models. The terminal game uses these too.

Each ``language`` is as for `describe`.
"""

from dwarven_smithy.text._moves import read_move, read_moves
from dwarven_smithy.text._page import page, story

__all__ = ["page", "read_move", "read_moves", "story"]
