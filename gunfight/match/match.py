"""A fight with its players: the one loop that the screens and the lab both drive."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import chain, cycle

from gunfight.ai.player import DEFAULT_LEVEL, Memory, Mind
from gunfight.ai.skill import skill_of
from gunfight.data.errors import Mistake
from gunfight.data.record import Record, replace
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.fight import Fight
from gunfight.engine.lineup import Squad
from gunfight.engine.loop import open_fight
from gunfight.engine.queries.fighters import fighting_sides
from gunfight.engine.queries.view import View, revealed_view
from gunfight.engine.state.commands import Command, Illegal
from gunfight.engine.state.components import Control, Placing, Position, Side
from gunfight.engine.state.events import REFEREE, Attacked, Event, FoundFallen, LogEntry, Sighted, perceived_by
from gunfight.engine.state.world import Ending, Id, World
from gunfight.engine.systems.duel import DuelPick
from gunfight.files.content.deployment import Deployment
from gunfight.files.content.scenarios import Scenario
from gunfight.files.saves.changes import changes
from gunfight.files.saves.format import Moment, SavedFight
from gunfight.match.dice_by_hand import LoadedDice
from gunfight.match.replay import Replay

HUMAN = "human"


def seating(deployment: Deployment, ai: Sequence[str], *, watch: bool = False, hot_seat: bool = False) -> list[str]:
    """Who plays each side that fights. `ai` gives levels in order, and the last serves for the rest."""
    controls = [squad.side.control for squad in deployment.lineup.squads if squad.side.fights]
    human = [hot_seat or (control is Control.HUMAN and not watch) for control in controls]
    if len(ai) > max(1, human.count(False)):
        raise Mistake(f"--ai gives {len(ai)} levels, but the AI plays {human.count(False)} of this fight's sides")
    ai_levels = chain(ai, cycle(ai[-1:]))
    return [HUMAN if is_human else next(ai_levels) for is_human in human]


def briefed_side(scenario: Scenario) -> Id:
    """Whom the briefing is written to: the first side that the scenario gives to a human, or else its first."""
    fighting = [(number, side.control) for number, side in enumerate(scenario.written.side) if side.fights]
    first, control = fighting[0]
    if control is not Control.AI:
        return first
    return next((number for number, control in fighting if control is Control.HUMAN), first)


class Decision(Record):
    """What the AI has made up its mind to do. Nothing has changed until a match follows it."""

    command: Command
    memory: Memory
    """The AI's memory after deciding."""
    why: tuple[str, ...]


