"""The d20 ruleset: the class through which the engine reaches its rules."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from gunfight.data.errors import FileMistake
from gunfight.data.model import check
from gunfight.data.names import slug, unknown
from gunfight.data.record import replace
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import Roll, Step, Volley
from gunfight.engine.ruleset.offers import (
    Action,
    BlastVictim,
    Bullet,
    Combatant,
    Loadout,
    Mode,
    Profile,
    Situation,
    Unaimed,
    Victim,
)
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.grid.terrain import Cover
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.d20 import actions, attacks, mishaps, modes, wounds
from gunfight.rules.d20.figures import D20Figures, Stats
from gunfight.rules.d20.sheet import (
    DAZED,
    LAMED,
    OFF_BALANCE,
    SPRINTING,
    STUNNED,
    D20Sheet,
    is_disabled,
    sheet_for,
    speed_of,
)
from gunfight.rules.rolls import save, scythe, to_hit

_SHELLS = "buckshot", "birdshot", "slug"
_SPECIAL_BULLETS = "dumdum", "glaser", "mercury", "poison", "explosive", "silver", "tracer", "ap"


class D20(FromFigures[D20Sheet, D20Figures]):
    sheet_type = D20Sheet
    stats = Stats
    stats_that_name_rows: ClassVar = {"class": "classes"}
    columns: ClassVar = {
        "weapons": ("increment", "rate", "bonus", "damage", "dumdum", "capacity"),
        "armors": ("ac",),
        "classes": ("hp", "attack"),
        "eras": ("jams", "bursts"),
    }

    def sheet(self, profile: Profile, source: str, place: str) -> D20Sheet:
        stats = check(Stats, dict(profile.stats), source, place)
        if stats.class_name not in self.figures.classes:
            raise FileMistake(source, [(place, unknown("class", stats.class_name, self.figures.classes))])
        return sheet_for(self.figures, profile, stats)

    def weapon(self, loadout: Loadout, owner: D20Sheet) -> Weapon:
        row = self.figures.weapons[loadout.name]
        if row.kind != "gun":
            return super().weapon(loadout, owner)
        takes: tuple[str, ...]
        if row.shot:
            takes = _SHELLS
        elif row.damage:
            takes = ("ball", *_SPECIAL_BULLETS)
        else:
            takes = _SPECIAL_BULLETS
        for ammo in (loadout.ammo, *(kind for kind, _ in loadout.other_ammo)):
            if ammo and ammo not in takes:
                raise ValueError(f"the {loadout.name} cannot fire {ammo}; expected one of: {', '.join(takes)}")
        if row.belt and "silencer" in loadout.fittings:
            raise ValueError("a belt-fed gun cannot be silenced")
        return super().weapon(replace(loadout, ammo=loadout.ammo or takes[0]), owner)

    @remembered
    def bullet(self, weapon: Weapon) -> Bullet:
        """A silencer is overloaded by automatic fire, burns out, and does next to nothing for a shotgun."""
        figures = self.figures
        bullet = super().bullet(weapon)
        working = bullet.quiet_up_to and weapon.muffled < figures.silencer.burns_out
        quiet = figures.collateral.automatic_over if working and not figures.weapons[weapon.name].shot else 0
        pierces = figures.shot.slug_pierces if weapon.ammo == "slug" else bullet.pierces
        row = figures.weapons[weapon.name]
        if row.tumbles and not row.damage and weapon.ammo == "dumdum":  # Its usual round, which is no soft one.
            pierces = row.pierces
        elif row.dumdum and not row.damage and not row.tumbles:  # Its every round is a dumdum, whatever it is made of.
            pierces = min(pierces, row.pierces * figures.penetration.dumdum_percent // 100)
        if row.powder and figures.powder.enabled:
            bullet = replace(bullet, smoke_feet=figures.powder.feet, smoke_rounds=figures.powder.rounds)
        return replace(bullet, pierces=pierces, quiet_up_to=quiet)

    def mode_names(self) -> tuple[str, ...]:
        return "single", "burst", "auto", "floor-shot", "sweep", modes.SPLIT, modes.CHARGE, modes.COUP_DE_GRACE

    def condition_names(self) -> tuple[str, ...]:
        return (DAZED, STUNNED, LAMED, SPRINTING, OFF_BALANCE)

    def gun_tags(self, name: str) -> Mapping[str, object]:
        row = self.figures.weapons[name]
        return {
            "auto": row.rate > self.figures.collateral.automatic_over,
            "burst": row.rate > 1,
            "one-handed": row.feat == "pistol",
        }

    def endurance(self, sheet: D20Sheet) -> int:
        """At 0 hit points a fighter is disabled, but still in the fight."""
        return sheet.hp + 1

    def health(self, sheet: D20Sheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[D20Sheet]) -> str:
        sheet = victim.sheet
        reduction = f" DR {sheet.dr}/{sheet.dr_beaten_by or '-'}" if sheet.dr else ""
        return f"AC {sheet.ac}{reduction}" + (", disabled" if is_disabled(victim) else "")

    def initiative(self, combatant: Combatant[D20Sheet]) -> tuple[AnyDice, Modifiers]:
        return self.figures.turns.initiative, modifiers(("dexterity", combatant.sheet.dexterity))

    def fresh_turn(self, victim: Victim[D20Sheet]) -> Turn:
        helpless = STUNNED in victim.conditions or DAZED in victim.conditions
        return Turn(0, actions=0, settled=True) if helpless else Turn(self.speed(victim))

    def speed(self, victim: Victim[D20Sheet]) -> int:
        return speed_of(victim)

    @remembered
    def modes(self, combatant: Combatant[D20Sheet]) -> tuple[Mode, ...]:
        return tuple(modes.modes_for(self.figures, combatant))

    @remembered
    def actions(self, combatant: Combatant[D20Sheet]) -> tuple[Action, ...]:
        return tuple(actions.actions_for(self.figures, combatant, self.speed(combatant.as_victim)))

    def after_attack(self, combatant: Combatant[D20Sheet], mode: Mode, shots: int) -> Turn:
        supported = any(rest in combatant.arms.weapons[mode.weapon].fittings for rest in ("bipod", "tripod"))
        made = combatant.turn.attacks + shots
        turn = modes.turn_after(self.figures, combatant, full_round=made > 1 or supported or bool(mode.only_at))
        if mode.splits and shots < mode.most:
            turn = replace(turn, actions=1, mode=mode.name)
        stays = mode.shape is Shape.CONE or mode.run_up
        return replace(turn, attacks=made, settled=True, inches=0 if stays else turn.inches)

    @remembered
    def attack(self, situation: Situation[D20Sheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.figures, situation)

    @remembered
    def suppression(self, situation: Situation[D20Sheet]) -> Step:
        return scythe(self, situation, situation.shots)

    def throw(self, situation: Situation[D20Sheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        bonuses = attacks.aimed_modifiers(self.figures, situation)
        return to_hit("throw", bonuses, self.figures.throwing.ac, lands(False), goes_wide)

    @remembered
    def blast(self, caught: BlastVictim[D20Sheet]) -> Step:
        return mishaps.blast(self.figures, caught)

    @remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[D20Sheet], cover: Cover) -> Step:
        return attacks.unaimed(self.figures, rule, weapon, victim, cover)

    def morale(self, victim: Victim[D20Sheet], breaks: Step) -> Step:
        return save("morale", self.figures.morale.dc, breaks, modifiers=modifiers(("will", victim.sheet.will)))

    def toughness(self, thing: str) -> int:
        return next((hp for name, hp in self.figures.objects.hp.items() if name == slug(thing)), 0)

    def falls(self, victim: Victim[D20Sheet], rule: str, weapon: Weapon) -> Step:
        return wounds.falls(self.figures, victim, rule, weapon)

    def upkeep(self, victim: Victim[D20Sheet], how: str) -> Roll | None:
        return wounds.bleeds(self.figures, victim) if how == "dying" else None

    def lapses(self, condition: str) -> bool:
        return condition in (SPRINTING, OFF_BALANCE)

    def needs_aid(self, how: str) -> bool:
        return how == "dying" and self.figures.heal.enabled

    def toll(self, combatant: Combatant[D20Sheet]) -> Step | None:
        return wounds.strain(self.figures, combatant.as_victim)


FIGURES, RULESET = D20Figures, D20
