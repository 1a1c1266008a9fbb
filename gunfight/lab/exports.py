"""A batch's findings as JSON and CSV."""

from collections.abc import Iterator, Mapping
from math import isfinite
from statistics import median
from typing import Any

from msgspec.structs import asdict

from gunfight.lab.estimates import Estimate, share
from gunfight.lab.findings import MEASURES, Findings, Totals
from gunfight.lab.harm import Cause, by_rule, by_weapon, on_enemies
from gunfight.lab.report.spreadsheet import as_spreadsheet


def as_records(findings: Findings) -> list[dict[str, Any]]:
    return [_record(findings, totals) for totals in findings.totals]


def as_csv(findings: Findings) -> Iterator[str]:
    """A row for each fight, one at a time."""
    rules = sorted({rule for totals in findings.totals for rule in totals.fired})
    weapons = sorted({weapon for totals in findings.totals for weapon in totals.weapons})
    sides = list(findings.totals[0].casualties)
    columns = [*MEASURES, *(f"fallen: {side}" for side in sides), *rules, *(f"weapon: {name}" for name in weapons)]
    rows = (
        (
            *(variant.spec.name, variant.swept, result.seed, result.winner or "", result.first, result.cause),
            *(measure(result) for measure in MEASURES.values()),
            *result.casualties.values(),
            *(result.fired.get(rule, 0) for rule in rules),
            *(result.weapons.get(weapon, 0) for weapon in weapons),
            *(",".join(findings.batch.players(variant)), variant.without),
        )
        for variant, result in findings.every_fight()
    )
    yield from as_spreadsheet(("rules", "set", "seed", "winner", "first", "ended", *columns, "ai", "without"), rows)


def _record(findings: Findings, totals: Totals) -> dict[str, Any]:
    fights, lengths = findings.fights, totals.lengths

    def judged(change: Estimate) -> dict[str, Any]:
        return _interval(change) | {"more_than_noise": findings.is_beyond_chance(change)}

    changes = {name: judged(findings.change(totals, name)) for name in totals.changes}
    tactics = findings.tactic_changes(totals) if totals.is_compared else None
    return {
        "swapped": totals.swaps,
        "rules": totals.variant.spec.name,
        "set": totals.variant.swept or None,
        "fights": fights,
        "wins": {side: totals.winners[side] for side in findings.sides},
        "win_rates": {side: _interval(share(totals.winners[side], fights)) for side in findings.sides},
        "draws": totals.winners[None],
        "first_wins": totals.first_wins,
        "ended": dict(sorted(totals.ended.items())),
        "rounds": {"median": median(lengths.elements()), "min": min(lengths), "max": max(lengths)},
        "shortest_seed": totals.shortest,
        "longest_seed": totals.longest,
        "means": {name: _interval(mean.estimate()) for name, mean in totals.means.items()},
        "casualties": dict(totals.casualties),
        "seconds": round(findings.seconds / len(findings.totals), 2),
        "fired": dict(sorted(totals.fired.items())),
        "weapons": dict(sorted(totals.weapons.items())),
        "fell": [{"at": cell, "count": count} for cell, count in sorted(totals.fell.items())],
        "against_first": {"fights_changed": totals.differing} | changes if totals.is_compared else None,
        "tactics_against_first": tactics and {tactic: judged(change) for tactic, change in tactics.items()},
        "ai": list(findings.batch.players(totals.variant)),
        "without": totals.variant.without or None,
        "fighters": [{"name": name, "side": side, "fell": fell} for name, side, fell in totals.fighters],
        "losses": {
            squad.side.name: [totals.losses[squad.side.name][count] for count in range(len(squad.recruits) + 1)]
            for squad in totals.squads
        },
        "fled": dict(totals.fled),
        "damage": _by_cause(totals.damage),
        "falls": _by_cause(totals.falls),
    }


def _by_cause(counts: Mapping[Cause, int]) -> dict[str, Any]:
    weapons, rules = (dict(sorted(by(counts).items())) for by in (by_weapon, by_rule))
    enemies = dict(sorted(by_weapon(on_enemies(counts)).items()))
    return {"total": sum(counts.values()), "by_weapon": weapons, "by_rule": rules, "on_enemies": enemies}


def _interval(estimate: Estimate) -> dict[str, Any]:
    """JSON has no infinity, so an end that has no bound is null."""
    return {key: number if isfinite(number) else None for key, number in asdict(estimate).items()}
