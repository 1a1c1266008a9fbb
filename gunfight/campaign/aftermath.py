"""What a fight leaves: the pay, the wounds, the dead, and the guns and rounds that come back."""

from functools import partial

from gunfight.campaign.content import Campaign
from gunfight.campaign.jobs import FOES, SQUAD, Offer
from gunfight.campaign.run import LOST, MOST_WOUNDS, RETREATED, WON, Chapter, Death, Gun, Member, Run
from gunfight.campaign.squad import can_afford_to_lose, shares
from gunfight.data.names import spoken
from gunfight.data.record import replace
from gunfight.engine.queries import goals
from gunfight.engine.queries.fighters import conditions_of, eyes_of, health_left, sees, side_of
from gunfight.engine.state.components import DEAD, ESCAPED, Arms, Identity, Out, Position, Weapon
from gunfight.engine.state.events import Attacked, Dropped, PatchedUp, Spent
from gunfight.engine.state.world import Id, World
from gunfight.engine.systems import ending
from gunfight.match.match import Match
from gunfight.match.tally import tallies


def retreat(match: Match) -> None:
    match.rule(partial(ending.retreat, side=SQUAD))


def price_of_retreat(campaign: Campaign, run: Run, match: Match) -> list[str]:
    """In sentences. Sight is the same both ways, so the squad's own view tells who is under fire."""
    world = match.view(SQUAD).world
    lines = ["You get no pay, and lose 1 goodwill." if can_afford_to_lose(campaign, run) else "The run ends here."]
    for member, fighter in _fighters(run, world):
        if _is_down(world, fighter) and world.get(fighter, Out).how != DEAD:
            lines.append(f"{member.name} is left behind, and dies.")
        elif _is_under_fire(world, fighter):
            fate = "dies of a third wound" if member.wounds >= MOST_WOUNDS else "takes a wound"
            lines.append(f"{member.name} is in the enemy's sight, and {fate}.")
    return lines


def settle(campaign: Campaign, run: Run, offer: Offer, match: Match) -> Run:
    """The run at its next stop, now that the fight is over."""
    fight = _Aftermath(campaign, run, match)
    squad, dead, found, taken = list[Member](), list(run.dead), list[Gun](), list[str]()
    rounds = run.rounds - sum(shares(campaign, run).values())
    for member, fighter in _fighters(run, fight.world):
        after, death = fight.as_they_came_out(member, fighter), fight.death_of(member, fighter)
        if death:
            dead.append(Death(after, run.stop, death))
        else:
            squad.append(after)
        if fight.won or not death:
            guns = fight.guns_of(fighter)
            rounds += sum(gun.rounds for gun in guns)
            own = next((gun for gun in guns if gun.name == member.gun.name), None)
            found += [fight.marked(Gun(gun.name), gun) for gun in guns if gun is not own]
            found += [after.gun] if death and own else []
            taken += [member.gun.name] if not death and not own else []
    for name in taken:  # A gun that was picked up from a fallen friend goes back to them.
        if borrowed := next((gun for gun in found if gun.name == name), None):
            found.remove(borrowed)
    found += fight.best_gun_left()
    civilians = len(goals.civilians_hurt(fight.world, SQUAD))
    pay = max(0, offer.pay - civilians * campaign.written.prices.civilian) if fight.won else 0
    goodwill = (offer.job.goodwill if fight.won else -1) - civilians
    wounded = tuple(member.name for member in squad if member.wounds > run.member(member.name).wounds)
    fired, best, names = fight.rounds_fired(), fight.best(), tuple(gun.name for gun in found)
    return replace(
        run,
        money=run.money + pay,
        rounds=rounds,
        goodwill=max(0, run.goodwill + goodwill),
        squad=tuple(squad),
        spares=(*run.spares, *found),
        dead=tuple(dead),
        chapters=(
            *run.chapters,
            Chapter(offer.title, fight.outcome, pay, goodwill, fired, civilians, best, wounded, names),
        ),
        promotions=offer.risk.promotions if fight.won else 0,
        cases=fired if fight.won else 0,
        bought=(),
    )


def _fighters(run: Run, world: World) -> list[tuple[Member, Id]]:
    ours = [fighter for fighter, who in world.all(Identity) if who.side == SQUAD]
    return list(zip(run.squad, ours, strict=False))  # A volunteer comes last, and is no member.


def _is_down(world: World, fighter: Id) -> bool:
    out = world.find(fighter, Out)
    return out is not None and out.is_a_casualty


def _is_under_fire(world: World, fighter: Id) -> bool:
    here = world.find(fighter, Position)
    return here is not None and any(sees(world, eye, here) for eye in eyes_of(world, FOES))


