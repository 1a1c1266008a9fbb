"""A batch's findings in words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil
from statistics import median

from msgspec import field

from gunfight.data.names import counted
from gunfight.data.record import Record
from gunfight.grid.terrain import Cell
from gunfight.lab.charts import whiskers
from gunfight.lab.estimates import FEWEST_TO_TELL, Estimate, share
from gunfight.lab.findings import MEASURES, Findings, Totals
from gunfight.match.log.wording import listed

_PLOT_WIDTH = 36


class Section(Record):
    title: str
    verdict: str = ""
    rows: dict[str, list[str]] = field(default_factory=dict)
    """Each has phrases that should not be broken across lines."""
    plot: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Whole sentences, each to start on a line of its own."""


def sections(findings: Findings, *, running: bool = False) -> list[Section]:
    """What was swapped or dropped, then the comparisons, and then each variant's own figures.

    A batch that is still `running` gets no verdict, since judging it after every fight would raise false alarms.
    """
    if not findings.fights:
        return _swaps(findings)
    comparisons = [_comparison(findings, totals, running) for totals in findings.totals[1:]]
    swept = _plots(findings, running) if len(findings.totals) > 2 else ()
    return [*_swaps(findings), *swept, *comparisons, *(_results(findings, totals) for totals in findings.totals)]


def heat(totals: Totals) -> dict[Cell, int]:
    """Rate each cell on which someone fell from 1 to 9, where 9 is the cell on which most did."""
    most = max(totals.fell.values(), default=1)
    return {cell: ceil(9 * count / most) for cell, count in totals.fell.items()}


def fallen_map(findings: Findings, totals: Totals) -> Section:
    levels, rows = heat(totals), findings.batch.scenario.map.board.rows
    lines = [
        "".join(str(levels.get((x, y), "." if glyph.isdigit() else glyph)) for x, glyph in enumerate(row))
        for y, row in enumerate(rows)
    ]
    most = max(totals.fell.values(), default=0)
    scale = f"From 1, a few, to 9, where {most} fell." if most else "Nobody fell."
    return Section(f"Where fighters fell under {totals.variant.label}", scale, plot=lines)


def laid_out(section: Section, width: int) -> list[tuple[str, str]]:
    """Return the section's rows as lines, each a label and a text, wrapped to `width` between phrases."""
    indent = max(map(len, section.rows), default=0) + 2
    lines = []
    for label, phrases in section.rows.items():
        texts = phrases[:1]
        for phrase in phrases[1:]:
            fits = indent + len(texts[-1]) + len(phrase) + 3 <= width
            if fits:
                texts[-1] += f", {phrase}"
            else:
                texts[-1] += ","
                texts.append(phrase)
        lines += [(("" if number else label).ljust(indent), text) for number, text in enumerate(texts)]
    return lines


def _swaps(findings: Findings) -> list[Section]:
    """The values of a sweep mostly have the same swaps, which are then told once."""
    alike: dict[tuple[str, ...], list[Totals]] = {}
    for totals in findings.totals:
        if totals.swaps:
            alike.setdefault(tuple(totals.swaps), []).append(totals)
    told = []
    for swaps, group in alike.items():
        others = {totals.variant.spec.name for totals in findings.totals if totals not in group}
        names = (t.variant.label if t.variant.spec.name in others else t.variant.spec.name for t in group)
        warning = "A difference below may come from this, and not from the rules." if others else ""
        told.append(
            Section(f"Swapped or dropped under {listed(list(dict.fromkeys(names)))}", warning, notes=list(swaps))
        )
    return told


