"""Equipment that every ruleset knows by the same name, so that any scenario plays under any of them."""

from typing import Literal, get_args

KitWeapon = Literal[
    "holdout", "pistol", "revolver", "smg", "shotgun", "rifle", "assault-rifle", "machine-gun", "musket",
    "grenade", "knife", "sword", "fists",
]  # fmt: skip
Ammo = Literal[
    "ball", "dumdum", "glaser", "mercury", "poison", "explosive", "silver", "tracer", "ap",
    "buckshot", "birdshot", "slug", "c-cell", "f-cell", "q-cell",
]  # fmt: skip
Fitting = Literal["scope", "silencer", "speed-loader", "bipod", "tripod"]
Trait = Literal[
    "neglected", "1900s", "1800s", "1500s", "fine", "poor", "dumdum-checked", "zeroed-short", "zeroed-long",
]  # fmt: skip

KIT_WEAPONS: tuple[str, ...] = get_args(KitWeapon)
AMMO: tuple[str, ...] = get_args(Ammo)
EXPANDING, FRANGIBLE = ("dumdum", "explosive"), ("glaser", "mercury")
FITTINGS: tuple[str, ...] = (*get_args(Fitting), *get_args(Trait))
RELOADS = 2
"""What a gun comes with, besides being loaded."""
