"""Playing a scene on the real engine, and keeping what there is to show at each stop."""

from functools import cache
from pathlib import Path
from typing import cast

from gunfight.data.record import Record, replace
from gunfight.dice.source import SeededDice
from gunfight.engine.fight import Fight
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.book import BookEntry
from gunfight.engine.state.commands import Act, Attack, Command, Draw, EndTurn, Illegal, Move, SetStance, Watch
from gunfight.engine.state.components import Identity, Position, Side
from gunfight.engine.state.events import REFEREE, Event, perceived_by
from gunfight.engine.state.world import Id, World
from gunfight.engine.systems.perception import look
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.disk.folders import BUNDLED
from gunfight.match.demos.facts import Facts
from gunfight.match.demos.script import Order, Scene, Step
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.match import HUMAN, Match
from gunfight.rules.figures import Figures
from gunfight.rules.registry import RulesSpec
from gunfight.rules.wording import worded

_STAGE = {"objective": False, "placing": False}
_MOST_ROUNDS_WAITED = 2


class Slide(Record, gc=True):
    """One stop in a scene: just before a command, or just after it."""

    moment: int
    """Which of the match's moments it shows."""
    view: View
    caption: str
    events: list[Event]
    """Before a command, whatever set it up. After it, what came of it."""
    command: Command | None = None
    """The one that is about to be given. Without it, this is a slide of dice and rules."""
    rules: tuple[BookEntry, ...] = ()
    scripted: tuple[int, ...] = ()
    is_all_scripted: bool = False
    earlier_caption: str = ""
    before: View | None = None
    """What the events are animated from."""


class Staging:
    """A scene, played from end to end. It comes out the same every time."""

    def __init__(self, rules: str, scene: Scene) -> None:
        scenario = scenario_from(_STAGE | scene.scenario | {"name": scene.name}, Path(rules), _bundled(rules))
        players = [HUMAN for side in scenario.written.side if side.fights]
        self._match = Match.seated(deploy(scenario), scene.seed, players, fog=bool(scene.eyes))
        self._fight = self._match.saved.fight
        sides = {about.name: side for side, about in self._fight.world.all(Side)}
        self._audience = sides[scene.eyes] if scene.eyes else REFEREE
        self.slides = [slide for step in scene.step for slide in self._played(step)]

    def hand_over(self, slide: Slide, seed: int) -> Match:
        """The fight as that slide shows it, for a referee to play on with new dice. It can be done only once."""
        match = self._match
        match.rewind(slide.moment)
        match.saved.refereed, match.saved.seed, self._fight.dice = True, seed, SeededDice(seed)
        if self._fight.world.setup.fog:
            match.rule(_lift_the_fog)
        return match

    def _played(self, step: Step) -> list[Slide]:
        match = self._match
        if step.do is None:
            return [self._result(step, 0, self._audience)]
        start = len(self._fight.log)
        for order in step.first:
            match.play(self._wait_for(order))
        command = self._wait_for(step.do)
        # Without fog the map stays as the actor's side has it, so that nobody changes color in mid-shot.
        eyes = match.acting if self._audience == REFEREE else self._audience
        moment, view, before = self._moment, match.view(match.acting), match.view(eyes)
        setting_up, start = self._since(start), len(self._fight.log)
        rolled = HandRolled(self._fight, command)
        for face in step.dice:
            rolled.type_face(face)
        match.play(command, rolled.faces)
        ready = Slide(moment, view, self._caption(step.say, start), setting_up, command)
        result = self._result(step, start, eyes)
        return [ready, replace(result, is_all_scripted=rolled.finished, earlier_caption=ready.caption, before=before)]

    def _result(self, step: Step, start: int, eyes: Id) -> Slide:
        rules = tuple(self._fight.rules.book.about([name])[0] for name in step.rules)
        view, caption = self._match.view(eyes), self._caption(step.then, start)
        return Slide(self._moment, view, caption, self._since(start), None, rules, step.dice)

    @property
    def _moment(self) -> int:
        return len(self._match.saved.moments) - 1

    def _since(self, start: int) -> list[Event]:
        return perceived_by(self._audience, self._fight.log[start:])

    def _caption(self, text: str, start: int) -> str:
        facts = Facts(perceived_by(REFEREE, self._fight.log[start:]))
        return worded(text, cast(Figures, self._fight.rules.shared), this=facts)

    def _wait_for(self, order: Order) -> Command:
        """End turns until the order can be given, and return it as a command."""
        match, command = self._match, _command(self._fight.world, order)
        last_round, reasons = match.round + _MOST_ROUNDS_WAITED, dict[str, None]()
        while why := refusal(view := match.view(match.acting), command):
            reasons[why] = None
            if match.ending or match.round > last_round:
                raise Illegal(f"{order} cannot be given. {' '.join(reasons)}")
            match.play(EndTurn(view.ready[0]))
        return command


def _command(world: World, order: Order) -> Command:
    named = {who.name: fighter for fighter, who in world.all(Identity)}
    actor = named[order.by]
    if order.attack and order.at:
        cell = world.get(named[order.at], Position).cell if isinstance(order.at, str) else order.at
        return Attack(actor, order.attack, cell, order.shots)
    if order.action:
        return Act(actor, order.action, named[order.at] if isinstance(order.at, str) else None)
    if order.watch:
        return Watch(actor, order.watch)
    if order.walk:
        return Move(actor, order.walk)
    if order.down is not None:
        return SetStance(actor, order.down)
    if order.wait:
        return EndTurn(actor)
    if order.draw:
        return Draw(actor)
    raise Illegal(f"{order} says nothing to do.")


def _lift_the_fog(fight: Fight) -> None:
    fight.world.setup = replace(fight.world.setup, fog=False)
    look(fight)


@cache
def _bundled(rules: str) -> RulesSpec:
    """A user's file of the same name must not change what a demonstration shows."""
    return load_rules(BUNDLED + rules)
