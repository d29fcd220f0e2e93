"""Success rates and Koza's effort, with 95% intervals."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_CONFIDENCE = 0.99  # of finding a solution, in Koza's effort


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def success_rate(successes: int, runs: int) -> Estimate:
    """With Wilson's interval. SciPy has it too, but takes longer to load than a hundred runs."""
    share, spread = successes / runs, _Z**2 / runs
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, middle - half if successes else 0.0, min(1.0, middle + half))


def runs_needed(chance: float) -> float:
    if chance >= _CONFIDENCE:
        return 1
    if chance <= 0:
        return math.inf
    # Rounded first, or an exact ratio such as that for 90% could be lifted a whole run.
    return math.ceil(round(math.log(1 - _CONFIDENCE) / math.log1p(-chance), 9))


def effort(costs: Iterable[int], runs: int, budget: int) -> Estimate:
    """`costs` holds the individuals that each solved run used; the other runs used `budget`.

    With no success the value and the upper limit are infinite, and only the lower one is known.
    """
    ranked = list(enumerate(sorted(costs), 1)) or [(0, budget)]
    solved, cost = min(ranked, key=lambda r: (r[1] * runs_needed(r[0] / runs), r[1], -r[0]))
    chance, low, high = success_rate(solved, runs)
    return Estimate(*(cost * runs_needed(p) for p in (chance, high, low)))


def describe_rate(rate: Estimate) -> str:
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"


def describe_effort(estimate: Estimate) -> str:
    if math.isinf(estimate.value):
        return f"unknown, at least {estimate.low:,.0f}"
    return f"{estimate.value:,.0f} ({estimate.low:,.0f} to {estimate.high:,.0f})"
