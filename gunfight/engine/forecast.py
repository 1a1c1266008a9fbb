"""What a side can tell about a command before giving it. Everything here comes from the view alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gunfight.engine import movement
from gunfight.engine.attack.headline import Headline, headline
from gunfight.engine.attack.odds import TARGET, Odds, odds
from gunfight.engine.attack.tree import SHOOTER, subjects
from gunfight.engine.commands import Attack, Illegal
from gunfight.engine.components import Control, Identity, Position, Side, Wounds
from gunfight.engine.fighters import endurance_left, fighter_at, figure_of, hostile, sees, standing
from gunfight.engine.plan import Plan
from gunfight.engine.planning import plan_attack
from gunfight.engine.ruleset import Shape
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell

SOMEONE = 1_000_000
"""The first id for strangers who are only supposed to be there."""
_STRANGERS = SOMEONE - 1


@dataclass(frozen=True)
class Forecast:
    view: View
    command: Attack
    plan: Plan
    supposed: Id | None = None
    """Someone unseen whom the odds take to be there."""

    def odds_for(self, fighter: Id) -> Odds:
        attack, target = self.plan.declared, self.plan.target
        endurance = endurance_left(attack.rules, attack.world, fighter)
        return odds(self.plan.step, endurance, fighter, TARGET if target is None else target, attack.actor)

    @property
    def mark(self) -> Id | None:
        """The fighter whom the attack is meant for."""
        attack = self.plan.declared
        return fighter_at(attack.world, attack.at) if self.plan.target is None else self.plan.target

    @cached_property
    def odds(self) -> Odds | None:
        return None if self.mark is None else self.odds_for(self.mark)

    @cached_property
    def affected(self) -> dict[Id, Odds]:
        """Everyone who could be hit or pinned, the target included."""
        named = {self.command.actor if who == SHOOTER else who for who in subjects(self.plan.step)}
        fighters = sorted(named if self.plan.target is None else named | {self.plan.target})
        every = {fighter: self.odds_for(fighter) for fighter in fighters}
        return {fighter: chances for fighter, chances in every.items() if chances.hit or chances.pin}

    @property
    def friends_at_risk(self) -> dict[Id, Odds]:
        """Friends, civilians and the shooter."""
        world, actor = self.plan.declared.world, self.command.actor
        return {
            fighter: odds for fighter, odds in self.affected.items() if not hostile(world, actor, fighter)
        }

    def endangers(self, percent: int) -> bool:
        """Whether the chances of hitting each friend add up to more than `percent`."""
        return round(100 * sum(odds.hit for odds in self.friends_at_risk.values()), 6) > percent

    @cached_property
    def headline(self) -> Headline:
        return headline(self.plan.step, self.mark)


def forecast(view: View, command: Attack) -> Forecast:
    """It takes nobody unseen to be there. Raises `Illegal` just as the command would."""
    return Forecast(view, command, plan_attack(view.rules, view.world, command))


def forecast_blind(view: View, command: Attack) -> Forecast:
    """Like `forecast`, but where someone could be hiding at the mark, the odds are "if someone is there"."""
    plain = forecast(view, command)
    hideouts = list(_hideouts(view, plain.plan)) if plain.mark is None else []
    if not hideouts:
        return plain
    remembered = [c for c in view.knowledge.contacts if c.position.cell in hideouts and not c.cold]
    imagined = view.copy()
    if remembered:
        fighter, cell = remembered[0].fighter, remembered[0].position.cell
    else:
        fighter, cell = SOMEONE, hideouts[0]
        put_stranger(imagined, SOMEONE, like=command.actor)
    down = bool(view.lit()[cell[::-1]]) or (bool(remembered) and remembered[0].position.down)
    imagined.world.put(fighter, Position(cell, down))
    return Forecast(imagined, command, plan_attack(view.rules, imagined.world, command), supposed=fighter)


def put_stranger(view: View, stranger: Id, like: Id) -> None:
    """An unhurt enemy with the same stats as `like`."""
    view.world.put(_STRANGERS, Side("strangers", Control.AI))
    view.world.put(
        stranger, Identity("someone", _STRANGERS), view.world.get(like, view.rules.sheet_type), Wounds()
    )


def after_walking(view: View, actor: Id, to: Cell) -> View:
    """The view as it would be there, if nothing new came into sight and nobody reacted."""
    moved = view.copy()
    world = moved.world
    movement.walk(world, actor, movement.route(world, actor, to))
    eyes = [world.get(fighter, Position) for fighter in standing(world, view.side)]
    for fighter, position in world.all(Position):
        if not any(sees(world, eye, position) for eye in eyes):
            world.remove(fighter, Position)
    return moved


def best_shot(view: View, shooter: Id, targets: list[Id]) -> Forecast | None:
    """The direct attack with the highest mean damage, from where the shooter is."""
    world, shots = view.world, []
    here = world.get(shooter, Position)
    for mode in view.rules.modes(figure_of(view.rules, world, shooter)):
        for target in targets if mode.shape in (Shape.SHOT, Shape.MELEE) and not mode.refusal else ():
            if sees(world, here, there := world.get(target, Position)):
                try:
                    shots.append(forecast(view, Attack(shooter, mode.name, there.cell)))
                except Illegal:
                    continue
    return max(shots, key=lambda shot: round(shot.odds.mean_damage, 6) if shot.odds else 0, default=None)


def _hideouts(view: View, plan: Plan) -> Iterator[Cell]:
    world, searched = view.world, view.lit(down_there=True)
    for cell in plan.bounce or (plan.declared.at,):
        empty = fighter_at(world, cell) is None and not world.board[cell].opaque
        if empty and world.board[cell].standable and not searched[cell[::-1]]:
            yield cell
