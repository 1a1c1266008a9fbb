"""How deadly a scenario is: who falls, how many, where, and to what."""

from collections import Counter

from gunfight.data.names import counted, spoken
from gunfight.lab.answers.phrases import mean, rate, rate_bar
from gunfight.lab.estimates import Estimate, Mean
from gunfight.lab.findings import Findings, Totals
from gunfight.lab.harm import by_rule, by_weapon, on_enemies
from gunfight.lab.report.model import Bar, Bars, HeatMap, Section, Table
from gunfight.match.log.wording import listed, percent

_TOTAL = "in all"


def deadliness_finding(findings: Findings, totals: Totals) -> str:
    """About the first side, which is usually the players'."""
    side, fights = findings.sides[0], findings.fights
    size = next(len(squad.recruits) for squad in totals.squads if squad.side.name == side)
    bloody = fights - totals.losses[side][0]
    lost = f"They lost at least one fighter in {bloody} of {counted(fights, 'fight')}"
    return f"{lost}, and {totals.casualties[side] / fights:.1f} of their {size} on average."


def deadliness(findings: Findings, totals: Totals) -> Section:
    fights, sides = findings.fights, list(totals.losses)
    bars = tuple(rate_bar(f"{name} ({side})", fell, fights) for name, side, fell in totals.fighters)
    chart = Bars("Each fighter's chance to fall", "fights in which they fell", bars, percent=True, about="fighter")
    sizes = {squad.side.name: len(squad.recruits) for squad in totals.squads}
    rows = [
        (
            str(number),
            *(percent(totals.losses[side][number] / fights) if number <= sizes[side] else "" for side in sides),
        )
        for number in sorted({0}.union(*totals.losses.values()))
    ]
    losses = Table("The share of the fights in which each side had so many fallen", ("fallen", *sides), tuple(rows))
    ours = [(fell, name) for name, side, fell in totals.fighters if side == findings.sides[0]]
    most = max(ours)[0]
    worst = [name for fell, name in ours if fell == most]
    finding = f"Of {findings.sides[0]}, {listed(worst)} fell most often, in {rate(most, fights)} of the fights."
    notes = ["The fallen are those who were down for good when a fight ended, whether dead or not."]
    if fled := [f"{count / fights:.2f} of {side}" for side, count in totals.fled.items() if count]:
        notes.append(f"Besides them, {listed(fled)} ran or surrendered in the mean fight.")
    return Section(
        "How deadly it is", finding if most and len(worst) < len(ours) else "", (chart, losses), tuple(notes)
    )


def weapons_and_rules(findings: Findings, totals: Totals) -> Section:
    fights, title = findings.fights, "What does the harm"
    if not totals.damage and not totals.falls:
        return Section(title, "Nobody was hurt.")
    fighters = [recruit for squad in totals.squads if squad.side.fights for recruit in squad.recruits]
    carriers = Counter(name for recruit in fighters for name in {weapon.name for weapon in recruit.arms.weapons})
    enemies = by_weapon(on_enemies(totals.falls))
    columns = {
        "attacks": totals.weapons,
        "damage": by_weapon(totals.damage),
        "enemies felled": enemies,
        "others felled": by_weapon(totals.falls) - enemies,
    }
    weapons = _in_the_mean_fight("By weapon. The others are friends and civilians", "weapon", columns, fights)
    columns = {"damage": by_rule(totals.damage), "felled": by_rule(totals.falls)}
    rules = _in_the_mean_fight("By the rule that dealt it", "rule", columns, fights)

    each = {
        name: _for_each(totals.enemies_felled[name], fights, carriers[name])
        for name in sorted(totals.weapons)
        if carriers[name]
    }
    ranked = sorted(each, key=lambda name: -each[name].value)
    bars = tuple(Bar(f"{name} (x{carriers[name]})", each[name], mean(each[name])) for name in ranked)
    caption = "Enemies felled in a fight by each fighter who carries it. The number of those is in brackets"
    charts = [Bars(caption, "enemies felled by each", bars, about="weapon")] if bars else []
    return Section(title, _strongest(ranked, each), (*charts, weapons, rules))


def fallen_map(findings: Findings, totals: Totals) -> Section:
    starts = {squad.side.name: tuple(one.position.cell for one in squad.recruits) for squad in totals.squads}
    heat = HeatMap("The map, from above", findings.batch.scenario.map.board, dict(totals.fell), starts)
    return Section("Where fighters fell", "", (heat,))


def _in_the_mean_fight(caption: str, about: str, columns: dict[str, Counter[str]], fights: int) -> Table:
    """Those that did the most damage come first, and the last row has the totals."""
    names = sorted(
        {name for counts in columns.values() for name in counts}, key=lambda name: (-columns["damage"][name], name)
    )
    rows = [(name, *(f"{counts[name] / fights:.2f}" for counts in columns.values())) for name in names]
    in_all = (_TOTAL, *(f"{counts.total() / fights:.2f}" for counts in columns.values()))
    return Table(f"{caption}. Each figure is the mean for one fight", (about, *columns), (*rows, in_all))


def _for_each(falls: Mean, fights: int, carriers: int) -> Estimate:
    by_all = falls.over(fights).estimate()
    return Estimate(by_all.value / carriers, by_all.low / carriers, by_all.high / carriers)


def _strongest(ranked: list[str], each: dict[str, Estimate]) -> str:
    if len(ranked) < 2 or not each[ranked[0]].value:
        return ""
    first, second = ranked[:2]
    said = (
        f"The {spoken(first)} fells the most enemies for each fighter who carries it: {each[first].value:.2f} a fight"
    )
    is_clear = all(each[first].low > each[other].high for other in ranked[1:])
    doubt = (
        "No other weapon's interval reaches that one's"
        if is_clear
        else "That lead may be chance, since the intervals overlap"
    )
    runner_up = f"against {each[second].value:.2f} for the {spoken(second)}"
    return f"{said}, {runner_up}. {doubt}. Who carries a weapon, and where, counts too."
