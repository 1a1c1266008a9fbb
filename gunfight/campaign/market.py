"""What can be bought and sold at a stop."""

from collections.abc import Iterator

from gunfight.campaign.content import Campaign
from gunfight.campaign.lots import Lots
from gunfight.campaign.run import MOST_WOUNDS, Gun, Member, Run
from gunfight.campaign.squad import can_take, fittings_of, gun_entry, newcomer, works
from gunfight.data.errors import Mistake
from gunfight.data.names import counted, spoken
from gunfight.data.record import Record, replace
from gunfight.rules.between import Mark

BOX, CASES, SURGEON, RECRUIT, GUN, ARMOR, SWAP, SALE, SERVICE = (
    "box", "cases", "surgeon", "recruit", "gun", "armor", "swap", "sale", "service",
)  # fmt: skip
_GUNS_ON_SALE = 2


class Deal(Record):
    kind: str
    title: str
    """Deals with the same title are one line of the market, and differ in whom they are for."""
    says: str
    price: int
    """Below 0 for a sale."""
    after: Run
    """The run once it is done, but for the paying."""
    member: str = ""
    item: str = ""
    rounds: int = 0
    """The ammunition that it uses up."""


def deals(campaign: Campaign, run: Run) -> list[Deal]:
    """All that is on offer, whether or not the squad can pay."""
    kinds = _ammunition, _surgeon, _recruit, _services, _guns, _armor, _spares
    return [deal for kind in kinds for deal in kind(campaign, run)]


def can_pay(run: Run, deal: Deal) -> bool:
    return deal.price <= run.money and deal.rounds <= run.rounds


def make_deal(run: Run, deal: Deal) -> Run:
    if not can_pay(run, deal):
        short = f"${deal.price - run.money}" if deal.price > run.money else counted(deal.rounds - run.rounds, "bullet")
        raise Mistake(f"You are {short} short.")
    after = deal.after
    bought = (*run.bought, f"{deal.kind} {deal.item}")
    return replace(after, money=after.money - deal.price, rounds=after.rounds - deal.rounds, bought=bought)


def gun_in_words(gun: Gun) -> str:
    extras = ", ".join(name.replace("_", " ") for name in (*gun.fittings, *gun.marks))
    return f"{spoken(gun.name)} ({extras})" if extras else spoken(gun.name)


