"""The questions that a batch of fights answers. Each has a form, which fills in an order as `sim` does."""

from contextlib import suppress
from pathlib import Path

from textual.app import ComposeResult

from gunfight.ai.levels import DIFFICULTIES, LEVELS
from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, spoken
from gunfight.data.record import replace
from gunfight.engine.ruleset.offers import UNARMED, Victim, stat_block
from gunfight.files.content.battlefields import locate_battlefield
from gunfight.files.content.bestiary import bestiary
from gunfight.files.content.deployment import Deployment
from gunfight.files.content.house_rules import load_rules, name_of, rules_names
from gunfight.files.content.scenarios import Scenario, with_foes
from gunfight.files.disk.folders import user_folder
from gunfight.lab.batch import RULES, TACTICS
from gunfight.lab.batch_order import USUAL_FIGHTS, BatchOrder
from gunfight.lab.findings import Findings
from gunfight.match.log.wording import those_that_hold
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.scenarios import ScenarioChooser
from gunfight.tui.parts.fields import Choice, Typed
from gunfight.tui.parts.rules_choice import RulesChoice

_NOTHING = "nothing"
_FIGHTS = 30, 100, 200, 500, 1000, 5000
_MARGINS = {f"within {points} points": points for points in (10, 5, 3, 2)}
_ABOUT_FIGHTS = "A number of fights, or as many as it takes to know the win rate within so many points."
_CHANGE = "Type a house rule, as in aim.bonus=2, to compare with none. Or try several: aim.bonus=1,2,3,4"
_WORTH = {
    TACTICS: "The first side plays the same fights again without each tactic: aiming, smoke and so on.",
    RULES: "The same fights are played again with each written rule switched off.",
}


class BatchForm(ScenarioChooser):
    """By itself, it asks how deadly a scenario is."""

    def __init__(self, title: str = "How deadly is it?") -> None:
        super().__init__(title)
        self.fights = Choice("Fights", [*_FIGHTS, *_MARGINS], USUAL_FIGHTS, _ABOUT_FIGHTS)
        self.players = Choice("Players", LEVELS, DEFAULT_LEVEL, "The AI that plays every side.")

    def question_fields(self) -> ComposeResult:
        yield from ()

    def more_fields(self) -> ComposeResult:
        yield from (*self.question_fields(), self.fights, self.players)

    def order(self) -> BatchOrder:
        scenario, margin = self.scenario(), _MARGINS.get(self.fights.value)
        return BatchOrder(
            _name_or_path(scenario.path),
            rules=() if self.rules.value == name_of(scenario.rules) else (self.rules.value,),
            ai=self.players.value,
            fights=None if margin else int(self.fights.value),
            margin=margin,
        )

    def action_start(self) -> None:
        def page() -> BatchPage:
            order = self.order()
            return BatchPage(Findings(order.batch(), order))

        self.attempt_to_open(page)


class CompareForm(BatchForm):
    def __init__(self) -> None:
        super().__init__("Is it the rule, or the AI?")
        self.against = RulesChoice(
            "Against", [_NOTHING, *rules_names()], about="Other rules, played on the same seeds."
        )
        self.change = Typed("Change", about=_CHANGE, placeholder="key=value")
        self.also = Choice(
            "Then by", ["nobody", *LEVELS], about="Another AI to repeat it, to see if the finding holds."
        )

    def question_fields(self) -> ComposeResult:
        yield from (self.against, self.change)

    def more_fields(self) -> ComposeResult:
        yield from (*super().more_fields(), self.also)

    def order(self) -> BatchOrder:
        order = replace(super().order(), tried=self.change.box.value.strip())
        if self.against.value != _NOTHING:
            order = replace(order, rules=(*(order.rules or [_own_rules(self.scenario())]), self.against.value))
        elif not order.tried:
            raise Mistake("Choose other rules under Against, or type a house rule under Change.")
        return replace(order, also_ai=(self.also.value,)) if self.also.value in LEVELS else order


class WorthForm(BatchForm):
    def __init__(self) -> None:
        super().__init__("What is it worth?")
        self.worth = Choice("Each of", _WORTH)

    def question_fields(self) -> ComposeResult:
        yield self.worth

    def fill(self) -> None:
        self.players.offer(DIFFICULTIES if self.worth.value == TACTICS else LEVELS)
        super().fill()

    def order(self) -> BatchOrder:
        return replace(super().order(), worth=self.worth.value)


class MonstersForm(BatchForm):
    """Fighters from the bestiary take the place of a scenario's second side."""

    def __init__(self) -> None:
        super().__init__("My own monsters")
        self.monster = Choice("Monster", ["none yet"])
        self.count = Choice("Count", [*range(1, 13), 15, 20, 30, 50], 4)

    def question_fields(self) -> ComposeResult:
        yield from (self.monster, self.count)

    def scenario(self) -> Scenario:
        if not (names := list(bestiary())):
            raise Mistake(
                f"Your bestiary is empty. Save a file such as wild.toml in {user_folder() / 'bestiary'}, with the "
                'lines: [fighter.wolf], level = 2, weapons = ["knife"], speed = 50.'
            )
        self.monster.offer(names)
        return with_foes(super().scenario(), [self._foes])

    def briefing(self, deployment: Deployment) -> str:
        rules, (_, foes, *_) = deployment.lineup.rules, [one for one in deployment.lineup.squads if one.side.fights]
        victim, arms = Victim(foes.recruits[0].sheet), foes.recruits[0].arms
        block = stat_block(victim.sheet)
        figures = [
            *(f"{rules.health(victim.sheet)} hp", rules.summary(victim), f"moves {rules.speed(victim) // 12} ft"),
            *(spoken(weapon.name) for weapon in arms.weapons if weapon.name != UNARMED),
            *those_that_hold((block.attacks, f"{block.attacks} attacks"), (block.morale, f"morale {block.morale}")),
        ]
        return f"In place of its second side: {spoken(self.monster.value)} x{self.count.value} ({', '.join(figures)})."

    def order(self) -> BatchOrder:
        return replace(super().order(), foes=(self._foes,))

    @property
    def _foes(self) -> str:
        return f"{self.count.value} {self.monster.value}"


def _name_or_path(path: Path) -> str:
    """What `sim` must be given to open this scenario. One of the user's maps may have its name."""
    return slug(path.stem) if locate_battlefield(slug(path.stem)) == path else str(path)


def _own_rules(scenario: Scenario) -> str:
    """By name, unless they are a file that only the scenario points to."""
    with suppress(Mistake):
        if load_rules(name := name_of(scenario.rules)) == scenario.rules:
            return name
    return scenario.rules.source
