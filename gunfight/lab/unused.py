"""What a firing-range question gives that a ruleset cannot use, found by asking again without it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.data.tables import Table, as_written
from gunfight.engine.ruleset.protocol import Rules
from gunfight.grid.terrain import Cover
from gunfight.lab.firing_range import MOST_AIMING, Question, answer, best_turn, usual_ammo

_NUDGES = 1, -1, 4, -4, 10, -10


def unused(rules: Rules, question: Question, *, with_best_turn: bool = False) -> list[str]:
    """In a few words each, such as "target ac=30" or "scope". The best turn counts too, where it is shown."""
    probe = _Probe(rules, question, with_best_turn)
    return [*probe.stats("shooter"), *probe.stats("target"), *probe.equipment(), *probe.aim()]


class _Probe:
    def __init__(self, rules: Rules, question: Question, with_best_turn: bool) -> None:
        self.rules, self.question = rules, question
        self._asks = [partial(ask, rules) for ask in ([answer, best_turn] if with_best_turn else [answer])]
        self._answers = [ask(question) for ask in self._asks]

    def stats(self, who: str) -> Iterator[str]:
        given: Table = getattr(self.question, who)
        for key, value in given.items():
            without = {name: stat for name, stat in getattr(self.question, who).items() if name != key}
            # A stat that merely equals the usual one is still read, as another value of it shows.
            if not self._reads(who, key, value) and self._can_drop(**{who: without}):
                yield f"{who} {key}={value if isinstance(value, str) else as_written(value)}"

    def equipment(self) -> Iterator[str]:
        ammo, cover = self.question.ammo, self.question.cover
        if ammo and ammo != usual_ammo(self.rules, self.question) and self._can_drop(ammo=""):
            yield ammo
        for fitting in dict.fromkeys(self.question.fittings):
            if self._can_drop(fittings=tuple(name for name in self.question.fittings if name != fitting)):
                yield fitting
        if cover and self._can_drop(cover=Cover.NONE):
            yield f"{cover.word} cover"

    def aim(self) -> Iterator[str]:
        for less in range(min(self.question.aim, MOST_AIMING + 1)):
            if self._can_drop(aim=less):
                yield f"aim past {less}" if less else "aim"
                return

    def _can_drop(self, **changes: Any) -> bool:
        """What makes no difference stays out, so that of two things that do the same job only one is named."""
        simpler = replace(self.question, **changes)
        try:
            if self._differs(simpler):
                return False
        except Mistake:
            return False
        self.question = simpler
        return True

    def _reads(self, who: str, key: str, value: object) -> bool:
        if not isinstance(value, int):
            return False
        for other in [not value] if isinstance(value, bool) else [value + nudge for nudge in _NUDGES]:
            try:
                if self._differs(replace(self.question, **{who: getattr(self.question, who) | {key: other}})):
                    return True
            except Mistake:
                continue  # That value is out of the stat's range.
        return False

    def _differs(self, question: Question) -> bool:
        return any(ask(question) != before for ask, before in zip(self._asks, self._answers, strict=True))
