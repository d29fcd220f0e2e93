"""The tables of any sweep."""

import math

from antlab.error import printable
from antlab.experiments.intervals import Estimate, describe_mean
from antlab.experiments.results import Results, describe_values, show_name, show_value
from antlab.report.comparisons import SIGNIFICANCE, Comparisons, Finding, Pair
from antlab.report.factors import Factor, label, values_of
from antlab.report.outcomes import Kind, Outcome, quality_outcomes, solving_outcomes
from antlab.report.parts import Table
from antlab.report.summary import Summary

_SOLVING = (
    "A solution's cost is all that the runs spent, over their successes. Effort is what a 99% "
    "chance of a solution takes, with restarts at the best length of run. Individuals are all "
    "that were bred; evaluations are those that had to be scored."
)
_QUALITY = "Of each run's best program, except for size, which is the mean over its populations."
_MEASURES = "Each run's mean over its measured generations, averaged over the runs."
_TESTS = {
    Kind.RATE: "Fisher's exact test.",
    Kind.MEAN: "The difference is of means. A and p are of ranks: A is Vargha and Delaney's chance "
    "that a run of the first named has the lower value, a tie counting half, and p is Mann and "
    "Whitney's.",
    Kind.COST: "A normal test of the ratio's logarithm, where both cells have a solution.",
}


def cell_tables(
    cells: list[Summary], factors: list[Factor], measures: list[Outcome], which: str = ""
) -> list[Table]:
    """A row a cell: how they solved, what they ended with, and their measures if there are any."""

    def table(title: str, caption: str, outcomes: list[Outcome], counted: bool = False) -> Table:
        header = [
            *(show_name(factor.name).capitalize() for factor in factors),
            *["Runs"] * counted,
            *(outcome.label for outcome in outcomes),
        ]
        rows = [
            [
                *(show_value(value, name) for name, value in values_of(cell, factors).items()),
                *[f"{cell.runs:,}"] * counted,
                *(outcome.describe(cell) for outcome in outcomes),
            ]
            for cell in cells
        ]
        return Table(title + which, caption, header, rows, len(factors))

    return [
        table("Cost and success", _SOLVING, solving_outcomes(cells), counted=True),
        table("Errors and size", _QUALITY, quality_outcomes(cells)),
        *[table("Measures over the whole run", _MEASURES, measures)] * bool(measures),
    ]


def comparison_tables(comparisons: Comparisons, factors: list[Factor]) -> list[Table]:
    return [_comparison_table(outcome, found, factors) for outcome, found in comparisons.items()]


def _comparison_table(
    outcome: Outcome, findings: dict[Pair, Finding], factors: list[Factor]
) -> Table:
    has_a = outcome.kind is Kind.MEAN
    rows = [
        [
            f"{label(pair.second, [pair.factor])} against {label(pair.first, [pair.factor])}",
            *[_shared_values(pair, factors)] * (len(factors) > 1),
            _effect(outcome, finding.effect),
            *[f"{finding.a:.2f}"] * has_a,
            _p(finding.p_holm),
        ]
        for pair, finding in sorted(findings.items(), key=lambda item: item[1].p)
    ]
    labels = ["Comparison", *["At"] * (len(factors) > 1)]
    effect = "Ratio" if outcome.kind is Kind.COST else "Difference" + ", points" * outcome.is_share
    caption = (
        f"Cells that differ in one factor and were {'tested' if outcome.on_tests else 'trained'} "
        f"on the same thing, the clearest first. {_TESTS[outcome.kind]} Each p is two-sided, with "
        f"Holm's correction over these {len(rows):,}; * marks those under {SIGNIFICANCE}."
    )
    return Table(outcome.label, caption, [*labels, effect, *["A"] * has_a, "p"], rows, len(labels))


def _shared_values(pair: Pair, factors: list[Factor]) -> str:
    """Where a setting plays no part in one of the two, the other's value is the one to show."""
    return describe_values(
        {
            name: pair.second.varied.get(name) if value is None else value
            for name, value in values_of(pair.first, factors).items()
            if name != pair.factor.name
        }
    )


def _effect(outcome: Outcome, effect: Estimate) -> str:
    if outcome.is_share and not math.isnan(effect.low):
        return "{:+z.1f} ({:+z.1f} to {:+z.1f})".format(*(100 * share for share in effect))
    return describe_mean(effect, outcome.is_share)


def count_significant(comparisons: Comparisons) -> Table:
    rows = [
        [
            outcome.label,
            f"{len(findings):,}",
            f"{sum(finding.p_holm < SIGNIFICANCE for finding in findings.values()):,}",
        ]
        for outcome, findings in comparisons.items()
    ]
    title = f"Pairs of like cells that differ (p < {SIGNIFICANCE} after Holm's correction)"
    return Table(title, "", ["Outcome", "Compared", "Differ"], rows)


def settings_table(results: Results, cells: list[Summary]) -> Table:
    trails = results.trails()

    def shown(cell: Summary, name: str) -> str:
        value = cell.cell.problem if name == "problem" else cell.cell.settings[name]
        if isinstance(value, list):
            return " + ".join(trails[str(v)].name if str(v) in trails else str(v) for v in value)
        if isinstance(value, dict):
            return " + ".join(f"{key} = {each}" for key, each in value.items())
        return "" if value is None else str(value).lower() if type(value) is bool else str(value)

    rows = []
    for name in cells[0].cell.settings:
        values = dict.fromkeys(shown(cell, name) for cell in cells if cell.cell.uses(name))
        if any(values):
            rows.append([show_name(name), printable(", ".join(v or "unset" for v in values))])
    caption = "What is not set follows the series and the problem."
    return Table("Settings", caption, ["Setting", "Values"], rows, labels=2)


def _p(p: float) -> str:
    return f"{'<0.0001' if p < 0.0001 else f'{p:.2g}'}{' *' * (p < SIGNIFICANCE)}"
