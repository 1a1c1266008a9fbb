"""Whether a gun's ammunition, fittings and traits count for anything, found by trying it with and without each."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import get_args

from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import Combatant, Loadout, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Weapon
from gunfight.files.content.deployment import arms_for
from gunfight.rules.kit import Fitting

_STEPS_OF_AIM = 0, 1, 3


def extras_that_count(rules: Rules, gun: Weapon, owner: object, targets: Sequence[object]) -> dict[str, bool]:
    """Each extra that the gun has, and whether it changes anything. `owner` and `targets` are sheets."""

    @cache
    def trial(ammo: str, fittings: tuple[str, ...]) -> list[object]:
        weapon = rules.weapon(Loadout(gun.name, ammo=ammo, fittings=fittings), owner)
        return list(_behavior(rules, weapon, owner, targets))

    counts = {}
    for ammo in filter(None, (gun.ammo, *(kind for kind, _ in gun.other_ammo))):
        counts[f"{ammo} ammunition"] = trial(ammo, gun.fittings) != trial("", gun.fittings)
    for fitting in gun.fittings:
        others = tuple(other for other in gun.fittings if other != fitting)
        called = f"the {fitting}" if fitting in get_args(Fitting) else f"the trait {fitting}"
        counts[called] = trial(gun.ammo, gun.fittings) != trial(gun.ammo, others)
    return counts


def _behavior(rules: Rules, gun: Weapon, owner: object, targets: Sequence[object]) -> Iterator[object]:
    """What the rules say about the gun: its bullet, reloading it, aiming it, and firing it in every mode and band."""
    ready = Combatant(owner, arms_for(rules, owner, [gun]), rules.fresh_turn(Victim(owner)), tracking=True)
    aiming = [replace(ready, aim=aim) for aim in _STEPS_OF_AIM]
    yield rules.bullet(gun), rules.capacity(gun)
    for combatant in (*aiming, replace(ready, down=True), ready.holding(replace(gun, loaded=0))):
        for action in rules.actions(combatant):
            after = action.after
            yield action.name, action.refusal, action.step, after.turn, after.aim, after.arms.held.loaded
        for mode in rules.modes(combatant):
            yield mode
            if mode.shape is Shape.SHOT and not mode.refusal:
                for band in mode.bands:
                    yield _attack(rules, Situation(combatant, mode, mode.usual, band.feet, Victim(owner)))
    for mode in rules.modes(ready):
        if mode.shape is Shape.SHOT and not mode.refusal:
            for target in targets:
                yield _attack(rules, Situation(ready, mode, 1, mode.bands[0].feet, Victim(target)))


def _attack(rules: Rules, situation: Situation[object]) -> object:
    try:
        return rules.attack(situation)
    except Illegal as refusal:
        return str(refusal)
