"""One ruleset's share of the firing range: its shot card, its damage, or a curve."""

from math import ceil

import numpy as np

from gunfight.data.errors import Mistake
from gunfight.data.names import counted
from gunfight.data.record import replace
from gunfight.engine.attack.odds import Odds
from gunfight.engine.ruleset.protocol import Rules
from gunfight.lab.charts import columns, damage_bars
from gunfight.lab.firing_range import Answer, Question, answer
from gunfight.lab.unused import unused
from gunfight.match.log.wording import die_name, parts_of, percent, to_reach
from gunfight.tui.parts.text import Row, Span, clipped, row, spread, wrapped

VIEWS = {
    "cards": "The exact chances to hit at least once and to drop the target, and the first roll's modifiers.",
    "damage": "How the damage falls, given some. Green would drop the target.",
    "hit/range": "The chance to hit, from 0 to 100%, out to ten times the range that is set.",
    "drop/range": "The chance to drop, from 0 to 100%, out to ten times the range that is set.",
    "hit/shots": "The chance to hit, from 0 to 100%, by the number of shots.",
    "drop/shots": "The chance to drop, from 0 to 100%, by the number of shots.",
}

_MOST_SHOTS = 30
_CARD_WIDTH = 20


def tile(view: str, rules: Rules, question: Question, width: int, height: int) -> list[Row]:
    heading = row(clipped(rules.name, width), "bold key")
    try:
        # A curve over the number of shots starts from one, whatever is set.
        note = _unused_note(rules, replace(question, shots=1) if view.endswith("/shots") else question, width)
        chart_height = max(2, height - 2 - len(note))
        if view == "cards":
            rows = note + _card(answer(rules, question), min(width, _CARD_WIDTH))
        elif view == "damage":
            rows = note + _damage(answer(rules, question), width, chart_height)
        else:
            rows = note + _curve(view, rules, question, width, chart_height)
    except Mistake as why:
        rows = wrapped(str(why).partition(";")[0], width, "quiet")
    return [heading, *rows][:height]


def _unused_note(rules: Rules, question: Question, width: int) -> list[Row]:
    if not (names := ", ".join(unused(rules, question))):
        return []
    note = wrapped(f"unused: {names}", width, "bad")
    return note if len(note) == 1 else [row("unused:", "bad"), *wrapped(names, width, "bad")]


def _card(shot: Answer, width: int) -> list[Row]:
    odds = shot.odds
    figures = [("hit", percent(odds.hit)), ("drop", percent(odds.drop)), ("damage", f"{odds.mean_damage:.1f}")]
    rows = [spread(row(name), row(figure, "bold bright"), width) for name, figure in figures]
    for roll in shot.headline.rolls[:1]:
        rows.append(row(clipped(f"{die_name(roll.dice)} {'under' if roll.under else 'vs'} {to_reach(roll)}", width)))
        for name, value, ink in parts_of(roll, shot.step):
            rows.append(spread(row(f" {name}", "quiet"), row(f" {value}", ink), width))
    for effect, chance in shot.effects.items():
        rows += wrapped(f"{percent(chance)} {effect}", width, "warn", hang=" ")
    return [*rows, row(clipped(counted(shot.bullets, "bullet"), width), "quiet")]


def _damage(shot: Answer, width: int, height: int) -> list[Row]:
    if not shot.odds.damage[1:].sum():
        return wrapped("no damage", width, "quiet")
    bars, step, most = damage_bars(shot.odds_in_full, width)
    wide, kills = width // len(bars), ceil((shot.endurance - 1) / step)
    lines = columns(np.repeat(bars, wide).tolist(), height)
    rows = [[Span(line[: kills * wide], "friend"), Span(line[kills * wide :], "good")] for line in lines]
    return [*rows, spread(row("1", "quiet"), row(str(most), "quiet"), max(4, wide * len(bars)))]


def _curve(view: str, rules: Rules, question: Question, width: int, height: int) -> list[Row]:
    what, _, against = view.partition("/")
    first = answer(rules, replace(question, shots=1) if against == "shots" else question)
    if against == "shots":
        every = [
            first.odds,
            *filter(None, (_odds(rules, replace(question, shots=n + 1)) for n in range(1, _MOST_SHOTS))),
        ]
        odds: list[Odds | None] = [every[column * len(every) // width] for column in range(width)]
        ends = "1", str(len(every))
    else:
        feet = np.linspace(5, 10 * question.feet, width).round().astype(int).tolist()
        odds, ends = [_odds(rules, replace(question, feet=far)) for far in feet], ("5", f"{feet[-1]} ft")
    shares = [getattr(chances, what) if chances else 0 for chances in odds]
    lines = [row(line, f"{'friend' if what == 'hit' else 'good'} on bar") for line in columns(shares, height - 1)]
    best = row(clipped(f"at best {percent(max(shares))}", width), "quiet")
    return [best, *lines, spread(row(ends[0], "quiet"), row(ends[1], "quiet"), width)]


def _odds(rules: Rules, question: Question) -> Odds | None:
    try:
        return answer(rules, question).odds
    except Mistake:
        return None
