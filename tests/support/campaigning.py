"""Runs of the bundled campaign, with fights that are decided by decree."""

from functools import cache

from gunfight.campaign.aftermath import settle
from gunfight.campaign.content import campaign_path, read_campaign
from gunfight.campaign.jobs import FOES, SQUAD, offers, start_job
from gunfight.campaign.market import deals, make_deal
from gunfight.campaign.run import WON, Chapter, Gun
from gunfight.campaign.squad import new_run
from gunfight.data.record import replace
from gunfight.engine.attack.tree import Drop
from gunfight.engine.loop import advance
from gunfight.engine.queries.fighters import standing
from gunfight.engine.state.commands import EndTurn
from gunfight.engine.state.components import DEAD, Identity
from gunfight.engine.systems.effects import resolve

BUNDLED = campaign_path("long-road")


@cache
def road(rules=None):
    return read_campaign(BUNDLED, rules and f"bundled:{rules}")


def begun(rules=None, seed=1, stop=0, **changes):
    """A run against foes who never act, in which the first member has a plain smg."""
    run = new_run(road(rules), seed, "idle")
    chapters = (Chapter("Errand at Nowhere", WON, 0, 0, 0, 0, "", (), ()),) * stop
    return replace(first_with(run, gun=Gun("smg")), chapters=chapters, **changes)


def first_with(run, **changes):
    return run.with_member(replace(run.squad[0], **changes))


def fighter(match, name):
    return next(number for number, who in match.saved.fight.world.all(Identity) if who.name == name)


def begin(match):
    """Past the placing."""
    while not match.round:
        match.play(EndTurn(match.view(match.acting).ready[0]))


def fell(match, victims, how=DEAD, by=None):
    def ruling(fight):
        for victim in victims:
            resolve(fight, Drop(how), victim if by is None else by, victim)
        advance(fight)

    match.rule(ruling)


def win(match):
    world = match.saved.fight.world
    fell(match, standing(world, FOES), by=standing(world, SQUAD)[0])


class Job:
    """The first on offer, or the first of a kind."""

    def __init__(self, run, rules=None, kind=None):
        self.campaign, self.run = road(rules), run
        self.offer = offers(self.campaign, run)[0]
        if kind:
            job = self.campaign.written.jobs[kind]
            self.offer = replace(self.offer, kind=kind, job=job, ground=job.grounds[0])
        self.match = start_job(self.campaign, run, self.offer)
        self.ids = [fighter(self.match, member.name) for member in run.squad]

    @property
    def world(self):
        return self.match.saved.fight.world

    def won(self):
        win(self.match)
        return self.settled()

    def settled(self):
        return settle(self.campaign, self.run, self.offer, self.match)


def deal(run, title, rules=None, member=None):
    """The run after the first deal whose title starts like this."""
    offered = (one for one in deals(road(rules), run) if one.title.startswith(title) and member in (None, one.member))
    return make_deal(run, next(offered))
