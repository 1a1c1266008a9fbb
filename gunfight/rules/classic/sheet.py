"""A fighter's stats under classic."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.engine.ruleset.offers import Attributes, Profile
from gunfight.rules.classic.figures import ClassicFigures, Stats
from gunfight.rules.rolls import by_level, classic_modifier


@saved_as("classic sheet", "hp thac0 breath morale armor dex_to_hit dex_to_ac strength str_to_hit attributes")
class ClassicSheet(Record):
    hp: int
    thac0: int
    breath: int
    morale: int
    armor: str
    dex_to_hit: int
    dex_to_ac: int
    strength: int
    """The score rather than its modifier. It is what a burst is checked against."""
    str_to_hit: int
    attributes: Attributes | None = None


def sheet_for(figures: ClassicFigures, profile: Profile, stats: Stats) -> ClassicSheet:
    """Work out a fighter's sheet. A stat that the scenario sets is used as it is, with no ability modifier."""
    fighter, level = figures.fighter, profile.level
    strength, dex, con = map(classic_modifier, (profile.strength, profile.dexterity, profile.constitution))
    return ClassicSheet(
        hp=stats.hp or max(1, by_level(fighter.hp, level) + con * max(1, level)),
        thac0=by_level(fighter.thac0, level) if stats.thac0 is None else stats.thac0,
        breath=by_level(fighter.breath, level) if stats.breath is None else stats.breath,
        morale=by_level(fighter.morale, level) if stats.morale is None else stats.morale,
        armor=profile.armor,
        dex_to_hit=dex if stats.thac0 is None else 0,
        dex_to_ac=dex,
        strength=profile.strength,
        str_to_hit=strength if stats.thac0 is None else 0,
    )
