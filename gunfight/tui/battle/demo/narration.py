"""The words of a slide: its caption, what happened with the dice behind it, and the rules."""

from collections import Counter

from gunfight.engine.ruleset.book import ORIGINS
from gunfight.engine.state.events import Applied, Harmed, Rolled
from gunfight.match.demos.staging import Slide
from gunfight.match.log.lines import Line, Narrator, Tone
from gunfight.match.log.story import story
from gunfight.tui.battle.field.log_tail import INKS
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.text import Row, Span, wrapped

_Place = tuple[int, int]
"""Where a roll is: which line of the log it is behind, and which of that line's dice it is."""


def rules_card(slide: Slide, width: int) -> Card:
    card = Card(width)
    for rule in slide.rules:
        card.say(f"{rule.name.capitalize()} ({ORIGINS[rule.origin]})", "bold key", click=f"book:{rule.name}")
        card.say(rule.text, click=f"book:{rule.name}")
        card.add([], Need.USEFUL)
    card.say(slide.view.rules.book.credit, "quiet", Need.EXTRA)
    return card


def narration(slide: Slide, log_key: str, width: int, height: int) -> list[Row]:
    caption = wrapped(slide.caption, width, "bold bright", " ")
    # The round that a command runs on into is no part of what it shows.
    is_the_opening = not slide.command and not slide.before
    lines = [line for line in story(slide.view, slide.events) if line.tone is not Tone.HEADING or is_the_opening]
    if slide.command:
        below = [spans for line in lines for spans in wrapped(line.text, width, "quiet", " ", "  ")]
    else:
        below = _with_dice(slide, lines, log_key, width, height - len(caption))
    # Where there is room, what was said before the dice stays in view.
    earlier = wrapped(slide.earlier_caption, width, "quiet", " ")
    layouts: list[list[Row]] = [[*earlier, *caption, [], *below], [*caption, [], *below]]
    return next((rows for rows in layouts if len(rows) <= height), caption + below)


def _with_dice(slide: Slide, lines: list[Line], log_key: str, width: int, height: int) -> list[Row]:
    """Every sentence, and as many of the rolls as there is room for."""
    rolls = _rolls_by_interest(slide, lines)
    source = wrapped(_source_of_the_dice(slide), width, "italic friend", " ", "  ") if rolls else []
    for count in range(min(len(rolls), max(height, 0)), -1, -1):
        rows = source + _told(lines, rolls[:count], width)
        if left_out := len(rolls) - count:
            rows.append([Span(f" … and {left_out} more in the log ({log_key})", "quiet", "log")])
        if len(rows) <= height:
            break
    return rows


def _source_of_the_dice(slide: Slide) -> str:
    if not slide.scripted:
        return "Unscripted dice"
    faces = " ".join(map(str, slide.scripted))
    return f"Scripted dice: {faces}" if slide.is_all_scripted else f"Scripted dice: {faces}, then unscripted"


def _rolls_by_interest(slide: Slide, lines: list[Line]) -> list[_Place]:
    """Those of the rules on show come first, and among equals the first roll of each line."""
    narrator = Narrator(slide.view)
    rolls = [event for event in slide.events if isinstance(event, Rolled | Harmed | Applied)]
    on_show = narrator.dice(roll for roll in rolls if set(narrator.rules(roll.rule)) & set(slide.rules))
    untold = list(narrator.dice(rolls))
    interest: dict[_Place, tuple[bool, int]] = {}
    for number, line in enumerate(lines):
        earlier = Counter[bool]()
        for index, roll in enumerate(line.dice):
            if roll in untold:  # The log puts some rolls behind two of its lines.
                untold.remove(roll)
                is_aside = roll not in on_show
                earlier[is_aside] += 1
                interest[number, index] = is_aside, earlier[is_aside]
    return sorted(interest, key=interest.__getitem__)


def _told(lines: list[Line], shown: list[_Place], width: int) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(lines):
        rows += wrapped(line.text, width, INKS[line.tone], " ", "  ")
        for index, roll in enumerate(line.dice):
            if (number, index) in shown:
                rows += wrapped(roll, width, "key", "  ", "  ")
    return rows
