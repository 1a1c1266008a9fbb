"""Promotions: one member gains a level and a trait, and the other who was in line gains nothing."""

from gunfight.campaign.content import Campaign
from gunfight.campaign.lots import Lots
from gunfight.campaign.run import Run
from gunfight.campaign.squad import is_over
from gunfight.data.record import Record, replace

_TRAITS_EACH = 2
_TOP_LEVEL = 20


class Promotion(Record):
    member: str
    trait: str
    """Empty for one who has every trait already."""


def promotions(campaign: Campaign, run: Run) -> list[Promotion]:
    """The choices, if a promotion is due. In line are the best of the last job, and the greenest of the rest."""
    if not run.promotions or is_over(campaign, run):
        return []
    lots = Lots(run.seed, run.stop, f"promotion {run.promotions}")
    in_line = sorted(lots.shuffled(run.squad), key=lambda one: (one.name != run.chapters[-1].best, one.level))
    traits, found = lots.shuffled(campaign.written.traits), list[Promotion]()
    for member in in_line[:2]:
        offered = [promotion.trait for promotion in found]
        lacking = sorted((trait for trait in traits if trait not in member.traits), key=offered.__contains__)
        found += [Promotion(member.name, trait) for trait in lacking[:_TRAITS_EACH] or [""]]
    return found


def promote(campaign: Campaign, run: Run, promotion: Promotion) -> Run:
    member = run.member(promotion.member)
    marks = tuple(name for name in member.marks if campaign.between.marks[name].until != "promotion")
    traits = (*member.traits, promotion.trait) if promotion.trait else member.traits
    member = replace(member, level=min(member.level + 1, _TOP_LEVEL), traits=traits, marks=marks)
    return replace(run.with_member(member), promotions=run.promotions - 1)
