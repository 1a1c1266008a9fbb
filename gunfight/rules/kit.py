"""Equipment that every ruleset knows by the same name, so that any scenario plays under any of them."""

from typing import Literal, get_args

from gunfight.engine.components import Weapon
from gunfight.engine.ruleset import Bullet
from gunfight.engine.settings import Penetration

KitWeapon = Literal[
    "holdout", "pistol", "revolver", "smg", "shotgun", "rifle", "assault-rifle", "machine-gun", "musket",
    "grenade", "knife", "sword", "fists",
]  # fmt: skip
Ammo = Literal[
    "ball", "dumdum", "glaser", "mercury", "poison", "explosive", "silver", "tracer", "ap",
    "buckshot", "birdshot", "slug",
]  # fmt: skip
Fitting = Literal["scope", "silencer", "speed-loader", "bipod", "tripod"]

KIT_WEAPONS: tuple[str, ...] = get_args(KitWeapon)
AMMO: tuple[str, ...] = get_args(Ammo)
FITTINGS: tuple[str, ...] = get_args(Fitting)
UNARMED = "fists"
RELOADS = 2
"""What a gun comes with, besides being loaded."""


def bullet_of(weapon: Weapon, pierces: int, arc: int, penetration: Penetration) -> Bullet:
    """`pierces` is the figure for a ball round."""
    if weapon.ammo == "dumdum":
        pierces = pierces * penetration.dumdum_percent // 100
    elif weapon.ammo == "glaser":
        pierces = min(pierces, penetration.glaser_inches)
    return Bullet(pierces, arc, bounces=weapon.ammo != "glaser", loud="silencer" not in weapon.fittings)
