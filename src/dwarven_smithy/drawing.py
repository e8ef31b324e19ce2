"""What a web app shares with the replay page: the cards, the game's own words, and the pages.

Each ``language`` is as for `describe`.
"""

from dwarven_smithy._language.labels import labels, rules_in_brief
from dwarven_smithy._pages.print_sheets import print_sheets
from dwarven_smithy._pages.replay import replay_page
from dwarven_smithy._render.faces import card_css, card_html

__all__ = ["card_css", "card_html", "labels", "print_sheets", "replay_page", "rules_in_brief"]
