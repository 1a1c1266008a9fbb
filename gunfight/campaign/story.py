"""A run in words, made only from what happened in it."""

from gunfight.campaign.content import Campaign
from gunfight.campaign.jobs import told, villain
from gunfight.campaign.run import LOST, RETREATED, WON, Chapter, Member, Run
from gunfight.campaign.squad import is_over, is_won
from gunfight.data.names import counted, spoken


def standing(campaign: Campaign, run: Run) -> str:
    """A few words, for a list of runs."""
    stops = len(campaign.written.stop)
    if is_won(campaign, run):
        return "won"
    return f"lost at {max(1, run.stop)}/{stops}" if is_over(campaign, run) else f"at stop {run.stop + 1}/{stops}"


def opening(campaign: Campaign, run: Run) -> str:
    return told(campaign.written.opening, leader=villain(campaign, run))


def news(run: Run) -> list[str]:
    """What the last job did to the squad."""
    chapter = run.chapters[-1]
    lines = [
        f"Paid ${chapter.pay}." if chapter.outcome == WON else "No pay.",
        f"{counted(chapter.fired, 'bullet')} fired.",
    ]
    if chapter.civilians:
        lines.append(f"{counted(chapter.civilians, 'bystander')} hurt.")
    if chapter.goodwill:
        lines.append(f"Goodwill {chapter.goodwill:+}.")
    lines += _deaths(run, run.stop - 1)
    if chapter.wounded:
        lines.append(f"Wounded: {_listed(chapter.wounded)}.")
    if chapter.found:
        lines.append(f"Brought back: {_listed(tuple(map(spoken, chapter.found)))}.")
    return lines


def story(campaign: Campaign, run: Run) -> list[str]:
    """Paragraphs: how it ended, the road there, and what became of each who is left."""
    paragraphs = [_how_it_ended(campaign, run) if is_over(campaign, run) else opening(campaign, run)]
    road = [_chapter(run, stop, chapter) for stop, chapter in enumerate(run.chapters)]
    people = [_portrait(run, member) for member in run.squad]
    paragraphs += [" ".join([*road, *_deaths(run, run.stop)]), " ".join(people)]
    if run.chapters:
        fired, paid = sum(one.fired for one in run.chapters), sum(one.pay for one in run.chapters)
        hurt = sum(one.civilians for one in run.chapters)
        bystanders = f"hurt {counted(hurt, 'bystander')}" if hurt else "never hurt a bystander"
        paragraphs.append(f"They fired {counted(fired, 'bullet')}, earned ${paid}, and {bystanders}.")
    return list(filter(None, paragraphs))


def _how_it_ended(campaign: Campaign, run: Run) -> str:
    leader = villain(campaign, run)
    if is_won(campaign, run):
        cost = f"It cost {_listed(tuple(d.member.name for d in run.dead))}." if run.dead else "Nobody was buried."
        return f"{told(campaign.written.victory, leader=leader)} {cost}".strip()
    if not run.squad:
        return f"Nobody came back, and {leader} is still there."
    if run.stop >= len(campaign.written.stop):
        return f"They came all the way, and could not finish it. {leader} is still there."
    return f"Word went ahead of them, and no town would hire them again. {leader} is still there."


def _chapter(run: Run, stop: int, chapter: Chapter) -> str:
    """A fight is told by its title, and by whichever of its facts stand out."""
    joined = [one.name for one in (*run.squad, *(death.member for death in run.dead)) if stop and one.joined == stop]
    sentences = [f"{name} signed on." for name in joined]
    deaths, title = _deaths(run, stop), chapter.title
    if chapter.outcome == RETREATED:
        sentences.append(f"They ran from the {title}.")
    elif chapter.outcome == LOST:
        sentences.append(f"The {title} was lost.")
    elif deaths:
        sentences.append(f"They won the {title}, but {deaths.pop(0)}")
    else:
        sentences.append(_a_win(run, stop, chapter))
    if chapter.civilians:
        sentences.append(f"They hurt {counted(chapter.civilians, 'bystander')} there.")
    return " ".join(sentences + deaths)


def _a_win(run: Run, stop: int, chapter: Chapter) -> str:
    """Wins that went alike take turns at the ways of telling them."""
    title, best, bullets = chapter.title, chapter.best or "They", counted(chapter.fired, "bullet")
    if not chapter.wounded:
        ways = [
            f"The {title} took {bullets}, and left nobody wounded.",
            f"{best} led the way in the {title}.",
            f"They all walked away from the {title}.",
        ]
    else:
        hurt = _listed(chapter.wounded)
        ways = [
            f"{hurt} bled for the {title}.",
            f"The {title} left {hurt} wounded.",
            f"{best} won the {title}, with {'a wound' if hurt == best else f'{hurt} hurt'}.",
        ]
    alike = sum(one.outcome == WON and bool(one.wounded) == bool(chapter.wounded) for one in run.chapters[:stop])
    return ways[alike % len(ways)]


def _deaths(run: Run, stop: int) -> list[str]:
    return [f"{death.member.name} {death.how}." for death in run.dead if death.stop == stop]


def _portrait(run: Run, member: Member) -> str:
    traits = tuple(trait.replace("_", " ") for trait in member.traits)
    who = f"{member.name} the {member.role}" + (f" ({', '.join(traits)})" if traits else "")
    if not run.chapters:
        return f"{who} carries the {spoken(member.gun.name)}."
    deeds = f"brought down {counted(member.kills, 'foe')}" if member.kills else "brought down nobody"
    return f"{who} {deeds}" + (f", and carries {counted(member.wounds, 'wound')}." if member.wounds else ".")


def _listed(names: tuple[str, ...]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
