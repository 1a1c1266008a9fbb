"""What a fighter can do under dcc. Each action die buys one attack or action."""

from collections.abc import Iterator

from gunfight.data.names import spoken
from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.attack.tree import SetFault
from gunfight.engine.ruleset.offers import ANY_RANGE, Action, Band, Combatant, Mode, Spread
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.engine.state.world import Opening
from gunfight.rules.dcc.figures import DccFigures, DccWeapon
from gunfight.rules.dcc.sheet import DccSheet
from gunfight.rules.handling import (
    blows_a_turn,
    busy,
    cannot_fire,
    draws,
    hurl_modes,
    reloads,
    second_move,
    strike_modes,
    throw_mode,
)

# For each fault, the fault that is left after one action's work, and the words for that action.
_MENDING = {
    "flung away": ("dropped", "fetches the {}"),
    "dropped": ("", "readies the {}"),
    "stuck on a dud": ("", "clears the dud from the {}"),
}


def modes_for(figures: DccFigures, combatant: Combatant[DccSheet]) -> Iterator[Mode]:
    """In the middle of a string, its own mode has the shots that are left, and any other needs another action."""
    turn = combatant.turn
    for mode in _whole_modes(figures, about_to_use(combatant, "")):
        if turn.string and mode.name == turn.mode:
            yield _rest_of_the_string(figures, combatant)
        else:
            yield replace(mode, splits=figures.fighter.splits and mode.most > 1)


def about_to_use(combatant: Combatant[DccSheet], mode: str) -> Combatant[DccSheet]:
    """Return the fighter with any unfinished string given up, unless this mode goes on with it."""
    turn = combatant.turn
    return replace(combatant, turn=turn.with_string_ended()) if turn.string and turn.mode != mode else combatant


def after_attack(figures: DccFigures, combatant: Combatant[DccSheet], mode: Mode, shots: int) -> Turn:
    before = about_to_use(combatant, mode.name).turn
    turn = replace(after_an_action(before), attacks=before.attacks + shots, settled=True, mode="", string=0)
    if figures.weapons[combatant.arms.weapons[mode.weapon].name].emplaced:
        turn = replace(turn, inches=0)
    if mode.splits and shots < mode.most:
        return replace(turn, actions=before.actions, mode=mode.name, string=before.string + shots)
    return turn


def actions_for(figures: DccFigures, combatant: Combatant[DccSheet], capacity: int, inches: int) -> Iterator[Action]:
    combatant = about_to_use(combatant, "")
    gun = combatant.arms.held
    row = figures.weapons[gun.name]
    refusal = busy(combatant.turn)
    spent = after_an_action(combatant.turn)
    if row.kind == "gun" and figures.optional.aim:
        # Aim serves the first attack after it, so the count of attacks starts again.
        turn = replace(spent, inches=0, attacks=spent.attacks if spent.opening else 0)
        after = replace(combatant.holding(replace(gun, loading=0)), turn=turn, aim=1)
        yield Action("aim", ActionKind.AIM, "takes aim", after, refusal)
    if row.is_firearm:
        powder = row.feed == "powder"
        by_hand = row.feed == "loose" and "speed-loader" not in gun.fittings
        turns = figures.reload.powder_turns if powder else 1
        for action in reloads(combatant, capacity, turns=turns, most=1 if by_hand else None):
            yield replace(action, after=replace(action.after, turn=replace(spent, actions=0) if powder else spent))
    if gun.fault in _MENDING:
        fault, deed = _MENDING[gun.fault]
        mended = SetFault(fault, any_weapon=True)
        yield Action("clear", ActionKind.CLEAR, deed.format(gun.name), replace(combatant, turn=spent), refusal, mended)
    yield from draws(figures, combatant)
    yield second_move(figures, combatant.holding(replace(gun, loading=0)), inches)


def after_an_action(turn: Turn) -> Turn:
    """Return the turn with one action spent. Only a fighter who has not yet moved may move afterwards."""
    return replace(turn, actions=max(0, turn.actions - 1), inches=0 if turn.walked else turn.inches)


