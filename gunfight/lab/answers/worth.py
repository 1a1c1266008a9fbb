"""What each tactic, or each written rule, is worth: the same fights are played again without it."""

from gunfight.lab.answers.comparison import WINS, change_in, compared, judged, real_changes
from gunfight.lab.batch import TACTICS
from gunfight.lab.estimates import FEWEST_TO_TELL
from gunfight.lab.findings import Findings
from gunfight.lab.report.model import Bar, Bars, Section, Table
from gunfight.match.log.wording import listed


def worth_finding(findings: Findings) -> str:
    what, others = _what(findings), compared(findings)
    if findings.fights < FEWEST_TO_TELL:
        return f"It takes {FEWEST_TO_TELL} fights to tell the worth of a {what} from chance."
    if not any(one.differing for one in others):
        return f"No {what} came into play: every fight went alike without each of them."
    said = [
        f"Without {one.variant.without} there are {listed([*real.values()])}."
        for one in others
        if (real := real_changes(findings, one))
    ]
    if not said:
        return f"What each {what} is worth is within chance. That does not make it worthless: more fights may show it."
    return " ".join([*said, "Any other difference is within chance."])


def worth_section(findings: Findings) -> Section:
    what, side = _what(findings), findings.sides[0]
    ranked = sorted(compared(findings), key=lambda totals: findings.change(totals, WINS).value)
    in_play = {totals.variant.without: totals for totals in ranked if totals.differing}
    bars = tuple(Bar(name, findings.change(totals, WINS)) for name, totals in in_play.items())
    chart = Bars(f"How the win rate of {side} changes without it", "change in points", bars, True, of_changes=True)
    wins = tuple(
        (
            name,
            str(totals.differing),
            change_in(findings, totals, WINS),
            judged(findings, findings.change(totals, WINS)),
        )
        for name, totals in in_play.items()
    )
    caption = f"The fights that went differently, and the change in the win rate of {side}, in points"
    means = tuple(
        (name, change_in(findings, totals, "rounds"), change_in(findings, totals, "casualties"))
        for name, totals in in_play.items()
    )
    parts = (
        chart,
        Table(caption, ("without", "fights", "change in wins", "which is"), wins, words=(3,)),
        Table("The change in the mean fight", ("without", "rounds", "fallen"), means),
    )
    idle = [totals.variant.without for totals in ranked if not totals.differing]
    notes = (
        (f"These never came into play, since every fight went alike without them: {', '.join(idle)}.",) if idle else ()
    )
    if findings.batch.worth == TACTICS:
        method = f"{side} played the same seeds with each tactic forbidden in turn, while the enemy kept them all."
    else:
        method = "The same seeds were played with each written rule switched off in turn, for every side."
    return Section(f"What each {what} is worth", method, parts if in_play else (), notes)


def _what(findings: Findings) -> str:
    return "tactic" if findings.batch.worth == TACTICS else "written rule"
