"""Getting at someone past their cover: grenades, fuel drums, thin walls, and shooting the cover away."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gunfight.ai.scoring.ground import Foe
from gunfight.ai.scoring.gunnery import FiringChoice, Scores, blast_effects, gunnery, harm, typical
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, only_where
from gunfight.ai.tactics.shooting import SURE_ENOUGH
from gunfight.ai.terms import Term
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import Step
from gunfight.engine.queries.attacks.blasts import drums_on, thrown
from gunfight.engine.queries.attacks.light_cover import bullets_left, is_light
from gunfight.engine.ruleset.offers import BlastVictim, Combatant, Mode, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Attack, Shape
from gunfight.grid.board import Board, cells_of, per_board, per_ground
from gunfight.grid.field_of_view import feet_from, field_of_view
from gunfight.grid.lines import fly, low_screen
from gunfight.grid.sightlines import UNSEEN, indexes_of, sightlines
from gunfight.grid.templates import blast
from gunfight.grid.terrain import NEIGHBORS, Cell, Cover

_MOST_TARGETS = 3
_HITS_A_DRUM = 0.8
_ROUND_A_CORNER = 0.5
"""About how much of a grenade's worth is had when it cannot land on the enemy's own cell."""
_BEHIND_IT_FEET, _ANY_INCHES = 15, 1_000
_SHORT_FEET = 10
"""A grenade may land this far short of someone, and still catch them."""


def grenades(thinker: Thinker) -> Iterator[Deeds]:
    foes = _likely(thinker)
    for gait in thinker.gaits if foes else ():
        for mode in thinker.rules.modes(gait.combatant):
            if mode.shape is Shape.THROW and not mode.refusal:
                for foe in foes:
                    yield from _a_grenade(thinker, gait, mode, foe)


def drums(thinker: Thinker) -> Iterator[Deeds]:
    board, weapon = thinker.ground.world.board, thinker.rules.shared.throwing.drums_burst_as
    if not drums_on(board):
        return
    feet, enemies = thinker.rules.blast_feet(weapon), [foe.position.cell for foe in _likely(thinker)]
    for drum in [drum for drum in drums_on(board) if any(board.feet(drum, enemy) <= feet for enemy in enemies)][:2]:
        is_clear = sightlines(board, thinker.reach.indexes, indexes_of(board, [drum])).cover[0] < UNSEEN
        worth = _HITS_A_DRUM * _blast_worth(thinker, weapon, drum)
        for gait in thinker.gaits:
            modes = [
                mode for mode in thinker.rules.modes(gait.combatant) if mode.shape is Shape.SHOT and not mode.refusal
            ]
            if modes:
                shot = Attack(thinker.actor, modes[0].name, drum, 1)
                yield Deeds(gait.spots, only_where(is_clear[gait.spots], worth), partial(_as_it_is, thinker, shot))


def through_cover(thinker: Thinker) -> Iterator[Deeds]:
    """Fire at someone who is behind something thin, or at the light cover that they are down behind."""
    rules, settings = thinker.rules, thinker.rules.shared.penetration
    board, pierces = thinker.ground.world.board, rules.bullet(thinker.reach.combatant.arms.held).pierces
    for foe in _likely(thinker):
        could_pierce = settings.enabled and _thinnest_near(board, foe.position.cell) <= pierces
        could_break = foe.position.down and _has_weak_cover(board, rules, foe.position.cell)
        for gait in thinker.gaits if not foe.is_exposed and (could_pierce or could_break) else ():
            guns = gunnery(rules, gait.combatant, foe.victim)
            if not guns.choices:
                continue
            unseen = (foe.cover[gait.spots] == UNSEEN) & (foe.is_in_line[gait.spots] | (not gait.combatant.down))
            if could_pierce:
                blind = guns.effects(foe.feet[gait.spots], np.array(Cover.SLIT)) * (1 - settings.miss_percent / 100)
                gains = thinker.worth(foe, blind) + thinker.cost(guns.bullets)
                yield Deeds(
                    gait.spots,
                    only_where(unseen & (gains > 0), gains),
                    partial(_blind, thinker, foe, guns.choices),
                    too_risky=partial(thinker.crossfire.spoils_shots, foe, gait.spots, guns.bullets),
                )
            if could_break:
                row = int(guns.bullets.argmax())
                gains = thinker.weight(Term.COVER_SHOT_AWAY) + thinker.cost(guns.bullets[row])
                estimates = only_where(unseen & (foe.cover_by_stance[0, gait.spots] < UNSEEN), gains)
                yield Deeds(
                    gait.spots,
                    estimates,
                    partial(_at_the_cover, thinker, foe, guns.choices[row], guns.bullets.item(row)),
                )


def _a_grenade(thinker: Thinker, gait: Gait, mode: Mode, foe: Foe) -> Iterator[Deeds]:
    rules, weapon = thinker.rules, gait.combatant.arms.weapons[mode.weapon].name
    feet, blast_feet = foe.feet[gait.spots], rules.blast_feet(weapon)
    if feet.min() > mode.reach + _SHORT_FEET:
        return
    marks = thinker.marks_near(foe, _likely(thinker))
    if not (marks := [mark for mark in marks if not thinker.crossfire.spoils_a_blast(mark, blast_feet)]):
        return
    worths = {mark: _blast_worth(thinker, weapon, mark).item() for mark in marks}
    mark = max(worths, key=lambda mark: round(worths[mark], 6))
    has_a_line = (foe.cover_by_stance[0, gait.spots] < UNSEEN) & (feet <= mode.reach)
    worth = worths[mark] * _share_thrown(rules, typical(rules, gait.combatant), mode, foe.unhurt)
    gains = np.where(has_a_line, worth, _ROUND_A_CORNER * worth) + thinker.weight(Term.GRENADE)
    is_caught = (feet <= blast_feet) & foe.is_in_line[gait.spots]
    estimates = only_where((feet <= mode.reach + _SHORT_FEET) & ~is_caught & (gains > 0), gains / mode.pace)
    yield Deeds(gait.spots, estimates, partial(_throw, thinker, mark, mode, weapon))


def _likely(thinker: Thinker) -> list[Foe]:
    return [foe for foe in thinker.ground.targets if foe.sure >= SURE_ENOUGH][:_MOST_TARGETS]


def _blast_worth(thinker: Thinker, weapon: str, center: Cell) -> Scores:
    board, worth = thinker.ground.world.board, np.zeros(1)
    for foe in thinker.ground.targets:
        if (feet := board.feet(center, foe.position.cell)) <= thinker.rules.blast_feet(weapon):
            worth += thinker.worth(foe, blast_effects(thinker.rules, weapon, foe.victim, feet))
    return worth


@lru_cache(maxsize=4096)
def _share_thrown(rules: Rules, thrower: Combatant[Any], mode: Mode, victim: Victim[Any]) -> float:
    """The harm of a short throw, misses and all, as a share of what the grenade would do at the victim's feet."""
    weapon, endurance = thrower.arms.weapons[mode.weapon].name, rules.endurance(victim.sheet)

    def landing(direction: Cell, feet: int, near_miss: bool) -> Step | None:
        return rules.blast(BlastVictim(weapon, victim, feet, near_miss)) if feet <= rules.blast_feet(weapon) else None

    throw = thrown(rules, Situation(thrower, mode, 1, mode.bands[0].feet, None), landing)
    at_their_feet = harm(odds(rules.blast(BlastVictim(weapon, victim, 0)), endurance), endurance)
    return harm(odds(throw, endurance), endurance) / at_their_feet if at_their_feet else 0


