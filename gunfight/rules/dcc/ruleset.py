"""The dcc ruleset: the class through which the engine reaches its rules."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from gunfight.data.errors import FileMistake
from gunfight.data.model import check
from gunfight.data.names import unknown
from gunfight.data.record import replace
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifiers, modifiers
from gunfight.engine.attack.tree import Drop, Harm, Step, Volley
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
from gunfight.engine.state.components import Turn, Weapon
from gunfight.engine.state.world import Opening
from gunfight.grid.terrain import Cover
from gunfight.rules.base import FromFigures, remembered
from gunfight.rules.dcc import attacks, offers
from gunfight.rules.dcc.figures import DccFigures, Stats
from gunfight.rules.dcc.sheet import DccSheet, is_helpless, sheet_for, stepped, suffered
from gunfight.rules.kit import RELOADS
from gunfight.rules.rolls import save, save_for_half, scythe, to_hit

_CELLS = "c-cell", "f-cell", "q-cell"


class Dcc(FromFigures[DccSheet, DccFigures]):
    sheet_type = DccSheet
    stats = Stats
    stats_that_name_rows: ClassVar = {"class": "classes"}
    columns: ClassVar = {
        "weapons": ("damage", "range", "rate", "capacity", "speed"),
        "criticals": ("text", "damage"),
        "fumbles": ("text",),
        "conditions": (),
        "armors": ("ac", "fumble", "feet"),
        "classes": ("hp",),
    }

    def sheet(self, profile: Profile, source: str, place: str) -> DccSheet:
        stats = check(Stats, dict(profile.stats), source, place)
        if stats.class_name not in self.figures.classes:
            raise FileMistake(source, [(place, unknown("class", stats.class_name, self.figures.classes))])
        return sheet_for(self.figures, profile, stats)

    def weapon(self, loadout: Loadout, owner: DccSheet) -> Weapon:
        row = self.figures.weapons[loadout.name]
        if row.is_hurled:
            return Weapon(loadout.name, loaded=1 + (loadout.reloads or 0))
        if row.kind == "gun" and row.feed == "quiver":
            return Weapon(loadout.name, loaded=row.capacity)
        if not row.is_powered:
            return super().weapon(loadout, owner)
        cell = Weapon(loadout.name, ammo=loadout.ammo or _CELLS[0], fittings=loadout.fittings)
        if cell.ammo not in _CELLS or loadout.other_ammo:
            raise ValueError(f"the {loadout.name} takes one kind of cell: {', '.join(_CELLS)}")
        spares = RELOADS if loadout.reloads is None else loadout.reloads
        if cell.ammo == "q-cell":  # It never runs down.
            spares = 0
        return replace(cell, loaded=self.capacity(cell), spare=spares * self.capacity(cell))

    def extras_for(self, weapon: str) -> Mapping[str, str]:
        row = self.figures.weapons[weapon]
        extras = super().extras_for(weapon) if row.is_firearm else {}
        return {name: about for name, about in extras.items() if row.is_powered or name not in _CELLS}

    def capacity(self, weapon: Weapon) -> int:
        row = self.figures.weapons[weapon.name]
        if row.cells and row.is_powered:
            in_a_c_cell, in_a_better_cell = row.cells
            return in_a_c_cell if weapon.ammo == "c-cell" else in_a_better_cell
        return super().capacity(weapon)

    def bullet(self, weapon: Weapon) -> Bullet:
        """Beams do not bounce, and bows make no noise."""
        row, bullet = self.figures.weapons[weapon.name], super().bullet(weapon)
        solid = row.is_firearm and (row.solid or not row.cells)
        return replace(
            bullet, bounces=bullet.bounces and solid, quiet_up_to=bullet.quiet_up_to or int(not row.is_firearm)
        )

    def mode_names(self) -> tuple[str, ...]:
        return (
            "single",
            "auto",
            "hurl",
            *(setting.name for row in self.figures.weapons.values() for setting in row.settings),
        )

    def condition_names(self) -> tuple[str, ...]:
        return tuple(self.figures.conditions)

    def gun_tags(self, name: str) -> Mapping[str, object]:
        row = self.figures.weapons[name]
        return {"auto": row.automatic, "one-handed": not row.two_handed}

    def endurance(self, sheet: DccSheet) -> int:
        return sheet.hp

    def summary(self, victim: Victim[DccSheet]) -> str:
        return f"AC {victim.sheet.ac}"

    def initiative(self, combatant: Combatant[DccSheet]) -> tuple[AnyDice, Modifiers]:
        figures, sheet = self.figures, combatant.sheet
        row = figures.weapons[combatant.arms.held.name]
        duel = combatant.turn.opening is Opening.DUEL and figures.optional.duel
        speed = row.speed if duel and (sheet.duelist or figures.duel.untrained_speed) else 0
        steps = 1 if row.is_firearm and figures.optional.fast else 0
        if row.two_handed:
            steps -= 1
        dice = stepped(figures.turns.initiative, steps)
        return dice, modifiers(("agility", sheet.agility), ("level", sheet.initiative), ("weapon speed", speed))

    def fresh_turn(self, victim: Victim[DccSheet]) -> Turn:
        if is_helpless(self.figures, victim.conditions):
            return Turn(0, actions=0, settled=True)
        lost = sum(condition.actions for _, condition in suffered(self.figures, victim.conditions))
        return Turn(self.speed(victim), max(0, len(victim.sheet.action_dice) + lost))

    def speed(self, victim: Victim[DccSheet]) -> int:
        wounds = [condition for _, condition in suffered(self.figures, victim.conditions)]
        feet = max(5, victim.sheet.feet + sum(wound.feet for wound in wounds))
        return 12 * feet // (2 if any(wound.half_speed for wound in wounds) else 1)

    @remembered
    def modes(self, combatant: Combatant[DccSheet]) -> tuple[Mode, ...]:
        return tuple(offers.modes_for(self.figures, combatant))

    @remembered
    def actions(self, combatant: Combatant[DccSheet]) -> tuple[Action, ...]:
        capacity, inches = self.capacity(combatant.arms.held), self.speed(combatant.as_victim)
        return tuple(offers.actions_for(self.figures, combatant, capacity, inches))

    def after_attack(self, combatant: Combatant[DccSheet], mode: Mode, shots: int) -> Turn:
        return offers.after_attack(self.figures, combatant, mode, shots)

    @remembered
    def attack(self, situation: Situation[DccSheet]) -> tuple[Volley, ...]:
        return attacks.attack(self.figures, situation)

    @remembered
    def suppression(self, situation: Situation[DccSheet]) -> Step:
        return scythe(self, situation, self.figures.suppression.rounds)

    def throw(self, situation: Situation[DccSheet], lands: Callable[[bool], Step], goes_wide: Step | None) -> Step:
        return attacks.throw(self.figures, situation, lands(False), goes_wide)

    @remembered
    def blast(self, caught: BlastVictim[DccSheet]) -> Step:
        harm = Harm("blast", (self.figures.weapons[caught.weapon].damage,))
        reflex = modifiers(("reflex", caught.victim.sheet.ref))
        return save_for_half(self.figures.throwing.dc, harm, reflex)

    @remembered
    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[DccSheet], cover: Cover) -> Step:
        """A bullet that nobody aimed does the gun's plain damage, and is never a critical hit or a fumble."""
        row, bonus = self.figures.weapons[weapon.name], self.figures.unaimed.named(rule)
        off, defenses = attacks.guard(self.figures, victim, cover)
        harm = Harm(rule, (row.gun_settings[0].damage if row.gun_settings else row.damage,), least=0)
        return to_hit(rule, modifiers(bonus) + off, victim.sheet.ac, harm, defenses=defenses)

    def morale(self, victim: Victim[DccSheet], breaks: Step) -> Step:
        return save("morale", self.figures.morale.dc, breaks, modifiers=modifiers(("will", victim.sheet.will)))

    def falls(self, victim: Victim[DccSheet], rule: str, weapon: Weapon) -> Step | None:
        row = self.figures.weapons[weapon.name]
        its_own_doing = rule == "blast" if row.kind == "grenade" else rule in ("strike", "shot", "autofire")
        if row.subdual and its_own_doing:
            return Drop("unconscious")
        return None if victim.sheet.level else Drop("dead")

    def expires(self, condition: str) -> Step | None:
        return Drop("dead") if any(row.fatal for _, row in suffered(self.figures, [condition])) else None


FIGURES, RULESET = DccFigures, Dcc
