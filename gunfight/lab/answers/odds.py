"""The report of `odds`, on one attack or on several."""

from collections.abc import Iterator

from gunfight.data.names import counted, spoken
from gunfight.data.tables import Table as Stats
from gunfight.lab.answers.attacks import attack_sections
from gunfight.lab.answers.rule_changes import rule_changes
from gunfight.lab.answers.which_gun import gun_sections, one_attack_finding
from gunfight.lab.firing_range import target_for
from gunfight.lab.report.model import Report, Section
from gunfight.lab.survey import Surveyed, stats_as_typed
from gunfight.lab.turns_to_drop import MOST_HIT_POINTS, MOST_TURNS
from gunfight.match.log.wording import listed

_TURNS = (
    "The odds are exact. Turns are the mean number that it takes to drop the target, with any aiming and reloading, "
    "but with no time lost to a jam."
)
_NO_FIGURE = (
    f"A dash in place of turns means out of reach, or over {MOST_TURNS} turns. Nor is there a figure for an attack "
    f"that cannot be repeated, for over {MOST_HIT_POINTS:,} hit points, or where a rule can keep the target standing."
)


def odds_report(surveyed: Surveyed, *, to_publish: bool = False) -> Report:
    """One that is `to_publish` also says which rules were changed."""
    survey = surveyed.survey
    if surveyed.is_of_one_attack:
        finding, sections = one_attack_finding(surveyed), list[Section]()
    else:
        finding, sections = gun_sections(surveyed)
    sections += attack_sections(surveyed)
    notes = [f"Left out, {reason}" for reason in surveyed.left_out]
    if any(attack.turns_to_drop is None for attack in surveyed.attacks) or not all(s.turns for s in surveyed.stations):
        notes.append(_NO_FIGURE)
    notes += _jams_left_out(surveyed)
    if notes:
        sections.append(Section("What is missing", notes=tuple(notes)))
    if to_publish:
        sections.insert(0, rule_changes(surveyed.variants))
    return Report(
        _title(surveyed),
        finding,
        (" ".join(_people(surveyed)), _TURNS),
        tuple(sections),
        survey.command(surveyed.ground),
    )


def _jams_left_out(surveyed: Surveyed) -> Iterator[str]:
    """Names each weapon that can jam in an attack whose turns are given."""
    jamming = {attack.station for attack in surveyed.attacks if attack.turns_to_drop and attack.answer.odds.jam}
    for variant in surveyed.variants:
        own = (
            one
            for one in surveyed.stations
            if one.variant is variant and (one in jamming or one.quickest in one.can_jam)
        )
        if weapons := [*dict.fromkeys(spoken(station.weapon) for station in own)]:
            yield f"Under {variant.label}, the {listed(weapons)} can jam. The turns leave out the time that this costs."


def _title(surveyed: Surveyed) -> str:
    survey, first = surveyed.survey, surveyed.attacks[0].answer
    cover = f", {survey.question.cover.word} cover" if survey.question.cover else ""
    feet = listed([*map(str, survey.feet)]) if len(survey.feet) < 5 else f"{min(survey.feet)} to {max(survey.feet)}"
    if surveyed.is_of_one_attack:
        return f"{surveyed.weapons[0]}, {first.mode}, {counted(first.shots, 'shot')} at {feet} ft{cover}"
    weapons = surveyed.weapons
    named = f"The {listed([*map(spoken, weapons)])}" if len(weapons) < 5 else counted(len(weapons), "weapon")
    return f"{named} at {feet} ft{cover}"


def _people(surveyed: Surveyed) -> Iterator[str]:
    question = surveyed.survey.question
    aim = [f"{counted(question.aim, 'step')} of aim"] if question.aim else []
    extras = [*aim, *filter(None, [question.ammo]), *question.fittings]
    yield f"Shooter: {', '.join([*_described(question.shooter), *extras])}."
    armor = [] if "armor" in question.target else ["no armor"]
    figures = set()
    for rules in {attack.station.rules for attack in surveyed.attacks}:
        target = target_for(rules, question)
        figures.add(f" ({rules.health(target.sheet)} hp, {rules.summary(target)})")
    yield f"Target: {', '.join([*_described(question.target), *armor])}{figures.pop() if len(figures) == 1 else ''}."


def _described(stats: Stats) -> list[str]:
    return [stat.replace("=", " ", 1) for stat in stats_as_typed({"level": 1} | stats)]
