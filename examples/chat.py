"""Plays against a bot over any chat that carries lines of text.

Hand each line that the person sends to `Chat.hear`, and send back what it gives. Run this file to
try it with the terminal as the chat:

    python examples/chat.py [cs]
"""

import sys

import dwarven_smithy as ds
from dwarven_smithy import text
from dwarven_smithy.bots import GreedyBot

PERSON = 0


class Chat:
    def __init__(self, name: str, language: str = "en") -> None:
        self.match = ds.Match([name, "Brokk (bot)"])
        self._bot, self._language = GreedyBot(), language

    def page(self) -> str:
        return text.page(self.match.view(PERSON), language=self._language)

    def hear(self, line: str, revision: int | None = None) -> str:
        """Give the `revision` of the page that the line answers, if the chat can lag or repeat.

        A number from an old page is then refused, and not taken from the new one.
        """
        match = self.match
        revision = match.revision if revision is None else revision
        try:
            seen = ds.view(match.state_at(revision), PERSON)
            for step, action in enumerate(text.read_moves(seen, line, language=self._language)):
                match = match.act(PERSON, action, revision + step)
        except ds.StaleRevisionError as error:
            return ds.describe(error, seen, language=self._language)
        except ds.SmithyError as error:
            return str(error)
        while (seat := match.state.to_act) is not None and seat != PERSON:
            view = match.view(seat)
            match = match.act(seat, self._bot.choose(view, view.actions), match.revision)
        self.match = match
        news = text.story(match.log(PERSON, revision), match.view(PERSON), language=self._language)
        return f"{news}\n\n{self.page()}"


def main() -> None:
    chat = Chat("Smith", *sys.argv[1:2])
    print(chat.page(), flush=True)
    for line in sys.stdin:
        print(chat.hear(line), flush=True)
        if chat.match.state.is_over:
            break


if __name__ == "__main__":
    main()
