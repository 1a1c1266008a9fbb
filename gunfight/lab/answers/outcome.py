"""Who wins a scenario, and how its fights go."""

from collections import Counter
from statistics import median

from gunfight.lab.answers.phrases import mean, rate, rate_bar
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report.model import Bars, Section, Table

MEASURE_NAMES = {
    "rounds": "rounds",
    "casualties": "fallen",
    "bullets": "bullets fired",
    "friendly damage": "damage to friends",
    "civilian damage": "damage to civilians",
}


def winning_finding(findings: Findings, totals: Totals) -> str:
    side = findings.sides[0]
    return f"{side} won {rate(totals.winners[side], findings.fights)} of the fights."


def who_wins(findings: Findings, totals: Totals) -> Section:
    bars = [rate_bar(side, totals.winners[side], findings.fights) for side in findings.sides]
    if draws := totals.winners[None]:
        bars.append(rate_bar("a draw", draws, findings.fights))
    return Section(
        "Who wins",
        "",
        (Bars("The share of the fights that each side won", "fights won", tuple(bars), True, about="side"),),
    )


def how_it_went(findings: Findings, totals: Totals) -> Section:
    fights, lengths = findings.fights, totals.lengths
    means = tuple((name, mean(totals.means[key].estimate())) for key, name in MEASURE_NAMES.items())
    endings = tuple((cause, str(count)) for cause, count in totals.ended.most_common())
    tactics = Counter({name: count for name, count in totals.fired.items() if name in totals.tactics})
    others = Counter({name: count for name, count in totals.fired.items() if name not in totals.tactics})
    tables = [
        Table("The mean for one fight", ("figure", "mean"), means),
        Table("How the fights ended", ("ending", "fights"), endings),
    ]
    for caption, what, counts in (
        ("The tactics that were used", "tactic", tactics),
        ("The rules that came into play", "rule", others),
    ):
        if rows := tuple((name, f"{count / fights:.2f}") for name, count in counts.most_common() if count):
            tables.append(Table(caption, (what, "times a fight"), rows))
    finding = (
        f"The median fight took {median(lengths.elements()):g} rounds. The shortest took {min(lengths)} (seed "
        f"{totals.shortest}), and the longest {max(lengths)} (seed {totals.longest}). The side that had the first turn "
        f"won {rate(totals.first_wins, fights)}."
    )
    never = [name for name, count in totals.fired.items() if not count]
    return Section(
        "How the fights went", finding, tuple(tables), (f"Never came into play: {', '.join(never)}.",) if never else ()
    )