class _Aftermath:
    def __init__(self, campaign: Campaign, run: Run, match: Match) -> None:
        assert match.ending is not None
        self.campaign, self.run, self.events = campaign, run, match.events()
        self.world, self.rules = match.saved.fight.world, match.saved.fight.rules
        self.won = match.ending.winner == SQUAD
        self.holds_the_field = self.won and match.ending.cause != ESCAPED
        self.outcome = WON if self.won else RETREATED if match.ending.cause == goals.RETREATED else LOST
        self.tallies = tallies(self.rules.book, self.world, self.events)
        self.felled_by: dict[Id, Id] = {}
        for event in self.events:
            if isinstance(event, Dropped) and event.by is not None and event.by != event.fighter:
                self.felled_by[event.fighter] = event.by

    def death_of(self, member: Member, fighter: Id) -> str:
        """How they died, or nothing if they live."""
        by = self.felled_by.get(fighter)
        killer = "" if by is None else f" by {self.world.get(by, Identity).name}"
        if _is_down(self.world, fighter) and self.world.get(fighter, Out).how == DEAD:
            return f"was killed{killer}"
        if _is_down(self.world, fighter) and not self.won:
            return f"was shot down{killer}, and left behind"
        if member.wounds >= MOST_WOUNDS and self._fell(fighter):
            return "died of a third wound"
        return ""

    def _fell(self, fighter: Id) -> bool:
        """Leaving a lost field under fire counts as a fall."""
        was_patched = any(isinstance(event, PatchedUp) and event.fighter == fighter for event in self.events)
        return was_patched or _is_down(self.world, fighter) or (not self.won and _is_under_fire(self.world, fighter))

    def as_they_came_out(self, member: Member, fighter: Id) -> Member:
        rules, world = self.rules, self.world
        is_badly_hurt = 2 * health_left(rules, world, fighter) <= rules.health(world.get(fighter, rules.sheet_type))
        wounds = min(MOST_WOUNDS, member.wounds + (self._fell(fighter) or is_badly_hurt))
        conditions = [spoken(condition.name) for condition in conditions_of(world, fighter)]
        gained = [
            name
            for name, mark in self.campaign.between.marks.items()
            if mark.comes == "condition" and any(condition.startswith(mark.causes) for condition in conditions)
        ]
        kills = sum(
            by == fighter and side_of(world, victim) == FOES and _is_down(world, victim)
            for victim, by in self.felled_by.items()
        )
        own = next((gun for gun in self.guns_of(fighter) if gun.name == member.gun.name), None)
        was_fired = any(
            isinstance(event, Attacked) and (event.fighter, event.weapon) == (fighter, member.gun.name)
            for event in self.events
        )
        gun = self.marked(member.gun, own, was_fired=was_fired) if own else member.gun
        marks = tuple(dict.fromkeys([*member.marks, *gained]))
        return replace(member, wounds=wounds, marks=marks, kills=member.kills + kills, gun=gun)

    def marked(self, gun: Gun, weapon: Weapon, *, was_fired: bool = True) -> Gun:
        """A fault that leaves no mark is mended on the road."""
        marks = self.campaign.between.marks
        kept = [name for name in gun.marks if marks[name].until != "job"]
        for name, mark in marks.items():
            if (mark.comes == "firing" and was_fired) or (mark.comes == "fault" and weapon.fault in mark.causes):
                kept.append(name)
        return replace(gun, marks=tuple(dict.fromkeys(kept)))

    def guns_of(self, fighter: Id) -> list[Weapon]:
        """Those that have a price, which leaves out the sidearm."""
        return [weapon for weapon in self.world.get(fighter, Arms).weapons if weapon.name in self.campaign.gun_prices]

    def best_gun_left(self) -> list[Gun]:
        """The dearest gun on a beaten foe, if the squad has the field to search."""
        foes = [foe for foe, out in self.world.all(Out) if side_of(self.world, foe) == FOES and out.leaves_a_body]
        guns = [gun for foe in foes for gun in self.guns_of(foe)]
        if not guns or not self.holds_the_field:
            return []
        best = max(guns, key=lambda gun: self.campaign.gun_prices[gun.name])
        return [self.marked(Gun(best.name), best)]

    def rounds_fired(self) -> int:
        spent = (event for event in self.events if isinstance(event, Spent))
        return sum(event.bullets for event in spent if side_of(self.world, event.fighter) == SQUAD)

    def best(self) -> str:
        dealt = {member.name: self.tallies[fighter].dealt for member, fighter in _fighters(self.run, self.world)}
        return max(dealt, key=dealt.__getitem__) if any(dealt.values()) else ""
