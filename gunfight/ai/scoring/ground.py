"""Scoring every cell that a fighter could end its move on, all at once."""

from collections import defaultdict
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.exposure import (
    Roamer,
    can_fire_into,
    cover_from,
    cover_on_coming_out,
    least_cover_from,
    overlooking,
)
from gunfight.ai.scoring.gunnery import UNSEEN, FiringChoice, Scores, ammunition_cost, gunnery, harm
from gunfight.data.record import replace
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import each
from gunfight.engine.queries.attacks.ricochet import near_enough
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.fighters import combatant_of, standing, victim_of
from gunfight.engine.queries.forecast import SOMEONE
from gunfight.engine.queries.routes import routes_of
from gunfight.engine.ruleset.offers import Combatant, Victim
from gunfight.engine.ruleset.protocol import Rules, with_written_rules
from gunfight.engine.state.components import Aim, Cone, Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.grid.field_of_view import feet_from, field_of_view
from gunfight.grid.rooms import Room, rooms_at, rooms_by_cell
from gunfight.grid.terrain import Cell, Cover

_MOST_ENEMIES = 8
_WALKING_INTO_FIRE = 0.35
_LOSING_THE_TURN = 0.5
_A_USEFUL_TURN = 0.25
_AIM_IN_THE_OPEN = 0.5
"""How often aim survives without the cover that would keep a cone from pinning the aimer."""
_SHARING_A_BURST = 2
"""Fire that takes in a square harms both neighbors, at whichever of them it is aimed."""
_WALKS = (0, 0), (1, 60), (61, 10**6)
"""In inches: none, a step, and more."""


