"""`tune`: reads the sheet, spends rounds of games where answers are in doubt, and judges."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from functools import cache, partial

import attrs

from dwarven_smithy._api import Rules, rules_or_default
from dwarven_smithy._base.files import FilePath
from dwarven_smithy._records.frozen import FrozenMap
from dwarven_smithy._tables.open_sheet import OpenSheet
from dwarven_smithy.simulation._figures import needs_use
from dwarven_smithy.simulation._loops import Loop, find_loops
from dwarven_smithy.simulation._output.tables import SELDOM
from dwarven_smithy.simulation._play import batches
from dwarven_smithy.simulation._play.plan import RunPlan, checked_plan
from dwarven_smithy.simulation._play.tally import add_to
from dwarven_smithy.simulation._statistics import mean, share
from dwarven_smithy.simulation._tune.draft import Draft
from dwarven_smithy.simulation._tune.results import TunedCard, Tuning
from dwarven_smithy.simulation._tune.search import FAIR_COINS, NumberSearch
from dwarven_smithy.simulation._tune.swaps import CardTrial, tally_swaps

# For two players. Each seat of a deal tries every card, so more players need fewer deals.
_PILOT_DEALS, _ROUND_DEALS, _MOST_ROUNDS = 16, 100, 6


def tune(
    path: FilePath,
    *,
    rules: Rules | None = None,
    players: int | None = 2,
    seed: int | None = None,
    jobs: int | None = 1,
    executor: Executor | None = None,
    encoding: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Tuning:
    """Find what each card of an add-on sheet is worth, and a fair number for each ``?``.

    Ctrl-C returns the results so far. The arguments that `simulate` has mean the same here.

    :param rules: The game that the sheet adds to.
    :param encoding: As for `load_cards`.
    :param progress: Called with the games played so far, and the most that the run may take.
    """
    rules, sheet = rules_or_default(rules), OpenSheet(path, encoding)
    draft = Draft(sheet, rules)
    plan = checked_plan([draft.usual_rules], players, ["greedy"], seed)
    searches = [NumberSearch(id, draft.pilot_numbers(id)) for id in draft.guild_cards]
    in_deck = [search for search in searches if search.card in draft.in_deck]
    rounds = Rounds(plan, cache(draft.rules_of), in_deck, progress or (lambda *_: None))
    conclude = partial(_concluded, rounds, searches, draft)
    is_whole = False
    try:
        jobs = None if executor is not None and jobs == 1 else jobs
        with batches.workers(jobs, executor, _ROUND_DEALS) as play:
            rounds.play(play)
        is_whole = True
    except KeyboardInterrupt:
        pass
    except batches.WorkerError as failure:
        raise failure.after(str(rounds.games), conclude(is_whole=False)) from failure.__cause__
    return conclude(is_whole=is_whole)


@attrs.define
class Rounds:
    """Plays the pilot run, and then rounds of deals for the searches that are still in doubt."""

    plan: RunPlan
    rules_of: Callable[[CardTrial], Rules]
    doubtful: list[NumberSearch]
    progress: Callable[[int, int], object]
    games: int = 0

    def play(self, play: batches.Workers) -> None:
        pilot, size = (max(2 * n // self.plan.players, 1) for n in (_PILOT_DEALS, _ROUND_DEALS))
        trials = {CardTrial(s.card, n): s for s in self.doubtful for n in s.pilot_numbers}
        for trial, figure, sums in self._played(play, trials, range(pilot), _MOST_ROUNDS * size):
            add_to(trials[trial].pilot, [((trial, figure), sums)])
        last = pilot + _MOST_ROUNDS * size
        for start in range(pilot, last, size):
            trials = {CardTrial(search.card, search.fairest()): search for search in self.doubtful}
            deals = range(start, start + size)
            for trial, figure, sums in self._played(play, trials, deals, last - deals.stop):
                add_to(trials[trial].totals, [((trial, figure), sums)])
                trials[trial].number = trial.number
            self.doubtful = [search for search in self.doubtful if not search.is_settled()]

    def _played(
        self, play: batches.Workers, trials: Collection[CardTrial], deals: range, deals_left: int
    ) -> Iterator[tuple[CardTrial, str, tuple[int, ...]]]:
        if not trials:
            return
        games_a_deal = 1 + self.plan.players * len(trials)
        later = deals_left * (1 + self.plan.players * len(self.doubtful))
        most = self.games + len(deals) * games_a_deal + later
        self.progress(self.games, most)
        work = partial(tally_swaps, self.plan, {trial: self.rules_of(trial) for trial in trials})
        with contextlib.closing(play(work, deals)) as tallies:
            for played, totals in tallies:
                yield from ((trial, figure, sums) for (trial, figure), sums in totals.items())
                self.games += played * games_a_deal
                self.progress(self.games, most)


def _concluded(
    rounds: Rounds, searches: Sequence[NumberSearch], draft: Draft, *, is_whole: bool
) -> Tuning:
    plan = rounds.plan
    rules = draft.whole_rules([CardTrial(s.card, s.number) for s in searches])
    loops = find_loops(rules).found
    cards = {search.card: _judged(search, draft, loops) for search in searches}
    numbers: dict[str, int | None] = {}
    for id in draft.open:
        card = cards[id]
        is_likely = card.verdict == "not known yet" and abs(card.worth.value) <= FAIR_COINS
        numbers[id] = card.number if card.verdict == "fair" or (is_likely and is_whole) else None
    return Tuning(
        rules=rules,
        players=plan.players,
        bots=tuple(entrant.name for entrant in plan.entrants),
        seed=plan.seed,
        games=rounds.games,
        interrupted=not is_whole,
        crashed=0,
        crashes=(),
        numbers=FrozenMap(numbers),
        cards=FrozenMap(cards),
        loops=loops,
    )


def _judged(search: NumberSearch, draft: Draft, loops: Sequence[Loop]) -> TunedCard:
    id, number, worth = search.card, search.number, search.worth()
    made, worked = (share(search.sums(figure, number)) for figure in ("made", "worked"))
    is_used = needs_use(draft.usual_rules, id)
    verdict, reasons = search.verdict(), []
    is_in_loop = any(id in loop.cards + loop.rival_cards for loop in loops)
    if id not in draft.in_deck:
        reasons = [f"the {draft.usual_rules.variant} variant's deck has no copy of it"]
    elif is_in_loop:
        verdict, reasons = "too strong", ["it is part of a loop"]
    elif made.high < SELDOM:
        # A card that stays in the hand may cost under five coins, but it is not fair.
        how_often = "seldom" if made.value else "never"
        verdict, reasons = "too weak", [f"it is {how_often} made, as {draft.why_weak(id)}"]
    elif is_used and worked.high < SELDOM:
        verdict, reasons = "too weak", ["it is made, but it seldom works"]
    elif verdict == "too weak":
        reasons = [draft.why_weak(id)]
    elif verdict == "not known yet" and abs(worth.value) > FAIR_COINS / 2:
        reasons = [f"it may be too {'strong' if worth.value > 0 else 'weak'}"]
    if number is not None:
        if verdict.startswith("too") and not is_in_loop:
            ends = search.pilot_numbers
            reasons.append(f"no number from {ends[0]} to {ends[-1]} is fair")
        for beyond in (number - 1, number + 1):
            for loop in draft.loops.get(CardTrial(id, beyond), ())[:1]:
                moves = ", ".join(loop.moves)
                reasons.append(f"with {beyond} for its '?', a loop makes coins: {moves!r}")
    curve = {n: worth if n == number else mean(sums) for n, sums in search.tried().items()}
    return TunedCard(
        number=number,
        worth=worth,
        verdict=verdict,
        reason="; ".join(reasons),
        made=made,
        worked=worked if is_used else None,
        worth_by_number=FrozenMap(curve),
    )
