"""`odds`: the exact chances of one attack, under each ruleset."""

import re
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec.structs import asdict

from gunfight.cli.common import MOST_SEED, AsJson, ManyRules, Settings, print_columns, print_json
from gunfight.cli.rules import warn_of_ignored_keys
from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, overlay, parse_setting

if TYPE_CHECKING:
    from gunfight.engine.ruleset.protocol import Rules
    from gunfight.lab.firing_range import Answer, Question

_STATS = "KEY=VALUE,..."
_LEAST_LISTED = 1e-12


def odds(
    weapon: Annotated[str, typer.Argument(metavar="WEAPON", help="Such as pistol or assault-rifle.")],
    rules: ManyRules = None,
    mode: Annotated[str, typer.Option(help="single, burst, auto, suppress, ricochet, or a ruleset's own.")] = "single",
    shots: Annotated[int, typer.Option(min=1, metavar="N", help="Attacks on the one target.")] = 1,
    feet: Annotated[int, typer.Option("--range", min=1, max=100_000, metavar="FEET")] = 30,
    cover: Annotated[str, typer.Option(metavar="none|soft|half|slit")] = "none",
    aim: Annotated[int, typer.Option(min=0, metavar="N", help="In the ruleset's units of aiming.")] = 0,
    ammo: Annotated[str, typer.Option(metavar="NAME")] = "",
    fitting: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Such as scope. Repeatable.")] = None,
    shooter: Annotated[str, typer.Option(metavar=_STATS, help="level, str, dex, con, role, or other stats.")] = "",
    target: Annotated[str, typer.Option(metavar=_STATS, help="The same, and armor.")] = "",
    trials: Annotated[int, typer.Option(min=0, max=10**7, metavar="N", help="Roll it this many times too.")] = 0,
    seed: Annotated[int, typer.Option(min=0, max=MOST_SEED, metavar="N", help="For the trials.")] = 0,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Compare the exact odds of an attack across rulesets."""
    from gunfight.files.content.house_rules import builtin_specs, load_rules, with_settings_where_known
    from gunfight.grid.terrain import Cover
    from gunfight.lab.firing_range import Question, best_turn
    from gunfight.lab.trials import roll_trials
    from gunfight.lab.unused import unused
    from gunfight.rules.kit import AMMO, FITTINGS

    specs = [load_rules(name) for name in rules] if rules else builtin_specs()
    rulesets = [spec.build() for spec in with_settings_where_known(specs, settings or [], strict=bool(rules))]
    for ruleset in rulesets:
        warn_of_ignored_keys(ruleset)
    question = Question(
        slug(weapon),
        slug(mode),
        shots,
        feet,
        Cover[_one_of("cover", cover, [known.word for known in Cover]).upper()],
        aim,
        ammo and _one_of("ammunition", ammo, list(AMMO)),
        tuple(_one_of("fitting", name, list(FITTINGS)) for name in fitting or []),
        _stats(shooter, "--shooter", rulesets),
        _stats(target, "--target", rulesets),
    )
    answers, left_out = _answers(rulesets, question, named=bool(rules))
    records = []
    for ruleset, answer in answers:
        best = best_turn(ruleset, question)
        record = {"rules": ruleset.name, **_record(answer), "best_turn": best and _brief(best)}
        record["unused"] = unused(ruleset, question, with_best_turn=True)
        if as_json:
            record["damage"] = _damage(answer)
        records.append(record | ({"rolled": asdict(roll_trials(answer, trials, seed))} if trials else {}))
    if as_json:
        print_json(records)
    else:
        _print_table(question, records, trials)
        for reason in left_out:
            typer.echo(f"Left out, {reason}")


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


def _answers(
    rulesets: list["Rules"], question: "Question", *, named: bool
) -> tuple[list[tuple["Rules", "Answer"]], list[str]]:
    """A ruleset that was asked for by name must have an answer. Any other is left out, with the reason."""
    from gunfight.lab.firing_range import NotInTheseRules, answer

    answers, left_out = [], []
    for rules in rulesets:
        try:
            answers.append((rules, answer(rules, question)))
        except NotInTheseRules as why:
            left_out.append(f"under {rules.name}: {why}")
    if left_out and (named or not answers):
        raise Mistake(left_out[0])
    return answers, left_out


def _brief(answer: "Answer") -> dict[str, Any]:
    chances = answer.odds
    return {
        "mode": answer.mode,
        "shots": answer.shots,
        "bullets": answer.bullets,
        "hit": chances.hit,
        "drop": chances.drop,
        "mean_damage": chances.mean_damage,
    }


def _record(answer: "Answer") -> dict[str, Any]:
    from gunfight.engine.attack.headline import varies
    from gunfight.match.log.wording import die_name, varying_parts

    roll = next(iter(answer.headline.rolls), None)
    modifiers = roll.modifiers if roll else ()
    return _brief(answer) | {
        "modifiers": [asdict(modifier) for modifier in modifiers],
        "varying": varying_parts(roll, answer.step) if roll else {},
        "defenses": [asdict(part) for part in roll.defenses] if roll else [],
        "die": die_name(roll.dice) if roll else None,
        "against": None if roll is None or varies(roll) else roll.against,
        "under": roll is not None and roll.under,
        "to_hit": sum(modifier.value for modifier in modifiers),
        "jam": answer.odds.jam,
        "effects": answer.effects,
    }


def _damage(answer: "Answer") -> dict[int, float]:
    chances = answer.odds_in_full.damage.tolist()
    return {amount: chance for amount, chance in enumerate(chances) if chance > _LEAST_LISTED}


def _print_table(question: "Question", records: list[dict[str, Any]], trials: int) -> None:
    from gunfight.data.names import counted
    from gunfight.match.log.wording import percent

    def figures(record: dict[str, Any]) -> list[str]:
        return [percent(record["hit"], 1), percent(record["drop"], 1), f"{record['mean_damage']:.2f}"]

    cover = f", {question.cover.word} cover" if question.cover else ""
    shots = counted(question.shots, "shot")
    typer.echo(f"{question.weapon}, {records[0]['mode']}, {shots} at {question.feet} ft{cover}\n")
    rows = [["rules", "roll", "hit", "drop", "damage", "| best turn", "hit", "drop", "damage"]]
    for record in records:
        best = record["best_turn"]
        turn = [f"| {best['mode']} x{best['shots']}", *figures(best)] if best else ["|", "", "", ""]
        rows.append([record["rules"], _roll_in_brief(record), *figures(record), *turn])
        if trials:
            rows.append(["  rolled", "", *figures(record["rolled"]), "|", "", "", ""])
    print_columns(rows, left=(0, 1, 5))
    typer.echo()
    for record in records:
        parts = [f"{modifier['name']} {modifier['value']:+}" for modifier in record["modifiers"]]
        named = ", ".join(parts + [f"{name} {dice}" for name, dice in record["varying"].items()])
        guard = ", ".join(f"{part['name']} {part['value']:+}" for part in record["defenses"])
        named = "; ".join(filter(None, [named, guard and f"on the number to reach, {guard}"]))
        notes = [named or "no modifiers", f"{counted(record['bullets'], 'round')} spent"]
        if record["unused"]:
            notes.append(f"could not use {', '.join(record['unused'])}")
        typer.echo(f"{record['rules']}: {'; '.join(notes)}")
        for effect, chance in record["effects"].items():
            typer.echo(f"  {percent(chance, 1):>6}  {effect}")


def _roll_in_brief(record: dict[str, Any]) -> str:
    die, to_hit, against = record["die"], record["to_hit"], record["against"]
    if die is None:
        return "none"
    more = "".join("+?" if dice == "varies" else dice for dice in record["varying"].values())
    if record["under"]:
        return f"{die} under {'?' if against is None else against + to_hit}{more}"
    if "cs" in die or " " in die:
        die = f"({die})"
    return f"{die}{to_hit:+}{more} vs {'?' if against is None else against}"
