"""What a ruleset says in a fixed set of situations, for telling two rulesets apart without playing them."""

from contextlib import suppress
from functools import cache
from random import Random

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Drop, Pin
from gunfight.engine.ruleset.offers import BlastVictim, Bystander, Combatant, Loadout, Loot, Profile, Situation, Victim
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Arms, Turn
from gunfight.engine.state.world import Opening
from gunfight.grid.terrain import Cover
from gunfight.rules.kit import AMMO, FITTINGS, KIT_WEAPONS

_FEET = 5, 10, 25, 40, 55, 100, 170, 400
_THINGS = "closed door", "wooden wall", "table", "crate"
_SCHTICKS = ["fast-draw", "signature-weapon", "eagle-eye", "both-guns-blazing", "carnival-of-carnage"]
_STATS = {"concealed_draw": True, "feats": ["pistol-use"], "novice": True, "duelist": True, "schticks": _SCHTICKS}


def probe(rules, number, row=()):
    """Yields all that the rules say of one situation: sheets, offers and attack trees.

    The same number gives the same situation. `row` names a table and a row of it, which is then always in use.
    """
    scene = _Scene(rules, number, row)
    combatant, victim = scene.combatant(), scene.victim()
    weapon = combatant.arms.weapons[0]
    yield (
        combatant.sheet,
        combatant.arms,
        rules.capacity(weapon),
        rules.initiative(combatant),
        rules.stare_down(combatant.sheet),
        rules.head_start(combatant.sheet),
    )
    yield victim.sheet, rules.endurance(victim.sheet), rules.fresh_turn(victim), rules.morale(victim, Drop("fled"))
    yield rules.modes(combatant), rules.actions(combatant), rules.ticks_for(combatant.turn)
    yield [rules.toughness(thing) for thing in _THINGS]
    yield [rules.expires(name) for name, row in getattr(rules.shared, "conditions", {}).items() if row.turns]
    yield rules.toll(replace(combatant, wounds=rules.health(combatant.sheet)))
    yield rules.upkeep(victim, "dying"), None if weapon.name in KIT_WEAPONS else rules.stand_ins[weapon.name]
    for mode in rules.modes(combatant):
        if mode.weapon == 0 and not mode.refusal:
            with suppress(Illegal):
                yield from _attack(rules, scene.situation(combatant, mode, victim), victim)


def _attack(rules, situation, victim):
    combatant, mode, weapon = situation.shooter, situation.mode, situation.weapon
    yield rules.after_attack(combatant, mode, situation.shots)
    if mode.shape is Shape.THROW:
        yield rules.throw(situation, lambda near_miss: Pin() if near_miss else Drop("out"), None)
        blasted = BlastVictim(
            weapon.name,
            victim,
            situation.feet // 40,
            bool(situation.cover),
            combatant.arms,
            situation.crowd,
            situation.cover,
        )
        yield rules.blast_feet(weapon.name), rules.blast(blasted), rules.falls(victim, "blast", weapon)
        return
    yield rules.attack(situation), rules.falls(victim, "strike" if mode.shape is Shape.MELEE else "shot", weapon)
    if mode.shape is Shape.CONE:
        yield rules.suppression(replace(situation, target=victim))
    if mode.shape is Shape.SHOT:
        yield rules.bullet(weapon)
        yield [rules.unaimed(rule, weapon, victim, situation.cover) for rule in ("collateral", "ricochet")]


@cache
def _drawn(number, what, count):
    """Seeding is slow, and the same situations are drawn again for every key."""
    return Random(f"{number} {what}").randrange(count)


