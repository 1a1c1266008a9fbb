"""The jobs on offer at a stop, and each as an ordinary scenario."""

from itertools import cycle
from pathlib import Path

import numpy as np

from gunfight.campaign.content import MARKS, Campaign, Job, Risk
from gunfight.campaign.lots import Lots
from gunfight.campaign.run import MOST_WOUNDS, Death, Run
from gunfight.campaign.squad import can_afford_to_lose, can_take, fighter_entry, marks_on, newcomer, rules_for, shares
from gunfight.data.errors import Mistake
from gunfight.data.names import counted
from gunfight.data.record import Record, replace
from gunfight.data.tables import Table
from gunfight.engine.lineup import Recruit
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.maps import Map, map_from
from gunfight.files.content.scenarios import scenario_from
from gunfight.grid.board import Board, board_of
from gunfight.grid.generate import generate
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell
from gunfight.match.match import HUMAN, Match

SQUAD, FOES = 0, 1
"""The ids of the two sides in every job."""
_ROUNDS_TO_HOLD = 2
_ROUND_LIMIT = 20
_MOST_CIVILIANS_SPARED = 2
_LAST_CHANCE = "If you lose or retreat, the run ends."


class Offer(Record):
    number: int
    """Its place among the stop's offers."""
    kind: str
    job: Job
    risk_name: str
    risk: Risk
    ground: str
    place: str
    gang: str
    leader: str
    guns: tuple[str, ...]
    """One for each of the foes, besides a leader."""
    level: int
    pay: int

    @property
    def title(self) -> str:
        return f"{self.job.name} at {self.place}"[:60]


