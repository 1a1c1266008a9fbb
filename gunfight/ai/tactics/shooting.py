"""Firing at someone in sight: shots, blows, and cones of suppressing fire."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from gunfight.ai.scoring.crossfire import in_an_arc
from gunfight.ai.scoring.ground import Foe
from gunfight.ai.scoring.gunnery import FiringChoice, Gunnery, Scores, Use, gunnery
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, only_where
from gunfight.ai.tactics.ricochets import bounces_from
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.state.commands import Act, Attack, Order, Shape
from gunfight.engine.state.components import Aim
from gunfight.grid.board import Mask
from gunfight.grid.lines import steps_apart
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cell

SURE_ENOUGH = 0.6
"""How likely it must be that someone unseen is in a cell, for it to be fired at blind."""
_MOST_CONES = 4
_FLANKING = 0.25
"""A generous guess at the share that it adds to a blow, so that the spot is worked out in full."""
_LIKELY_TO_DROP = 0.25
"""From this chance up, shots are fired one at a time, so that any that are left can go at someone else."""


def shots(thinker: Thinker) -> Iterator[Deeds]:
    for foe in thinker.ground.targets:
        for gait in thinker.gaits if foe.is_exposed else ():
            guns = gunnery(thinker.rules, thinker.facing(gait, foe), foe.victim)
            if not guns.choices:
                continue
            line = foe.feet[gait.spots], foe.cover[gait.spots]
            effects = guns.effects(*line)
            if thinker.ground.engaged is not None:
                crowded = gunnery(thinker.rules, thinker.facing(gait, foe), foe.victim, Use.ENGAGED)
                effects = np.where(thinker.ground.engaged[gait.spots], crowded.effects(*line), effects)
            worth = thinker.worth(foe, effects)
            for row, choice in enumerate(guns.choices):
                if choice.mode.run_up:
                    worth[row] = 0  # It has a tactic of its own.
            gains = worth * _crowds(thinker, foe, guns.choices) + bounces_from(thinker, gait, foe, guns.bullets)
            if thinker.blows is not None or any(choice.mode.flanks for choice in guns.choices):
                gains += _at_arms_length(thinker, gait, foe, guns.choices, worth)
            estimates = only_where(worth > 0, gains + thinker.cost(guns.bullets))
            fire = partial(_fire, thinker, foe.position.cell, guns.choices)
            too_risky = partial(thinker.crossfire.spoils_shots, foe, gait.spots, guns.bullets)
            yield Deeds(gait.spots, estimates, fire, too_risky=too_risky)
            if gait is thinker.reach.gaits[0] and thinker.skill.falls_back:
                yield from _and_then_moving(thinker, foe, guns, estimates[:, 0].tolist())


def cones(thinker: Thinker) -> Iterator[Deeds]:
    """A cone toward each enemy, which is worth what it does to all whom it takes in."""
    ground = thinker.ground
    if not thinker.may(Tactic.SUPPRESS) or not thinker.rules.shared.suppression.enabled:
        return
    likely = [foe for foe in ground.foes if foe.sure >= SURE_ENOUGH]
    for gait in thinker.gaits if likely else ():
        guns = gunnery(thinker.rules, gait.combatant, likely[0].risen, Use.CONE)
        foes = [foe for foe in likely if guns.choices and _could_be_swept(gait, foe, guns.choices)]
        if not foes:
            continue
        worths = np.array([_caught(thinker, gait, foe) for foe in foes])
        nearest = foes[:_MOST_CONES]
        marks = [(foe, mark) for done, foe in enumerate(nearest) for mark in thinker.marks_near(foe, nearest[done:])]
        for row, choice in enumerate(guns.choices):
            inside = _in_the_cone(thinker, gait, choice.mode, [mark for _, mark in marks], foes)
            for (foe, mark), caught in zip(marks, inside, strict=True):
                worth, mode = (worths[:, row] * caught).sum(axis=0), choice.mode
                gains = worth + bounces_from(thinker, gait, foe, guns.bullets[row]) + thinker.cost(guns.bullets[row])
                gains += thinker.weight(Term.GROUND_DENIED) * thinker.rules.shared.suppression.lingers
                yield Deeds(
                    gait.spots,
                    only_where(foe.is_in_line[gait.spots] & (worth > 0), gains),
                    partial(_fire, thinker, mark, (choice,)),
                    too_risky=partial(thinker.crossfire.spoils_a_cone, foe, gait.spots, guns.bullets[row], mode),
                )


def _fire(
    thinker: Thinker, at: Cell, choices: tuple[FiringChoice, ...], row: int, spot: int, *, may_split: bool = True
) -> Deed | None:
    mode, marks = choices[row].mode, [at]
    if mode.spread and mode.spread.over == "square":
        # The square lies to the south and east of its mark, so another mark may take in a second enemy.
        (x, y), others = at, [foe.position.cell for foe in thinker.ground.targets if foe.position.cell != at]
        marks += [(min(x, u), min(y, v)) for u, v in others if abs(u - x) <= 1 and abs(v - y) <= 1]
    deed = thinker.attack(spot, *(Attack(thinker.actor, mode.name, mark, choices[row].shots) for mark in marks))
    if (
        deed
        and (may_split or not mode.splits)
        and thinker.skill.splits
        and deed.gains.get(Term.DROP, 0) > _LIKELY_TO_DROP
    ):
        in_line = [foe for foe in thinker.ground.targets if foe.cover[spot] < UNSEEN]
        if choices[row].shots > 1 and len(in_line) > 1 and (first := _one_at_a_time(thinker, at, choices[row], spot)):
            return replace(deed, orders=first, ends_turn=False)
    return deed


def _one_at_a_time(thinker: Thinker, at: Cell, choice: FiringChoice, spot: int) -> tuple[Order, ...]:
    """The orders for only the first of these shots, if the rest could then go at someone else."""
    actor = thinker.actor
    if choice.mode.splits:
        return (Attack(actor, choice.mode.name, at, 1),)
    if choice.mode.shape is Shape.SHOT and choice.mode.rounds is None:
        for action in thinker.rules.actions(thinker.reach.gait_of(spot).combatant):
            if action.shots == choice.shots and not action.refusal:
                return Act(actor, action.name), Attack(actor, action.after.turn.mode, at, 1)
    return ()


def _at_arms_length(thinker: Thinker, gait: Gait, foe: Foe, choices: tuple[FiringChoice, ...], worth: Scores) -> Scores:
    """What each choice loses at each spot by drawing free blows, and about what it gains by flanking."""
    changes = np.zeros(worth.shape)
    (x, y), cells = foe.position.cell, thinker.reach.cells
    for row, choice in enumerate(choices):
        if thinker.blows is not None and (choice.mode.shape is not Shape.MELEE or choice.mode.provokes):
            changes[row] = thinker.weight(Term.UNDER_WATCH) * thinker.blows[gait.spots]
        for friend in thinker.ground.squad if choice.mode.flanks else ():
            opposite = 2 * x - friend.cell[0], 2 * y - friend.cell[1]
            if steps_apart(friend.cell, (x, y)) == 1 and opposite in cells[gait.spots]:
                column = cells[gait.spots].index(opposite)
                changes[row, column] += _FLANKING * worth[row, column]
    return changes


def _crowds(thinker: Thinker, foe: Foe, choices: tuple[FiringChoice, ...]) -> Scores | float:
    """For each choice, about how many enemies its spread could take in."""
    if not any(choice.mode.spread for choice in choices):
        return 1
    board, cell = thinker.ground.world.board, foe.position.cell
    apart = [board.feet(cell, other.position.cell) for other in thinker.ground.targets if other.sure == 1]

    def crowd(mode: Mode) -> int:
        if not mode.spread or mode.spread.over == "line":
            return 1
        return max(1, sum(mode.spread.over == "sight" or feet <= mode.spread.feet for feet in apart))

    return np.array([[crowd(choice.mode)] for choice in choices], np.float64)


def _and_then_moving(thinker: Thinker, foe: Foe, guns: Gunnery, gains: list[float]) -> Iterator[Deeds]:
    """Some rules let a fighter who has not moved yet fire first, and then move."""
    by_inches = defaultdict(list)
    for row, (choice, gain) in enumerate(zip(guns.choices, gains, strict=True)):
        if gain > 0 and (left := thinker.rules.after_attack(thinker.reach.combatant, choice.mode, choice.shots).inches):
            by_inches[left].append(row)
    for inches, rows in by_inches.items():
        spots, fired = thinker.reach.within(inches), tuple(guns.choices[row] for row in rows)
        estimates = np.array([[gains[row]] for row in rows])
        fire = partial(_fire, thinker, foe.position.cell, fired, may_split=False)  # Moving would end the string.
        too_risky = partial(thinker.crossfire.spoils_shots, foe, slice(0, 1), guns.bullets[rows])
        yield Deeds(spots, estimates, fire, before_moving=True, too_risky=too_risky)


def _could_be_swept(gait: Gait, foe: Foe, choices: tuple[FiringChoice, ...]) -> bool:
    in_range = foe.feet[gait.spots] <= max(choice.mode.reach for choice in choices)
    return bool(np.count_nonzero(in_range & foe.is_in_line[gait.spots]))


def _caught(thinker: Thinker, gait: Gait, foe: Foe) -> Scores:
    """What it is worth to have this enemy in each kind of cone, indexed [choice, spot]."""
    rules, feet, cover = thinker.rules, foe.feet[gait.spots], foe.cover[gait.spots]
    use = Use.CONE_ON_AN_AIMER if thinker.ground.world.find(foe.id, Aim) else Use.CONE
    worth = thinker.worth(foe, gunnery(rules, gait.combatant, foe.victim, use).effects(feet, cover)) * foe.is_known
    if foe.position.down and rules.shared.suppression.lingers:
        on_rising = gunnery(rules, gait.combatant, foe.risen, use).effects(feet, foe.cover_by_stance[0, gait.spots])
        worth += (cover == UNSEEN) * thinker.weight(Term.HEADS_DOWN) * thinker.stakes.heads_down(foe, *on_rising)
    return worth


def _in_the_cone(thinker: Thinker, gait: Gait, mode: Mode, marks: list[Cell], foes: list[Foe]) -> Mask:
    """Whether a cone toward each mark takes in each enemy, indexed [mark, enemy, spot]."""
    board = thinker.ground.world.board
    ys, xs = np.divmod(thinker.reach.indexes[gait.spots], board.width)
    to_x, to_y = np.array([*marks, *(foe.position.cell for foe in foes)]).T[:, :, None]
    dx, dy = to_x - xs, to_y - ys
    squared = dx * dx + dy * dy
    mark, foe = np.s_[: len(marks), None], np.s_[len(marks) :]
    in_range = squared[foe] * board.cell_inches**2 <= (12 * mode.reach) ** 2
    along = dx[mark] * dx[foe] + dy[mark] * dy[foe]
    inside: Mask = in_an_arc(along, squared[mark] * squared[foe], mode.degrees) & in_range
    if mode.width:
        across = (dx[mark] * dy[foe] - dy[mark] * dx[foe]) * board.cell_inches
        inside &= (2 * across) ** 2 <= (12 * mode.width) ** 2 * squared[mark]
    return inside
