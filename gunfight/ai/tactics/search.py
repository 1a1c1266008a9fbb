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
from gunfight.ai.tactics import chores, indirect, ricochets, run_ups, shooting, waiting
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker
from gunfight.ai.terms import Term, Terms, weighed
from gunfight.data.record import Record
from gunfight.engine.queries.melee import provokes
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import EndTurn, Move, Order, SetStance
from gunfight.engine.state.world import Id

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
        self.brief, skill, wanted = brief, brief.skill, brief.skill.judgment
        may_run = not beliefs.in_sight or brief.intent.is_pressing
        self.reach = reach = Reach(view, brief.actor, skill.cells, brief.intent, may_run=may_run)
        ground = Ground(beliefs, reach, skill.vantages)
        reply = Reply(ground)
        self.places = measure_places(ground, reply, brief.intent, wanted, brief.route)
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
        self._may_go_down[reach.lying if reach.lying else 0 : reach.lying + 1] &= not (reach.lying or brief.has_risen)

    def ranked(self, weights: Terms) -> Iterator[Option]:
        """Yield the options, best first. Each is worked out in full only once its estimate is the best that is left."""
        lying, nothing = self.reach.lying, np.zeros((2, len(self.reach.cells)))
        up, down = sum((weights[term] * measure for term, measure in self.places.items()), nothing)
        if Term.INTO_A_CONE in self.places and self._cones_pin:
            up, down = np.where(self.places[Term.INTO_A_CONE], -np.inf, (up, down))  # Nobody gets through one.
        hides = self._may_go_down & (down > up)
        hides[:lying] = True
        exposed, resting = np.concatenate([down[:lying], up[lying:]]), np.where(hides, down, up)

        danger = self.places.get(Term.RETURN_FIRE, nothing) + self.places.get(Term.FLANKED, nothing)
        thinker = Thinker(self.appraiser, self.brief.skill, weights, danger, self._blows)
        leads: list[_Lead] = []
        arrivals = count()

        def consider(tactics: _Tactics) -> None:
            for deeds in chain.from_iterable(tactic(thinker) for tactic in tactics):
                scores = deeds.estimates + (resting if deeds.may_hide else exposed)[deeds.spots]
                for row, best in enumerate(np.maximum.reduce(scores, axis=1).tolist()):
                    if best > -np.inf:
                        heappush(leads, (-round(best, 6), _GUESSED, next(arrivals), _Row(deeds, row, scores[row])))

        consider(TACTICS)
        heappush(leads, (-round(resting.max().item() + _A_GOOD_TURN, 6), _GUESSED, next(arrivals), LAST_RESORTS))
        while leads:
            *_, lead = heappop(leads)
            if isinstance(lead, Option):
                yield lead
                continue
            if isinstance(lead, list):
                consider(lead)
                continue
            spot, deeds = lead.take_the_best_spot(), lead.deeds
            if deed := deeds.work_out(lead.row, 0 if deeds.before_moving else spot):
                ends_down = spot < lying or (deeds.may_hide and bool(hides[spot]))
                option = self._option(deeds, deed, spot, weights, ends_down=ends_down)
                heappush(leads, (-option.score, _FOUND, next(arrivals), option))
            # Whatever else the estimate left out, it would be the same from the next best spot.
            if (not deed or deed.gains.get(Term.BYSTANDERS)) and (best := lead.next_best()) > -np.inf:
                heappush(leads, (-best, _GUESSED, next(arrivals), lead))

    def _option(self, deeds: Deeds, deed: Deed, spot: int, weights: Terms, *, ends_down: bool) -> Option:
        actor, reach = self.brief.actor, self.reach
        move = (Move(actor, reach.cells[spot]),) if reach.inches[spot] else ()
        orders = (*deed.orders, *move) if deeds.before_moving else (*reach.gait_of(spot).first, *move, *deed.orders)
        # A deed that comes first, and leaves more to do, puts off the move until that has been thought over.
        if deed.moves_itself or (deeds.before_moving and not deed.ends_turn):
            orders = deed.orders
        if deed.ends_turn:
            orders += (SetStance(actor, down=True),) if ends_down and spot >= reach.lying else ()
            orders += (EndTurn(actor),)
        terms = deed.gains | {
            term: deed.gains.get(term, 0) + _at(measure, ends_down, spot) for term, measure in self.places.items()
        }
        view = reach.gaits[0].view
        if self._blows is not None and any(provokes(view.rules, view.world, order) for order in deed.orders):
            drawn = self._blows.item(0 if deeds.before_moving else spot)
            terms[Term.UNDER_WATCH] = terms.get(Term.UNDER_WATCH, 0) + drawn
        return Option(orders, terms, round(weighed(terms, weights), 6))


class _Row:
    """One deed, and its estimated score from each spot that has not been tried."""

    def __init__(self, deeds: Deeds, row: int, scores: Scores) -> None:
        self.deeds, self.row, self._scores, self._tries = deeds, row, scores, 0

    def take_the_best_spot(self) -> int:
        best = int(self._scores.round(6).argmax())
        self._scores[best] = -np.inf
        self._tries += 1
        return self.deeds.spots.start + best

    def next_best(self) -> float:
        return round(self._scores.max().item(), 6) if self._tries < _TRIES else -np.inf


_Lead = tuple[float, int, int, _Row | Option | _Tactics]
"""It sorts by score, then with what is known before what is guessed, and then in the order of arrival."""


def _at(measure: Scores, down: bool, spot: int) -> float:
    """One figure of an array that could be broadcast to [down, spot]."""
    if measure.ndim == 1:
        return float(measure.item(spot))
    return float(measure.item(int(down), spot if measure.shape[1] > 1 else 0))
