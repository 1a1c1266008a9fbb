"""The chances of each attack that was asked about, and how they come about."""

from collections.abc import Callable, Iterator
from typing import Any

from gunfight.data.names import counted
from gunfight.engine.attack.odds import Odds
from gunfight.lab.answers.range_curves import chance_curves
from gunfight.lab.answers.which_gun import NO_FIGURE, turns_in_words
from gunfight.lab.estimates import Estimate
from gunfight.lab.firing_range import target_for
from gunfight.lab.odds_exports import roll_of
from gunfight.lab.report.model import MOST_LINES, Bar, Bars, Part, Section, Table
from gunfight.lab.survey import Attack, Surveyed
from gunfight.lab.trials import Counted
from gunfight.lab.variants import short_labels
from gunfight.match.log.wording import percent

Columns = dict[str, Callable[[Attack], str]]
"""The things that tell the attacks apart, each by its heading."""

_CAPTION = "The chances to hit at least once, to drop the target and to jam; mean damage; and turns to drop the target"


def attack_sections(surveyed: Surveyed) -> list[Section]:
    attacks, columns = surveyed.attacks, _columns(surveyed)
    if not surveyed.is_of_one_attack:
        columns |= {"mode": lambda attack: attack.answer.mode} if len({a.answer.mode for a in attacks}) > 1 else {}
        shots = surveyed.survey.shots
        title = f"One attack: {surveyed.survey.question.mode}" + ("" if shots[1:] else f", {counted(shots[0], 'shot')}")
        parts = *_curves(surveyed, columns), _chances(attacks, columns), *_rolled(surveyed, columns)
        unused = (
            f"{a.station.variant.label}, {a.station.weapon}: could not use {', '.join(a.unused)}"
            for a in attacks
            if a.unused
        )
        return [Section(title, "", parts, tuple(dict.fromkeys(unused)))]
    label = columns["rules"]
    hits = (Bar(label(attack), Estimate(*[attack.answer.odds.hit] * 3)) for attack in attacks)
    chart = Bars("The chance to hit under each", "chance to hit at least once", tuple(hits), percent=True)
    with_rolls = columns | {"roll": lambda attack: _roll_in_brief(roll_of(attack.answer))}
    parts = _chances(attacks, with_rolls), *_rolled(surveyed, columns), chart, _best_turns(attacks, label)
    notes = (note for attack in attacks for note in _workings(attack, label(attack)))
    return [Section("The odds", "", parts), Section("How each roll comes about", notes=tuple(notes))]


def _columns(surveyed: Surveyed) -> Columns:
    survey = surveyed.survey
    labels = dict(zip((variant.label for variant in surveyed.variants), short_labels(surveyed.variants), strict=True))
    columns: Columns = {}
    if len(surveyed.variants) > 1 or surveyed.is_of_one_attack:
        columns["rules"] = lambda attack: labels[attack.station.variant.label]
    if len(surveyed.weapons) > 1:
        columns["weapon"] = lambda attack: attack.station.weapon
    if len(survey.feet) > 1:
        columns["feet"] = lambda attack: str(attack.station.feet)
    if len(survey.shots) > 1:
        columns["shots"] = lambda attack: str(attack.question.shots)
    return columns


def _figures(odds: Odds | Counted) -> tuple[str, str, str]:
    return percent(odds.hit, 1), percent(odds.drop, 1), f"{odds.mean_damage:.2f}"


def _chances(attacks: list[Attack], columns: Columns) -> Table:
    rows = []
    for attack in attacks:
        hit, drop, damage = _figures(attack.answer.odds)
        figures = hit, drop, percent(attack.answer.odds.jam, 1), damage, turns_in_words(attack.turns_to_drop)
        rows.append((*(column(attack) for column in columns.values()), *figures))
    return Table(_CAPTION, (*columns, "hit", "drop", "jams", "damage", "turns"), tuple(rows), labels=len(columns))


