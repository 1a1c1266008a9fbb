"""What a side can tell about a command before giving it. Everything here comes from the view alone."""

from collections.abc import Iterator
from functools import cached_property

from gunfight.data.record import Record
from gunfight.engine.attack.headline import Headline, headline
from gunfight.engine.attack.odds import Odds, effect_chances, odds
from gunfight.engine.attack.tree import SHOOTER, TARGET, Harm, each, subjects, walk
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.fighters import (
    endurance_left,
    fighter_at,
    hostile,
    obstacle_left,
)
from gunfight.engine.queries.melee import free_blow
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Control, Identity, Position, Side, Wounds
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell

SOMEONE = 1_000_000
"""The first id for strangers who are only supposed to be there."""
_STRANGERS = SOMEONE - 1


class Forecast(Record, dict=True, gc=True):
    view: View
    command: Attack
    plan: Plan
    supposed: Id | None = None
    """Someone unseen whom the odds take to be there."""

    def endurance(self, fighter: Id) -> int:
        attack = self.plan.declared
        if fighter == TARGET:
            return obstacle_left(attack.rules, attack.world, attack.at)
        return endurance_left(attack.rules, attack.world, fighter)

    def odds_for(self, fighter: Id) -> Odds:
        attack, target = self.plan.declared, self.plan.target
        return odds(
            self.plan.step, self.endurance(fighter), fighter, TARGET if target is None else target, attack.actor
        )

    @cached_property
    def at_an_obstacle(self) -> bool:
        """Whether it is meant to shoot a door, a crate or a thin wall apart."""
        attack = self.plan.declared
        if self.plan.target is not None or not attack.world.board[attack.at].breaks:
            return False
        return any(isinstance(step, Harm) for step in walk(self.plan.step))

    @property
    def mark(self) -> Id | None:
        """The fighter whom the attack is meant for, or `TARGET` for an obstacle."""
        if self.plan.target is not None:
            return self.plan.target
        return TARGET if self.at_an_obstacle else fighter_at(self.plan.declared.world, self.plan.declared.at)

    @cached_property
    def odds(self) -> Odds | None:
        return None if self.mark is None else self.odds_for(self.mark)

    @cached_property
    def affected(self) -> dict[Id, Odds]:
        """Everyone who could be hit or pinned, the target included."""
        named = {self.command.actor if who == SHOOTER else who for who in subjects(self.plan.step)}
        fighters = sorted(named if self.plan.target is None else named | {self.plan.target})
        every = {fighter: self.odds_for(fighter) for fighter in fighters}
        # A written rule can hurt without a hit. A ruleset's own such harm, like a gun's kick, is too slight to list.
        by_rule = self.view.rules.written is not None
        return {
            fighter: chances
            for fighter, chances in every.items()
            if chances.hit or chances.pin or (by_rule and (chances.mean_damage or chances.drop or chances.stun))
        }

    @cached_property
    def own_fall(self) -> float:
        """The chance that the toll of making the attack takes the attacker out of the fight."""
        attack = self.plan.declared
        toll = attack.rules.toll(attack.combatant)
        return odds(toll, self.endurance(attack.actor)).drop if toll else 0

    @cached_property
    def effects(self) -> dict[str, float]:
        """The chance of each effect of a written rule."""
        return effect_chances(self.plan.step) if self.view.rules.written else {}

    @cached_property
    def friends_at_risk(self) -> dict[Id, Odds]:
        """Friends, civilians and the shooter."""
        world, actor = self.plan.declared.world, self.command.actor
        return {fighter: odds for fighter, odds in self.affected.items() if not hostile(world, actor, fighter)}

    def endangers(self, percent: int) -> bool:
        """Whether any friend's chance to be hit, or to be hurt by a written rule, is more than `percent`.

        Harm that a rule does to the shooter is the price of the shot, and does not count.
        """
        by_rule = self.view.rules.written is not None
        risks = (
            odds.harmed if by_rule and fighter != self.command.actor else odds.hit
            for fighter, odds in self.friends_at_risk.items()
        )
        return any(round(100 * risk, 6) > percent for risk in risks)

    @cached_property
    def headline(self) -> Headline:
        return headline(self.plan.step, self.mark)


def forecast(view: View, command: Attack) -> Forecast:
    """It takes nobody unseen to be there. Raises `Illegal` just as the command would."""
    return Forecast(view, command, plan_attack(view.rules, view.world, command))


def forecast_free_blow(view: View, striker: Id, victim: Id, cell: Cell) -> Odds:
    """An attack of opportunity on a fighter who has got as far as that cell."""
    there, mode = view.copy(), free_blow(view.rules, view.world, striker)
    assert mode is not None
    there.world.put(victim, Position(cell, view.world.get(victim, Position).down))
    try:
        return forecast(there, Attack(striker, mode.name, cell, 1)).odds_for(victim)
    except Illegal:  # A written rule refuses it.
        return odds(each(), 1)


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
    down = view.would_see(Position(cell)) or (bool(remembered) and remembered[0].position.down)
    imagined.world.put(fighter, Position(cell, down))
    return Forecast(imagined, command, plan_attack(view.rules, imagined.world, command), supposed=fighter)


def put_stranger(view: View, stranger: Id, like: Id) -> None:
    """An unhurt enemy with the same stats as `like`."""
    view.world.put(_STRANGERS, Side("strangers", Control.AI))
    view.world.put(stranger, Identity("someone", _STRANGERS), view.world.get(like, view.rules.sheet_type), Wounds())


def _hideouts(view: View, plan: Plan) -> Iterator[Cell]:
    world = view.world
    for cell in plan.bounce or (plan.declared.at,):
        empty = fighter_at(world, cell) is None and not world.board[cell].opaque
        if empty and world.board[cell].standable and not view.would_see(Position(cell, down=True)):
            yield cell
