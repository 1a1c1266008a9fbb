"""Which gun, when? Each weapon is judged by how soon it drops the target, in its quickest mode."""

from collections.abc import Iterator
from math import ceil

from gunfight.data.names import spoken
from gunfight.lab.estimates import Estimate
from gunfight.lab.report.model import Bar, Bars, Curves, Part, Section, Table
from gunfight.lab.survey import Station, Surveyed, is_as_quick
from gunfight.lab.variants import short_labels
from gunfight.match.log.wording import listed, percent

Rivals = dict[str, list[Station]]
"""The weapons, or the sets of rules, that are compared. Each has a station for every range."""

TURNS_AXIS = "turns to drop the target"
NO_FIGURE = "-"

_MOST_CURVES = 6


def turns_in_words(turns: float | None) -> str:
    return NO_FIGURE if turns is None else f"{turns:.2f}"


def one_attack_finding(surveyed: Surveyed) -> str:
    if len(attacks := surveyed.attacks) == 1:
        odds, turns = attacks[0].answer.odds, attacks[0].turns_to_drop
        again = f" Made again and again, it takes {turns_in_words(turns)} turns." if turns else ""
        chances = f"hits {percent(odds.hit, 1)} of the time, and drops the target {percent(odds.drop, 1)} of the time"
        return f"Under {attacks[0].station.variant.label}, this attack {chances}.{again}"
    timed = sorted((one.turns_to_drop, one.station.variant.label) for one in attacks if one.turns_to_drop)
    if len(timed) > 1 and not is_as_quick(timed[-1][0], timed[0][0]):
        (least, first), (most, last) = timed[0], timed[-1]
        return (
            f"This attack takes from {least:.2f} turns to drop the target, under {first}, to {most:.2f}, under {last}."
        )
    chances_to_hit = [attack.answer.odds.hit for attack in attacks]
    span = " to ".join(dict.fromkeys(percent(pick(chances_to_hit), 1) for pick in (min, max)))
    return f"This attack hits {span} of the time under these rules."


def gun_sections(surveyed: Surveyed) -> tuple[str, list[Section]]:
    """The finding, and a section for each set of rules. For a single weapon, one section compares the rules."""
    labels = short_labels(surveyed.variants)
    under = [[one for one in surveyed.stations if one.variant is variant] for variant in surveyed.variants]
    if len(surveyed.weapons) == 1:
        rivals = {label: stations for label, stations in zip(labels, under, strict=True) if stations}
        weapon = spoken(surveyed.weapons[0])
        notes = [f"Under {label}, {idle}." for label, own in rivals.items() if (idle := _idle_modes(own))]
        return _span(weapon, surveyed.stations), [
            Section(f"How quick the {weapon} is", "", _parts(rivals, "rules"), tuple(notes))
        ]
    sections, winners = [], list[str]()
    for variant, stations in zip(surveyed.variants, under, strict=True):
        rivals = {station.weapon: [one for one in stations if one.weapon == station.weapon] for station in stations}
        if rivals:
            notes = [f"For the {spoken(name)}, {idle}." for name, own in rivals.items() if (idle := _idle_modes(own))]
            title = f"Which is best under {variant.label}"
            sections.append(Section(title, _verdict(rivals), _parts(rivals, "weapon"), tuple(notes)))
            winners += _wins(rivals)
    if len(sections) == 1:
        only = sections[0]
        return only.finding, [Section(only.title, "", only.parts, only.notes)]
    if never := [spoken(weapon) for weapon in surveyed.weapons if weapon not in winners]:
        return f"Never the quickest to drop the target, under any of these rules: the {listed(never)}.", sections
    return "Each of these weapons is the quickest to drop the target under some of these rules.", sections


def _wins(rivals: Rivals) -> dict[str, list[int]]:
    """The ranges at which each is the quickest, or ties for that."""
    wins: dict[str, list[int]] = {}
    for stations in zip(*rivals.values(), strict=True):
        fewest = min((station.turns for station in stations if station.turns is not None), default=None)
        for name, station in zip(rivals, stations, strict=True):
            if is_as_quick(station.turns, fewest):
                wins.setdefault(name, []).append(station.feet)
    return wins