class Match:
    def __init__(self, saved: SavedFight) -> None:
        self.saved = saved
        self._fight = saved.fight
        self._minds = {side: Mind(memory, saved.seed, side) for side, memory in saved.memories.items()}
        self._undo: list[tuple[World, Id]] = []

    @classmethod
    def start(
        cls, deployment: Deployment, seed: int, ai: Sequence[str] = (DEFAULT_LEVEL,), *, watch: bool = False
    ) -> "Match":
        return cls.seated(deployment, seed, seating(deployment, ai, watch=watch))

    @classmethod
    def seated(cls, deployment: Deployment, seed: int, players: Sequence[str], *, fog: bool = True) -> "Match":
        """`players` holds `HUMAN`, or an AI level, for each side that fights."""
        lineup = deployment.lineup
        seated = iter(players)
        squads = tuple(_played_by(squad, next(seated)) if squad.side.fights else squad for squad in lineup.squads)
        setup = replace(lineup.setup, fog=fog, placing=fog and lineup.setup.placing)
        lineup = replace(lineup, squads=squads, setup=setup, also_placing=_also_placing(deployment.scenario, players))
        fight = open_fight(lineup, SeededDice(seed))
        sides = zip(fighting_sides(fight.world), players, deployment.personalities, strict=True)
        memories = {side: Memory(player, personality) for side, player, personality in sides if player != HUMAN}
        opening = Moment(len(fight.log), changes(None, fight.world))
        return cls(
            SavedFight(deployment.scenario, deployment.briefing, seed, deployment.spec, fight, memories, [opening])
        )

    @classmethod
    def refereed(cls, deployment: Deployment, seed: int) -> "Match":
        """One person plays every side, at an open table."""
        match = cls.seated(deployment, seed, seating(deployment, (), hot_seat=True), fog=False)
        match.saved.refereed = True
        return match

    @property
    def ending(self) -> Ending | None:
        return self._fight.world.clock.ending

    @property
    def round(self) -> int:
        return self._fight.world.clock.round

    @property
    def acting(self) -> Id:
        return self._fight.world.clock.side

    @property
    def awaits_human(self) -> bool:
        return not self.ending and self.acting not in self._minds

    @property
    def humans(self) -> list[Id]:
        return [side for side, about in self._fight.world.all(Side) if about.control is Control.HUMAN]

    @property
    def players(self) -> list[str]:
        sides = (side for side, about in self._fight.world.all(Side) if about.fights)
        return [self.saved.memories[side].level if side in self._minds else HUMAN for side in sides]

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def has_secrets(self) -> bool:
        """Whether one human's screen could show another something that they have not seen."""
        fight = self._fight
        unseen = (not fight.in_sight(side, fighter) for side in self.humans for fighter, _ in fight.world.all(Position))
        is_choosing = bool((fight.rules.shared.duel.picks and fight.world.all(DuelPick)) or fight.world.all(Placing))
        return len(self.humans) > 1 and not self.ending and (is_choosing or any(unseen))

    def view(self, side: Id) -> View:
        """Once the fight is over, nothing is hidden."""
        fight = self._fight
        return revealed_view(fight.rules, fight.world, side) if self.ending else fight.view(side)

    def events(self, side: Id = REFEREE) -> list[Event]:
        return perceived_by(side, self._fight.log)

    def news(self, side: Id) -> list[Event]:
        """What a side has perceived since its last command, or since it last caught up."""
        return perceived_by(side, self._fight.log[self.saved.caught_up.get(side, 0) :])

    def catch_up(self, sides: Iterable[Id]) -> None:
        """These sides' players have watched everything so far, so none of it is news."""
        for side in sorted(sides):
            self.saved.caught_up[side] = len(self._fight.log)

    def briefing(self, side: Id) -> str:
        """The scenario's briefing, if it is this side's to read. A referee or a spectator reads it too."""
        is_theirs = side in (REFEREE, briefed_side(self.saved.scenario)) or self.saved.refereed
        return self.saved.briefing if is_theirs else ""

    def last_reasons(self) -> tuple[str, ...]:
        if self.humans and not self.ending:
            raise Illegal("That would give away what the enemy knows. The replay tells why, once the fight is over.")
        reasons = (moment.why for moment in reversed(self.saved.moments) if moment.why)
        return next(reasons, ("Only rookie, veteran and elite give reasons.",))

    def play(self, command: Command, faces: Mapping[int, int] | None = None) -> list[LogEntry]:
        """Raises `Illegal` for a command that cannot be carried out. `faces` are those that a referee gave."""
        mind = self._minds.get(self.acting)
        return self._play(command, faces, mind.take_reasons() if mind else ())

    def follow(self, decision: Decision) -> list[LogEntry]:
        """Play a decision that came from `next_thought`, and keep the AI's memory as that left it."""
        side = self.acting
        entries = self._play(decision.command, None, decision.why)
        self.saved.memories[side] = decision.memory
        self._minds[side] = Mind(decision.memory, self.saved.seed, side)
        return entries

    def _play(self, command: Command, faces: Mapping[int, int] | None, why: tuple[str, ...]) -> list[LogEntry]:
        fight, side = self._fight, self.acting
        before = fight.world.copy()
        dice = fight.dice
        drawn = dice.drawn
        with self._undone_by_a_mistake(before):
            fight.dice = LoadedDice(dice, faces) if faces else dice
            try:
                entries = loop.play(fight, command)
            finally:
                fight.dice = dice
        self.saved.moments.append(Moment(len(fight.log), changes(before, fight.world), why))
        self.saved.caught_up[side] = len(fight.log)
        # Blind fire counts even when it rolls nothing, or undo would tell whether someone was there.
        learned = any(isinstance(event, Sighted | FoundFallen | Attacked) for event in perceived_by(side, entries))
        same_turn = self.awaits_human and self.acting == side and before.clock.round == fight.world.clock.round
        if same_turn and not learned and fight.dice.drawn == drawn:
            self._undo.append((before, command.actor))
        else:
            self._undo.clear()
        return entries

    def rule(self, ruling: Callable[[Fight], None]) -> None:
        """Carry out a referee's ruling from `engine/rulings.py`, and record it for the replay."""
        if self.ending:
            raise Illegal("The fight is over.")
        before = self._fight.world.copy()
        with self._undone_by_a_mistake(before):
            ruling(self._fight)
        self.saved.moments.append(Moment(len(self._fight.log), changes(before, self._fight.world)))
        self._undo.clear()

    @contextmanager
    def _undone_by_a_mistake(self, before: World) -> Iterator[None]:
        """A written rule can turn out to be at fault part of the way through. The fight is then put back."""
        fight = self._fight
        rules, drawn = fight.rules, fight.dice.drawn
        try:
            yield
        except RuleMistake:
            fight.rules, fight.world, fight.dice = rules, before, SeededDice(self.saved.seed, drawn=drawn)
            del fight.log[self.saved.moments[-1].entries :]
            raise

    def rewind(self, moment: int) -> None:
        """Go back to just after that moment. The dice are not rewound, so what follows is rolled afresh."""
        fight, moments = self._fight, self.saved.moments
        del moments[moment + 1 :]
        del fight.log[moments[-1].entries :]
        fight.world = Replay(self.saved).worlds[-1]
        self.saved.caught_up.clear()
        self._undo.clear()

    def think(self) -> Command:
        """The AI's next command, for the side that is to act, even if a human plays it."""
        return _choose(self.view(self.acting), self._acting_mind())

    def step(self) -> None:
        """Play the AI's next command without recording it, which is quicker and leaves no replay."""
        view = self.view(self.acting)
        loop.play(self._fight, _choose(view, self._acting_mind()), view)

    def _acting_mind(self) -> Mind:
        return self._minds.get(self.acting) or Mind(Memory(DEFAULT_LEVEL), self.saved.seed, self.acting)

    def next_thought(self) -> Callable[[], Decision]:
        """Like `think`, but for another thread to call. It works on copies, so it can be abandoned at any point."""
        view = self.view(self.acting)
        memory = deepcopy(self.saved.memories.get(self.acting)) or Memory(DEFAULT_LEVEL)
        mind = Mind(memory, self.saved.seed, self.acting)

        def thought() -> Decision:
            command = _choose(view, mind)
            return Decision(command, mind.memory, mind.take_reasons())

        return thought

    def play_out(self, *, recorded: bool = True) -> None:
        """Let the AI play until a human is to act, or the fight is over. Unrecorded, it leaves no replay."""
        while not self.ending and not self.awaits_human:
            if recorded:
                self.play(self.think())
            else:
                self.step()

    def undo(self) -> Id:
        """Take back the last command, and say whose it was."""
        if not self._undo:
            raise Illegal("Nothing to undo: it stops at a roll, a sighting, the enemy's turn or a resume.")
        self._fight.world, actor = self._undo.pop()
        self.saved.moments.pop()
        del self._fight.log[self.saved.moments[-1].entries :]
        self.catch_up(side for side, read in self.saved.caught_up.items() if read > len(self._fight.log))
        return actor


def _choose(view: View, mind: Mind) -> Command:
    from gunfight.ai.levels import choose  # The first frame of a fight does not wait for the AI to be imported.

    return choose(view, mind)


def _also_placing(scenario: Scenario, players: Sequence[str]) -> tuple[Id, ...]:
    """The sides that the scenario lets choose where to start, and whose level knows how."""
    fighting = [(number, side) for number, side in enumerate(scenario.written.side) if side.fights]
    seats = zip(fighting, map(skill_of, players), strict=True)
    return tuple(number for (number, side), skill in seats if side.placing and skill and skill.places)


def _played_by(squad: Squad, player: str) -> Squad:
    return replace(squad, side=replace(squad.side, control=Control.HUMAN if player == HUMAN else Control.AI))
