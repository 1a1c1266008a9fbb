"""What a fighter can do under classic. The move comes first, and then one attack or action."""

from collections.abc import Iterator
from math import atan2, degrees

from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.ruleset.offers import UNARMED, Action, Band, Combatant, Mode
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.rules.classic.figures import ClassicFigures, ClassicWeapon
from gunfight.rules.classic.sheet import ClassicSheet
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    done_with,
    draws,
    reloads,
    strike_modes,
    throw_mode,
    with_blows_shared_out,
)

BANDS = "short", "medium", "long"


def is_at_the_arm(mode: Mode) -> bool:
    return mode.name.startswith("arm-")


def modes_for(figures: ClassicFigures, combatant: Combatant[ClassicSheet]) -> Iterator[Mode]:
    turn, refusal = combatant.turn, busy(combatant.turn)
    if figures.weapons[combatant.arms.held.name].kind == "gun":
        yield from _gun_modes(figures, combatant)
    yield from throw_mode(figures, combatant, refusal, lambda grenade: _bands(figures.weapons[grenade.name]))
    yield from (with_blows_shared_out(strike, turn) for strike in _strikes(figures, combatant))


def actions_for(figures: ClassicFigures, combatant: Combatant[ClassicSheet]) -> Iterator[Action]:
    row = figures.weapons[combatant.arms.held.name]
    if row.kind == "gun":
        moved = "Aiming takes a whole round without moving." if combatant.turn.walked else ""
        after = replace(done_with(combatant, settled=True), aim=1)
        yield Action("aim", ActionKind.AIM, "takes aim", after, busy(combatant.turn) or moved)
        yield from (replace(action, after=done_with(action.after)) for action in reloads(combatant, row.capacity))
    yield from draws(figures, combatant)


def _gun_modes(figures: ClassicFigures, combatant: Combatant[ClassicSheet]) -> Iterator[Mode]:
    gun, turn = combatant.arms.held, combatant.turn
    row = figures.weapons[gun.name]
    bands = _bands(row)
    # Point-blank is a band of its own, since no shot can be made in it.
    if figures.range.least_feet < bands[0].feet:
        bands = (Band("too close", figures.range.least_feet), *bands)

    def mode(name: str, rounds: int) -> Mode:
        return Mode(
            name, Shape.SHOT, combatant.arms.in_hand, bands, refusal=busy(turn, name) or cannot_fire(gun, rounds)
        )

    if not row.auto:
        most = 1 if turn.walked else max(1, min(row.rapid - turn.attacks, gun.loaded))
        yield from (replace(mode(name, 1), most=most, usual=most, splits=True) for name in ("single", "arm-shot"))
    if row.burst:
        yield replace(mode("burst", figures.burst.rounds), bands=bands[:-1])
    if row.auto:
        yield replace(mode("auto", row.auto), bands=bands[:-1], tracks=True)
    if row.auto and figures.suppression.enabled:
        yield _cone(figures, combatant, mode("suppress", row.auto))


def _cone(figures: ClassicFigures, combatant: Combatant[ClassicSheet], fire: Mode) -> Mode:
    """The cone spreads to its full width, and keeps that width out to half of medium range."""
    width, reach = figures.suppression.width_feet, max(1, figures.weapons[combatant.arms.held.name].range[1] // 2)
    angle = max(1, round(2 * degrees(atan2(width / 2, figures.suppression.spread_feet or reach))))
    unacquired = "" if combatant.tracking else "Acquire the area first, with a round of full auto."
    cone = replace(fire, shape=Shape.CONE, bands=(Band("cone", reach),), degrees=angle, width=width)
    return replace(cone, tracks=True, refusal=fire.refusal or unacquired)


def _strikes(figures: ClassicFigures, combatant: Combatant[ClassicSheet]) -> list[Mode]:
    """A punch is offered unless a weapon bruises too. A bare arm has one AC, so the heaviest weapon does for that."""
    rows = [figures.weapons[weapon.name] for weapon in combatant.arms.weapons if weapon.name != UNARMED]
    strikes = strike_modes(
        figures,
        combatant,
        "",
        worth=lambda weapon: distribution(figures.weapons[weapon.name].damage).mean,
        blows=lambda weapon: (
            1 if combatant.turn.walked else blows_a_turn(combatant, figures.weapons[weapon.name].rapid)
        ),
        with_fists=not any(row.kind == "melee" and row.wound == figures.weapons[UNARMED].wound for row in rows),
    )
    return [*strikes, replace(strikes[0], name="arm-strike", label="")]


def _bands(row: ClassicWeapon) -> tuple[Band, ...]:
    return tuple(map(Band, BANDS, row.range))