def _verdict(rivals: Rivals) -> str:
    if not (wins := _wins(rivals)):
        return "None of these has a figure for the turns that it takes to drop the target."
    best = [f"the {spoken(weapon)} at {listed([*map(str, feet)])} ft" for weapon, feet in wins.items()]
    never = [spoken(weapon) for weapon in rivals if weapon not in wins]
    has_ranges = len(next(iter(rivals.values()))) > 1
    rest = f" Never the quickest at these ranges: the {listed(never)}." if never and has_ranges else ""
    return f"Quickest to drop the target: {'; '.join(best)}.{rest}"


def _span(weapon: str, stations: list[Station]) -> str:
    timed = sorted(((station.turns, station) for station in stations if station.turns), key=lambda pair: pair[0])
    if not timed:
        return f"The {weapon} has no figure for the turns that it takes to drop the target."
    (least, first), (most, last) = timed[0], timed[-1]
    if is_as_quick(most, least):
        return f"In its quickest mode, the {weapon} takes {least:.2f} turns to drop the target."
    near, far = (f"at {station.feet} ft under {station.variant.label}" for station in (first, last))
    return f"In its quickest mode, the {weapon} drops the target in {least:.2f} turns {near}, and {most:.2f} {far}."


def _idle_modes(stations: list[Station]) -> str:
    ways = [(way.mode, is_as_quick(way.turns_to_drop, one.turns)) for one in stations if one.turns for way in one.ways]
    never = [mode for mode in dict(ways) if (mode, True) not in ways]
    return f"the quickest mode is never {' or '.join(never)}" if never else ""


def _parts(rivals: Rivals, what: str) -> tuple[Part, ...]:
    ranges = [station.feet for station in next(iter(rivals.values()))]
    headings, wins = (what, *(f"{feet} ft" for feet in ranges)), _wins(rivals) if len(rivals) > 1 else {}
    turns = tuple(
        (name, *(f"{'*' * (one.feet in wins.get(name, ()))}{turns_in_words(one.turns)}" for one in stations))
        for name, stations in rivals.items()
    )
    ways = tuple((name, *map(_way_in_words, stations)) for name, stations in rivals.items())
    star = " A star marks the best at each range." if wins else ""
    return (
        Table(f"Turns to drop the target, in the quickest mode.{star}", headings, turns),
        *_chart(rivals, ranges),
        Table("That mode, and the shots to fire in each attack", headings, ways, words=tuple(range(len(headings)))),
    )


def _way_in_words(station: Station) -> str:
    return f"{station.quickest.mode} x{station.quickest.shots}" if station.quickest else NO_FIGURE


def _chart(rivals: Rivals, ranges: list[int]) -> Iterator[Part]:
    lines = {name: tuple(one.turns for one in stations) for name, stations in rivals.items()}
    if not (lines := {name: turns for name, turns in lines.items() if any(turns)}):
        return
    if len(ranges) == 1:
        bars = [Bar(name, Estimate(turns, turns, turns)) for name, (turns,) in lines.items() if turns]
        if bars[1:]:
            yield Bars("Shorter is better", TURNS_AXIS, tuple(bars))
        return
    # A hopeless weapon would squeeze all the others into the bottom of the chart, so its line may run off the top.
    fewest = [min(filter(None, at_one_range), default=0) for at_one_range in zip(*lines.values(), strict=True)]
    top = ceil(min(2 * max(fewest), max(max(filter(None, turns)) for turns in lines.values())))

    def nearest_to_the_best(name: str) -> float:
        return min(turns / least for turns, least in zip(lines[name], fewest, strict=True) if turns)

    best = sorted(lines, key=nearest_to_the_best)[:_MOST_CURVES]
    which = f"The {_MOST_CURVES} that come nearest to being the best," if len(best) < len(lines) else "The same"
    lines = {name: turns for name, turns in lines.items() if name in best}
    yield Curves(f"{which} by range. Lower is better", "range in feet", TURNS_AXIS, tuple(ranges), lines, top)
