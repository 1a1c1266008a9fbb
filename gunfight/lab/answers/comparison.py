"""What difference a change of rules makes, and what the AI does differently under it."""

from collections.abc import Iterator

from gunfight.data.names import counted
from gunfight.lab.answers.outcome import MEASURE_NAMES
from gunfight.lab.answers.phrases import BEYOND_CHANCE, WITHIN_CHANCE, capitalized, change, mean, rate_bar
from gunfight.lab.estimates import FEWEST_TO_TELL, Estimate
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report.model import Bar, Bars, Part, Section, Table
from gunfight.lab.variants import short_labels
from gunfight.match.log.wording import listed, percent

WINS = "wins"

_CHANGE_HEADINGS = "was", "now", "change", "which is"
_TOO_FEW = f"It takes {FEWEST_TO_TELL} fights to tell a difference from chance."


def compared(findings: Findings) -> list[Totals]:
    """Those that the batch's own players played, but for the first."""
    return [totals for totals in findings.totals if totals.is_compared and not totals.variant.level]


def real_changes(findings: Findings, totals: Totals) -> dict[str, str]:
    """Each figure that has changed beyond chance, with words such as "fewer rounds"."""
    changes = {figure: findings.change(totals, figure) for figure in totals.changes}
    return {
        figure: _more_or_less(findings, figure, estimate.value > 0)
        for figure, estimate in changes.items()
        if findings.is_beyond_chance(estimate)
    }


def change_in(findings: Findings, totals: Totals, figure: str) -> str:
    return change(findings.change(totals, figure), in_points=figure == WINS)


def judged(findings: Findings, estimate: Estimate) -> str:
    return BEYOND_CHANCE if findings.is_beyond_chance(estimate) else WITHIN_CHANCE


def figure_name(findings: Findings, figure: str) -> str:
    return f"{findings.sides[0]} wins, %" if figure == WINS else MEASURE_NAMES[figure]


def comparison_finding(findings: Findings) -> str:
    others, first = compared(findings), findings.totals[0].variant.label
    if len(others) == 1:
        return f"Under {others[0].variant.label}, compared with {first}, {_verdict(findings, others[0])}"
    if findings.fights < FEWEST_TO_TELL:
        return _TOO_FEW
    said = [
        f"{one.variant.label} has {listed([*real.values()])}" for one in others if (real := real_changes(findings, one))
    ]
    if not said:
        return f"Every difference from {first} is within chance."
    return f"Against {first}, and beyond chance: {'; '.join(said)}. Any other difference is within chance."


def comparison_sections(findings: Findings) -> Iterator[Section]:
    others = compared(findings)
    yield _side_by_side(findings, [findings.totals[0], *others])
    for totals in others:
        title = f"{totals.variant.label}, against {totals.baseline.variant.label}"
        verdict = capitalized(_verdict(findings, totals))
        if not totals.differing or findings.fights < FEWEST_TO_TELL:
            yield Section(title, verdict)
            continue
        differing = f"{totals.differing} of {counted(findings.fights, 'fight')} went differently."
        finding = f"{verdict} {differing} {_tactics_verdict(findings, totals)}"
        yield Section(title, finding, (_figures(findings, totals), *_tactics(findings, totals)))


def _verdict(findings: Findings, totals: Totals) -> str:
    if not totals.differing:
        why = (
            "these are the same rules"
            if findings.has_the_first_rules(totals)
            else "the changed rule never came into play"
        )
        return f"{why}, and every fight went roll for roll alike."
    if findings.fights < FEWEST_TO_TELL:
        return f"it is too soon to say. {_TOO_FEW}"
    if real := real_changes(findings, totals):
        rest = "" if len(real) == len(totals.changes) else " Any other difference is within chance."
        return f"there are {listed([*real.values()])}, beyond chance.{rest}"
    return "every difference is within chance."


def _more_or_less(findings: Findings, figure: str, is_up: bool) -> str:
    if figure == WINS:
        return f"{'more' if is_up else 'fewer'} wins for {findings.sides[0]}"
    name = MEASURE_NAMES[figure].replace("damage", "points of damage")
    return f"{'more' if is_up else 'fewer'} {name}"


def _figures(findings: Findings, totals: Totals) -> Table:
    def level(one: Totals, figure: str) -> str:
        if figure == WINS:
            return percent(one.winners[findings.sides[0]] / findings.fights)
        return f"{one.means[figure].total / findings.fights:.2f}"

    rows = tuple(
        (
            *(figure_name(findings, figure), level(totals.baseline, figure), level(totals, figure)),
            *(change_in(findings, totals, figure), judged(findings, findings.change(totals, figure))),
        )
        for figure, differences in totals.changes.items()
        if figure == WINS or differences.squares
    )
    return Table("The win rate, and the means for one fight", ("figure", *_CHANGE_HEADINGS), rows, words=(4,))


def _tactics(findings: Findings, totals: Totals) -> Iterator[Table]:
    changes = findings.tactic_changes(totals)
    rows = []
    for tactic in sorted(changes, key=lambda tactic: -abs(changes[tactic].value)):
        was, now = (f"{one.tactics[tactic] / findings.fights:.2f}" for one in (totals.baseline, totals))
        rows.append((tactic, was, now, change(changes[tactic]), judged(findings, changes[tactic])))
    if rows:
        yield Table(
            "The times that each tactic was used in a fight", ("tactic", *_CHANGE_HEADINGS), tuple(rows), words=(4,)
        )


def _tactics_verdict(findings: Findings, totals: Totals) -> str:
    real = {name: one.value for name, one in findings.tactic_changes(totals).items() if findings.is_beyond_chance(one)}
    more, less = [name for name in real if real[name] > 0], [name for name in real if real[name] < 0]
    used = [f"{listed(names)} {word}" for names, word in ((more, "more"), (less, "less")) if names]
    return f"The AI used {', and '.join(used)}." if used else "Any change in the AI's tactics is within chance."


def _side_by_side(findings: Findings, every: list[Totals]) -> Section:
    """The first side's wins, the rounds, and any other figure that has changed."""
    labels, side, fights = short_labels([totals.variant for totals in every]), findings.sides[0], findings.fights
    wins = tuple(rate_bar(label, totals.winners[side], fights) for label, totals in zip(labels, every, strict=True))
    parts: list[Part] = [
        Bars(f"The share of the fights that {side} won", "fights won", wins, percent=True, about="rules")
    ]
    changed = {figure for totals in every[1:] for figure in real_changes(findings, totals)}
    for figure, name in MEASURE_NAMES.items():
        if fights > 1 and (figure == "rounds" or figure in changed):
            estimates = [totals.means[figure].estimate() for totals in every]
            bars = tuple(Bar(label, one, mean(one)) for label, one in zip(labels, estimates, strict=True))
            parts.append(Bars(f"{capitalized(name)} in the mean fight", name, bars, about="rules"))
    return Section("Side by side", "", tuple(parts))
