"""What a batch of fights comes to."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mean, median
from typing import TextIO

from gunfight.lab.batch import Result

_ALWAYS_COUNTED = "aim", "suppression", "ricochet", "collateral"


@dataclass(frozen=True)
class Summary:
    rules: str
    fights: int
    wins: dict[str, int]
    draws: int
    first_wins: int
    """Fights won by the side that had the first turn."""
    ended: dict[str, int]
    rounds: dict[str, float]
    seconds: float
    fired: dict[str, int]


def summarize(rules: str, sides: Sequence[str], results: Sequence[Result], seconds: float) -> Summary:
    winners, rounds = Counter(result.winner for result in results), [result.rounds for result in results]
    fired = Counter(dict.fromkeys(_ALWAYS_COUNTED, 0))
    for result in results:
        fired.update(result.fired)
    return Summary(
        rules=rules,
        fights=len(results),
        wins={side: winners[side] for side in sides},
        draws=winners[None],
        first_wins=sum(result.winner == result.first for result in results),
        ended=dict(sorted(Counter(result.cause for result in results).items())),
        rounds={
            "median": median(rounds),
            "mean": round(mean(rounds), 2),
            "min": min(rounds),
            "max": max(rounds),
        },
        seconds=round(seconds, 2),
        fired=dict(sorted(fired.items())),
    )


def write_csv(file: TextIO, batches: Iterable[tuple[str, Sequence[Result]]]) -> None:
    """A row for each fight."""
    fights = [(rules, result) for rules, results in batches for result in results]
    counted = sorted({*_ALWAYS_COUNTED, *(rule for _, result in fights for rule in result.fired)})
    writer = csv.writer(file)
    writer.writerow(["rules", "seed", "winner", "first", "ended", "rounds", *counted])
    for rules, result in fights:
        names = _as_text(rules), result.seed, _as_text(result.winner or ""), _as_text(result.first)
        writer.writerow([*names, result.cause, result.rounds, *(result.fired.get(rule, 0) for rule in counted)])


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as `=1+1` as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