class Ground:
    """Every array is indexed like `cells`."""

    def __init__(
        self, beliefs: Beliefs, actor: Id, reach: dict[Cell, int], personality: Personality, vantages: int
    ) -> None:
        cells, self.inches = list(reach), np.array(list(reach.values()))
        self.beliefs, self.actor, self.cells, self.personality = beliefs, actor, cells, personality
        self.rules, self.world = beliefs.view.rules, beliefs.view.world
        width = self.world.board.width
        self._at = np.array([y * width + x for x, y in cells])
        self._at_by_stance = np.array([self._at, self._at + width * self.world.board.height])
        self.enemies = beliefs.nearest_first(actor)[:_MOST_ENEMIES]
        # Someone who is only supposed to be there would lure it out, for a shot at nothing.
        self.targets = [enemy for enemy in self.enemies if enemy < SOMEONE]
        self.victims = {fighter: victim_of(self.rules, self.world, fighter) for fighter in (actor, *self.enemies)}
        self._combatant = replace(combatant_of(self.rules, self.world, actor), loot=())
        self.roamers = {enemy: self._roamer(enemy, vantages) for enemy in self.enemies}
        walks = ((least <= self.inches) & (self.inches <= most) for least, most in _WALKS)
        self.walks = list(walks) if len(cells) > 1 else [self.inches == 0]
        friends = (friend for friend in standing(self.world, beliefs.view.side) if friend != actor)
        self.squad = [self.world.get(friend, Position).cell for friend in friends]
        self.rooms: dict[Room, list[int]] = {}
        rooms = rooms_by_cell(self.world.board)
        for index, cell in enumerate(cells):
            for room in rooms.get(cell, ()):
                self.rooms.setdefault(room, []).append(index)

    def pick(self, whole_map: NDArray[Any]) -> NDArray[Any]:
        """These cells of an array that is indexed [y, x]."""
        return whole_map.take(self._at)

    def shots_at(self, enemy: Id) -> dict[FiringChoice, Scores]:
        """What each direct attack is worth from each cell. Standing still, or nearly, may allow more of them."""
        there = self.world.get(enemy, Position)
        around = field_of_view(self.world.board, there.cell)
        seen = self.pick(around.seen(down_here=there.down, down_there=self.world.get(self.actor, Position).down))
        shots: dict[FiringChoice, Scores] = defaultdict(partial(np.zeros, len(self.cells)))
        for walk in self.walks if seen.any() else ():
            if len(within := (walk & seen).nonzero()[0]):
                walker = _after_walking(self._facing(enemy), max(self.inches[within].tolist()))
                guns = gunnery(self.rules, walker, self.victims[enemy], self.personality)
                at = self._at[within]
                scores = self.beliefs.prize(enemy) * guns.by_choice(around.feet.take(at), around.cover_here.take(at))
                for choice, worth in zip(guns.choices, scores, strict=False):
                    shots[choice][within] = worth
        return shots

    def aim_gain(self, enemy: Id, action: str, steps: int) -> Scores:
        """What aiming from each cell would add to next turn's attack. It is nothing where a walk rules aiming out."""
        there, standing_still = self.world.get(enemy, Position), self._facing(enemy)
        around, gain = field_of_view(self.world.board, there.cell), np.zeros(len(self.cells))
        seen = self.pick(around.seen(down_here=there.down, down_there=self._combatant.down))
        if not seen.any():
            return gain
        feet, cover = self.pick(around.feet), np.where(seen, self.pick(around.cover_here), UNSEEN)
        rested = replace(self._combatant, turn=self.rules.fresh_turn(self.victims[self.actor]))
        # Where a pin takes a turn away, there is nearly always something better to do than a poor shot.
        otherwise = _A_USEFUL_TURN * self.rules.shared.suppression.takes_action

        def next_shot(aim: int, cells: slice) -> Scores:
            guns = gunnery(self.rules, replace(rested, aim=aim), self.victims[enemy], self.personality)
            return guns.best(feet[cells], cover[cells])

        offered = self.rules.actions(_after_walking(standing_still, 60)) if len(self.cells) > 1 else ()
        after_a_walk = next((one.after.aim for one in offered if one.name == action and not one.refusal), 0)
        for cells, aimed, unaimed in (slice(1), steps, standing_still.aim), (slice(1, None), after_a_walk, 0):
            if aimed and seen[cells].any():
                gain[cells] = next_shot(aimed, cells) - np.maximum(next_shot(unaimed, cells), otherwise)
        if self.rules.shared.suppression.spares_aim:
            gain[self.pick(around.cover_there) < Cover.HALF] *= _AIM_IN_THE_OPEN
        return gain

    def into_room(self, enemy: Id) -> Scores:
        """What ricochets would do to an enemy in a hard room."""
        for room in rooms_at(self.world.board, self.world.get(enemy, Position).cell)[:1]:
            if worth := _ricochets(self.rules, self._facing(enemy), self.victims[enemy], room, self.personality):
                board = self.world.board
                in_place = self.pick(overlooking(board, room) & near_enough(self.rules, board, room))
                scores: Scores = self.beliefs.prize(enemy) * worth * in_place
                return scores
        return np.zeros(len(self.cells))

    def ambush(self) -> tuple[Scores, list[str]]:
        """What overwatch is worth, and in which mode, against those who could come into sight."""
        board, best = self.world.board, np.zeros(len(self.cells))
        modes = [""] * len(self.cells)
        for enemy in self.enemies:
            there = self.world.get(enemy, Position)
            around = field_of_view(board, there.cell)
            if not np.count_nonzero(unseen := ~self.pick(around.seen(down_here=there.down))):
                continue
            guns = gunnery(self.rules, self._facing(enemy), _up(self.victims[enemy]), self.personality, once=True)
            cover = self.pick(cover_on_coming_out(board, self.roamers[enemy]))
            likely = self.personality.ambush * self.beliefs.enemies[enemy]
            scores = likely * guns.by_choice(self.pick(around.feet), cover) * unseen
            worth, best_choices = scores.max(axis=0), scores.argmax(axis=0).tolist()
            for index in (worth > best).nonzero()[0].tolist():
                modes[index] = guns.choices[best_choices[index]].mode.name
            best = np.maximum(best, worth)
        return best, modes

    def threat(self, enemy: Id) -> Scores:
        """The harm to expect of them before the next turn, indexed [down, cell]."""
        board, there = self.world.board, self.roamers[enemy]
        combatant, victim = combatant_of(self.rules, self.world, enemy, self.actor), _up(self.victims[self.actor])
        feet, at = self.pick(field_of_view(board, there.cell).feet), self._at_by_stance
        held_aim: Scores | float = 0
        if combatant.aim and self.rules.shared.overwatch.follows_aim:
            held_aim, combatant = self._held_aim(combatant, there.cell), replace(combatant, aim=0)
        fire = gunnery(self.rules, combatant, victim, self.personality).best(
            feet, cover_from(board, there.cell).take(at)
        )
        if self.personality.flanking:
            moving = gunnery(self.rules, _after_walking(combatant, there.inches), victim, self.personality).best(
                np.maximum(feet - there.inches // 24, 1), least_cover_from(board, there).take(at)
            )
            fire += self.personality.flanking * np.maximum(moving - fire, 0)
        spreads = (mode.spread for mode in self.rules.modes(combatant))
        if square := next((spread for spread in spreads if spread and spread.over == "square"), None):
            fire *= 1 + _SHARING_A_BURST * self.friends_within(square.feet - 1)
        # The enemy's fire is shared among the side, though not evenly: it goes to whoever is easiest.
        fire *= 2 / (1 + min(1 + len(self.squad), 4) / 2)
        fire += held_aim
        if self.rooms:
            fire += self._trapped(enemy, combatant)
        return self.beliefs.enemies[enemy] * fire * (self.personality.suspicion if enemy >= SOMEONE else 1)

    def prospects(self) -> Scores:
        """The best shot that each cell will offer next turn, if the enemy stays put and gets up."""
        fresh = self.rules.fresh_turn(self.victims[self.actor])
        combatant = replace(self._combatant, turn=fresh)
        best = np.zeros(len(self.cells))
        for enemy in self.targets:
            around = field_of_view(self.world.board, self.world.get(enemy, Position).cell)
            cover = np.where(self.pick(around.clear), self.pick(around.cover_here), UNSEEN)
            shot = gunnery(self.rules, combatant, _up(self.victims[enemy]), self.personality).best(
                self.pick(around.feet), cover
            )
            best = np.maximum(best, self.beliefs.prize(enemy) * shot)
        return best

    def fire_on_the_way(self, *, rising: bool) -> Scores:
        """What walking there, or getting up, would draw from overwatch and lingering cones."""
        world, board = self.world, self.world.board
        swept = [cone_cells(board, cone) for _, cone in world.all(Cone) if self.actor not in cone.checked]
        costs = [_WALKING_INTO_FIRE + _LOSING_THE_TURN * self.rules.shared.suppression.takes_action] * len(swept)
        for enemy in self.enemies:
            if world.find(enemy, Overwatch):
                there = world.get(enemy, Position)
                swept.append(field_of_view(board, there.cell).seen(down_here=there.down))
                costs.append(_WALKING_INTO_FIRE / 2)
        drawn = np.zeros(len(self.cells))
        if not swept:
            return drawn
        routes = routes_of(world, self.actor)
        for index, cell in enumerate(self.cells):
            path = (self.cells[0], *routes.to(cell)) if rising else routes.to(cell)
            drawn[index] = sum(
                cost for cost, mask in zip(costs, swept, strict=True) if any(mask[y, x] for x, y in path)
            )
        return drawn

    def friends_in_a_hard_room(self) -> Scores:
        """How many would share each cell's room, where one burst could hit them all."""
        sharing, settings = np.zeros(len(self.cells)), self.rules.shared.ricochet
        pierces = self.rules.bullet(self._combatant.arms.held).pierces
        for room, inside in self.rooms.items() if settings.enabled else ():
            if room.square_feet <= settings.room_square_feet and room.is_hard(pierces):
                sharing[inside] = sum(cell in room.cells for cell in self.squad)
        return sharing

    def friends_within(self, feet: int) -> Scores:
        near = np.zeros(len(self.cells))
        for cell in self.squad:
            near += self.pick(feet_from(self.world.board, cell)) <= feet
        return near

    def _facing(self, enemy: Id) -> Combatant[Any]:
        aim = self.world.find(self.actor, Aim)
        return replace(self._combatant, aim=aim.steps) if aim and aim.target == enemy else self._combatant

    def _held_aim(self, aimer: Combatant[Any], origin: Cell) -> Scores:
        """The aimed shots that are coming whether it stays or goes, unless it gets out of sight where it is."""
        board, (x, y), victim = self.world.board, self.cells[0], self.victims[self.actor]
        guns = gunnery(self.rules, aimer, _up(victim), self.personality)
        up, down = guns.best(np.array(board.feet(origin, (x, y))), cover_from(board, origin)[:, y, x]).tolist()
        shots = np.full((2, len(self.cells)), down if victim.down else up)
        shots[1, 0] = down
        return shots

    def _trapped(self, enemy: Id, combatant: Combatant[Any]) -> Scores:
        """The ricochets to expect in each hard room that an enemy could fire into, indexed [down, cell]."""
        worth, victim = np.zeros((2, len(self.cells))), self.victims[self.actor]
        for room, inside in self.rooms.items():
            if can_fire_into(self.world.board, self.roamers[enemy], room, self.rules.shared.ricochet.within_feet):
                for down in False, True:
                    lying = replace(victim, down=down) if self.rules.shared.ricochet.down_halves else victim
                    worth[int(down), inside] = _ricochets(self.rules, combatant, lying, room, self.personality)
        return worth

    def _roamer(self, enemy: Id, vantages: int) -> Roamer:
        victim = self.victims[enemy]
        inches = self.rules.speed(victim) // (2 if victim.down else 1)
        return Roamer(self.world.get(enemy, Position).cell, inches, vantages)


@lru_cache(maxsize=4096)
def _ricochets(rules: Rules, combatant: Combatant[Any], victim: Victim[Any], room: Room, weights: Personality) -> float:
    """What the most bullets that can be fired into a room are worth, against someone in it."""
    settings = rules.shared.ricochet
    if not settings.enabled or room.square_feet > settings.room_square_feet:
        return 0
    biggest = max(gunnery(rules, combatant, victim, weights).choices, key=lambda choice: choice.bullets, default=None)
    if not biggest or not room.is_hard(rules.bullet(weapon := combatant.arms.weapons[biggest.mode.weapon]).pierces):
        return 0
    endurance, one = rules.endurance(victim.sheet), rules.unaimed("ricochet", weapon, victim, Cover.NONE)
    count = biggest.bullets // settings.bullets_each
    bounced = each(*[one] * (count // 2 if victim.down and settings.down_halves else count))
    chances = odds(
        with_written_rules(rules, bounced, replace(biggest.situation, target=victim)), endurance - victim.wounds
    )
    return max(0, harm(chances, endurance, weights.drop) - ammunition_cost(rules, weapon, biggest.bullets, weights))


def _after_walking(combatant: Combatant[Any], inches: int) -> Combatant[Any]:
    if not inches:
        return combatant
    return replace(
        combatant, turn=replace(combatant.turn, walked=combatant.turn.walked + inches), aim=0, tracking=False
    )


def _up(victim: Victim[Any]) -> Victim[Any]:
    return replace(victim, down=False)
