"""The firing range's charts: one attack, with a curve for each ruleset."""

from collections.abc import Mapping
from math import ceil

import numpy as np

from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.engine.ruleset.protocol import Rules
from gunfight.lab.firing_range import Question, answer
from gunfight.lab.report.model import Curves

_RANGES = 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000
_MOST_SHOTS = 30
_MOST_AMOUNTS = 30
_AXES = {"hit": "chance to hit", "drop": "chance to drop the target"}


def by_range(rulesets: Mapping[str, Rules], question: Question, figure: str) -> Curves:
    """`figure` is `hit` or `drop`. It goes out to ten times the question's range."""
    ranges = tuple(feet for feet in _RANGES if feet <= 10 * question.feet)
    questions = [replace(question, feet=feet) for feet in ranges]
    return chance_curves("range in feet", _AXES[figure], ranges, _chances(rulesets, questions, figure))


def by_shots(rulesets: Mapping[str, Rules], question: Question, figure: str) -> Curves:
    lines = _chances(rulesets, [replace(question, shots=shots + 1) for shots in range(_MOST_SHOTS)], figure)
    most = max(
        (shots for line in lines.values() for shots, chance in enumerate(line, 1) if chance is not None), default=1
    )
    return chance_curves(
        "shots", _AXES[figure], tuple(range(1, most + 1)), {name: line[:most] for name, line in lines.items()}
    )


def by_damage(rulesets: Mapping[str, Rules], question: Question) -> Curves:
    """It goes on until each chance is under 1 in 100."""
    at_least = {}
    for name, rules in rulesets.items():
        try:
            at_least[name] = np.cumsum(answer(rules, question).odds_in_full.damage[::-1])[::-1]
        except Mistake:
            continue
    most = max([2, *(int((chances >= 0.01).sum()) for chances in at_least.values())])
    amounts = tuple(range(1, most + 1, ceil(most / _MOST_AMOUNTS)))
    lines: dict[str, tuple[float | None, ...]] = {
        name: tuple(min(1, float(chances[amount])) if amount < len(chances) else 0 for amount in amounts)
        for name, chances in at_least.items()
    }
    return chance_curves("damage", "chance of at least that damage", amounts, lines)


def _chances(
    rulesets: Mapping[str, Rules], questions: list[Question], figure: str
) -> dict[str, tuple[float | None, ...]]:
    def chance(rules: Rules, question: Question) -> float | None:
        try:
            return float(getattr(answer(rules, question).odds, figure))
        except Mistake:
            return None

    return {name: tuple(chance(rules, question) for question in questions) for name, rules in rulesets.items()}


def chance_curves(
    x_axis: str, y_axis: str, steps: tuple[int, ...], lines: dict[str, tuple[float | None, ...]]
) -> Curves:
    """A ruleset that cannot make the attack at all has no line."""
    lines = {name: line for name, line in lines.items() if any(chance is not None for chance in line)}
    top = max([0.01, *(chance for line in lines.values() for chance in line if chance)])
    return Curves(f"The {y_axis}, by {x_axis}", x_axis, y_axis, steps, lines, top, percent=True)
