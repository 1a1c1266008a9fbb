"""A run, laid out in rows for the campaign's screens."""

from gunfight.campaign.content import Campaign
from gunfight.campaign.market import gun_in_words
from gunfight.campaign.run import MOST_WOUNDS, Member, Run
from gunfight.campaign.squad import health_of, shares, works
from gunfight.campaign.story import story
from gunfight.data.names import counted, spoken
from gunfight.tui.parts.text import Row, Span, fitted, spread, wrapped

STORY_WIDTH = 76
_SQUAD_WIDTH = 60


def in_words(key: str) -> str:
    return key.replace("_", " ")


def purse(run: Run) -> str:
    return f"${run.money} · {counted(run.rounds, 'bullet')} · goodwill {run.goodwill}"


def roster(campaign: Campaign, run: Run, width: int) -> list[Row]:
    """A row for each member: their wounds, their gun, and the bullets that they would take."""
    dealt = shares(campaign, run)
    rows = [spread([Span(" The squad", "quiet")], [Span("bullets ", "quiet")], width)]
    for member in run.squad:
        ink = "" if dealt[member.name] else "bad"
        left = [Span(" " + fitted(member.name, 6), "friend"), Span(fitted("+" * member.wounds, 3), "bold bad")]
        gun = Span(spoken(member.gun.name), "quiet" if works(campaign, member.gun) else "bad")
        rows.append(spread([*left, gun], [Span(f" {dealt[member.name]} ", ink)], width))
    return rows


def _squad_rows(campaign: Campaign, run: Run, width: int, height: int) -> list[Row]:
    """Where there is no room, the gaps between the members go, and then what their roles and traits say."""
    dealt = shares(campaign, run)
    for is_brief, gap in (False, 1), (False, 0), (True, 1), (True, 0):
        rows: list[Row] = []
        for member in run.squad:
            rows += [[]] * (gap if rows else 0) + _member_rows(campaign, member, dealt[member.name], width)
            rows += _talents(campaign, member, width, is_brief=is_brief)
        if len(rows) <= height:
            break
    return rows


def _member_rows(campaign: Campaign, member: Member, rounds: int, width: int) -> list[Row]:
    name = [Span(member.name, "bold friend"), Span(f"  level {member.level} {member.role}")]
    rows = [spread(name, [Span(f"{health_of(campaign, member)} hp", "quiet")], width)]
    armor = "" if member.armor == "none" else f", {spoken(member.armor)}"
    rows += wrapped(f"{gun_in_words(member.gun)}, {counted(rounds, 'bullet')}{armor}", width, "", " ", " ")
    wounds = counted(member.wounds, "wound") + (", so a fall kills" if member.wounds >= MOST_WOUNDS else "")
    hurt = [wounds] * bool(member.wounds) + [in_words(mark) for mark in member.marks]
    return rows + wrapped(", ".join(hurt), width, "bad", " ", " ")


def _talents(campaign: Campaign, member: Member, width: int, *, is_brief: bool) -> list[Row]:
    if is_brief:
        return wrapped(", ".join(map(in_words, member.traits)), width, "good", " ", " ")
    rows = wrapped(campaign.rules.roles.get(member.role, ""), width, "quiet", " ", " ")
    for trait in member.traits:
        says = campaign.written.traits[trait]["says"]
        rows += wrapped(f"{in_words(trait).capitalize()}: {says}", width, "good", " ", " ")
    return rows


def squad_preview(campaign: Campaign, run: Run, width: int, height: int) -> list[Row]:
    return [[Span("  "), *spans] for spans in _squad_rows(campaign, run, min(width - 3, _SQUAD_WIDTH), height)]


def story_rows(campaign: Campaign, run: Run, width: int) -> list[Row]:
    first, *rest = story(campaign, run)
    rows = wrapped(first, width, "bold bright")
    for paragraph in rest:
        rows += [[], *wrapped(paragraph, width)]
    return rows
