"""The report of `sim`: what a batch of fights has come to."""

from collections.abc import Iterator
from math import ceil

from gunfight.data.names import counted
from gunfight.data.record import replace
from gunfight.lab.answers.comparison import comparison_finding, comparison_sections
from gunfight.lab.answers.deadliness import deadliness, deadliness_finding, fallen_map, weapons_and_rules
from gunfight.lab.answers.other_levels import other_levels
from gunfight.lab.answers.outcome import how_it_went, who_wins, winning_finding
from gunfight.lab.answers.rule_changes import rule_changes
from gunfight.lab.answers.worth import worth_finding, worth_section
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.report.model import Report, Section
from gunfight.match.log.wording import listed

_INTERVALS = "A figure in brackets, or a line through a dot, is a 95% interval: where the true figure very likely lies."
_CHANCE = (
    "A difference that is within chance may be only the luck of these dice, and one that is beyond chance hardly can "
    "be. The more things are compared, the wider their intervals are made."
)


def fights_report(findings: Findings, *, with_maps: bool = False, to_publish: bool = False) -> Report:
    """There must have been a fight. One that is `to_publish` has the maps, and says which rules were changed."""
    batch, shown = findings.batch, shown_in_full(findings)
    sections = list(_swaps(findings))
    if to_publish:
        sections.append(rule_changes(batch.variants))
    if batch.worth:
        finding = worth_finding(findings)
        sections.append(worth_section(findings))
    elif shown[1:]:
        finding = comparison_finding(findings)
        sections += comparison_sections(findings)
    else:
        finding = f"{winning_finding(findings, shown[0])} {deadliness_finding(findings, shown[0])}"
    if any(variant.level for variant in batch.variants):
        verdict, levels = other_levels(findings)
        finding = f"{finding} {verdict}"
        sections.append(levels)
    if any(totals.swaps for totals in shown):
        finding += " Some of the scenario had to be swapped or dropped, as is listed below."
    for totals in shown:
        own = [who_wins, deadliness, weapons_and_rules, how_it_went]
        for section in (make(findings, totals) for make in ([*own, fallen_map] if with_maps or to_publish else own)):
            sections.append(
                replace(section, title=f"{section.title} under {totals.variant.label}") if shown[1:] else section
            )
    rules = listed(list(dict.fromkeys(totals.variant.spec.name for totals in shown)))
    title = f"{batch.scenario.name} under {rules}: {counted(findings.fights, 'fight')}"
    notes = _method(findings), f"{_INTERVALS} {_CHANCE}" if findings.totals[1:] else _INTERVALS
    return Report(title + " each" * bool(findings.totals[1:]), finding, notes, tuple(sections), findings.command)


def shown_in_full(findings: Findings) -> list[Totals]:
    """The others are there only to be compared with these."""
    return [totals for totals in findings.totals if not totals.variant.level and not totals.variant.without]


def so_far(findings: Findings) -> list[Section]:
    """For a batch that is still running. A verdict after each fight would raise false alarms, so it has none."""
    shown = shown_in_full(findings) if findings.fights else []
    wins = (replace(who_wins(findings, one), title=f"So far, under {one.variant.label}") for one in shown)
    return [*_swaps(findings), *wins]


def progress(findings: Findings) -> str:
    """Such as "40 of 100 fights, about 15 s left"."""
    wanted = f"about {findings.wanted}" if findings.batch.margin else findings.wanted
    if not findings.fights:
        return f"0 of {wanted} fights"
    seconds = ceil(findings.seconds / findings.fights * (findings.wanted - findings.fights))
    left = f"{seconds} s" if seconds < 100 else f"{seconds / 60:.0f} min"
    return f"{findings.fights} of {wanted} fights, about {left} left"


def _method(findings: Findings) -> str:
    batch = findings.batch
    seeds = f"Seeds {batch.seeds.start} to {batch.seeds.start + findings.fights - 1}"
    settings = [setting for setting in batch.variants[0].spec.settings if setting != batch.variants[0].swept]
    sentences = [f"{seeds}, played by the AI as {' against '.join(batch.ai)}"]
    if settings:
        sentences[0] += f", with {listed(settings)}"
    if findings.order and findings.order.foes:
        sentences.append(f"The second side was taken from a bestiary: {', '.join(findings.order.foes)}")
    if batch.margin:
        points = f"within {100 * batch.margin:g} points"
        reached = findings.is_within_the_margin
        sentences.append(
            f"It ran until each win rate was known {points}"
            if reached
            else f"It ended before each win rate was known {points}"
        )
    return ". ".join([*sentences, "People may play otherwise."])


def _swaps(findings: Findings) -> Iterator[Section]:
    """The values of a sweep mostly have the same swaps, which are then told once."""
    shown, alike = shown_in_full(findings), dict[tuple[str, ...], list[Totals]]()
    for totals in shown:
        if totals.swaps:
            alike.setdefault(tuple(totals.swaps), []).append(totals)
    for swaps, group in alike.items():
        others = {totals.variant.spec.name for totals in shown if totals not in group}
        names = (t.variant.label if t.variant.spec.name in others else t.variant.spec.name for t in group)
        warning = "A difference below may come from this, and not from the rules." if others else ""
        yield Section(f"Swapped or dropped under {listed(list(dict.fromkeys(names)))}", warning, notes=swaps)