def _rolled(surveyed: Surveyed, columns: Columns) -> Iterator[Table]:
    rolled = ((attack, attack.rolled) for attack in surveyed.attacks if attack.rolled)
    if rows := tuple((*(column(attack) for column in columns.values()), *_figures(came)) for attack, came in rolled):
        caption = f"What came up when it was rolled {counted(surveyed.survey.trials, 'time')}"
        yield Table(caption, (*columns, "hit", "drop", "damage"), rows, labels=len(columns))


def _best_turns(attacks: list[Attack], label: Callable[[Attack], str]) -> Table:
    rows = []
    for attack in attacks:
        best, quickest = attack.best_turn, attack.station.quickest
        turn = (f"{best.mode} x{best.shots}", *_figures(best.odds)) if best else (NO_FIGURE,) * 4
        way = f"{quickest.mode} x{quickest.shots}" if quickest else NO_FIGURE
        rows.append((label(attack), *turn, way, turns_in_words(attack.station.turns)))
    caption = "In any mode: the turn with the most damage, and the quickest way to drop the target"
    headings = "rules", "best turn", "hit", "drop", "damage", "quickest", "turns"
    return Table(caption, headings, tuple(rows), words=(1, 5))


def _curves(surveyed: Surveyed, columns: Columns) -> Iterator[Part]:
    """The chance to drop by the number of shots, or else the chance to hit by range."""
    survey = surveyed.survey
    across, steps = ("shots", survey.shots) if "shots" in columns else ("feet", survey.feet)
    if across not in columns:
        return
    lines: dict[str, dict[str, float]] = {}
    for attack in surveyed.attacks:
        about = {heading: column(attack) for heading, column in columns.items() if heading not in (across, "mode")}
        name = ", ".join(f"{text} ft" if heading == "feet" else text for heading, text in about.items())
        chance = attack.answer.odds.drop if across == "shots" else attack.answer.odds.hit
        lines.setdefault(name or attack.station.weapon, {})[columns[across](attack)] = chance
    if len(lines) <= MOST_LINES:
        x_axis, y_axis = (
            ("shots", "chance to drop the target") if across == "shots" else ("range in feet", "chance to hit")
        )
        chances = {name: tuple(line.get(str(step)) for step in steps) for name, line in lines.items()}
        yield chance_curves(x_axis, y_axis, steps, chances)


def _workings(attack: Attack, label: str) -> Iterator[str]:
    roll, rules = roll_of(attack.answer), attack.station.rules
    parts = [f"{modifier['name']} {modifier['value']:+}" for modifier in roll["modifiers"]]
    parts += [f"{name} {dice}" for name, dice in roll["varying"].items()]
    guard = ", ".join(f"{part['name']} {part['value']:+}" for part in roll["defenses"])
    target = target_for(rules, attack.question)
    phrases = (
        ", ".join(parts) or ("" if guard else "no modifiers"),
        guard and f"on the number to reach, {guard}",
        f"{counted(attack.answer.bullets, 'round')} spent",
        f"the target has {rules.health(target.sheet)} hp, {rules.summary(target)}",
    )
    yield f"{label}: {'; '.join(filter(None, phrases))}"
    if attack.unused:
        yield f"{label}: could not use {', '.join(attack.unused)}"
    for effect, chance in attack.answer.effects.items():
        yield f"{label}: {percent(chance, 1)} {effect}"


def _roll_in_brief(roll: dict[str, Any]) -> str:
    die, to_hit, against = roll["die"], roll["to_hit"], roll["against"]
    if die is None:
        return "none"
    more = "".join("+?" if dice == "varies" else dice for dice in roll["varying"].values())
    if roll["under"]:
        return f"{die} under {'?' if against is None else against + to_hit}{more}"
    if "cs" in die or " " in die:
        die = f"({die})"
    return f"{die}{to_hit:+}{more} vs {'?' if against is None else against}"
