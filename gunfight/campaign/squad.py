"""The squad: how it starts, how a run ends, and what its members are in a fight."""

from gunfight.campaign.content import WOUNDS, Campaign, Kit
from gunfight.campaign.lots import Lots
from gunfight.campaign.run import WON, Gun, Member, Run
from gunfight.data.record import replace
from gunfight.data.tables import Table, overlay
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.engine.state.components import Weapon
from gunfight.rules.between import Mark
from gunfight.rules.kit import RELOADS
from gunfight.rules.registry import RulesSpec

_NEVER_BREAKS = 12
"""The morale of the squad, so that the AI which plays it keeps its fighters as a person does."""


def new_run(campaign: Campaign, seed: int, enemy: str) -> Run:
    start = campaign.written.start
    kits = Lots(seed, 0, "kits").shuffled(campaign.written.kits) * start.squad
    names = Lots(seed, 0, "names").shuffled(campaign.written.names.fighters)
    squad = tuple(_member(name, kit, start.level) for name, kit in zip(names[: start.squad], kits, strict=False))
    return Run(seed, enemy, start.money, start.rounds, start.goodwill, squad)


def newcomer(campaign: Campaign, run: Run, purpose: str) -> Member:
    """Someone whom this run has not met. The name is the stop's own, or for a volunteer the last of the list."""
    written = campaign.written
    names = Lots(run.seed, 0, "names").shuffled(written.names.fighters)
    name = names[written.start.squad + run.stop] if purpose == "recruit" else names[-1]
    kit = Lots(run.seed, run.stop, purpose).one_of(written.kits)
    return replace(_member(name, kit, written.start.level), joined=run.stop)


def _member(name: str, kit: Kit, level: int) -> Member:
    return Member(name, kit.role, level, Gun(kit.gun, kit.fittings))


def is_over(campaign: Campaign, run: Run) -> bool:
    return not run.squad or run.goodwill <= 0 or run.stop >= len(campaign.written.stop)


def can_afford_to_lose(campaign: Campaign, run: Run) -> bool:
    """Whether the run goes on if the next job is not won."""
    return run.goodwill > 1 and run.stop + 1 < len(campaign.written.stop)


def is_won(campaign: Campaign, run: Run) -> bool:
    return run.stop >= len(campaign.written.stop) and run.chapters[-1].outcome == WON


def marks_on(campaign: Campaign, thing: Gun | Member) -> list[Mark]:
    return [campaign.between.marks[name] for name in thing.marks]


def works(campaign: Campaign, gun: Gun) -> bool:
    return not any(mark.disables for mark in marks_on(campaign, gun))


def fittings_of(campaign: Campaign, gun: Gun) -> list[str]:
    return [*gun.fittings, *(mark.fitting for mark in marks_on(campaign, gun) if mark.fitting)]


def gun_entry(campaign: Campaign, gun: Gun) -> Table:
    """The gun as a scenario lists it."""
    marks = marks_on(campaign, gun)
    entry = {"name": gun.name, "fittings": fittings_of(campaign, gun), "traits": [m.trait for m in marks if m.trait]}
    ammo = next((mark.ammo for mark in marks if mark.ammo), "")
    return entry | {"ammo": ammo} if ammo else entry


def as_weapon(campaign: Campaign, entry: Table) -> Weapon:
    """Raises `ValueError` for ammunition or a fitting that the gun cannot take."""
    rules = campaign.rules
    loadout = Loadout(entry["name"], None, entry.get("ammo", ""), tuple(entry.get("fittings", ())))
    return rules.weapon(loadout, rules.sheet(Profile(), "", ""))


def can_take(campaign: Campaign, entry: Table) -> bool:
    """Whether the rules have a use for this ammunition and these fittings on this gun."""
    try:
        as_weapon(campaign, entry)
    except ValueError:
        return False
    return "ammo" not in entry or entry["ammo"] in campaign.rules.extras_for(entry["name"])


def health_of(campaign: Campaign, member: Member) -> int:
    return campaign.rules.health(campaign.rules.sheet(Profile(level=member.level), "", ""))


def full_load(campaign: Campaign, member: Member) -> int:
    """The most rounds that they take to a job."""
    capacity = campaign.rules.capacity(as_weapon(campaign, {"name": member.gun.name}))
    return capacity * (1 + RELOADS) if works(campaign, member.gun) else 0


def shares(campaign: Campaign, run: Run) -> dict[str, int]:
    """The rounds that each member takes to a job. All get the same number, as far as their guns have room."""
    left, dealt = run.rounds, {}
    wanted = sorted((full_load(campaign, member), member.name) for member in run.squad)
    for served, (load, name) in enumerate(wanted):
        dealt[name] = min(load, left // (len(wanted) - served))
        left -= dealt[name]
    return dealt


def fighter_entry(campaign: Campaign, member: Member, *, has_rounds: bool = True) -> Table:
    """The member as a scenario lists them. One whose gun is empty starts with the sidearm in hand."""
    guns = [gun_entry(campaign, member.gun)] if works(campaign, member.gun) else []
    sidearm = [{"name": campaign.written.start.sidearm, "reloads": 1}]
    entry: Table = {"name": member.name, "role": member.role, "level": member.level, "armor": member.armor}
    entry |= {"morale": _NEVER_BREAKS, "weapons": guns + sidearm if has_rounds else sidearm + guns}
    entry |= dict.fromkeys(member.traits, 1) | ({WOUNDS: member.wounds} if member.wounds else {})
    for mark in marks_on(campaign, member):
        entry = overlay(entry, {campaign.spec.lineage[0]: mark.stats} if mark.stats else {})
    return entry


def rules_for(campaign: Campaign, squad: tuple[Member, ...]) -> RulesSpec:
    """The campaign's rules, with a stat and a written rule for each trait that the squad has, and for its wounds."""
    written = campaign.written
    rules = {name: rule for name, rule in written.traits.items() if any(name in member.traits for member in squad)}
    if any(member.wounds for member in squad):
        rules[WOUNDS] = written.wounds
    added = {"stats": dict.fromkeys(rules, 0), "rule": rules}
    return replace(campaign.spec, table=overlay(campaign.spec.table, added)) if rules else campaign.spec