def offers(campaign: Campaign, run: Run) -> list[Offer]:
    """One for each of the stop's risks. The kind of job that was just done is offered only for want of others."""
    written = campaign.written
    stop, lots = written.stop[run.stop], Lots(run.seed, run.stop, "offers")
    places = Lots(run.seed, 0, "places").shuffled(written.names.places)
    found: list[Offer] = []
    last = run.chapters[-1].title if run.chapters else ""
    kinds = sorted(lots.shuffled(stop.jobs), key=lambda kind: last.startswith(f"{written.jobs[kind].name} at "))
    for number, (risk_name, kind) in enumerate(zip(stop.risks, cycle(kinds))):
        job, risk = written.jobs[kind], written.risks[risk_name]
        fresh = [ground for ground in job.grounds if ground not in (offer.ground for offer in found)]
        ground = lots.one_of(fresh or job.grounds)
        place = written.maps.get(ground, {}).get("name") or places[(3 * run.stop + number) % len(places)]
        guns = tuple(lots.one_of(stop.guns) for _ in range(max(1, stop.foes + job.foes + risk.foes)))
        level, pay = min(max(0, stop.level + risk.levels), 20), round(stop.pay * job.pay * risk.pay // 10_000, -1)
        gang, leader = lots.one_of(written.names.gangs), villain(campaign, run)
        found.append(Offer(number, kind, job, risk_name, risk, ground, place, gang, leader, guns, level, pay))
    return found


def villain(campaign: Campaign, run: Run) -> str:
    return Lots(run.seed, 0, "leader").one_of(campaign.written.names.leaders)


def told(text: str, **names: str) -> str:
    """Fill in words such as {place}. Any other braces are left as they are."""
    for key, name in names.items():
        text = text.replace(f"{{{key}}}", name)
    return text


def briefing(offer: Offer) -> str:
    return told(offer.job.briefing, place=offer.place, gang=offer.gang, leader=offer.leader)


def goal_in_words(offer: Offer, run: Run) -> str:
    rounds = counted(offer.job.rounds, "round")
    return {
        "showdown": "Beat them, or hold the middle",
        "hold": f"Hold the middle for {_ROUNDS_TO_HOLD} rounds out of {offer.job.rounds}",
        "survive": f"Keep them from holding the middle for {rounds}",
        "escape": f"Get {_must_escape(run)} of the squad to the far corner in {rounds}",
        "leader": f"Kill {offer.leader} in {rounds}",
    }[offer.job.goal]


def setting_out(campaign: Campaign, run: Run) -> Run:
    """The squad as it reaches the next job, once whatever was left untreated has done its harm."""
    squad, dead = [], list(run.dead)
    for member in run.squad:
        marks = dict(zip(member.marks, marks_on(campaign, member), strict=True))
        if any(mark.kills for mark in marks.values()):
            dead.append(Death(member, run.stop, "died on the road, for want of a doctor"))
            continue
        wounds = min(MOST_WOUNDS, member.wounds + sum(mark.wounds for mark in marks.values()))
        squad.append(replace(member, wounds=wounds, marks=tuple(name for name in marks if not marks[name].wounds)))
    return replace(run, squad=tuple(squad), dead=tuple(dead))


def start_job(campaign: Campaign, run: Run, offer: Offer, player: str = HUMAN) -> Match:
    """`run` has set out."""
    seed = Lots(run.seed, run.stop, f"dice {offer.number}").below(1_000_000)
    return Match.seated(deployment_of(campaign, run, offer), seed, [player, run.enemy])


def deployment_of(campaign: Campaign, run: Run, offer: Offer) -> Deployment:
    """A scenario counts ammunition in whole loads, so the squad's exact rounds are put in afterwards."""
    dealt = shares(campaign, run)
    table = _scenario_table(campaign, run, offer, dealt)
    deployment = deploy(scenario_from(table, Path(f"jobs.{offer.kind}"), rules_for(campaign, run.squad)))
    lineup, (ours, *others) = deployment.lineup, deployment.lineup.squads
    armed = [
        _with_rounds(lineup.rules, recruit, member.gun.name, dealt[member.name])
        for member, recruit in zip(run.squad, ours.recruits, strict=False)
    ]
    ours = replace(ours, recruits=(*armed, *ours.recruits[len(armed) :]))
    return replace(deployment, lineup=replace(lineup, squads=(ours, *others)))


def _with_rounds(rules: Rules, recruit: Recruit, gun: str, rounds: int) -> Recruit:
    for slot, weapon in enumerate(recruit.arms.weapons):
        if weapon.name == gun:
            loaded = min(rounds, rules.capacity(weapon))
            filled = replace(weapon, loaded=loaded, spare=rounds - loaded)
            return replace(recruit, arms=recruit.arms.replacing(slot, filled))
    return recruit


def _scenario_table(campaign: Campaign, run: Run, offer: Offer, dealt: dict[str, int]) -> Table:
    job, lots = offer.job, Lots(run.seed, run.stop, f"field {offer.number}")
    field = _field(campaign, offer, lots)
    ours = [fighter_entry(campaign, member, has_rounds=dealt[member.name] > 0) for member in run.squad]
    if job.volunteer and run.goodwill >= job.volunteer:
        ours.append(fighter_entry(campaign, newcomer(campaign, run, "volunteer")))
    foes = _foes(campaign, offer, lots)
    taken: list[Cell] = []
    for fighters, place in (ours, job.start), (foes, job.foes_start):
        for fighter, glyph in zip(fighters, cycle(MARKS[place])):
            taken.append(_free_cell(field.board, field.board.marked(glyph), taken))
            fighter["at"] = list(taken[-1])
    our_goal, their_goal = _goals(offer, run, field.board)
    sides: list[Table] = [
        {"name": "Your squad", "goal": our_goal | {"spare": _MOST_CIVILIANS_SPARED}, "fighter": ours},
        {"name": offer.gang, "personality": job.personality, "goal": their_goal, "fighter": foes},
    ]
    if cells := _street_cells(field.board, taken, lots)[: job.civilians]:
        crowd = [{"name": f"Local {number}", "level": 0, "at": list(cell)} for number, cell in enumerate(cells, 1)]
        sides.append({"name": "Townsfolk", "control": "civilian", "fighter": crowd})
    if job.goal == "escape":  # The way out has the same mark as the middle, which would look like another.
        rows = tuple(row.replace(OBJECTIVE, ".") for row in field.board.rows)
        field = replace(field, board=board_of(rows, field.board.cell_inches))
    way_out = "If it goes badly, you can retreat (X)." if can_afford_to_lose(campaign, run) else _LAST_CHANCE
    words = f"{briefing(offer)} {goal_in_words(offer, run)}. {way_out}"
    limit = max(_ROUND_LIMIT, job.rounds + 1)
    return {"name": offer.title, "briefing": words, "map": field.table, "side": sides, "round_limit": limit}


def _field(campaign: Campaign, offer: Offer, lots: Lots) -> Map:
    if offer.ground in campaign.written.maps:
        return map_from(campaign.written.maps[offer.ground], Path(offer.ground))
    return Map(offer.place, generate(offer.ground.replace("_", " "), lots.below(1_000_000)))


def _foes(campaign: Campaign, offer: Offer, lots: Lots) -> list[Table]:
    """A leader comes first. The first of the others has the risk's ammunition."""

    def armed(gun: str, ammo: str | None) -> list[Table]:
        special = {"name": gun, "ammo": ammo}
        return [special if ammo and can_take(campaign, special) else {"name": gun}]

    names = cycle(lots.shuffled(campaign.written.names.foes))
    foes: list[Table] = [
        {"name": next(names), "level": offer.level, "weapons": armed(gun, None if number else offer.risk.ammo)}
        for number, gun in enumerate(offer.guns)
    ]
    if leader := offer.job.leader:
        entry = {"name": offer.leader, "level": leader.level, "armor": leader.armor, "morale": 12}
        role = {"role": leader.role} if leader.role else {}
        foes.insert(0, entry | role | {"weapons": armed(leader.gun, leader.ammo)})
    return foes


def _goals(offer: Offer, run: Run, board: Board) -> tuple[Table, Table]:
    """The squad's, and the foes'."""
    in_time = {"survive": offer.job.rounds}
    match offer.job.goal:
        case "hold":
            return {"hold": _ROUNDS_TO_HOLD}, in_time
        case "survive":
            return in_time, {"hold": _ROUNDS_TO_HOLD} if board.marked(OBJECTIVE) else {}
        case "escape":
            return {"escape": _must_escape(run), "at": [list(cell) for cell in board.marked(MARKS["far"])]}, in_time
        case "leader":
            return {}, in_time | {"protect": offer.leader}
    return {}, {}


def _must_escape(run: Run) -> int:
    return max(1, len(run.squad) - 1)


def _free_cell(board: Board, marks: tuple[Cell, ...], taken: list[Cell]) -> Cell:
    """The nearest to the marks that is not beside a taken one, so that no side starts in a huddle."""
    inches = np.where(board.layer("standable") & ~board.layer("opaque"), walking_inches(board, marks), UNREACHABLE)
    for index in np.argsort(inches, axis=None, kind="stable")[: (inches < UNREACHABLE).sum()].tolist():
        x, y = board.cell_at(index)
        if all(abs(x - other_x) + abs(y - other_y) > 1 for other_x, other_y in taken):
            return x, y
    raise Mistake("the map has no room for everyone to start")


def _street_cells(board: Board, taken: list[Cell], lots: Lots) -> list[Cell]:
    """Floor in the middle half of the map, in any order."""
    xs, ys = range(board.width // 4, board.width * 3 // 4), range(board.height // 4, board.height * 3 // 4)
    return lots.shuffled((x, y) for y in ys for x in xs if board[x, y].glyph == "." and (x, y) not in taken)