def _ammunition(campaign: Campaign, run: Run) -> Iterator[Deal]:
    prices, salvage = campaign.written.prices, campaign.between.salvage
    says = "Every gun draws on the one stock, and takes up to three loads to a job. What is not fired comes back."
    yield Deal(
        BOX, f"Buy {prices.box_rounds} bullets", says, prices.box, replace(run, rounds=run.rounds + prices.box_rounds)
    )
    if salvage and run.cases:
        count = min(run.cases, prices.box_rounds)
        price = -(-count * prices.box * salvage.percent // (100 * prices.box_rounds))
        after = replace(run, rounds=run.rounds + count, cases=run.cases - count)
        yield Deal(CASES, f"{salvage.service}: {count}", salvage.says, price, after)


def _surgeon(campaign: Campaign, run: Run) -> Iterator[Deal]:
    says = f"{campaign.written.wounds['says']} A fall gives one, as does ending a job at half health. "
    says += f"Whoever falls with {MOST_WOUNDS} dies."
    for member in run.squad:
        if member.wounds:
            after = run.with_member(replace(member, wounds=member.wounds - 1))
            yield Deal(SURGEON, "Heal a wound", says, campaign.written.prices.surgeon, after, member.name)


def _recruit(campaign: Campaign, run: Run) -> Iterator[Deal]:
    recruit = newcomer(campaign, run, "recruit")
    if len(run.squad) < campaign.written.start.squad and f"{RECRUIT} {recruit.name}" not in run.bought:
        marks = tuple(name for name, mark in campaign.between.marks.items() if mark.comes == "hiring")
        after = replace(run, squad=(*run.squad, replace(recruit, marks=marks)))
        says = f"A level {recruit.level} {recruit.role}, who brings a gun: {gun_in_words(recruit.gun)}."
        yield Deal(RECRUIT, f"Hire {recruit.name}", says, campaign.written.prices.recruit, after, item=recruit.name)


def _guns(campaign: Campaign, run: Run) -> Iterator[Deal]:
    """None is cheaper than the cheapest that the stop's foes carry, so the stock gets better along the road."""
    prices = campaign.gun_prices
    least = min(prices[name] for name in campaign.written.stop[run.stop].guns)
    stock = Lots(run.seed, run.stop, "guns").shuffled(name for name in prices if prices[name] >= least)
    for name in stock[:_GUNS_ON_SALE]:
        if f"{GUN} {name}" not in run.bought:
            title, says = f"Buy the {spoken(name)}", f"{_row(campaign, name)} The old gun becomes a spare."
            for member in run.squad:
                yield Deal(GUN, title, says, prices[name], _rearmed(run, member, Gun(name)), member.name, name)


def _armor(campaign: Campaign, run: Run) -> Iterator[Deal]:
    prices = campaign.written.prices.armor
    for name in Lots(run.seed, run.stop, "armor").shuffled(prices)[:1]:
        for member in run.squad:
            if f"{ARMOR} {name}" not in run.bought and prices.get(member.armor, -1) < prices[name]:
                after, says = run.with_member(replace(member, armor=name)), _row(campaign, name, "armors")
                yield Deal(ARMOR, f"Buy the {spoken(name)}", says, prices[name], after, member.name, name)


def _spares(campaign: Campaign, run: Run) -> Iterator[Deal]:
    """Each spare gun can be given to someone, or sold. One that does not work fetches half."""
    for gun in dict.fromkeys(run.spares):
        place = run.spares.index(gun)
        without = replace(run, spares=run.spares[:place] + run.spares[place + 1 :])
        title, says = f"Spare {gun_in_words(gun)}", f"{_row(campaign, gun.name)} Sell it, or give it to someone."
        value = campaign.gun_prices[gun.name] * campaign.written.prices.resale // (100 if works(campaign, gun) else 200)
        yield Deal(SALE, title, says, -value, without, item=gun.name)
        for member in run.squad:
            if member.gun != gun:
                yield Deal(SWAP, title, says, 0, _rearmed(without, member, gun), member.name, gun.name)


def _rearmed(run: Run, member: Member, gun: Gun) -> Run:
    return replace(run.with_member(replace(member, gun=gun)), spares=(*run.spares, member.gun))


def _row(campaign: Campaign, name: str, table: str = "weapons") -> str:
    """Its figures, as the rule book has them."""
    return f"{spoken(name).capitalize()}: {campaign.rules.book.row(table, name)}."


def _services(campaign: Campaign, run: Run) -> Iterator[Deal]:
    """The ruleset's own. Each try has its own luck, which the seed has already decided."""
    for name, mark in campaign.between.marks.items():
        for member in run.squad:
            if not (served := _served(campaign, member, name, mark)):
                continue
            lots = Lots(run.seed, run.stop, f"{name} {run.bought.count(f'{SERVICE} {name}')}")
            result = served if lots.happens(mark.chance) else member
            result = replace(result, wounds=min(MOST_WOUNDS, result.wounds + lots.happens(mark.mishap)))
            after, says = run.with_member(result), _with_its_odds(mark)
            yield Deal(SERVICE, mark.service, says, mark.price, after, member.name, name, mark.rounds)


def _served(campaign: Campaign, member: Member, name: str, mark: Mark) -> Member | None:
    """The member once the service has worked, or None if they have no use for it."""
    gun, marks = member.gun, campaign.between.marks
    if not mark.is_on_a_gun:
        return replace(member, marks=_without(member.marks, name)) if name in member.marks else None
    if mark.comes != "bought":
        return replace(member, gun=replace(gun, marks=_without(gun.marks, name))) if name in gun.marks else None
    if mark.becomes:
        made = replace(gun, name=mark.becomes.get(gun.name, ""))
        is_possible = made.name in campaign.gun_prices and can_take(campaign, gun_entry(campaign, made))
        return replace(member, gun=made) if is_possible else None
    fittings = fittings_of(campaign, gun)
    if name in gun.marks or mark.fitting in fittings or (mark.needs and mark.needs not in fittings):
        return None
    kept = (other for other in gun.marks if not mark.group or marks[other].group != mark.group)
    changed = replace(gun, marks=(*kept, name))
    entry = gun_entry(campaign, changed)
    return replace(member, gun=changed) if entry != gun_entry(campaign, gun) and can_take(campaign, entry) else None


def _without(marks: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in marks if other != name)


def _with_its_odds(mark: Mark) -> str:
    sentences = [mark.says]
    if mark.chance < 100:
        sentences.append(f"It works {mark.chance}% of the time, and is paid for either way.")
    if mark.mishap:
        sentences.append(f"There is a {mark.mishap}% chance of a wound.")
    if mark.wounds:
        sentences.append(f"Untreated, it gives {counted(mark.wounds, 'wound')}.")
    return " ".join(sentences)
