"""Bank shots: fire at a hard wall at a shallow angle, to reach someone round a corner."""

from itertools import pairwise

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Volley, chance, each
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.state.world import Id
from gunfight.grid.bounces import Bounce, bounce


def bounce_of(attack: DeclaredAttack) -> Bounce | None:
    board = attack.world.board
    if not attack.rules.shared.bank_shot.enabled or not board[attack.at].hard or not attack.bullet.bounces:
        return None
    return bounce(board, attack.position.cell, attack.at, attack.bullet.pierces)


def first_in_line(attack: DeclaredAttack, path: Bounce) -> Id | None:
    """Return the first fighter on the bounced path. It passes over anyone who is down just behind a low obstacle."""
    by_cell = {position.cell: (fighter, position.down) for fighter, position in attack.others}
    cells = path.before[-2:] + path.after
    for previous, cell in pairwise(cells):
        if cell in by_cell:
            fighter, is_down = by_cell[cell]
            if not (is_down and attack.world.board[previous].low):
                return fighter
    return None


def banked(attack: DeclaredAttack, volley: Volley, target: Id | None) -> Volley:
    if target is None:
        return volley
    bullet = chance("bank shot", attack.rules.shared.bank_shot.percent, attack.unaimed("bank shot", target))
    return Volley(tuple(replace(shot, step=each(*[bullet] * shot.bullets)) for shot in volley.shots))
