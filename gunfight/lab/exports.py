"""A batch's findings as JSON, CSV and Markdown."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from math import isfinite
from statistics import median
from typing import Any

from msgspec.structs import asdict

from gunfight.lab.estimates import Estimate, share
from gunfight.lab.findings import MEASURES, Findings, Totals
from gunfight.lab.report import fallen_map, sections


def as_records(findings: Findings) -> list[dict[str, Any]]:
    return [_record(findings, totals) for totals in findings.totals]


def as_csv(findings: Findings) -> Iterator[str]:
    """A row for each fight, one at a time."""
    rules = sorted({rule for totals in findings.totals for rule in totals.fired})
    weapons = sorted({weapon for totals in findings.totals for weapon in totals.weapons})
    sides = list(findings.totals[0].casualties)
    columns = [*MEASURES, *(f"fallen: {side}" for side in sides), *rules, *(f"weapon: {name}" for name in weapons)]
    # The byte-order mark is how spreadsheets know UTF-8.
    yield "\ufeff" + _csv_row("rules", "set", "seed", "winner", "first", "ended", *columns)
    for variant, result in findings.every_fight():
        yield _csv_row(
            *(variant.spec.name, variant.swept, result.seed, result.winner or "", result.first, result.cause),
            *(measure(result) for measure in MEASURES.values()),
            *result.casualties.values(),
            *(result.fired.get(rule, 0) for rule in rules),
            *(result.weapons.get(weapon, 0) for weapon in weapons),
        )


def as_markdown(findings: Findings) -> str:
    batch = findings.batch
    seeds = f"Seeds {batch.seeds.start} to {batch.seeds.start + findings.fights - 1}"
    settings = [setting for setting in batch.variants[0].spec.settings if setting != batch.variants[0].swept]
    method = f"{seeds}, played by {', '.join(batch.ai)}" + (f", with {', '.join(settings)}" if settings else "")
    blocks = [f"# {_escaped(batch.scenario.name)}", f"{_escaped(method)}."]
    for section in [*sections(findings), *(fallen_map(findings, totals) for totals in findings.totals)]:
        rows = (f"- **{_escaped(label)}**: {_escaped(', '.join(phrases))}" for label, phrases in section.rows.items())
        notes = (f"- {_escaped(note)}" for note in section.notes)
        # Indented, a block has no fence that a name could close.
        plot = (f"    {line}" for line in section.plot)
        blocks += [f"## {_escaped(section.title)}", _escaped(section.verdict)]
        blocks += ["\n".join(lines) for lines in (notes, rows, plot)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _record(findings: Findings, totals: Totals) -> dict[str, Any]:
    fights, lengths = findings.fights, totals.lengths
    changes = {
        name: _interval(findings.change(totals, name)) | {"more_than_noise": findings.is_more_than_noise(totals, name)}
        for name in totals.changes
    }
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
        "against_first": None if totals is findings.totals[0] else {"fights_changed": totals.differing} | changes,
    }


def _interval(estimate: Estimate) -> dict[str, Any]:
    """JSON has no infinity, so an end that has no bound is null."""
    return {key: number if isfinite(number) else None for key, number in asdict(estimate).items()}


def _csv_row(*cells: object) -> str:
    """Write one row. A cell such as `=1+1` gets an apostrophe first, or a spreadsheet would run it as a formula."""
    row = StringIO()
    csv.writer(row).writerow(f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell for cell in cells)
    return row.getvalue()


def _escaped(text: str) -> str:
    """Escape whatever Markdown would read as markup. An underscore inside a word is harmless, and is left."""
    return re.sub(r"[\\`*\[\]<>&#|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