def _whole_modes(figures: DccFigures, combatant: Combatant[DccSheet]) -> Iterator[Mode]:
    if figures.weapons[combatant.arms.held.name].kind == "gun":
        yield from _gun_modes(figures, combatant)
    for mode in _hand_modes(figures, combatant):
        weapon = combatant.arms.weapons[mode.weapon]
        unfit = _unfit(weapon, figures.weapons[weapon.name], combatant.turn, mode.shape)
        yield replace(mode, refusal=mode.refusal or unfit)


def _rest_of_the_string(figures: DccFigures, combatant: Combatant[DccSheet]) -> Mode:
    turn = combatant.turn
    afresh = replace(combatant, turn=replace(turn, mode="", string=0))
    whole = next(mode for mode in _whole_modes(figures, afresh) if mode.name == turn.mode)
    rate = whole.most if whole.shape is Shape.MELEE else figures.weapons[combatant.arms.held.name].rate
    left = max(1, min(whole.most, rate - turn.string))
    return replace(whole, most=left, usual=left, splits=True)


def _gun_modes(figures: DccFigures, combatant: Combatant[DccSheet]) -> Iterator[Mode]:
    gun, turn = combatant.arms.held, combatant.turn
    row = figures.weapons[gun.name]
    unlimited = gun.ammo == "q-cell"

    def mode(name: str, rounds: int, most: int = 1) -> Mode:
        hurried = "There is time for one shot only." if turn.opening and turn.attacks else ""
        refusal = busy(turn) or _unfit(gun, row, turn, Shape.SHOT) or hurried
        refusal = refusal or cannot_fire(gun, 0 if unlimited else rounds)
        return Mode(
            name, Shape.SHOT, combatant.arms.in_hand, _bands(row), most, most, company=row.is_firearm, refusal=refusal
        )

    settings = [(setting.name, setting.drain) for setting in row.settings]
    for name, drain in settings or [("single", 1)]:
        in_the_gun = gun.loaded // drain if drain and not unlimited else row.rate
        yield mode(name, drain, 1 if turn.opening else max(1, min(row.rate, in_the_gun)))
    if row.automatic:
        yield replace(mode("auto", figures.auto_rounds(gun.name)), spread=Spread("square", figures.auto.feet))
    if row.automatic and figures.suppression.enabled:
        cone = mode("suppress", figures.suppression.rounds)
        yield replace(cone, shape=Shape.CONE, bands=cone.bands[:1], degrees=figures.suppression.degrees)


def _hand_modes(figures: DccFigures, combatant: Combatant[DccSheet]) -> Iterator[Mode]:
    """Hurling, throwing a grenade and striking, none of which needs the weapon to be drawn first."""
    refusal = busy(combatant.turn)

    def throwing_bands(grenade: Weapon) -> tuple[Band, ...]:
        row = figures.weapons[grenade.name]
        return _bands(row) if row.gives("range") else ()

    def worth(weapon: Weapon) -> float:
        return distribution(figures.weapons[weapon.name].damage).mean

    def blows(weapon: Weapon) -> int:
        return 1 if combatant.turn.opening else blows_a_turn(combatant, figures.weapons[weapon.name].rate)

    yield from hurl_modes(figures, combatant, refusal, lambda weapon: _bands(figures.weapons[weapon.name]))
    yield from throw_mode(figures, combatant, refusal, throwing_bands)
    yield from strike_modes(figures, combatant, refusal, worth, blows)


def _unfit(weapon: Weapon, row: DccWeapon, turn: Turn, shape: Shape) -> str:
    if row.emplaced and turn.walked:
        use = "fire" if row.kind == "gun" else "be used"
        return f"The {spoken(weapon.name)} is emplaced, and cannot {use} in a turn that it is moved."
    if turn.opening is Opening.DUEL and shape is Shape.SHOT and not row.duels:
        return f"Nobody duels with the {spoken(weapon.name)}."
    return ""


def _bands(row: DccWeapon) -> tuple[Band, ...]:
    return tuple(map(Band, ("short", "medium", "long"), row.ranges)) or (Band("in sight", ANY_RANGE),)
