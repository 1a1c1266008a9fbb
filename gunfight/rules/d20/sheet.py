"""A fighter's stats under d20, and what state they are in."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.ruleset.offers import Attributes, Profile, Victim
from gunfight.grid.terrain import Cover
from gunfight.rules.d20.figures import D20Figures, Stats

DAZED, STUNNED, LAMED = "dazed", "stunned", "lamed"
SPRINTING, OFF_BALANCE = "sprinting", "off balance"
"""Each lasts until the fighter's next turn begins."""


@saved_as(
    "d20 sheet",
    "level hp ac dex_to_ac attack dex_to_hit str_to_hit dexterity strength intelligence fort "
    "ref will feats sneak_dice feet dr dr_beaten_by metal size anatomy hide attributes heal evades heavy",
)
class D20Sheet(Record):
    level: int
    hp: int
    ac: int
    dex_to_ac: int
    attack: int
    dex_to_hit: int
    str_to_hit: int
    dexterity: int
    strength: int
    """The score rather than its modifier, because heavy guns need a minimum Strength."""
    intelligence: int
    fort: int
    ref: int
    will: int
    feats: tuple[str, ...]
    sneak_dice: int
    feet: int
    dr: int
    dr_beaten_by: str
    metal: bool
    size: str
    anatomy: str
    hide: str
    attributes: Attributes | None = None
    heal: int = 0
    evades: bool = False
    heavy: bool = False
    """Whether their armor is."""

    @property
    def armor(self) -> int:
        """Worn and natural armor together."""
        return max(0, self.ac - 10 - self.dex_to_ac)


def ability(score: int) -> int:
    return (score - 10) // 2


def sheet_for(figures: D20Figures, profile: Profile, stats: Stats) -> D20Sheet:
    """Work out a fighter's sheet. A stat that the scenario sets is used as it is, with no ability modifier."""
    kind, armor, level = figures.classes[stats.class_name], figures.armors[profile.armor], profile.level
    strength, dex, con = map(ability, (profile.strength, profile.dexterity, profile.constitution))
    dex_to_ac = dex if armor.max_dex is None else min(dex, armor.max_dex)
    first_hp, hp_per_level = kind.hp if level else figures.classes["commoner"].hp
    dr, _, beaten_by = stats.dr.partition("/")

    def base_save(name: str) -> int:
        return 2 + level // 2 if level and kind.good_save == name else level // 3

    return D20Sheet(
        level=level,
        hp=stats.hp or max(1, first_hp + hp_per_level * max(0, level - 1) + con * max(1, level)),
        ac=10 + dex_to_ac + armor.ac if stats.ac is None else stats.ac,
        dex_to_ac=dex_to_ac,
        attack=level * kind.attack // 4 if stats.attack is None else stats.attack,
        dex_to_hit=dex if stats.attack is None else 0,
        str_to_hit=strength if stats.attack is None else 0,
        dexterity=dex,
        strength=profile.strength,
        intelligence=ability(stats.intelligence),
        fort=base_save("fort") + con if stats.fort is None else stats.fort,
        ref=base_save("ref") + dex if stats.ref is None else stats.ref,
        will=base_save("will"),
        feats=stats.feats,
        sneak_dice=(level + 1) // 2 if kind.sneak else 0,
        feet=profile.stat_block.speed or stats.feet or min(figures.fighter.feet, armor.feet or figures.fighter.feet),
        dr=int(dr),
        dr_beaten_by=beaten_by,
        metal=armor.metal,
        size=stats.size,
        anatomy=stats.anatomy,
        hide=stats.hide,
        heal=stats.heal,
        evades=0 < kind.evasion <= level and not armor.metal,
        heavy=armor.heavy,
    )


def is_disabled(victim: Victim[D20Sheet]) -> bool:
    return victim.wounds == victim.sheet.hp


def speed_of(victim: Victim[D20Sheet]) -> int:
    """Return a full move, in inches."""
    return 12 * victim.sheet.feet // (2 if LAMED in victim.conditions or is_disabled(victim) else 1)


def off_guard(victim: Victim[D20Sheet]) -> str:
    """Return why the victim has lost their Dexterity bonus to AC, or "" if they have it."""
    if victim.unready:
        return "flat-footed"
    return next((condition for condition in (STUNNED, SPRINTING) if condition in victim.conditions), "")


def cover_bonus(figures: D20Figures, cover: Cover) -> int:
    return {Cover.HALF: figures.cover.half, Cover.SLIT: figures.cover.slit}.get(cover, 0)


def can_be_sniped(victim: Victim[D20Sheet]) -> bool:
    return victim.unaware and victim.sheet.anatomy == "ordinary" and victim.sheet.size != "huge"


def defenses(
    figures: D20Figures, victim: Victim[D20Sheet], cover: Cover, ammo: str = "", *, melee: bool = False
) -> Modifiers:
    """Return what cover, posture, surprise and armor-piercing rounds add to the victim's AC or take from it."""
    sheet = victim.sheet
    prone = -figures.cover.prone if melee else figures.cover.prone
    return modifiers(
        (off_guard(victim), -max(0, sheet.dex_to_ac) if off_guard(victim) else 0),
        (OFF_BALANCE, figures.charge.ac if OFF_BALANCE in victim.conditions else 0),
        (f"{cover.word} cover", cover_bonus(figures, cover)),
        ("prone", prone if victim.down else 0),
        ("armor-piercing", -min(figures.rounds.ap, sheet.armor) if ammo == "ap" else 0),
    )
