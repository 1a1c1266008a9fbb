"""How a fight stands, in words: its round, its goals and its result."""

from gunfight.data.names import counted
from gunfight.engine.queries import goals
from gunfight.engine.queries.goals import LAST_STANDING, QUIET_ROUNDS, ROUND_LIMIT
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import ESCAPED, Goal, Identity, Side
from gunfight.engine.state.world import Opening
from gunfight.match.log.wording import those_that_hold

_DRAWS = {
    LAST_STANDING: "nobody is left",
    QUIET_ROUNDS: "neither side is nearer the objective",
    ROUND_LIMIT: "time ran out",
}
_VICTORIES = {
    LAST_STANDING: "the last side standing",
    QUIET_ROUNDS: "nearest the objective when the guns fell quiet",
    goals.HELD: "who held their ground",
    ESCAPED: "who got away",
    goals.SURVIVED: "who lasted out",
    goals.RETREATED: "whose enemies retreated",
    goals.WARD_LOST: "whose enemies lost the one they had to protect",
    goals.DISGRACED: "whose enemies hurt too many civilians",
}


def round_title(view: View, number: int) -> str:
    if not number and not view.world.setup.opening:
        return "before the fight"
    if not number:
        return "the duel" if view.world.setup.opening is Opening.DUEL else "surprise round"
    return f"{'sequence' if view.rules.shared.turns.order is TurnOrder.SHOT_CLOCK else 'round'} {number}"


def verdict(view: View, winner: int | None, cause: str) -> str:
    if winner is None:
        return f"A draw: {_DRAWS.get(cause, 'both sides have failed')}."
    return f"Victory to {view.world.get(winner, Side).name}, {_VICTORIES[cause]}."


def lead_in_words(view: View) -> str:
    """Who is nearest to winning by holding a place, where several sides can. It is empty until someone has scored."""
    goals_held = {side: goal for side, goal in view.world.all(Goal) if goal.hold}
    if len(goals_held) < 2 or not any(goal.held for goal in goals_held.values()):
        return ""
    to_go = {side: goal.hold - goal.held for side, goal in goals_held.items()}
    first, second, *_ = sorted(to_go, key=to_go.__getitem__)
    if to_go[first] == to_go[second]:
        return "the lead is shared" if len(to_go) > 2 else "level"
    leader = "you" if first == view.side else view.world.get(first, Side).name
    return f"{leader} {to_go[second] - to_go[first]} ahead"


def goal_in_words(view: View, side: int) -> list[str]:
    goal = goals.goal_of(view.world, side)
    ward = view.world.find(goal.ward, Identity) if goal.ward is not None else None
    return those_that_hold(
        (goal.hold, f"hold ◆ {goal.held}/{goal.hold}"),
        (goal.escape, f"out at ◆ {goals.escaped(view.world, side)}/{goal.escape}"),
        (goal.survive, f"last {counted(goal.survive, 'round')}"),
        (goal.ward is not None, f"keep {ward.name if ward else 'one of their own'} alive"),
    )
