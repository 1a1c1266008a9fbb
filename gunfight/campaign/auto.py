"""Whole runs played by the AI, with plain choices between the fights."""

from collections.abc import Callable

from gunfight.campaign import market
from gunfight.campaign.aftermath import retreat, settle
from gunfight.campaign.content import Campaign
from gunfight.campaign.jobs import SQUAD, Offer, offers, setting_out, start_job
from gunfight.campaign.lots import Lots
from gunfight.campaign.market import Deal, can_pay, deals, make_deal
from gunfight.campaign.promotion import promote, promotions
from gunfight.campaign.run import Run
from gunfight.campaign.squad import can_afford_to_lose, full_load, is_over, new_run
from gunfight.engine.queries.fighters import standing
from gunfight.engine.queries.goals import escaped
from gunfight.match.match import Match

_ROUNDS_A_GUN = 20
"""It buys no more than this for any one gun."""


def fight_it(campaign: Campaign, run: Run, offer: Offer, level: str) -> Match:
    """It retreats once three have become one, unless that would end the run."""
    match = start_job(campaign, run, offer, level)
    may_retreat = len(run.squad) > 2 and can_afford_to_lose(campaign, run)
    while not match.ending:
        if may_retreat and match.acting == SQUAD and _is_a_rout(match):
            retreat(match)
        else:
            match.step()
    return match


def _is_a_rout(match: Match) -> bool:
    world = match.saved.fight.world
    return len(standing(world, SQUAD)) == 1 and not escaped(world, SQUAD) and len(match.view(SQUAD).enemies) > 1


def play_run(
    campaign: Campaign,
    seed: int,
    level: str,
    enemy: str,
    favorite: str = "",
    fight: Callable[[Campaign, Run, Offer, str], Match] = fight_it,
) -> Run:
    """It takes jobs and promotions by lot, but for `favorite`: a trait or a kind of job to take whenever it can."""
    run = new_run(campaign, seed, enemy)
    while not is_over(campaign, run):
        while choices := promotions(campaign, run):
            choices = Lots(seed, run.stop, f"auto promotion {run.promotions}").shuffled(choices)
            run = promote(campaign, run, min(choices, key=lambda choice: choice.trait != favorite))
        while deal := _next_deal(campaign, run):
            run = make_deal(run, deal)
        jobs = Lots(seed, run.stop, "auto job").shuffled(offers(campaign, run))
        offer = min(jobs, key=lambda offer: offer.kind != favorite)
        if (run := setting_out(campaign, run)).squad:
            run = settle(campaign, run, offer, fight(campaign, run, offer, level))
    return run


def _next_deal(campaign: Campaign, run: Run) -> Deal | None:
    """It sells its spares, and then sees to treatment and repairs, a recruit, ammunition, wounds and armor."""
    wanted_rounds = sum(min(full_load(campaign, member), _ROUNDS_A_GUN) for member in run.squad)
    ammunition = [market.CASES, market.BOX] if run.rounds < wanted_rounds else []
    order = [market.SALE, market.SERVICE, market.RECRUIT, *ammunition, market.SURGEON, market.ARMOR]

    def is_wanted(deal: Deal) -> bool:
        is_a_luxury = deal.kind == market.SERVICE and campaign.between.marks[deal.item].comes == "bought"
        return deal.kind in order and can_pay(run, deal) and not is_a_luxury

    def urgency(deal: Deal) -> tuple[int, int]:
        return order.index(deal.kind), -run.member(deal.member).wounds if deal.member else 0

    return min(filter(is_wanted, deals(campaign, run)), key=urgency, default=None)
