"""The firing range's pictures: a shot card for each ruleset, or a chart with a curve for each."""

from collections.abc import Mapping
from itertools import zip_longest

from gunfight.data.errors import Mistake
from gunfight.data.names import counted
from gunfight.engine.ruleset.protocol import Rules
from gunfight.lab.answers.range_curves import by_damage, by_range, by_shots
from gunfight.lab.firing_range import Answer, Question, answer
from gunfight.lab.unused import unused
from gunfight.match.log.wording import die_name, parts_of, percent, to_reach
from gunfight.tui.lab.report_view import chart_rows
from gunfight.tui.parts.text import Row, Span, clipped, fitted, row, spread, width_of, wrapped

VIEWS = {
    "cards": "The exact chances to hit at least once and to drop the target, and the first roll's modifiers.",
    "damage": "The chance that the attack does at least so much damage.",
    "hit/range": "The chance to hit, out to ten times the range that is set.",
    "drop/range": "The chance to drop the target, out to ten times the range that is set.",
    "hit/shots": "The chance to hit, by the number of shots.",
    "drop/shots": "The chance to drop the target, by the number of shots.",
}

_CARD_WIDTH = 20
_ACROSS = 3
_LINES_ROUND_A_CHART = 5


def depicted(view: str, rulesets: Mapping[str, Rules], question: Question, width: int, height: int) -> list[Row]:
    if view == "cards":
        return _tiles(rulesets, question, width, height)
    figure, _, across = view.partition("/")
    chart = (
        {"range": by_range, "shots": by_shots}[across](rulesets, question, figure)
        if across
        else by_damage(rulesets, question)
    )
    if not chart.lines:
        return wrapped("No ruleset can make this attack. The cards say why.", width, "quiet", " ")
    return [[Span(" "), *spans] for spans in chart_rows(chart, width - 2, height - _LINES_ROUND_A_CHART)]


def _tiles(rulesets: Mapping[str, Rules], question: Question, width: int, height: int) -> list[Row]:
    across = _ACROSS + (len(rulesets) > 2 * _ACROSS)
    room, tall = width // across - 2, height // 2
    tiles = [_tile(name, rules, question, room)[: tall - 1] for name, rules in rulesets.items()]
    rows: list[Row] = []
    for first in range(0, len(tiles), across):
        lines = zip_longest(*tiles[first : first + across], fillvalue=list[Span]())
        band = [
            [s for part in line for s in (Span("  "), *part, Span(fitted("", room - width_of(part))))] for line in lines
        ]
        rows += band + [[]] * (tall - len(band))
    return rows


def _tile(name: str, rules: Rules, question: Question, width: int) -> list[Row]:
    try:
        rows = _unused_note(rules, question, width) + _card(answer(rules, question), min(width, _CARD_WIDTH))
    except Mistake as why:
        rows = wrapped(str(why).partition(";")[0], width, "quiet")
    return [row(clipped(name, width), "bold key"), *rows]


def _unused_note(rules: Rules, question: Question, width: int) -> list[Row]:
    if not (names := ", ".join(unused(rules, question))):
        return []
    note = wrapped(f"unused: {names}", width, "bad")
    return note if len(note) == 1 else [row("unused:", "bad"), *wrapped(names, width, "bad")]


def _card(shot: Answer, width: int) -> list[Row]:
    odds = shot.odds
    figures = [("hit", percent(odds.hit)), ("drop", percent(odds.drop)), ("damage", f"{odds.mean_damage:.1f}")]
    if odds.jam:
        figures.insert(2, ("jams", percent(odds.jam)))
    rows = [spread(row(name), row(figure, "bold bright"), width) for name, figure in figures]
    for roll in shot.headline.rolls[:1]:
        rows.append(row(clipped(f"{die_name(roll.dice)} {'under' if roll.under else 'vs'} {to_reach(roll)}", width)))
        for name, value, ink in parts_of(roll, shot.step):
            rows.append(spread(row(f" {name}", "quiet"), row(f" {value}", ink), width))
    for effect, chance in shot.effects.items():
        rows += wrapped(f"{percent(chance)} {effect}", width, "warn", hang=" ")
    return [*rows, row(clipped(counted(shot.bullets, "bullet"), width), "quiet")]
