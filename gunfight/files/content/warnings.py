"""What a scenario asks for that can never happen. It still opens, so these are warnings and not mistakes."""

from collections.abc import Iterator
from typing import Any

from gunfight.data.names import counted
from gunfight.data.record import replace
from gunfight.engine.lineup import Lineup, Recruit, Squad
from gunfight.engine.ruleset.offers import UNARMED, Combatant, Mode, Victim
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import Goal
from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import Scenario
from gunfight.grid.board import Board
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell

_MOST_MOVES_A_TURN = 10


def scenario_warnings(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Each place in the file, and what can never happen there under the scenario's own rules."""
    lineup = deploy(scenario).lineup
    if scenario.written.objective and not lineup.setup.objective:
        yield "objective", f"has no effect, since the map has no {OBJECTIVE!r} cell"
    for number, (side, squad) in enumerate(zip(scenario.written.side, lineup.squads, strict=True), 1):
        for index in range(1, len(side.fighter) + 1):
            recruit = squad.recruits[side.roll.index(index - 1)]
            for why in _useless_weapons(lineup.rules, recruit, fights=side.fights):
                yield f"side[{number}].fighter[{index}].weapons", why
        if side.goal.at and not squad.goal.place:
            yield f"side[{number}].goal.at", "has no effect without hold or escape"
        for key in "hold", "escape", "survive":
            if getattr(squad.goal, key) and (why := _why_never_met(lineup, squad, key)):
                yield f"side[{number}].goal.{key}", f"can never be met: {why}"


def _useless_weapons(rules: Rules, recruit: Recruit, *, fights: bool) -> Iterator[str]:
    weapons = recruit.arms.weapons
    offered = [_modes_of(rules, recruit, slot) for slot in range(len(weapons))]
    usable = [gun for gun, modes in zip(weapons, offered, strict=True) if any(not mode.refusal for mode in modes)]
    for weapon, modes in zip(weapons, offered, strict=True):
        if weapon.name == UNARMED or (fights and weapon in usable):
            continue
        if not fights:
            why = "Civilians do not attack."
        else:
            why = modes[0].refusal if modes else "The rules always pick another weapon, or fists, over it."
        yield f"{recruit.name} can never use the {weapon.name}. {why}"


def _modes_of(rules: Rules, recruit: Recruit, slot: int) -> list[Mode]:
    """With the weapon drawn: first as the fight starts, and then with all the others used up."""
    arms = recruit.arms
    drawn = replace(arms, in_hand=slot) if rules.capacity(arms.weapons[slot]) else arms
    spent = tuple(weapon if n == slot else replace(weapon, loaded=0) for n, weapon in enumerate(arms.weapons))
    combatants = [replace(_fresh(rules, recruit), arms=carried) for carried in (drawn, replace(drawn, weapons=spent))]
    return [mode for combatant in combatants for mode in rules.modes(combatant) if mode.weapon == slot]


def _fresh(rules: Rules, recruit: Recruit) -> Combatant[Any]:
    return Combatant(recruit.sheet, recruit.arms, rules.fresh_turn(Victim(recruit.sheet)))


def _why_never_met(lineup: Lineup, squad: Squad, key: str) -> str:
    if key == "escape":
        last, why = _last_round(lineup, squad, key)
        able = _able_to_reach(lineup, squad, squad.goal.place, last, squad.goal.escape)
        return f"only {able} of the side can reach the place before {why}" if able < squad.goal.escape else ""
    if not squad.side.fights:
        return "a civilian side cannot win"
    rounds, (last, why) = getattr(squad.goal, key), _last_round(lineup, squad, key)
    if rounds > last:
        return f"it takes {counted(rounds, 'round')}, and {why}"
    place, rounds_to_arrive = _on_or_beside(lineup.board, squad.goal), last - rounds + 1
    if key == "hold" and not _able_to_reach(lineup, squad, place, rounds_to_arrive, 1):
        return f"nobody of the side can reach the place in time to hold it before {why}"
    return ""


def _last_round(lineup: Lineup, squad: Squad, key: str) -> tuple[int, str]:
    """The last round in which this goal could still win, and what ends the fight then."""
    limit = lineup.setup.round_limit
    endings = [(limit, f"round_limit ends the fight after round {limit}")]
    fighting = [other for other in lineup.squads if other.side.fights]
    # With a third side, one that is lasting out can be wiped out and the fight go on.
    rivals = [other for other in fighting if other is not squad] if len(fighting) == 2 else []
    for other in rivals if key == "survive" else [*rivals, squad]:
        if rounds := other.goal.survive:
            endings.append((rounds, f"{other.side.name} wins by surviving round {rounds}"))
    return min(endings)


def _on_or_beside(board: Board, goal: Goal) -> tuple[Cell, ...]:
    near = ((x + across, y + down) for x, y in goal.place for across in (-1, 0, 1) for down in (-1, 0, 1))
    return tuple(cell for cell in dict.fromkeys(near) if cell in board and board[cell].standable)


def _able_to_reach(lineup: Lineup, squad: Squad, place: tuple[Cell, ...], rounds: int, enough: int) -> int:
    """How many of the squad could get there in that many rounds, doing nothing else. It stops counting at `enough`."""
    able, turns = 0, rounds + bool(lineup.setup.opening)
    # A shot clock gives a fighter many turns in a round.
    untimed = lineup.rules.shared.turns.order is TurnOrder.SHOT_CLOCK
    for recruit in squad.recruits:
        walks = walking_inches(lineup.board, (recruit.position.cell,))
        inches = min(walks[y, x] for x, y in place)
        in_time = untimed or inches <= turns * _longest_move(lineup.rules, recruit)
        able += bool(inches < UNREACHABLE and in_time)
        if able == enough:
            break
    return able


def _longest_move(rules: Rules, recruit: Recruit) -> int:
    """In inches, with every action of a turn spent on going farther."""
    combatant = _fresh(rules, recruit)
    for _ in range(_MOST_MOVES_A_TURN):
        choices = [combatant, *(action.after for action in rules.actions(combatant) if not action.refusal)]
        combatant = max(choices, key=lambda choice: choice.turn.inches)
    return combatant.turn.inches
