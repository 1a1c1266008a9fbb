"""A survey's odds as JSON and CSV."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from gunfight.engine.attack.headline import varies
from gunfight.lab.firing_range import Answer
from gunfight.lab.report.spreadsheet import as_spreadsheet
from gunfight.lab.survey import Attack, Surveyed
from gunfight.match.log.wording import die_name, varying_parts

_LEAST_LISTED = 1e-12
_IN_THE_CSV = (
    "rules", "set", "weapon", "feet", "mode", "shots", "bullets", "hit", "drop", "jam", "mean_damage", "turns_to_drop",
)  # fmt: skip
_OF_THE_QUICKEST = "mode", "shots", "turns_to_drop"


def odds_records(surveyed: Surveyed) -> list[dict[str, Any]]:
    return [_record(attack) | {"damage": _damage(attack.answer)} for attack in surveyed.attacks]


def odds_csv(surveyed: Surveyed) -> Iterator[str]:
    """A row for each attack."""
    rows = (
        [*map(record.get, _IN_THE_CSV), *map((record["quickest"] or {}).get, _OF_THE_QUICKEST)]
        for record in map(_record, surveyed.attacks)
    )
    return as_spreadsheet([*_IN_THE_CSV, *(f"quickest_{key}" for key in _OF_THE_QUICKEST)], rows)


def roll_of(answer: Answer) -> dict[str, Any]:
    """The attack's first roll."""
    roll = next(iter(answer.headline.rolls), None)
    modifiers = roll.modifiers if roll else ()
    return {
        "modifiers": [asdict(modifier) for modifier in modifiers],
        "varying": varying_parts(roll, answer.step) if roll else {},
        "defenses": [asdict(part) for part in roll.defenses] if roll else [],
        "die": die_name(roll.dice) if roll else None,
        "against": None if roll is None or varies(roll) else roll.against,
        "under": roll is not None and roll.under,
        "to_hit": sum(modifier.value for modifier in modifiers),
    }


def _record(attack: Attack) -> dict[str, Any]:
    station, answer = attack.station, attack.answer
    return {
        "rules": station.variant.spec.name,
        "set": station.variant.swept or None,
        "weapon": station.weapon,
        "feet": station.feet,
        **_brief(answer),
        **roll_of(answer),
        "jam": answer.odds.jam,
        "effects": answer.effects,
        "turns_to_drop": attack.turns_to_drop,
        "best_turn": attack.best_turn and _brief(attack.best_turn),
        "quickest": station.quickest and asdict(station.quickest),
        "modes": [asdict(way) for way in station.ways],
        "unused": list(attack.unused),
        **({"rolled": asdict(attack.rolled)} if attack.rolled else {}),
    }


def _brief(answer: Answer) -> dict[str, Any]:
    chances = answer.odds
    return {
        "mode": answer.mode,
        "shots": answer.shots,
        "bullets": answer.bullets,
        "hit": chances.hit,
        "drop": chances.drop,
        "mean_damage": chances.mean_damage,
    }


def _damage(answer: Answer) -> dict[int, float]:
    chances = answer.odds_in_full.damage.tolist()
    return {amount: chance for amount, chance in enumerate(chances) if chance > _LEAST_LISTED}
