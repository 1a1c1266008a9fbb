"""A fighter's stats under osr."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.engine.ruleset.offers import Attributes, Profile, Victim
from gunfight.rules.osr.figures import OsrFigures, Stats
from gunfight.rules.rolls import by_level, classic_modifier

STUNNED = "stunned"


@saved_as("osr sheet", "hp ac dr save attack dex_to_hit dex_to_ac str_to_hit str_to_damage concealed_draw attributes")
class OsrSheet(Record):
    hp: int
    ac: int
    dr: int
    save: int
    attack: int
    dex_to_hit: int
    dex_to_ac: int
    str_to_hit: int
    str_to_damage: int
    concealed_draw: bool
    attributes: Attributes | None = None


def sheet_for(figures: OsrFigures, profile: Profile, stats: Stats) -> OsrSheet:
    """Work out a fighter's sheet. A stat that the scenario sets is used as it is, with no ability modifier."""
    fighter, armor = figures.fighter, figures.armors[profile.armor]
    strength, dex, con = map(classic_modifier, (profile.strength, profile.dexterity, profile.constitution))
    derived_attack = stats.attack is None
    return OsrSheet(
        hp=stats.hp or max(1, by_level(fighter.hp, profile.level) + con * max(1, profile.level)),
        ac=fighter.ac + dex + armor.ac if stats.ac is None else stats.ac,
        dr=armor.dr if stats.dr is None else stats.dr,
        save=by_level(fighter.save, profile.level) if stats.save is None else stats.save,
        attack=by_level(fighter.attack, profile.level) if stats.attack is None else stats.attack,
        dex_to_hit=dex if derived_attack else 0,
        dex_to_ac=dex,
        str_to_hit=strength if derived_attack else 0,
        str_to_damage=strength,
        concealed_draw=stats.concealed_draw,
    )


def armor_class(victim: Victim[OsrSheet]) -> int:
    """Return the victim's AC. A stunned fighter loses any bonus from Dexterity."""
    if STUNNED in victim.conditions:
        return victim.sheet.ac - max(0, victim.sheet.dex_to_ac)
    return victim.sheet.ac
