"""The biggest direct attack that a fighter has from where they are."""

from contextlib import suppress
from itertools import product

from gunfight.data.record import replace
from gunfight.engine.attack.odds import Odds, odds
from gunfight.engine.attack.tree import each
from gunfight.engine.queries.fighters import combatant_of, sees, within_reach
from gunfight.engine.queries.forecast import Forecast, forecast
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.ruleset.protocol import with_written_rules
from gunfight.engine.state.commands import Attack, Illegal, Shape
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id

_DIRECT = Shape.SHOT, Shape.MELEE


def best_shot(view: View, shooter: Id, targets: list[Id]) -> Forecast | None:
    """The direct attack with the highest mean damage, from where the shooter is."""
    if not targets:
        return None
    world, shots = view.world, []
    here, combatant = world.get(shooter, Position), combatant_of(view.rules, world, shooter)
    modes = [mode for mode in view.rules.modes(combatant) if not mode.refusal and mode.shape in _DIRECT]
    if not modes:
        return None
    in_sight = [target for target in targets if sees(world, here, world.get(target, Position))]
    for mode, target in product(modes, in_sight):
        there = world.get(target, Position)
        if not _is_out_of_reach(view, mode, here, there):
            with suppress(Illegal):
                usual = forecast(view, Attack(shooter, mode.name, there.cell))
                count = _best_count(usual, target)
                shots.append(usual if count == mode.usual else forecast(view, replace(usual.command, shots=count)))
    if len(shots) == 1:
        return shots[0]  # Its odds need not be worked out.
    return max(shots, key=lambda shot: _worth(shot.odds), default=None)


def _is_out_of_reach(view: View, mode: Mode, here: Position, there: Position) -> bool:
    if mode.shape is Shape.SHOT:
        return view.world.board.feet(here.cell, there.cell) > mode.reach
    return not mode.run_up and not within_reach(view.rules, view.world, here.cell, there.cell)


def _best_count(shot: Forecast, target: Id) -> int:
    """Judged off the map, which is quick, and differs only by what ricochets add."""
    attack = shot.plan.declared
    if not attack.mode.counts:
        return attack.shots
    situation, left = attack.situation(target), shot.endurance(target)

    def worth(count: int) -> tuple[float, float]:
        fired = replace(situation, shots=count)
        try:
            return _worth(odds(with_written_rules(attack.rules, each(*attack.rules.attack(fired)), fired), left))
        except Illegal:
            return _worth(None)

    return max(attack.mode.counts, key=worth)


def _worth(chances: Odds | None) -> tuple[float, float]:
    """The chance to drop decides against those who take no damage, and only fall or do not."""
    return (round(chances.mean_damage, 6), round(chances.drop, 6)) if chances else (0, 0)
