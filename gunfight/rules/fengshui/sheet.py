"""A fighter's stats under fengshui."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.engine.ruleset.offers import Attributes, Profile
from gunfight.rules.fengshui.figures import FengShuiFigures, Stats
from gunfight.rules.rolls import by_level, classic_modifier

DODGING = "dodging"


@saved_as(
    "fengshui sheet", "level guns martial_arts dodge toughness constitution speed mook schticks fix_it attributes"
)
class FengShuiSheet(Record):
    level: int
    guns: int
    martial_arts: int
    dodge: int
    toughness: int
    constitution: int
    speed: int
    mook: bool
    schticks: tuple[tuple[str, int], ...]
    fix_it: int = 0
    attributes: Attributes | None = None

    def picks(self, schtick: str) -> int:
        return dict(self.schticks).get(schtick, 0)


def sheet_for(figures: FengShuiFigures, profile: Profile, stats: Stats) -> FengShuiSheet:
    """Dodge is the best fighting skill. A stat that is set is final."""
    fighter, level = figures.fighter, 0 if stats.mook else profile.level
    strength, dex, con = map(classic_modifier, (profile.strength, profile.dexterity, profile.constitution))
    value, body = by_level(fighter.action_value, level), by_level(fighter.toughness, level) + con
    guns = value if stats.guns is None else stats.guns
    martial_arts = value - 1 + strength if stats.martial_arts is None else stats.martial_arts
    return FengShuiSheet(
        level=level,
        guns=guns,
        martial_arts=martial_arts,
        dodge=max(guns, martial_arts) if stats.dodge is None else stats.dodge,
        toughness=body + figures.armors[profile.armor].toughness if stats.toughness is None else stats.toughness,
        constitution=body,
        speed=by_level(fighter.speed, level) + dex if stats.speed is None else stats.speed,
        mook=not level if stats.mook is None else stats.mook,
        schticks=tuple(stats.schticks.items()),
        fix_it=stats.fix_it,
    )


def impairment(figures: FengShuiFigures, wounds: int) -> int:
    return -sum(wounds >= threshold for threshold in figures.wounds.impaired)
