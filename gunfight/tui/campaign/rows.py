"""A run, laid out in rows for the campaign's screens."""

from gunfight.campaign.content import Campaign
from gunfight.campaign.market import gun_in_words
from gunfight.campaign.run import Member, Run
from gunfight.campaign.squad import shares, works
from gunfight.campaign.story import story
from gunfight.data.names import counted, spoken
from gunfight.tui.parts.text import Row, Span, fitted, spread, wrapped


def in_words(key: str) -> str:
    return key.replace("_", " ")


def purse(run: Run) -> str:
    return f"${run.money} · {counted(run.rounds, 'round')} · goodwill {run.goodwill}"


def roster(campaign: Campaign, run: Run, width: int) -> list[Row]:
    """A row for each member: their wounds, their gun, and the rounds that they would take."""
    dealt = shares(campaign, run)
    rows = [spread([Span(" The squad", "quiet")], [Span("rounds ", "quiet")], width)]
    for member in run.squad:
        ink = "" if dealt[member.name] else "bad"
        left = [Span(" " + fitted(member.name, 6), "friend"), Span(fitted("+" * member.wounds, 3), "bold bad")]
        gun = Span(spoken(member.gun.name), "quiet" if works(campaign, member.gun) else "bad")
        rows.append(spread([*left, gun], [Span(f" {dealt[member.name]} ", ink)], width))
    return rows


def squad_rows(campaign: Campaign, run: Run, width: int) -> list[Row]:
    dealt = shares(campaign, run)
    return [spans for member in run.squad for spans in _member_rows(campaign, member, dealt[member.name], width)]


def _member_rows(campaign: Campaign, member: Member, rounds: int, width: int) -> list[Row]:
    hurt = [counted(member.wounds, "wound")] * bool(member.wounds) + [in_words(mark) for mark in member.marks]
    name = [Span(member.name, "bold friend"), Span(f"  level {member.level} {member.role}")]
    rows = [spread(name, [Span(", ".join(hurt), "bad")], width)]
    armor = "" if member.armor == "none" else f", {spoken(member.armor)}"
    rows += wrapped(f"{gun_in_words(member.gun)}, {counted(rounds, 'round')}{armor}", width, "", " ", " ")
    rows += wrapped(campaign.rules.roles.get(member.role, ""), width, "quiet", " ", " ")
    for trait in member.traits:
        rows += wrapped(
            f"{in_words(trait).capitalize()}: {campaign.written.traits[trait]['says']}", width, "good", " ", " "
        )
    return [*rows, []]


def story_rows(campaign: Campaign, run: Run, width: int) -> list[Row]:
    first, *rest = story(campaign, run)
    rows = wrapped(first, width, "bold bright")
    for paragraph in rest:
        rows += [[], *wrapped(paragraph, width)]
    return rows
