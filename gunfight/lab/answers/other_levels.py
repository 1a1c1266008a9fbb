"""Is it the rule, or the AI? A comparison is repeated with other players, to see whether its finding holds."""

from collections.abc import Iterator

from gunfight.lab.answers.comparison import change_in, compared, figure_name, judged, real_changes
from gunfight.lab.estimates import FEWEST_TO_TELL
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report.model import Section, Table
from gunfight.match.log.wording import listed

_HOLDS, _UNSURE, _REVERSED, _NEW = "holds", "unsure", "reversed", "new"


def other_levels(findings: Findings) -> tuple[str, Section]:
    """The verdict in a sentence, and the section behind it."""
    outcomes, notes, tables = set(), [], []
    for totals in compared(findings):
        repeats = [other for other in findings.totals if other.variant.level and _is_alike(other, totals)]
        for repeat in repeats:
            for outcome, words in _outcomes(findings, totals, repeat):
                outcomes.add(outcome)
                notes.append(f"{totals.variant.label}: {words}.")
        if shown := [
            figure
            for figure in totals.changes
            if any(figure in real_changes(findings, one) for one in (totals, *repeats))
        ]:
            tables.append(_table(findings, [totals, *repeats], shown))
    verdict = _verdict(findings, outcomes)
    return verdict, Section("Is it the rule, or the AI?", verdict, tuple(tables), tuple(notes))


def _is_alike(one: Totals, other: Totals) -> bool:
    return one.is_compared and (one.variant.spec, one.variant.without) == (other.variant.spec, other.variant.without)


def _players(findings: Findings, totals: Totals) -> str:
    return ",".join(totals.variant.level or findings.batch.ai)


def _outcomes(findings: Findings, totals: Totals, repeat: Totals) -> Iterator[tuple[str, str]]:
    found, again, level = real_changes(findings, totals), real_changes(findings, repeat), _players(findings, repeat)
    for figure, words in found.items():
        if again.get(figure) == words:
            yield _HOLDS, f'"{words}" holds under {level}'
        elif figure in again:
            yield _REVERSED, f'"{words}" is reversed under {level}'
        else:
            why = "is within chance" if repeat.differing else "does not hold, since no fight went differently"
            yield _UNSURE, f'"{words}" {why} under {level}'
    yield from (
        (_NEW, f'"{words}" is beyond chance under {level} alone')
        for figure, words in again.items()
        if figure not in found
    )


def _verdict(findings: Findings, outcomes: set[str]) -> str:
    levels = listed(list(dict.fromkeys(_players(findings, one) for one in findings.totals if one.variant.level)))
    if findings.fights < FEWEST_TO_TELL:
        return f"There are too few fights to judge under {levels} as well."
    if not outcomes:
        return f"Every difference is within chance under {levels} too."
    if _REVERSED in outcomes:
        return f"Under {levels} a difference is reversed, so it depends on how the AI plays."
    if outcomes == {_NEW}:
        return f"Under {levels} there is a difference beyond chance. It may depend on the AI, or need more fights."
    if _UNSURE not in outcomes:
        return f"The finding holds under {levels}, so it is not the habit of one AI."
    holds = "Only part of the finding is" if _HOLDS in outcomes else "The finding is not"
    return f"{holds} seen again under {levels}, so it may depend on how the AI plays, or need more fights."


def _table(findings: Findings, every: list[Totals], figures: list[str]) -> Table:
    rows = tuple(
        (
            figure_name(findings, figure),
            _players(findings, totals),
            change_in(findings, totals, figure),
            judged(findings, findings.change(totals, figure)),
        )
        for figure in figures
        for totals in every
    )
    caption = f"The changes under {every[0].variant.label}, by who plays"
    return Table(caption, ("figure", "AI", "change", "which is"), rows, labels=2, words=(3,))
