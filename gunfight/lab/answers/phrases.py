"""Figures in words, the same in every report."""

from math import isfinite

from gunfight.lab.estimates import Estimate, share
from gunfight.lab.report.model import Bar
from gunfight.match.log.wording import percent

BEYOND_CHANCE, WITHIN_CHANCE = "beyond chance", "within chance"


def rate(count: int, of: int) -> str:
    """Such as "55% (45% to 64%)"."""
    estimate = share(count, of)
    # The ends of an interval are exactly 0 and 1 only in theory.
    low, high = (percent(round(end, 9)) for end in (estimate.low, estimate.high))
    return f"{percent(estimate.value)} ({low} to {high})"


def rate_bar(label: str, count: int, of: int) -> Bar:
    return Bar(label, share(count, of), rate(count, of))


def mean(estimate: Estimate) -> str:
    ends = f"{estimate.low:.2f} to {estimate.high:.2f}" if isfinite(estimate.high) else "no bounds yet"
    return f"{estimate.value:.2f} ({ends})"


def change(estimate: Estimate, *, in_points: bool = False) -> str:
    numbers = estimate.value, estimate.low, estimate.high
    value, low, high = (f"{100 * number:+.1f}" if in_points else f"{number:+.2f}" for number in numbers)
    return f"{value} ({low} to {high})" if isfinite(estimate.high) else value


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