class _Scene:
    """Each part of a situation is drawn by its own name, so that one changed rule moves no other part."""

    def __init__(self, rules, number, row):
        self.rules, self.figures, self.number, self.forced = rules, rules.shared, number, dict([row] if row else [])

    def pick(self, what, choices):
        return choices[_drawn(self.number, what, len(choices))]

    def sometimes(self, what, one_in=3):
        return self.pick(what, range(one_in)) == 0

    def row(self, who, table):
        return self.forced.get(table) or self.pick(who + table, list(getattr(self.figures, table)))

    def sheet(self, who):
        stats = {
            key: stat for key, stat in _STATS.items() if key in self.rules.stat_names and self.sometimes(who + key)
        }
        if "feats" in stats and self.sometimes(who + "gunner", 2):
            stats["feats"] = ["automatic-weapon-use"]
        if "class" in self.rules.stat_names:
            stats["class"] = self.row(who, "classes")
        level, strength = self.pick(who + "level", [0, 1, 3, 5]), self.pick(who + "strength", [6, 14])
        kit = Profile(level, strength, dexterity=18, armor=self.row(who, "armors"), stats=stats)
        return self.rules.sheet(kit, "", "")

    def conditions(self, who):
        if hasattr(self.figures, "conditions"):
            return (self.row(who, "conditions"),) * self.sometimes(who + "suffers", 2)
        return self.pick(who + "conditions", [(), (), ("stunned",), ("dodging", "off balance")])

    def victim(self, who="victim"):
        down, unaware = self.sometimes(who + "down"), self.sometimes(who + "unaware")
        wounds = self.pick(who + "wounds", [0, 0, 16, 27])
        return Victim(self.sheet(who), wounds, down, self.conditions(who), unaware, unaware, waiting=True)

    def weapon(self, sheet):
        name = self.row("", "weapons")
        fittings = [fitting for fitting in FITTINGS if self.sometimes(fitting, 5)]
        if "eras" in self.forced:
            fittings.insert(0, self.forced["eras"])
        weapon = self.rules.weapon(Loadout(name), sheet)
        for attempt in range(3):  # Most kinds of ammunition are refused by one gun or another.
            with suppress(ValueError):
                weapon = self.rules.weapon(Loadout(name, 2, self.pick(f"ammo {attempt}", AMMO), tuple(fittings)), sheet)
        if not self.rules.capacity(weapon):
            return weapon
        weapon = replace(weapon, muffled=self.pick("muffled", [0, 150]))
        turns = self.pick("turns spent on it", [0, 2])
        empty, jammed = replace(weapon, loaded=0, loading=turns), replace(weapon, fault="jammed", loading=turns)
        return self.pick("state", [*[weapon] * 5, empty, jammed, jammed])

    def combatant(self):
        sheet = self.sheet("shooter")
        others = [self.rules.weapon(Loadout(name), sheet) for name in ("smg", "fists")]
        weapon = self.weapon(sheet)
        opening = self.pick("opening", [None, None, None, None, Opening.SURPRISE, Opening.DUEL])
        turn = Turn(360, walked=self.pick("walked", [0, 0, 0, 60, 120]), opening=opening)
        return Combatant(
            sheet,
            Arms((weapon, *others), int(self.sometimes("holstered", 5))),
            turn,
            down=self.sometimes("down"),
            conditions=self.conditions("shooter"),
            aim=self.pick("aim", [0, 1, 3]),
            first_round=self.sometimes("first round", 2),
            tracking=True,
            loot=(Loot(9, 0, others[0]),),
            patients=(9,),
        )

    def situation(self, combatant, mode, victim):
        near = (Bystander(7, victim, 15, ally=True, enemy=True, by_target=True),)
        at_a_thing = mode.shape is Shape.SHOT and self.sometimes("thing", 8)
        return Situation(
            combatant,
            mode,
            min(mode.most, self.pick("shots", [1, 3])),
            min(mode.reach, self.pick("feet", _FEET)),
            None if at_a_thing else victim,
            self.pick("cover", [Cover.NONE, Cover.SOFT, Cover.HALF, Cover.SLIT]),
            engaged=self.sometimes("engaged"),
            melee=near * self.sometimes("melee"),
            crowd=near,
            company=near,
            flanked=self.sometimes("flanked"),
            ground="crate" if at_a_thing else "floor",
        )
