"""Intervals and verdicts, tried on made-up results whose truth is known."""

import numpy as np
import pytest
from commands import as_json

from gunfight.data.record import replace
from gunfight.files.content.scenarios import load_scenario
from gunfight.lab.answers.fights import fights_report, so_far
from gunfight.lab.batch import Batch, run_batch
from gunfight.lab.batch_order import BatchOrder
from gunfight.lab.estimates import Mean, fights_for, most_fights_for, share, students_t
from gunfight.lab.findings import MEASURES, Findings
from gunfight.lab.variants import variants_of

COUNTS = {
    "even": lambda dice, size: dice.poisson(40, size),
    "skewed": lambda dice, size: dice.lognormal(2, 1, size).astype(int),
    "rare": lambda dice, size: dice.binomial(1, 0.03, size),
    "rare and large": lambda dice, size: dice.binomial(1, 0.08, size) * dice.integers(1, 13, size),
    "all or nothing": lambda dice, size: dice.binomial(1, 0.1, size) * 30,
}


def mean_of(numbers):
    return Mean(len(numbers), int(numbers.sum()), int((numbers**2).sum()), int((numbers**3).sum()))


def findings_for(variants):
    scenario = load_scenario("crossroads")
    sweep = "aim.bonus=" + ",".join(map(str, range(variants)))
    return Findings(Batch(scenario, variants_of([scenario.rules], [sweep]), range(1), ("greedy",)))


def fill(findings, dice, fights, kinds, more_bullets=0):
    """Every variant's fights are drawn alike, but for `more_bullets` under all but the first."""
    findings.fights, size = fights, (len(findings.totals), fights)
    figures = {name: COUNTS[kind](dice, size) for name, kind in zip(MEASURES, kinds, strict=True)}
    figures["wins"] = dice.binomial(1, 0.5, size)
    figures["bullets"][1:] += more_bullets
    for number, totals in enumerate(findings.totals):
        totals.differing = fights if number else 0
        totals.changes = {name: mean_of(drawn[number] - drawn[0]) for name, drawn in figures.items()}


def alarms(findings):
    others = findings.totals[1:]
    return [name for totals in others for name in totals.changes if findings.is_more_than_noise(totals, name)]


@pytest.mark.parametrize("kinds", [list(COUNTS), ["even"] * 5, ["all or nothing"] * 5])
@pytest.mark.parametrize(("variants", "fights"), [(2, 30), (2, 100), (6, 100)])
def test_at_most_one_report_in_twenty_has_a_false_alarm(variants, fights, kinds):
    findings, dice, alarmed = findings_for(variants), np.random.default_rng(1), 0
    for _ in range(600):
        fill(findings, dice, fights, kinds)
        alarmed += bool(alarms(findings))
    assert alarmed <= 600 / 20


def test_a_real_change_of_a_tenth_is_mostly_found():
    findings, dice, found = findings_for(2), np.random.default_rng(2), 0
    for _ in range(100):
        fill(findings, dice, 100, ["even"] * 5, more_bullets=4)
        found += "bullets" in alarms(findings)
    assert found >= 90


@pytest.mark.parametrize("kind", ["even", "skewed", "rare"])
@pytest.mark.parametrize("fights", [2, 5, 30, 100])
def test_the_interval_of_a_mean_holds_the_truth(kind, fights):
    """Nine times in ten leaves room for luck, and for skew that a few fights cannot show."""
    drawn = COUNTS[kind](np.random.default_rng(3), (500, fights))
    truth = COUNTS[kind](np.random.default_rng(4), 100_000).mean()
    estimates = [mean_of(numbers).estimate() for numbers in drawn]
    assert sum(estimate.low <= truth <= estimate.high for estimate in estimates) >= 450


@pytest.mark.parametrize(
    ("degrees", "risk", "printed"), [(1, 0.05, 12.706), (7, 0.05, 2.365), (29, 0.001, 3.659), (1000, 0.01, 2.581)]
)
def test_students_t_agrees_with_the_printed_tables(degrees, risk, printed):
    assert students_t(degrees, risk) == pytest.approx(printed, abs=0.001)


def test_one_fight_sets_no_bounds_and_what_never_happened_still_might():
    first, second, _ = as_json("sim crossroads --ai greedy -n 1 --set cover.half=-4,0,-9")
    assert (first["means"]["rounds"]["low"], first["means"]["rounds"]["high"]) == (0, None)
    assert (second["against_first"]["wins"]["low"], second["against_first"]["wins"]["high"]) == (-1, 1)
    assert second["against_first"]["rounds"]["low"] is None
    assert mean_of(np.zeros(100, int)).estimate().high == pytest.approx(0.039, abs=0.001)


def test_there_is_no_verdict_until_the_batch_ends():
    findings = findings_for(2)
    (results,) = run_batch(findings.batch, 1)
    for _ in range(40):
        findings.add((results[0], replace(results[0], bullets=results[0].bullets + 9, differs=True)))
    assert "there are more bullets fired, beyond chance" in fights_report(findings).finding
    assert "chance" not in str(so_far(findings))


@pytest.mark.parametrize("margin", [0.1, 0.05])
def test_stopping_at_a_margin_leaves_the_interval_honest(margin):
    """Every way that a batch can go is followed, so these are the exact chances that its interval holds the truth."""
    truths = np.linspace(0.01, 0.99, 50)[:, None]
    going, held = np.ones((len(truths), 1)), np.zeros(len(truths))
    for fights in range(1, most_fights_for(margin) + 1):
        going = np.pad(going * (1 - truths), [(0, 0), (0, 1)]) + np.pad(going * truths, [(0, 0), (1, 0)])
        for wins in going.any(axis=0).nonzero()[0].tolist():
            if fights >= fights_for(wins / fights, margin):
                rate = share(wins, fights)
                assert max(rate.high - rate.value, rate.value - rate.low) <= margin
                held += going[:, wins] * ((rate.low <= truths) & (truths <= rate.high))[:, 0]
                going[:, wins] = 0
    assert not going.any()
    assert (held.min() > 0.925, held.mean() > 0.947) == (True, True)


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (9, 9, "The finding holds under camper"),
        (9, 0, "The finding is not seen again under camper"),
        (9, -9, "Under camper a difference is reversed"),
        (0, 9, "Under camper there is a difference beyond chance"),
        (0, 0, "within chance under camper too"),
    ],
)
def test_a_comparison_says_whether_it_holds_under_another_ai(one_fight, first, second, said):
    findings = Findings(BatchOrder("high-noon", tried="turns.quiet_rounds=9", ai="greedy", also_ai=("camper",)).batch())
    for _ in range(40):
        changed = [replace(one_fight, bullets=one_fight.bullets + more, differs=True) for more in (first, 50 + second)]
        findings.add((one_fight, changed[0], replace(one_fight, bullets=one_fight.bullets + 50), changed[1]))
    assert said in fights_report(findings).finding


@pytest.fixture(scope="module")
def one_fight():
    ((result,),) = run_batch(BatchOrder("bundled:high-noon", ai="greedy", fights=1).batch(), 1)
    return result


def test_what_a_tactic_is_worth_is_told_only_if_it_is_beyond_chance(one_fight):
    findings = Findings(BatchOrder("high-noon", worth="tactics").batch())
    won, lost = (replace(one_fight, winner=side, differs=True) for side in findings.sides)
    for seed in range(60):
        findings.add((won, won if seed % 2 else lost, won if seed % 30 else lost, won, won, won))
    said = f"Without aim there are fewer wins for {findings.sides[0]}. Any other difference is within chance."
    assert fights_report(findings).finding == said