def _results(findings: Findings, totals: Totals) -> Section:
    fights = findings.fights

    def won(count: int) -> str:
        rate = share(count, fights)
        return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})"

    def each(counts: Mapping[str, int]) -> list[str]:
        return [f"{name} {count / fights:.2f}" for name, count in Counter(counts).most_common()]

    means = {name: mean.estimate().value for name, mean in totals.means.items()}
    rows = {
        "wins": [*(f"{side} {won(totals.winners[side])}" for side in findings.sides), f"draws {totals.winners[None]}"],
        "first": [f"the side with the first turn won {won(totals.first_wins)}"],
        "ended": [f"{cause} {count}" for cause, count in totals.ended.most_common()],
        "rounds": [
            f"median {median(totals.lengths.elements()):g}",
            f"shortest {min(totals.lengths)} (seed {totals.shortest})",
            f"longest {max(totals.lengths)} (seed {totals.longest})",
        ],
        "fallen": each(totals.casualties),
        "spent": [f"{means['bullets']:.0f} bullets"],
        "harm": [f"{means['friendly damage']:.2f} to friends", f"{means['civilian damage']:.2f} to civilians"],
        "rules": each(totals.fired),
        "weapons": each(totals.weapons),
    }
    title = f"{findings.batch.scenario.name} under {totals.variant.label}: {counted(fights, 'fight')}"
    return Section(title, "95% intervals are in brackets. From 'fallen' on, each is a mean per fight.", rows)


def _comparison(findings: Findings, totals: Totals, running: bool) -> Section:
    first, fights = findings.totals[0], findings.fights
    title = f"{totals.variant.label}, against {first.variant.label}"
    if not totals.differing:
        is_same = findings.has_the_first_rules(totals)
        why = "These are the same rules" if is_same else "The changed rule never came into play"
        return Section(title, f"{why}: every fight went roll for roll alike.")
    differing = f"{totals.differing} of {counted(fights, 'fight')} went differently."
    if fights < FEWEST_TO_TELL:
        return Section(title, f"It takes {FEWEST_TO_TELL} fights to tell a difference from noise. {differing}")
    rows, real = {}, []
    for name, mean in totals.changes.items():
        label, worded = (f"{findings.sides[0]} wins", _points) if name == "wins" else (name, _signed)
        if name == "wins" or mean.squares:
            rows[label] = [worded(findings.change(totals, name))]
            if not running and findings.is_more_than_noise(totals, name):
                rows[label].append("more than noise")
                real.append(f"{label} {'up' if mean.total > 0 else 'down'}")
    if running:
        return Section(title, f"The verdict comes when the batch ends. {differing}", rows)
    verdict = f"More than noise: {listed(real)}." if real else "No difference is more than noise."
    return Section(title, f"{verdict} {differing}", rows)


def _plots(findings: Findings, running: bool) -> Iterator[Section]:
    every, home = findings.totals, findings.sides[0]
    one_ruleset = len({totals.variant.spec.name for totals in every}) == 1
    labels = [(one_ruleset and totals.variant.swept) or totals.variant.label for totals in every]
    plotted = {f"{home} wins": [share(totals.winners[home], findings.fights) for totals in every]}
    for name in MEASURES:
        changed = not running and any(findings.is_more_than_noise(totals, name) for totals in every[1:])
        if findings.fights > 1 and (name == "rounds" or changed):
            plotted[name] = [totals.means[name].estimate() for totals in every]
    for number, (name, estimates) in enumerate(plotted.items()):
        bars, low, high = whiskers(estimates, _PLOT_WIDTH)
        form = ".0%" if number == 0 else ".1f"  # The first plot is of wins.
        room = max(map(len, labels))
        lines = [
            f"{label:{room}} {estimate.value:>6{form}} |{bar}|"
            for label, estimate, bar in zip(labels, estimates, bars, strict=True)
        ]
        scale = f"{'':{room + 8}}{low:<{_PLOT_WIDTH // 2 + 1}{form}}{high:>{_PLOT_WIDTH // 2 + 1}{form}}"
        yield Section(f"{name[0].upper()}{name[1:]}, with 95% intervals", plot=[*lines, scale])


def _points(change: Estimate) -> str:
    return f"{100 * change.value:+.1f} points ({100 * change.low:+.1f} to {100 * change.high:+.1f})"


def _signed(change: Estimate) -> str:
    return f"{change.value:+.2f} ({change.low:+.2f} to {change.high:+.2f})"
