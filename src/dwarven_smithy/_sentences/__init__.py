"""Abilities that are written as sentences, such as "When you sell a gem, gain 2 coins".

A text is split into `words`, and the `parser` reads them by the `grammar`. The result is one of the
`forms`, or a `standing` sentence, made of `phrases`: `whens`, `conditions` and `deeds`. In play,
`offers` tells whether it can be used, and `runs` carries it out. The `speaker` says it again.

A game that was stored before rulings 3 is called old here. Its sentences keep the meaning that it
was played with, so `is_old` marks each place where the rulings differ.
"""
