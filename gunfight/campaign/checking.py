"""Trying a campaign out, since some mistakes show only once a job is laid out under its rules."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gunfight.campaign.content import WOUNDS, Campaign, campaign_path, read_campaign
from gunfight.campaign.jobs import deployment_of, offers
from gunfight.campaign.run import WON, Chapter, Run
from gunfight.campaign.saving import SavedRun
from gunfight.campaign.squad import can_take, new_run, rules_for
from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import counted, unknown
from gunfight.data.record import replace
from gunfight.data.tables import read_table
from gunfight.files.content.deployment import usual_roles
from gunfight.files.content.fighters import FighterEntry
from gunfight.files.content.trials import try_out_deployment
from gunfight.files.disk.kinds import kind_of


def open_campaign(name: str, rules: str | None = None) -> Campaign:
    """Raises a `FileMistake` with all that would stop a run of it, under its own rules or these."""
    return _tried_out(campaign_path(name), rules)


def check_campaign(path: Path) -> str:
    """What a campaign file or a saved run holds, in a few words."""
    if path.suffix.lower() == ".json":
        campaign = SavedRun.read(path).campaign
        return f"a run of {campaign.name}, under {campaign.spec.name}"
    campaign = _tried_out(path, None)
    return f"a campaign of {counted(len(campaign.written.stop), 'stop')}, under {campaign.spec.name}"


def _tried_out(path: Path, rules: str | None) -> Campaign:
    campaign = read_campaign(path, rules)
    problems = list(_unknown_kit(campaign)) or list(_faulty_traits(campaign)) or list(_faulty_jobs(campaign))
    if problems:
        raise FileMistake(str(path), dict.fromkeys(problems))
    return campaign


def is_a_campaign(path: Path) -> bool:
    """Whether it is a campaign file or a saved run. One that cannot be read is left for the usual check to explain."""
    with suppress(Mistake, OSError, ValueError, TypeError, RecursionError):
        if path.suffix.lower() == ".json":
            return "campaign" in json.loads(path.read_bytes())
        return kind_of(read_table(path)) == "campaign"
    return False


def _unknown_kit(campaign: Campaign) -> Iterator[tuple[str, str]]:
    written, rules = campaign.written, campaign.rules
    guns = {"start.sidearm": written.start.sidearm} | {f"prices.guns.{name}": name for name in written.prices.guns}
    armors = {f"prices.armor.{name}": name for name in written.prices.armor}
    roles = {f"kits[{number}].role": kit.role for number, kit in enumerate(written.kits, 1)}
    for name, job in written.jobs.items():
        if leader := job.leader:
            guns[f"jobs.{name}.leader.gun"], armors[f"jobs.{name}.leader.armor"] = leader.gun, leader.armor
            roles |= {f"jobs.{name}.leader.role": leader.role} if leader.role else {}
    known_roles = [*rules.roles, *usual_roles()]
    for what, given, known in (
        ("gun", guns, rules.stand_ins),
        ("armor", armors, rules.armors),
        ("role", roles, known_roles),
    ):
        yield from ((place, unknown(what, name, known)) for place, name in given.items() if name not in known)
    for number, kit in enumerate(written.kits, 1):
        if kit.gun in rules.stand_ins and not can_take(campaign, {"name": kit.gun, "fittings": kit.fittings}):
            yield f"kits[{number}].fittings", f"do not fit the {kit.gun} under {rules.name}"


def _with_everything(campaign: Campaign) -> Run:
    run = new_run(campaign, 0, "idle")
    return run.with_member(replace(run.squad[0], traits=tuple(campaign.written.traits), wounds=1))


def _faulty_traits(campaign: Campaign) -> Iterator[tuple[str, str]]:
    table = campaign.spec.table
    taken = {*table.get("stats", ()), *table.get("rule", ()), *FighterEntry.key_names()}
    for name in *campaign.written.traits, WOUNDS:
        if name in taken or (name == WOUNDS and name in campaign.written.traits):
            yield _place_of(f"rule.{name}"), f"has a name that is taken under {campaign.spec.name}; choose another"
            return
    try:
        rules_for(campaign, _with_everything(campaign).squad).build("the campaign")
    except FileMistake as mistake:
        yield from ((_place_of(place), problem) for place, problem in mistake.problems)


def _place_of(place: str) -> str:
    """A written rule's place in a house-rules file, as it is in a campaign file."""
    return re.sub(r"^(rule|stats)\.", "traits.", place).replace(f"traits.{WOUNDS}", WOUNDS)


def _faulty_jobs(campaign: Campaign) -> Iterator[tuple[str, str]]:
    """Each job is laid out once on each of its own maps, or else on a generated one."""
    run, written = _with_everything(campaign), campaign.written
    blank = Chapter("", WON, 0, 0, 0, 0, "", (), ())
    for name, job in written.jobs.items():
        stops = [number for number, stop in enumerate(written.stop) if name in stop.jobs]
        if not stops:
            yield f"jobs.{name}", "is offered at no stop"
            continue
        there = replace(run, chapters=(blank,) * stops[-1], goodwill=job.volunteer or 1)
        largest = max(offers(campaign, there), key=lambda offer: len(offer.guns))
        for ground in [ground for ground in job.grounds if ground in written.maps] or job.grounds[:1]:
            try:
                deployment = deployment_of(campaign, there, replace(largest, kind=name, job=job, ground=ground))
                if name == next(iter(written.jobs)):
                    try_out_deployment(deployment)
            except FileMistake as mistake:
                yield from ((f"jobs.{name}", ": ".join(filter(None, problem))) for problem in mistake.problems)
            except Mistake as mistake:
                yield f"jobs.{name}", str(mistake)
