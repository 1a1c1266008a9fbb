"""A fighter's stats under d20, and what state they are in."""

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.ruleset.offers import Profile, Victim
from gunfight.grid.terrain import Cover
from gunfight.rules.d20.figures import D20Figures, Stats

DAZED, STUNNED, LAMED = "dazed", "stunned", "lamed"


@saved_as(
    "d20 sheet",
    "level hp ac dex_to_ac attack dex_to_hit str_to_hit dexterity strength intelligence fort "
    "ref will feats sneak_dice feet dr dr_beaten_by metal size anatomy hide",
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
    """The score itself, which heavy guns ask for."""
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

    @property
    def armor(self) -> int:
        """Worn and natural armor together."""
        return max(0, self.ac - 10 - self.dex_to_ac)


def ability(score: int) -> int:
    return (score - 10) // 2


def sheet_for(figures: D20Figures, profile: Profile, stats: Stats) -> D20Sheet:
    """A stat that is set is final, so no ability adds to it."""
    kind, armor, level = figures.classes[stats.class_name], figures.armors[profile.armor], profile.level
    strength, dex, con = map(ability, (profile.strength, profile.dexterity, profile.constitution))
    dex_to_ac = dex if armor.max_dex is None else min(dex, armor.max_dex)
    first, each = kind.hp if level else figures.classes["commoner"].hp
    dr, _, beaten_by = stats.dr.partition("/")

    def base_save(name: str) -> int:
        return 2 + level // 2 if level and kind.good_save == name else level // 3

    return D20Sheet(
        level=level,
        hp=stats.hp or max(1, first + each * max(0, level - 1) + con * max(1, level)),
        ac=10 + dex_to_ac + armor.ac if stats.ac is None else stats.ac,
        dex_to_ac=dex_to_ac,
        attack=level * kind.attack // 4 if stats.attack is None else stats.attack,
        dex_to_hit=dex * (stats.attack is None),
        str_to_hit=strength * (stats.attack is None),
        dexterity=dex,
        strength=profile.strength,
        intelligence=ability(stats.intelligence),
        fort=base_save("fort") + con if stats.fort is None else stats.fort,
        ref=base_save("ref") + dex if stats.ref is None else stats.ref,
        will=base_save("will"),
        feats=stats.feats,
        sneak_dice=(level + 1) // 2 * kind.sneak,
        feet=stats.feet or min(figures.fighter.feet, armor.feet or figures.fighter.feet),
        dr=int(dr),
        dr_beaten_by=beaten_by,
        metal=armor.metal,
        size=stats.size,
        anatomy=stats.anatomy,
        hide=stats.hide,
    )


def is_disabled(victim: Victim[D20Sheet]) -> bool:
    return victim.wounds == victim.sheet.hp


def is_off_guard(victim: Victim[D20Sheet]) -> bool:
    """Denied Dexterity to AC: flat-footed or stunned."""
    return victim.unready or STUNNED in victim.conditions


def can_be_sniped(victim: Victim[D20Sheet]) -> bool:
    return victim.unaware and victim.sheet.anatomy == "ordinary" and victim.sheet.size != "huge"


def defenses(
    figures: D20Figures, victim: Victim[D20Sheet], cover: Cover, ammo: str = "", *, melee: bool = False
) -> Modifiers:
    """What the situation adds to their AC."""
    sheet = victim.sheet
    return modifiers(
        ("flat-footed" if victim.unready else STUNNED, -max(0, sheet.dex_to_ac) * is_off_guard(victim)),
        (f"{cover.word} cover", {Cover.HALF: figures.cover.half, Cover.SLIT: figures.cover.slit}.get(cover, 0)),
        ("prone", (-1 if melee else 1) * figures.cover.prone * victim.down),
        ("armor-piercing", -min(figures.rounds.ap, sheet.armor) * (ammo == "ap")),
    )
