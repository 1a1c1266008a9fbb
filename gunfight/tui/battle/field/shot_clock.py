"""What things cost on a shot clock. Under any other turn order, and in an opening round, they cost nothing."""

from gunfight.data.names import spoken
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import Initiative, Turn
from gunfight.engine.state.world import Id
from gunfight.tui.parts.card import Card, Need


def is_on_the_clock(view: View, fighter: Id) -> bool:
    return view.rules.shared.turns.order is TurnOrder.SHOT_CLOCK and not view.world.get(fighter, Turn).opening


def add_next_turn(card: Card, view: View, fighter: Id, turn: Turn) -> None:
    """When the fighter would act again, if their turn ended like this."""
    if is_on_the_clock(view, fighter):
        count, ticks = view.world.get(fighter, Initiative).totals[0], view.rules.ticks_for(turn)
        then = f"acts again at {count - ticks}" if count > ticks else "ends their round"
        card.say(f"time {ticks}: {then}", "key", Need.USEFUL, hang="  ")


def add_action_times(card: Card, view: View, fighter: Id) -> None:
    if not is_on_the_clock(view, fighter):
        return
    rules, combatant = view.rules, combatant_of(view.rules, view.world, fighter)
    turns = {spoken(action.name): action.after.turn for action in rules.actions(combatant) if not action.refusal}
    # An action that leaves the turn open takes no time of its own.
    times = {name: 0 if turn.actions else rules.ticks_for(turn) for name, turn in turns.items()}
    times["end turn"] = rules.ticks_for(combatant.turn)
    card.say("time: " + ", ".join(f"{name} {ticks}" for name, ticks in times.items()), "key", Need.USEFUL, hang="  ")