def _throw(thinker: Thinker, there: Cell, mode: Mode, weapon: str, row: int, spot: int) -> Deed | None:
    board = thinker.ground.world.board
    around = field_of_view(board, thinker.reach.cells[spot])
    near = blast(board, there, thinker.rules.blast_feet(weapon)) & around.clear & board.layer("standable")
    if not (marks := cells_of(near & (around.feet <= mode.reach))):
        return None
    return thinker.attack(spot, Attack(thinker.actor, mode.name, min(marks, key=partial(board.feet, there))))


def _as_it_is(thinker: Thinker, attack: Attack, row: int, spot: int) -> Deed | None:
    return thinker.attack(spot, attack)


def _blind(thinker: Thinker, foe: Foe, choices: tuple[FiringChoice, ...], row: int, spot: int) -> Deed | None:
    board, here, there, choice = thinker.ground.world.board, thinker.reach.cells[spot], foe.position, choices[row]
    screen = low_screen(board, there.cell, here) if there.down else None
    flight = fly(board, here, there.cell, thinker.rules.bullet(choice.situation.weapon).pierces)
    if (
        choice.mode.shape is not Shape.SHOT
        or not flight.reaches
        or (screen and board[screen].stops > flight.pierces_left)
    ):
        return None
    return thinker.attack(spot, Attack(thinker.actor, choice.mode.name, there.cell, choice.shots))


def _at_the_cover(thinker: Thinker, foe: Foe, choice: FiringChoice, bullets: float, row: int, spot: int) -> Deed | None:
    rules, world = thinker.rules, thinker.ground.world
    screen = low_screen(world.board, foe.position.cell, thinker.reach.cells[spot])
    if screen is None:
        return None
    would_go = is_light(rules, world.board[screen]) and bullets >= bullets_left(rules, world, screen)
    if not would_go and not rules.toughness(world.board[screen].name):
        return None
    return thinker.attack(spot, Attack(thinker.actor, choice.mode.name, screen, choice.shots))


@per_board
def _thinnest_near(board: Board, cell: Cell) -> float:
    """The fewest inches of wood that anything is worth which could hide someone in this cell. Smoke is worth none."""
    near = feet_from(board, cell) <= _BEHIND_IT_FEET
    if any(near[y, x] for x, y in board.smoke):
        return 0
    return float(board.layer("stops")[near & (board.layer("opaque") | board.layer("low"))].min(initial=_ANY_INCHES))


@per_ground
def _has_weak_cover(board: Board, rules: Rules, cell: Cell) -> bool:
    x, y = cell
    beside = (board[near] for dx, dy in NEIGHBORS if (near := (x + dx, y + dy)) in board)
    return any(terrain.low and (is_light(rules, terrain) or rules.toughness(terrain.name)) for terrain in beside)
