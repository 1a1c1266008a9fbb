"""Which gun, when? Several weapons at several ranges, as `odds` compares them."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.house_rules import DEFAULT_RULES, rules_names
from gunfight.lab.answers.odds import odds_report
from gunfight.lab.odds_exports import odds_csv, odds_records
from gunfight.lab.survey import Ground, Survey, Surveyed, names_in, numbers_in
from gunfight.tui.lab.answer_page import EXPORT, AnswerPage
from gunfight.tui.lab.range_fields import RangeFields
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Typed
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.rules_choice import RulesChoice
from gunfight.tui.parts.text import Row, Span, clipped, fitted, wrapped
from gunfight.tui.parts.widgets import Button


class GunForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "start", "compare", id="menu.start"), BACK]

    def __init__(self) -> None:
        super().__init__("Which gun, when?")
        self.summary = "Finds how many turns each weapon takes to drop the target, in its quickest mode."
        about = "Names from the list, with commas between them. Leave it empty for every common gun."
        self.weapons = Typed("Weapons", about=about, placeholder="common guns")
        self.rules = RulesChoice("Rules", rules_names(), DEFAULT_RULES)
        self.feet = Typed("Feet", "10,20,40,80,160", "The ranges to try, with commas between them.")
        self.change = Typed(
            "Change", about="A house rule, or several values: cover.half=-2,-6", placeholder="key=value"
        )
        self.people = RangeFields()
        self._grounds: dict[str, Ground] = {}

    def fields(self) -> ComposeResult:
        yield from (self.weapons, self.rules, self.feet, self.change, *self.people.fields())
        yield Button("Compare", "start", classes="main")

    def fill(self) -> None:
        if (name := self.rules.value) not in self._grounds:
            self._grounds[name] = Ground((name,))
        (rules,) = self._grounds[name].rulesets
        self.people.armor.offer(rules.armors)
        self.preview.depict(partial(_armory, rules))

    def action_start(self) -> None:
        def page() -> GunPage:
            change = self.change.box.value.strip()
            feet = numbers_in(self.feet.box.value, "Feet")
            survey = Survey(names_in(self.weapons.box.value), feet, question=self.people.question(""))
            return GunPage(Surveyed(survey, Ground((self.rules.value,), (change,) if change else ())))

        self.attempt_to_open(page)


class GunPage(AnswerPage):
    BINDINGS: ClassVar[list[BindingType]] = [EXPORT, BACK]

    def __init__(self, surveyed: Surveyed) -> None:
        super().__init__("Which gun, when?")
        self.surveyed, self._is_answered = surveyed, False

    def work_out(self) -> None:
        self.surveyed.work_out(self.stop)
        self._is_answered = not self.stop.is_set()

    def finish(self) -> None:
        self.news.display = False
        if self._is_answered:
            report = odds_report(self.surveyed)
            self.entitle(report.title)
            self.view.show(report)

    def draw(self) -> None:
        self.news.update(f"Working out the odds: {len(self.surveyed.stations)} done.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "export" or self._is_answered

    def action_export(self) -> None:
        surveyed = self.surveyed
        self.export("odds", odds_report(surveyed, to_publish=True), odds_csv(surveyed), odds_records(surveyed))


def _armory(rules: Rules, width: int, height: int) -> list[Row]:
    """With each weapon's figures, if there is room for a line each."""
    heading, names = wrapped(f"The weapons of {rules.name}", width - 1, "bold key", "  "), list(rules.stand_ins)
    if len(heading) + len(names) > height:
        return [*heading, *wrapped(", ".join(names), width - 1, indent="  ")]
    room = min(max(map(len, names)) + 2, width // 2)
    figures = (clipped(rules.book.row("weapons", name), width - room - 3) for name in names)
    return heading + [
        [Span(f"  {fitted(name, room)}"), Span(text, "quiet")] for name, text in zip(names, figures, strict=True)
    ]
