"""`odds`: the exact chances of attacks, under each ruleset."""

import re
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, ManyRules, Sweeps, print_json
from gunfight.cli.play import Ascii
from gunfight.cli.reports import Exports, ReportFile, print_report
from gunfight.cli.rules import warn_of_ignored_keys
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, overlay, parse_setting

if TYPE_CHECKING:
    from gunfight.engine.ruleset.protocol import Rules

_STATS = "KEY=VALUE,..."


def odds(
    weapons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WEAPON]...", help="Such as pistol or assault-rifle. With none, every common gun."),
    ] = None,
    rules: ManyRules = None,
    mode: Annotated[str, typer.Option(help="single, burst, auto, suppress, ricochet, or a ruleset's own.")] = "single",
    shots: Annotated[str, typer.Option(metavar="N,...", help="Attacks on the one target.")] = "1",
    feet: Annotated[str, typer.Option("--range", metavar="FEET,...", help="One, or a list such as 10,30,90.")] = "30",
    cover: Annotated[str, typer.Option(metavar="none|soft|half|slit")] = "none",
    aim: Annotated[int, typer.Option(min=0, metavar="N", help="In the ruleset's units of aiming.")] = 0,
    ammo: Annotated[str, typer.Option(metavar="NAME")] = "",
    fitting: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Such as scope. Repeatable.")] = None,
    shooter: Annotated[str, typer.Option(metavar=_STATS, help="level, str, dex, con, role, or other stats.")] = "",
    target: Annotated[str, typer.Option(metavar=_STATS, help="The same, and armor.")] = "",
    trials: Annotated[int, typer.Option(min=0, max=10**7, metavar="N", help="Roll it this many times too.")] = 0,
    seed: Annotated[int, typer.Option(min=0, max=MOST_SEED, metavar="N", help="For the trials.")] = 0,
    settings: Sweeps = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a row an attack.")] = None,
    report: ReportFile = None,
    ascii_only: Ascii = False,
) -> None:
    """Compare the exact odds of attacks across weapons, ranges and rulesets."""
    from gunfight.grid.terrain import Cover
    from gunfight.lab.answers.odds import odds_report
    from gunfight.lab.firing_range import Question
    from gunfight.lab.odds_exports import odds_csv, odds_records
    from gunfight.lab.survey import Ground, Survey, Surveyed, names_in, numbers_in
    from gunfight.rules.kit import AMMO, FITTINGS

    exports, ground = Exports(csv, report), Ground(tuple(rules or ()), tuple(settings or ()))
    for ruleset in {ruleset.name: ruleset for ruleset in ground.rulesets}.values():
        warn_of_ignored_keys(ruleset)
    question = Question(
        "",
        slug(mode),
        cover=Cover[_one_of("cover", cover, [known.word for known in Cover]).upper()],
        aim=aim,
        ammo=ammo and _one_of("ammunition", ammo, list(AMMO)),
        fittings=tuple(_one_of("fitting", name, list(FITTINGS)) for name in fitting or []),
        shooter=_stats(shooter, "--shooter", ground.rulesets),
        target=_stats(target, "--target", ground.rulesets),
    )
    lists = names_in(",".join(weapons or ())), numbers_in(feet, "--range"), numbers_in(shots, "--shots")
    surveyed = Surveyed(Survey(*lists, question, trials, seed), ground)
    surveyed.work_out()
    with exports.afterwards(odds_csv(surveyed), lambda: odds_report(surveyed, to_publish=True)):
        if as_json:
            print_json(odds_records(surveyed))
        else:
            print_report(odds_report(surveyed), ascii_only=ascii_only)


def _one_of(what: str, name: str, known: list[str]) -> str:
    if slug(name) not in known:
        raise Mistake(unknown(what, name, known))
    return slug(name)


def _stats(written: str, option: str, rulesets: list["Rules"]) -> Table:
    from gunfight.files.content.deployment import usual_roles
    from gunfight.lab.firing_range import PROFILE_KEYS

    pairs = re.split(r",(?=[^,=]*=)", written.strip(", ")) if written.strip(", ") else []
    stats: Table = reduce(overlay, map(parse_setting, pairs), {})
    known = list(dict.fromkeys([*PROFILE_KEYS, *(name for rules in rulesets for name in rules.stat_names)]))
    for key in stats:
        if key not in known:
            raise Mistake(f"{option}: {unknown('key', key, known)}")
    # A role that only the default game has is no slip: the answer says which rules could not use it.
    if "role" in stats:
        roles = list(dict.fromkeys([*usual_roles(), *(role for rules in rulesets for role in rules.roles)]))
        if slug(str(stats["role"])) not in map(slug, roles):
            raise Mistake(f"{option}: {unknown('role', str(stats['role']), roles)}")
    return stats
