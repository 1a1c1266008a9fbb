"""The search for a fighter's best option: a spot to move to, and a deed to do there."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import chain, count

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.appraisal import Appraiser
from gunfight.ai.scoring.ground import Ground
from gunfight.ai.scoring.gunnery import Scores
from gunfight.ai.scoring.intent import Intent
from gunfight.ai.scoring.places import measure_places
from gunfight.ai.scoring.provoking import Provocation
from gunfight.ai.scoring.reach import Reach
from gunfight.ai.scoring.reply import Reply
from gunfight.ai.scoring.stakes import Stakes
from gunfight.ai.skill import Skill, Tactic
from gunfight.ai.tactics import chores, indirect, ricochets, run_ups, shooting, smoke, waiting
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker
from gunfight.ai.terms import Term, Terms, weighed
from gunfight.data.record import Record, replace
from gunfight.engine.queries.melee import provokes
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import EndTurn, Move, Order, SetStance
from gunfight.engine.state.world import Id, World

_Tactics = list[Callable[[Thinker], Iterator[Deeds]]]

TACTICS: _Tactics = [
    chores.waits,
    shooting.shots,
    run_ups.run_ups,
    shooting.cones,
    waiting.aims,
    indirect.grenades,
    indirect.drums,
    ricochets.into_rooms,
    smoke.for_a_friend,
    chores.gun_care,
    chores.first_aid,
    chores.tending,
]
"""Between options that score the same, the one from the earlier tactic is taken."""
LAST_RESORTS: _Tactics = [waiting.watches, indirect.through_cover, ricochets.bank_shots]
"""These seldom gain much, so they are looked at only when nothing else gains `_A_GOOD_TURN`."""
_A_GOOD_TURN = 0.2

_FOUND, _GUESSED = range(2)
_TRIES = 3
"""The most spots from which any one deed is worked out."""


class Brief(Record, eq=False):
    """Who is deciding, and all that shapes the decision but the weights."""

    actor: Id
    skill: Skill
    risk_limit: int
    intent: Intent
    route: int = 0
    has_risen: bool = False


class Option(Record, eq=False):
    orders: tuple[Order, ...]
    terms: Terms
    score: float
    """It is rounded, so that the last bits of a float never decide between options."""


class Search:
    """It measures the ground once, and can then rank the options by any weights."""

    def __init__(self, view: View, beliefs: Beliefs, brief: Brief) -> None:
        self.view, self.beliefs, self.brief = view, beliefs, brief
        skill, wanted = brief.skill, brief.skill.judgment
        may_run = not beliefs.in_sight or brief.intent.is_pressing
        may_lie = Term.PRONE in wanted and not brief.has_risen and any(map(beliefs.is_real, beliefs.enemies))
        self.reach = reach = Reach(view, brief.actor, skill.cells, brief.intent, may_run=may_run, may_lie=may_lie)
        ground = Ground(beliefs, reach, skill.vantages)
        reply = Reply(ground)
        self.places = measure_places(ground, reply, brief.intent, wanted, brief.route)
        self._arrival = reply.arrival
        provocation = Provocation(ground)
        self._blows = provocation.on_acting
        if provocation.on_the_way is not None and Term.UNDER_WATCH in wanted:
            self.places[Term.UNDER_WATCH] = self.places.get(Term.UNDER_WATCH, 0) + provocation.on_the_way
        bounces = Tactic.RICOCHET not in skill.forgoes
        stakes = Stakes(ground, reply, wanted, is_advancing=brief.intent.errand is not None)
        self.appraiser = Appraiser(stakes, brief.risk_limit, skill.appraisals, counts_ricochets=bounces)
        self._cones_pin = view.rules.shared.suppression.pins
        self._may_go_down = np.full(len(reach.cells), not reach.combatant.turn.settled)
        # Whoever gets up has to do something by it.
        on_rising = reach.lying.stop if reach.combatant.down else 0
        self._may_go_down[on_rising : on_rising + 1] &= not (reach.combatant.down or brief.has_risen)

    def ranked(self, weights: Terms) -> Iterator[Option]:
        """Yield the options, best first. Each is worked out in full only once its estimate is the best that is left."""
        lying, nothing = self.reach.lying, np.zeros((2, len(self.reach.cells)))
        up, down = sum((weights[term] * measure for term, measure in self.places.items()), nothing)
        if Term.INTO_A_CONE in self.places and self._cones_pin:
            up, down = np.where(self.places[Term.INTO_A_CONE], -np.inf, (up, down))  # Nobody gets through one.
        exposed = up.copy()
        exposed[lying] = down[lying]
        hides = self._may_go_down & (down > exposed)
        resting = np.where(hides, down, exposed)

        danger = self.places.get(Term.RETURN_FIRE, nothing) + self.places.get(Term.FLANKED, nothing)
        thinker = Thinker(self.appraiser, self.brief.skill, weights, danger, self._blows)
        leads: list[_Entry] = []
        arrivals = count()

        def follow(lead: _Lead) -> None:
            if (best := lead.best()) > -np.inf:
                heappush(leads, (-best, _GUESSED, next(arrivals), lead))

        def consider(tactics: _Tactics) -> None:
            for deeds in chain.from_iterable(tactic(thinker) for tactic in tactics):
                gains = deeds.estimates
                if self._arrival is not None:
                    arrival = self._arrival[0 if deeds.before_moving else deeds.spots]
                    gains = np.where(gains > 0, np.maximum(gains, 0) * arrival, gains)
                follow(_Lead(deeds, gains + (resting if deeds.may_hide else exposed)[deeds.spots]))

        consider(TACTICS)
        heappush(leads, (-round(resting.max().item() + _A_GOOD_TURN, 6), _GUESSED, next(arrivals), LAST_RESORTS))
        while leads:
            *_, lead = heappop(leads)
            if isinstance(lead, Option):
                yield lead
            elif isinstance(lead, list):
                consider(lead)
            elif lead.has_to_avoid_bystanders():
                follow(lead)
            else:
                deeds, row, spot = lead.deeds, lead.row, lead.spot
                if deed := deeds.work_out(row, 0 if deeds.before_moving else spot):
                    option = self._option(deeds, deed, spot, weights, hides=deeds.may_hide and bool(hides[spot]))
                    heappush(leads, (-option.score, _FOUND, next(arrivals), option))
                # Whatever else the estimate left out, it would be the same from the next best spot.
                is_spoiled = not deed or bool(deed.gains.get(Term.BYSTANDERS))
                lead.cross_off(may_try_elsewhere=is_spoiled and not deeds.before_moving)
                follow(lead)

    def best_after(self, first: Order, change: Callable[[World], None], cost: Term, weights: Terms) -> Option:
        """The best option that begins with an order which makes that change to the world, for one of that cost."""
        seen, believed = self.view.copy(), self.beliefs.view.copy()
        change(seen.world)
        change(believed.world)
        then = next(Search(seen, replace(self.beliefs, view=believed), self.brief).ranked(weights))
        return Option((first, *then.orders), then.terms | {cost: 1}, round(then.score + weights[cost], 6))

    def _option(self, deeds: Deeds, deed: Deed, spot: int, weights: Terms, *, hides: bool) -> Option:
        actor, reach, gait = self.brief.actor, self.reach, self.reach.gait_of(spot)
        move = (Move(actor, reach.cells[spot]),) if reach.inches[spot] else ()
        orders = (*deed.orders, *move) if deeds.before_moving else (*gait.first, *move, *gait.last, *deed.orders)
        # A deed that comes first, and leaves more to do, puts off the move until that has been thought over.
        if deed.moves_itself or (deeds.before_moving and not deed.ends_turn):
            orders = deed.orders
        if deed.ends_turn:
            orders += (SetStance(actor, down=True),) if hides else ()
            orders += (EndTurn(actor),)
        terms, ends_down, acts_on = deed.gains, hides or gait.combatant.down, 0 if deeds.before_moving else spot
        if self._arrival is not None:
            terms = {term: measure * self._arrival.item(acts_on) for term, measure in terms.items()}
        terms = terms | {term: terms.get(term, 0) + _at(one, ends_down, spot) for term, one in self.places.items()}
        view = reach.gaits[0].view
        if self._blows is not None and any(provokes(view.rules, view.world, order) for order in deed.orders):
            terms[Term.UNDER_WATCH] = terms.get(Term.UNDER_WATCH, 0) + self._blows.item(acts_on)
        return Option(orders, terms, round(weighed(terms, weights), 6))


class _Lead:
    """Some deeds, and the estimated score of each from each spot that has not been ruled out."""

    def __init__(self, deeds: Deeds, scores: Scores) -> None:
        self.deeds, self._scores = deeds, scores.round(6)
        self._too_risky = deeds.too_risky
        self._tried: list[int] = []
        self.row = self.spot = 0

    def best(self) -> float:
        """Point `row` and `spot` at the best that is left, and return its score."""
        index = int(self._scores.argmax())
        self.row, column = divmod(index, self._scores.shape[1])
        self.spot = self.deeds.spots.start + column
        return float(self._scores.item(index))

    def has_to_avoid_bystanders(self) -> bool:
        """The first time, it rules out all that is too risky, and says whether the best was among that."""
        too_risky, self._too_risky = self._too_risky, None
        if too_risky is None:
            return False
        np.copyto(self._scores, -np.inf, where=too_risky())
        return bool(self._scores.item(self.row, self.spot - self.deeds.spots.start) == -np.inf)

    def cross_off(self, *, may_try_elsewhere: bool) -> None:
        self._tried.append(self.row)
        if may_try_elsewhere and self._tried.count(self.row) < _TRIES:
            self._scores[self.row, self.spot - self.deeds.spots.start] = -np.inf
        else:
            self._scores[self.row] = -np.inf


_Entry = tuple[float, int, int, _Lead | Option | _Tactics]
"""It sorts by score, then with what is known before what is guessed, and then in the order of arrival."""


def _at(measure: Scores, down: bool, spot: int) -> float:
    """One figure of an array that could be broadcast to [down, spot]."""
    if measure.ndim == 1:
        return float(measure.item(spot))
    return float(measure.item(int(down), spot if measure.shape[1] > 1 else 0))
